//! Casts from floats and to them.

use ir_core::prelude::*;

use super::{FixedWidthLike, KeepsShape, verify_narrows, verify_widens};
use crate::{Arith, FastMathFlags, FloatLike, RoundingMode};

cast_ops! {
    /// The float that is nearest to an unsigned integer.
    #[op(name = "uitofp")]
    pub struct UIToFP(FixedWidthLike => FloatLike);

    /// The float that is nearest to a signed integer.
    #[op(name = "sitofp")]
    pub struct SIToFP(FixedWidthLike => FloatLike);

    /// The integer part of a float, as an unsigned integer; poison if it does not fit.
    #[op(name = "fptoui")]
    pub struct FPToUI(FloatLike => FixedWidthLike);

    /// The integer part of a float, as a signed integer; poison if it does not fit.
    #[op(name = "fptosi")]
    pub struct FPToSI(FloatLike => FixedWidthLike);
}

/// Converts a float to a wider format.
#[op(
    dialect = Arith,
    name = "extf",
    format = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_widens,
)]
pub struct ExtF {
    #[operand(name = "in")]
    input: FloatLike,
    #[attr]
    fastmath: Option<FastMathFlags>,
    #[result]
    out: FloatLike,
}

/// Rounds a float to a narrower format.
#[op(
    dialect = Arith,
    name = "truncf",
    format = "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_narrows,
)]
pub struct TruncF {
    #[operand(name = "in")]
    input: FloatLike,
    #[attr]
    roundingmode: Option<RoundingMode>,
    #[attr]
    fastmath: Option<FastMathFlags>,
    #[result]
    out: FloatLike,
}

/// Widens a float, and multiplies it by the power of two in `scale`.
#[op(
    dialect = Arith,
    name = "scaling_extf",
    format = "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `,` type($scale) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_widens,
)]
pub struct ScalingExtF {
    #[operand(name = "in")]
    input: FloatLike,
    #[operand]
    scale: FloatLike,
    #[attr]
    fastmath: Option<FastMathFlags>,
    #[result]
    out: FloatLike,
}

/// Divides a float by the power of two in `scale`, and rounds it to a narrower format.
#[op(
    dialect = Arith,
    name = "scaling_truncf",
    format = "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `,` type($scale) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_narrows,
)]
pub struct ScalingTruncF {
    #[operand(name = "in")]
    input: FloatLike,
    #[operand]
    scale: FloatLike,
    #[attr]
    roundingmode: Option<RoundingMode>,
    #[attr]
    fastmath: Option<FastMathFlags>,
    #[result]
    out: FloatLike,
}
