use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, name = "add one")]
struct AddOne;

fn main() {}
