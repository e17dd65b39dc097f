use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Sum {
    #[operand]
    inputs: Option<Vec<I32>>,
}

fn main() {}
