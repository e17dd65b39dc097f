//! Shifts. The amount is unsigned, and gives poison unless it is less than the width.

use ir_core::prelude::*;

use super::{promised, wrapping};
use crate::{Arith, Binary, Exact, IntegerLike, Wrapping};

/// Shifts towards the highest bit.
#[op(family = Wrapping, name = "shli", evaluate = |lhs: Int, rhs: Int, overflow_flags| {
    let amount = rhs.to_shift_amount()?;
    wrapping(lhs, rhs, overflow_flags, |bits, _| bits.shift_left(amount))
})]
pub struct ShLI;

/// A shift towards the lowest bit.
#[family(
    family = Binary<IntegerLike>,
    format = "$lhs `,` $rhs $exact attr-dict `:` type($result)",
    traits(Pure),
)]
pub struct RightShift {
    #[family]
    exact: Exact,
}

fn shift_right(lhs: Int, rhs: Int, is_exact: bool, shift: fn(&Int, u32) -> Int) -> Option<Int> {
    let amount = rhs.to_shift_amount()?;
    promised(shift(&lhs, amount), !is_exact || lhs.trailing_zeros() >= amount)
}

/// Shifts towards the lowest bit, filling with zeros.
#[op(family = RightShift, name = "shrui", evaluate = |lhs: Int, rhs: Int, is_exact| {
    shift_right(lhs, rhs, is_exact, Int::shift_right_unsigned)
})]
pub struct ShRUI;

/// Shifts towards the lowest bit, filling with the sign.
#[op(family = RightShift, name = "shrsi", evaluate = |lhs: Int, rhs: Int, is_exact| {
    shift_right(lhs, rhs, is_exact, Int::shift_right_signed)
})]
pub struct ShRSI;

rules! {
    canonicalize = Arith;

    shift_left_by_zero: ShLI(x, 0) => x;
    shift_right_by_zero: RightShift(x, 0) => x;
}
