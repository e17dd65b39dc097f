use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "attr-dcit")]
struct Nop;

fn main() {}
