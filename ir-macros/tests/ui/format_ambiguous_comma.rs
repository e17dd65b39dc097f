use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "$inputs `,` $last attr-dict")]
struct Sum {
    #[operand]
    inputs: Vec<I32>,
    #[operand]
    last: I32,
}

fn main() {}
