use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Stamp {
    #[attr]
    build: i64,
}

fn main() {}
