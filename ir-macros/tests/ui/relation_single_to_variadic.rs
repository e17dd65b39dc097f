use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Sum {
    #[operand]
    inputs: Vec<AnyType>,
    #[result(same_type = inputs)]
    sum: AnyType,
}

fn main() {}
