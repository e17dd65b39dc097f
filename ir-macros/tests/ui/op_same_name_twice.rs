use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, name = "add")]
struct AddI;

#[op(dialect = Demo, name = "add")]
struct AddF;

fn main() {}
