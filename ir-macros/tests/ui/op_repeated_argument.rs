use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, name = "nop", name = "skip")]
struct Nop;

fn main() {}
