use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    input: I32,
}

fn main() {}
