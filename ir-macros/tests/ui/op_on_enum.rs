use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
enum Nop {}

fn main() {}
