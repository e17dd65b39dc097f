use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Neg {
    #[operand(same_type = input)]
    input: AnyType,
}

fn main() {}
