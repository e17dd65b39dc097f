//! Shifts. The amount is unsigned, and gives poison unless it is less than the width.

use ir_core::prelude::*;

use crate::fold::fold_binary;
use crate::{Arith, IntegerLike, IntegerOverflowFlags};

wrapping_ops! {
    /// Shifts towards the highest bit.
    #[op(name = "shli", traits(Pure, Elementwise), fold = |op, ir| fold_shift(op, ir, Int::shift_left))]
    pub struct ShLI;
}

truncating_ops! {
    /// Shifts towards the lowest bit, filling with zeros.
    #[op(
        name = "shrui",
        traits(Pure, Elementwise),
        fold = |op, ir| fold_shift(op, ir, Int::shift_right_unsigned),
    )]
    pub struct ShRUI;

    /// Shifts towards the lowest bit, filling with the sign.
    #[op(
        name = "shrsi",
        traits(Pure, Elementwise),
        fold = |op, ir| fold_shift(op, ir, Int::shift_right_signed),
    )]
    pub struct ShRSI;
}

fn fold_shift(op: impl AsOp, ir: &Ir, shift: fn(&Int, u32) -> Int) -> Option<Mixed> {
    fold_binary(op, ir, Int::is_zero, |value, amount| {
        let amount = u32::try_from(amount.to_u64()?).ok()?;
        (amount < value.width()).then(|| shift(value, amount))
    })
}
