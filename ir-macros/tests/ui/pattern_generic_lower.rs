use ir_core::prelude::*;

#[pattern(lower)]
fn erase<T: OpHandle>(op: T, rw: &mut Rewriter) -> Option<()> {
    rw.erase(op);
    Some(())
}

fn main() {}
