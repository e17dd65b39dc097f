//! Casts from floats and to them.

use ir_core::prelude::*;
use ir_core::{FloatFormat, Rounding};

use super::{FixedWidthLike, KeepsShape, Widening, element_width, verify_narrows, verify_widens};
use crate::fold::{fold_elementwise, input_of, producer, unsigned};
use crate::{Arith, FastMathFlags, FloatLike, RoundingMode};

cast_ops! {
    /// The float that is nearest to an unsigned integer.
    #[op(name = "uitofp", fold = |op, ir| fold_to_float(op, ir, |to, int, mode| {
        Some(Float::from_unsigned(to, unsigned(int)?, mode))
    }))]
    pub struct UIToFP(FixedWidthLike => FloatLike);

    /// The float that is nearest to a signed integer.
    #[op(name = "sitofp", fold = |op, ir| fold_to_float(op, ir, |to, int, mode| {
        Some(Float::from_signed(to, int, mode))
    }))]
    pub struct SIToFP(FixedWidthLike => FloatLike);

    /// The integer part of a float, as an unsigned integer; poison if it does not fit.
    #[op(name = "fptoui", fold = |op, ir| fold_to_integer(op, ir, Float::to_unsigned))]
    pub struct FPToUI(FloatLike => FixedWidthLike);

    /// The integer part of a float, as a signed integer; poison if it does not fit.
    #[op(name = "fptosi", fold = |op, ir| fold_to_integer(op, ir, Float::to_signed))]
    pub struct FPToSI(FloatLike => FixedWidthLike);
}

/// Converts a float to a wider format.
#[op(
    dialect = Arith,
    name = "extf",
    format = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_widens,
    fold = ExtF::folded,
)]
pub struct ExtF {
    #[operand(name = "in")]
    input: FloatLike,
    #[attr]
    fastmath: Option<FastMathFlags>,
    #[result]
    out: FloatLike,
}

impl ExtF {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        let contracts = |flags: Option<FastMathFlags>| {
            flags.is_some_and(|it| it.contains(FastMathFlags::CONTRACT))
        };
        if let Some(narrowing) = producer::<TruncF>(ir, self.input(ir))
            && narrowing.input_type(ir) == self.out_type(ir)
            && contracts(narrowing.fastmath(ir))
            && contracts(self.fastmath(ir))
        {
            return Some(narrowing.input(ir).into());
        }
        let format = format_of(ir, self.out(ir))?;
        fold_elementwise(self, ir, |[number]: [Float; 1]| number.convert_exact(format))
    }
}

/// Rounds a float to a narrower format.
#[op(
    dialect = Arith,
    name = "truncf",
    format = "$input ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict \
              `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_narrows,
    fold = TruncF::folded,
    canonicalize(convert_integer_once),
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

impl TruncF {
    fn folded(self, ir: &mut Ir) -> Option<Folded> {
        let (input, ty) = (self.input(ir), self.out_type(ir));
        if let Some(original) = input_of::<ExtF>(ir, input)
            && is_lossless(format_of(ir, original)?, format_of(ir, input)?)
        {
            if original.ty(ir) == ty {
                return Some(original.into());
            }
            if element_width(original.ty(ir)) > element_width(ty) {
                self.set_input(ir, original);
                return Some(Folded::InPlace);
            }
        }
        // Without a mode the target decides how to round, and without an infinity how to overflow.
        let format = format_of(ir, self.out(ir))?;
        let mode = self.roundingmode(ir).filter(|_| format.has_infinity());
        let narrowed = fold_elementwise(self, ir, |[number]: [Float; 1]| match mode {
            Some(mode) => Some(number.convert(format, mode.into())),
            None => number.convert_exact(format),
        });
        narrowed.map(Folded::from)
    }
}

/// `truncf(sitofp(x))` is one conversion, if the first is exact for every integer that does not
/// overflow in the second. Otherwise it rounds twice.
#[pattern]
fn convert_integer_once(op: TruncF, rw: &mut Rewriter) -> Option<()> {
    let (widening, integer) = converted_integer(rw, op.input(rw))?;
    let (between, ty) = (format_of(rw, op.input(rw))?, op.out_type(rw));
    let bits = element_width(integer.ty(rw))?.saturating_sub((widening == Widening::Sign).into());
    let exact_bits = bits.min(between.precision());
    let exact_up_to = Float::from(2f64.powi(exact_bits as i32)).convert_exact(between)?;
    let rest_overflows =
        exact_up_to.convert(format_of(rw, op.out(rw))?, Rounding::NearestEven).is_infinite();
    let rounds_once = bits == exact_bits || rest_overflows;
    if !rounds_once || !between.has_infinity() || op.roundingmode(rw).is_some() {
        return None;
    }
    let converted = match widening {
        Widening::Zero => rw.value(UIToFP::build(integer, ty)),
        Widening::Sign => rw.value(SIToFP::build(integer, ty)),
    };
    rw.replace(op, [converted]);
    Some(())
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

fn format_of(ir: &Ir, value: Value) -> Option<FloatFormat> {
    value.ty(ir).element_or_self().cast::<FloatType>().map(FloatType::format)
}

/// Whether `to` has every value of `from`, negative zero and those that are not finite included.
fn is_lossless(from: FloatFormat, to: FloatFormat) -> bool {
    to.holds(from) && to.has_infinity()
}

/// The integer that `value` was converted from, and how its sign was read.
pub(crate) fn converted_integer(ir: &Ir, value: Value) -> Option<(Widening, Value)> {
    let signed = input_of::<SIToFP>(ir, value).map(|integer| (Widening::Sign, integer));
    signed.or_else(|| Some((Widening::Zero, input_of::<UIToFP>(ir, value)?)))
}

fn fold_to_float(
    op: impl AsOp,
    ir: &Ir,
    convert: fn(FloatFormat, &Int, Rounding) -> Option<Float>,
) -> Option<Mixed> {
    let format = format_of(ir, op.op().results(ir)[0])?;
    fold_elementwise(op, ir, |[integer]: [Int; 1]| {
        if !format.has_infinity() {
            // Beyond the range of such a format, the target decides.
            let wide = convert(FloatFormat::F128, &integer, Rounding::NearestEven)?;
            let has_sign = format.has_sign() || !(wide.is_zero() || wide.is_negative());
            wide.abs().compare(Float::largest(format)).filter(|order| order.is_le() && has_sign)?;
        }
        convert(format, &integer, Rounding::NearestEven)
    })
}

fn fold_to_integer(
    op: impl AsOp,
    ir: &Ir,
    convert: fn(Float, u32) -> Option<Int>,
) -> Option<Mixed> {
    let width = element_width(op.op().results(ir)[0].ty(ir))?;
    fold_elementwise(op, ir, |[number]| convert(number, width))
}
