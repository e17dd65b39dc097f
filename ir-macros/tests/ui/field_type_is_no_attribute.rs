use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Constant {
    #[attr]
    value: char,
}

fn main() {}
