use ir_core::prelude::*;

#[dialect(name = "my-dialect")]
struct Demo;

#[op(dialect = Demo)]
struct Nop;

fn main() {}
