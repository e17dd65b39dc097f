use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, equal_segments)]
struct Sum {
    #[operand]
    inputs: Vec<I32>,
}

fn main() {}
