use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Switch {
    #[operand]
    cases: Vec<Vec<I32>>,
}

fn main() {}
