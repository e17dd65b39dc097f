use ir_core::prelude::*;

#[dialect(nmae = "demo")]
struct Demo;

#[op(dialect = Demo)]
struct Nop;

fn main() {}
