use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    #[operand]
    input: Tensor<f32>,
}

fn main() {}
