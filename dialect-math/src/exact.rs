//! Functions of floats that have one right result, and so fold in every format.

use dialect_arith::{FastMathFlags, FloatLike, fold_elementwise};
use ir_core::prelude::*;
use ir_core::{FloatFormat, Rounding};

use crate::Math;

unary_ops! {
    /// The magnitude of a float.
    #[op(name = "absf", fold = |op, ir| fold_elementwise(op, ir, |[a]: [Float; 1]| Some(a.abs())))]
    pub struct AbsF;

    /// Rounds up to an integer.
    #[op(fold = |op, ir| fold_rounding(op, ir, Rounding::Up))]
    pub struct Ceil;

    /// Rounds down to an integer.
    #[op(fold = |op, ir| fold_rounding(op, ir, Rounding::Down))]
    pub struct Floor;

    /// Rounds to the nearest integer; on a tie, away from zero.
    #[op(fold = |op, ir| fold_rounding(op, ir, Rounding::NearestAway))]
    pub struct Round;

    /// Rounds to the nearest integer; on a tie, to the even one.
    #[op(name = "roundeven", fold = |op, ir| fold_rounding(op, ir, Rounding::NearestEven))]
    pub struct RoundEven;

    /// Rounds towards zero, to an integer.
    #[op(fold = |op, ir| fold_rounding(op, ir, Rounding::TowardZero))]
    pub struct Trunc;

    /// The square root.
    #[op(fold = |op, ir| {
        fold_elementwise(op, ir, |[a]: [Float; 1]| (a.is_zero() || !a.is_negative()).then(|| a.sqrt()))
    })]
    pub struct Sqrt;
}

/// The smallest formats lack some of the integers next to their values, so this rounds in the widest.
fn fold_rounding(op: impl AsOp, ir: &Ir, rounding: Rounding) -> Option<Mixed> {
    fold_elementwise(op, ir, |[number]: [Float; 1]| {
        let rounded = number.convert(FloatFormat::F128, rounding).round_to_integral(rounding);
        let narrowed = rounded.convert(number.format(), rounding);
        narrowed.compare(rounded).map_or(number.is_nan(), |order| order.is_eq()).then_some(narrowed)
    })
}

binary_ops! {
    /// The magnitude of `lhs` with the sign of `rhs`.
    #[op(name = "copysign", fold = |op, ir| {
        fold_elementwise(op, ir, |[a, b]: [Float; 2]| Some(a.with_sign(b.is_negative())))
    })]
    pub struct CopySign;
}

/// `a * b + c`, rounded once.
#[op(
    dialect = Math,
    format = "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise),
    fold = |op, ir| fold_elementwise(op, ir, |[a, b, c]: [Float; 3]| Some(a.mul_add(b, c))),
)]
pub struct Fma {
    #[operand]
    a: FloatLike,
    #[operand(same_type = a)]
    b: FloatLike,
    #[operand(same_type = a)]
    c: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = a)]
    result: FloatLike,
}

/// The float from `min` to `max` that is nearest to `value`; poison if `min` is greater than `max`.
#[op(
    dialect = Math,
    name = "clampf",
    format = "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($result)",
    traits(Pure, Elementwise),
    fold = |op, ir| fold_elementwise(op, ir, |[value, min, max]: [Float; 3]| {
        (!value.is_nan() && min.compare(max)?.is_le()).then(|| value.minimum(max).maximum(min))
    }),
)]
pub struct ClampF {
    #[operand]
    value: FloatLike,
    #[operand(same_type = value)]
    min: FloatLike,
    #[operand(same_type = value)]
    max: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = value)]
    result: FloatLike,
}
