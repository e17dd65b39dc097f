use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, hook(cost = 3))]
struct Nop;

fn main() {}
