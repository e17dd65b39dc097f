use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    #[operand]
    input: i32,
}

fn main() {}
