use ir_core::prelude::*;

#[pattern(canonicalize = Builtin)]
fn simplify<T: OpHandle>(_op: T, _rw: &mut Rewriter) -> Option<()> {
    None
}

fn main() {}
