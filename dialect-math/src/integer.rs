//! Functions of integers.

use dialect_arith::{IntegerLike, fold_integers};
use ir_core::prelude::*;

use crate::Math;

/// Declares ops that give an integer for one of the same type.
macro_rules! integer_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Math,
            format = "$operand attr-dict `:` type($result)",
            traits(Pure, Elementwise),
            $($args)*
        )]
        pub struct $name {
            #[operand]
            operand: IntegerLike,
            #[result(same_type = operand)]
            result: IntegerLike,
        }
    )*};
}

integer_ops! {
    /// The magnitude of a signed integer. The least one stays as it is.
    #[op(name = "absi", fold = |op, ir| fold_integers(op, ir, |[int]| Some(int.abs())))]
    pub struct AbsI;

    /// The number of zeros above the highest set bit.
    #[op(name = "ctlz", fold = |op, ir| fold_count(op, ir, Int::leading_zeros))]
    pub struct CountLeadingZeros;

    /// The number of zeros below the lowest set bit.
    #[op(name = "cttz", fold = |op, ir| fold_count(op, ir, Int::trailing_zeros))]
    pub struct CountTrailingZeros;

    /// The number of set bits.
    #[op(name = "ctpop", fold = |op, ir| fold_count(op, ir, Int::count_ones))]
    pub struct CtPop;
}

fn fold_count(op: impl AsOp, ir: &Ir, count: fn(&Int) -> u32) -> Option<Mixed> {
    fold_integers(op, ir, |[int]| Some(Int::new(int.width(), count(int).into())))
}

/// A signed integer to a signed power. The result wraps, and a fraction is rounded towards zero.
#[op(
    dialect = Math,
    name = "ipowi",
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(Pure, Elementwise),
    fold = |op, ir| fold_integers(op, ir, |[base, exponent]| power(base, exponent)),
)]
pub struct IPowI {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(same_type = lhs)]
    result: IntegerLike,
}

/// A power takes a product for each bit, so its time grows with the cube of the width.
const MAX_POWER_WIDTH: u32 = 1024;

fn power(base: &Int, exponent: &Int) -> Option<Int> {
    let width = Some(base.width()).filter(|&width| width <= MAX_POWER_WIDTH)?;
    let is_set = |bit| exponent.shift_right_signed(bit).trailing_zeros() == 0;
    let one = Int::one(width);
    if exponent.is_negative() {
        let reciprocal = one.div_signed(base)?;
        return Some(if is_set(0) { reciprocal } else { reciprocal.abs() });
    }
    Some((0..width - exponent.leading_zeros()).rev().fold(one, |power, bit| {
        let square = &power * &power;
        if is_set(bit) { &square * base } else { square }
    }))
}
