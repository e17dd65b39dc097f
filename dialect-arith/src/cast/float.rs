//! Casts from floats and to them.

use dialect_ub::Strict;
use ir_core::eval::fold_only_if;
use ir_core::prelude::*;
use ir_core::{FloatFormat, Rounding};

use super::{FixedWidthLike, check_narrows, check_shape, check_widens, width};
use crate::{Arith, Cast, FastMathFlags, FloatLike, RoundingMode};

/// A cast of an integer to the nearest float.
#[family(family = Cast<FixedWidthLike, FloatLike>)]
pub struct IntegerToFloat;

/// The float that is nearest to an unsigned integer.
#[op(
    family = IntegerToFloat,
    name = "uitofp",
    evaluate = |input: Int, out: FloatType| nearest(input.resize_unsigned(input.width() + 1), out),
)]
pub struct UIToFP;

/// The float that is nearest to a signed integer.
#[op(family = IntegerToFloat, name = "sitofp", evaluate = nearest(input, out))]
pub struct SIToFP;

fn nearest(signed: Int, ty: FloatType) -> Result<Float> {
    let (format, mode) = (ty.format(), Rounding::NearestEven);
    // The target decides what lies beyond the range of a format that has no infinity.
    if !format.has_infinity() {
        let wide = Float::from_signed(FloatFormat::F128, &signed, mode);
        fold_only_if(format.has_sign() || !(wide.is_zero() || wide.is_negative()))?;
        fold_only_if(wide.abs().compare(Float::largest(format)).is_some_and(|it| it.is_le()))?;
    }
    Ok(Float::from_signed(format, &signed, mode))
}

/// The integer part of a float, as an unsigned integer; poison if it does not fit.
#[op(
    family = Cast<FloatLike, FixedWidthLike>,
    name = "fptoui",
    evaluate = |input: Float, out| input.to_unsigned(width(out)),
)]
pub struct FPToUI;

/// The integer part of a float, as a signed integer; poison if it does not fit.
#[op(
    family = Cast<FloatLike, FixedWidthLike>,
    name = "fptosi",
    evaluate = |input: Float, out| input.to_signed(width(out)),
)]
pub struct FPToSI;

/// Converts a float to a wider format.
#[op(
    family = Cast<FloatLike, FloatLike>,
    name = "extf",
    format = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($out)",
    verify = |op, ir| check_widens(op.input_type(ir), op.out_type(ir)),
    evaluate = |input: Float, out: FloatType| round(input, out.format(), None),
)]
pub struct ExtF {
    #[attr]
    fastmath: Option<FastMathFlags>,
}

/// Rounds a float to a narrower format.
#[op(
    family = Cast<FloatLike, FloatLike>,
    name = "truncf",
    format = "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `to` type($out)",
    verify = |op, ir| check_narrows(op.input_type(ir), op.out_type(ir)),
    evaluate = |input: Float, roundingmode, out: FloatType| round(input, out.format(), roundingmode),
)]
pub struct TruncF {
    #[attr]
    roundingmode: Option<RoundingMode>,
    #[attr]
    fastmath: Option<FastMathFlags>,
}

/// Without a mode the target decides how to round, and without an infinity how to overflow.
fn round(number: Float, format: FloatFormat, mode: Option<RoundingMode>) -> Result<Float> {
    if let Some(exact) = number.convert_exact(format) {
        return Ok(exact);
    }
    fold_only_if(mode.is_some() && format.has_infinity())?;
    Ok(number.convert(format, mode.map_or(Rounding::NearestEven, Rounding::from)))
}

rules! {
    canonicalize = Arith;

    /// With `contract`, a rounding may be left out.
    widen_back: ExtF(TruncF(x) { input_type: ty, fastmath: Some(first) })
        { out_type: ty, fastmath: Some(second) }
        if (first & second).contains(FastMathFlags::CONTRACT) => x;
    round_back: TruncF(ExtF(x) { input_type: ty, out_type }) { out_type: ty }
        if is_lossless(ty, out_type) => x;
    round_further: op @ TruncF(ExtF(x) { input_type, out_type: between }) { out_type }
        if is_lossless(input_type, between) && width(input_type) > width(out_type)
        => TruncF(x, _).roundingmode(op.roundingmode(rw)).fastmath(op.fastmath(rw));
    round_unsigned: op @ TruncF(UIToFP(x) { input_type }) { roundingmode: None }
        if op.rounds_once(ir, width(input_type)) => UIToFP(x, _);
    round_signed: op @ TruncF(SIToFP(x) { input_type }) { roundingmode: None }
        if op.rounds_once(ir, width(input_type).saturating_sub(1)) => SIToFP(x, _);
}

fn format_of(ty: Type) -> FloatFormat {
    ty.element_or_self().cast::<FloatType>().expect("the op is verified").format()
}

/// Whether `to` has every value of `from`, negative zero and those that are not finite included.
fn is_lossless(from: Type, to: Type) -> bool {
    format_of(to).holds(format_of(from)) && format_of(to).has_infinity()
}

impl TruncF {
    /// Whether its operand's format is exact for all integers of so many `bits`, or at least for those
    /// that do not overflow the result's.
    fn rounds_once(self, ir: &Ir, bits: u32) -> bool {
        let (from, to) = (format_of(self.input_type(ir)), format_of(self.out_type(ir)));
        let exact_bits = bits.min(from.precision());
        let limit = Float::from(2f64.powi(exact_bits as i32));
        let rest_overflows = limit.convert(to, Rounding::NearestEven).is_infinite();
        let is_in_range = from.has_infinity() && limit.convert_exact(from).is_some();
        is_in_range && (bits == exact_bits || rest_overflows)
    }
}

/// A cast between floats that also applies a power of two: the exponent of `scale`.
#[family(
    family = Strict,
    dialect = Arith,
    traits(Pure),
    verify = |op, ir| check_shape(op.input_type(ir), op.out_type(ir)),
)]
pub struct ScalingCast {
    #[operand(name = "in")]
    input: FloatLike,
    #[operand]
    scale: FloatLike,
    #[result]
    out: FloatLike,
}

fn power_of_two(scale: Float, format: FloatFormat) -> Result<Float> {
    round(scale.abs().convert(FloatFormat::F8E8M0FNU, Rounding::TowardZero), format, None)
}

/// Widens a float, and multiplies it by the power of two in `scale`.
#[op(
    family = ScalingCast,
    name = "scaling_extf",
    format = "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `,` type($scale) `to` type($out)",
    verify = |op, ir| check_widens(op.input_type(ir), op.out_type(ir)),
    evaluate = |input: Float, scale: Float, out: FloatType| {
        Ok(round(input, out.format(), None)? * power_of_two(scale, out.format())?)
    },
)]
pub struct ScalingExtF {
    #[attr]
    fastmath: Option<FastMathFlags>,
}

/// Divides a float by the power of two in `scale`, and rounds it to a narrower format.
#[op(
    family = ScalingCast,
    name = "scaling_truncf",
    format = "$input `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `,` type($scale) `to` type($out)",
    verify = |op, ir| check_narrows(op.input_type(ir), op.out_type(ir)),
    evaluate = |input: Float, scale: Float, roundingmode, out: FloatType| {
        round(input / power_of_two(scale, input.format())?, out.format(), roundingmode)
    },
)]
pub struct ScalingTruncF {
    #[attr]
    roundingmode: Option<RoundingMode>,
    #[attr]
    fastmath: Option<FastMathFlags>,
}
