//! `cf.assert`.

use ir_core::prelude::*;

use crate::Cf;

/// Ends the program with a message, unless a condition holds.
#[op(dialect = Cf, format = "$arg `,` $msg attr-dict", traits(SideEffects), canonicalize(erase_if_true))]
pub struct Assert {
    #[operand]
    arg: I1,
    #[attr]
    msg: StringAttr,
}

#[pattern]
fn erase_if_true(op: Assert, rw: &mut Rewriter) -> Option<()> {
    op.arg(rw).constant_of::<bool>(rw)?.then(|| rw.erase(op))
}
