use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, custom_syntax)]
struct Nop;

fn main() {}
