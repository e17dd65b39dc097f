use ir_core::prelude::*;

#[dialect]
struct Demo;

#[interface]
trait Cost {
    fn cost(&self, ir: &Ir) -> u32;
}

#[op(dialect = Demo)]
struct Nop;

#[model]
impl Cost for Nop {}

fn main() {}
