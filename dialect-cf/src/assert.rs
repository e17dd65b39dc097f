//! `cf.assert`.

use ir_core::prelude::*;

use crate::Cf;

/// Ends the program with a message, unless a condition holds.
#[op(dialect = Cf, format = "$arg `,` $msg attr-dict", traits(SideEffects))]
pub struct Assert {
    #[operand]
    arg: I1,
    #[attr]
    msg: StringAttr,
}

rules! {
    canonicalize = Cf;
    erase_true_assertion: Assert(true) => [];
}
