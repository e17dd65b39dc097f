use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo, format = "attr-dict", custom_syntax)]
struct Nop;

fn main() {}
