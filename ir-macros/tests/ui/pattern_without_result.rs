use ir_core::prelude::*;

#[pattern]
fn simplify(_op: Module, _rw: &mut Rewriter) {}

fn main() {}
