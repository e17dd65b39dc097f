use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Constant {
    #[attr]
    value: I64,
}

fn main() {}
