use ir_core::prelude::*;

#[dialect]
struct Demo;

struct Fast;

#[op(dialect = Demo, traits(Fast))]
struct Nop;

fn main() {}
