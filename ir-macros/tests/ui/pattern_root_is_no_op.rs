use ir_core::prelude::*;

#[pattern]
fn simplify(_op: Value, _rw: &mut Rewriter) -> Option<()> {
    None
}

fn main() {}
