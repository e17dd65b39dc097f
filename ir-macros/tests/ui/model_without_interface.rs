use ir_core::prelude::*;

#[dialect]
struct Demo;

#[op(dialect = Demo)]
struct Nop;

#[model]
impl Nop {}

fn main() {}
