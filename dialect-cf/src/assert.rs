//! `cf.assert`.

use ir_core::prelude::*;

use crate::Cf;

/// Ends the program with a message, unless a condition holds.
#[op(dialect = Cf, format = "$arg `,` $msg attr-dict", traits(SideEffects), evaluate = check(arg, msg))]
pub struct Assert {
    #[operand]
    arg: I1,
    #[attr]
    msg: StringAttr,
}

fn check(holds: bool, message: StringAttr) -> Result {
    ensure!(holds, "fails: {message}");
    Ok(())
}

rules! {
    canonicalize = Cf;
    erase_true_assertion: Assert(true) => [];
}
