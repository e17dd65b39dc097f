//! Arithmetic on integers.
//!
//! `evaluate` does not look at the flags that promise no overflow or no remainder: where one is broken
//! the result is poison, for which the wrapped value may stand.

use ir_core::prelude::*;

use crate::{Binary, Overflow};

/// An op that wraps around, or gives poison where its flags say so.
#[family(
    family = Binary<crate::IntegerLike>,
    format = "$lhs `,` $rhs $overflow attr-dict `:` type($result)",
    traits(Pure),
)]
pub struct Wrapping {
    #[family]
    overflow: Overflow,
}

/// The sum.
#[op(family = Wrapping, traits(Commutative), evaluate = |lhs: Int, rhs: Int| &lhs + &rhs)]
pub struct Add;

/// The difference.
#[op(family = Wrapping, evaluate = |lhs: Int, rhs: Int| &lhs - &rhs)]
pub struct Sub;

/// The product.
#[op(family = Wrapping, traits(Commutative), evaluate = |lhs: Int, rhs: Int| &lhs * &rhs)]
pub struct Mul;

/// Shifts to the left; poison unless `rhs` is less than the width.
#[op(family = Wrapping, evaluate = |lhs: Int, rhs: Int| Some(lhs.shift_left(rhs.to_shift_amount()?)))]
pub struct Shl;

/// An op that drops a remainder, or low bits.
#[family(family = Binary<crate::IntegerLike>, format = "(`exact` $is_exact^)? $binary")]
pub struct Truncating {
    /// Whether the result is poison unless what is dropped is zero.
    #[attr(name = "isExact")]
    is_exact: Unit,
}

/// Shifts to the right, and fills with zeros.
#[op(family = Truncating, name = "lshr", traits(Pure), evaluate = |lhs: Int, rhs: Int| Some(lhs.shift_right_unsigned(rhs.to_shift_amount()?)))]
pub struct LShr;

/// Shifts to the right, and fills with the sign.
#[op(family = Truncating, name = "ashr", traits(Pure), evaluate = |lhs: Int, rhs: Int| Some(lhs.shift_right_signed(rhs.to_shift_amount()?)))]
pub struct AShr;

/// The quotient of unsigned integers.
#[op(family = Truncating, name = "udiv", traits(NoMemoryEffect), evaluate = |lhs: Int, rhs: Int| defined(lhs.div_unsigned(&rhs)))]
pub struct UDiv;

/// The quotient of signed integers, rounded towards zero.
#[op(family = Truncating, name = "sdiv", traits(NoMemoryEffect), evaluate = |lhs: Int, rhs: Int| defined(lhs.div_signed(&rhs)))]
pub struct SDiv;

/// The remainder of unsigned integers.
#[op(family = Binary<crate::IntegerLike>, name = "urem", traits(NoMemoryEffect), evaluate = |lhs: Int, rhs: Int| defined(lhs.rem_unsigned(&rhs)))]
pub struct URem;

/// The remainder of signed integers, which has the sign of `lhs`.
#[op(family = Binary<crate::IntegerLike>, name = "srem", traits(NoMemoryEffect), evaluate = |lhs: Int, rhs: Int| defined(lhs.div_signed(&rhs).and(lhs.rem_signed(&rhs))))]
pub struct SRem;

fn defined(result: Option<Int>) -> Result<Int> {
    result.ok_or_else(|| Error::new("divides by zero, or the least integer by -1"))
}

/// The bits that are set in both integers.
#[op(family = Binary<crate::IntegerLike>, traits(Pure, Commutative), evaluate = |lhs: Int, rhs: Int|  lhs & rhs)]
pub struct And;

/// The bits in which two integers differ.
#[op(family = Binary<crate::IntegerLike>, name = "xor", traits(Pure, Commutative), evaluate = |lhs: Int, rhs: Int|  lhs ^ rhs)]
pub struct XOr;

/// The bits that are set in either integer.
#[op(
    family = Binary<crate::IntegerLike>,
    format = "(`disjoint` $is_disjoint^)? $binary",
    traits(Pure, Commutative),
    evaluate = |lhs: Int, rhs: Int| lhs | rhs,
)]
pub struct Or {
    /// Whether the result is poison if a bit is set in both.
    #[attr(name = "isDisjoint")]
    is_disjoint: Unit,
}
