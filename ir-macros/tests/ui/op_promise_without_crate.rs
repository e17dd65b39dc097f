use ir_core::prelude::*;

#[dialect]
struct Demo;

#[interface]
trait Cost {}

#[op(dialect = Demo, promises(Cost))]
struct Nop;

fn main() {}
