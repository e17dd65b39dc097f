use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Map {
    #[operand(elementwise)]
    input: Tensor,
}

fn main() {}
