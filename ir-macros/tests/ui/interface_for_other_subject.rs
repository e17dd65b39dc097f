use ir_core::prelude::*;

#[dialect]
struct Demo;

#[interface(dialect)]
trait Versioned {}

#[op(dialect = Demo)]
struct Nop;

#[model]
impl Versioned for Nop {}

fn main() {}
