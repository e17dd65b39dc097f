use ir_core::prelude::*;

#[dialect]
struct Demo;

trait Cost {}

#[op(dialect = Demo)]
struct Nop;

#[model]
impl Cost for Nop {}

fn main() {}
