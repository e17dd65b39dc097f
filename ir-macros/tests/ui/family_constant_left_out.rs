use ir_core::prelude::*;

#[dialect]
struct D;

#[family(dialect = D)]
struct Timed {
    #[constant]
    cycles: u32,
}

#[op(family = Timed)]
struct Silent;

#[op(family = Timed, cycles = "many")]
struct Wordy;

#[op(dialect = D)]
struct Alone {
    #[constant]
    cycles: u32,
}

fn main() {}
