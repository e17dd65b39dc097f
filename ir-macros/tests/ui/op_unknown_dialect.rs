use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Dmeo)]
struct Nop;

fn main() {}
