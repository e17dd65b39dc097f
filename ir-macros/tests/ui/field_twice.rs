use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Add {
    #[operand]
    lhs: I32,
    #[operand]
    lhs: I32,
}

fn main() {}
