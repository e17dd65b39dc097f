use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$input attr-dict")]
struct Neg {
    #[operend]
    input: I32,
}

fn main() {}
