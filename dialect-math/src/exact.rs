//! Functions of floats that have one right result, and so fold in every format.

use dialect_arith::{FastMath, FloatLike};
use dialect_ub::Strict;
use ir_core::eval::fold_only_if;
use ir_core::prelude::*;
use ir_core::{FloatFormat, Rounding};

use crate::{Binary, Math, Unary};

/// The magnitude of a float.
#[op(family = Unary, name = "absf", evaluate = Float::abs)]
pub struct AbsF;

/// The magnitude of `lhs` with the sign of `rhs`.
#[op(
    family = Binary,
    name = "copysign",
    evaluate = |lhs: Float, rhs: Float| lhs.with_sign(rhs.is_negative()),
)]
pub struct CopySign;

/// Rounds up to an integer.
#[op(family = Unary, evaluate = |operand: Float| integral(operand, Rounding::Up))]
pub struct Ceil;

/// Rounds down to an integer.
#[op(family = Unary, evaluate = |operand: Float| integral(operand, Rounding::Down))]
pub struct Floor;

/// Rounds to the nearest integer; on a tie, away from zero.
#[op(family = Unary, evaluate = |operand: Float| integral(operand, Rounding::NearestAway))]
pub struct Round;

/// Rounds to the nearest integer; on a tie, to the even one.
#[op(family = Unary, name = "roundeven", evaluate = |operand: Float| integral(operand, Rounding::NearestEven))]
pub struct RoundEven;

/// Rounds towards zero, to an integer.
#[op(family = Unary, evaluate = |operand: Float| integral(operand, Rounding::TowardZero))]
pub struct Trunc;

fn integral(number: Float, rounding: Rounding) -> Result<Float> {
    let rounded = number.round_to_integral(rounding);
    // The smallest formats lack some of the integers next to their values.
    if number.format().width() <= 8 && !number.is_nan() {
        let exact = number.convert(FloatFormat::F32, rounding).round_to_integral(rounding);
        fold_only_if(exact.to_f32() == rounded.to_f32())?;
    }
    Ok(rounded)
}

/// The square root.
#[op(family = Unary, evaluate = |operand: Float| {
    // The target decides which NaN the root of a negative number is.
    fold_only_if(operand.is_zero() || !operand.is_negative()).map(|()| operand.sqrt())
})]
pub struct Sqrt;

/// `a * b + c`, rounded once.
#[op(
    family = Strict,
    dialect = Math,
    format = "$a `,` $b `,` $c $flags attr-dict `:` type($result)",
    traits(Pure),
    evaluate = Float::mul_add,
)]
pub struct Fma {
    #[operand]
    a: FloatLike,
    #[operand(same_type = a)]
    b: FloatLike,
    #[operand(same_type = a)]
    c: FloatLike,
    #[family]
    flags: FastMath,
    #[result(same_type = a)]
    result: FloatLike,
}

/// The float from `min` to `max` that is nearest to `value`; poison if `min` is greater than `max`.
#[op(
    family = Strict,
    dialect = Math,
    name = "clampf",
    format = "$value `to` ` ` `[` $min `,` $max `]` $flags attr-dict `:` type($result)",
    traits(Pure),
    evaluate = |value: Float, min: Float, max: Float| {
        let is_empty = min.compare(max).is_some_and(|order| order.is_gt());
        (!is_empty).then(|| value.minimum(max).maximum(min))
    },
)]
pub struct ClampF {
    #[operand]
    value: FloatLike,
    #[operand(same_type = value)]
    min: FloatLike,
    #[operand(same_type = value)]
    max: FloatLike,
    #[family]
    flags: FastMath,
    #[result(same_type = value)]
    result: FloatLike,
}
