use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "attr-dict `end")]
struct Nop;

fn main() {}
