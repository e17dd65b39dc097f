//! `--arith-expand`: writes the ops of arith that few targets have with those that all have.

use dialect_arith::CmpFPredicate::{Oeq, Ugt, Ult, Uno};
use dialect_arith::CmpIPredicate::{self, Ne, Sge, Slt};
use dialect_arith::*;
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::convert::{self, patterns};

/// Writes rounded divisions, minima and maxima with simpler ops of arith.
#[pass(creates(Arith), unsupported = "include-f4e2m1=false include-f8e8m0=false")]
#[non_exhaustive]
pub struct ArithExpand {
    /// Also writes the casts between `bf16` and `f32` with integer ops.
    pub include_bf16: bool,
}

impl Pass for ArithExpand {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let mut list: Vec<ConversionPattern> = patterns![rounded_divisions, extrema];
        if self.include_bf16 {
            list.extend(patterns![bf16_casts]);
        }
        convert::rewrite(list, op, ir, state)
    }
}

rules! {
    set = pub(super) rounded_divisions;

    ceil_div_unsigned: CeilDivUI(a, b)
        => AddI(DivUI(a, b), Select(CmpI(Ne, RemUI(a, b), const(0)), const(1), const(0)));
    // The quotient was rounded towards zero, and the remainder has the sign of the dividend.
    ceil_div_signed: CeilDivSI(a, b) { result_type }
        => AddI(DivSI(a, b), correction(rw, [a, b], Sge, result_type)?);
    floor_div_signed: FloorDivSI(a, b) { result_type }
        => SubI(DivSI(a, b), correction(rw, [a, b], Slt, result_type)?);
}

/// 1 where `a / b` is inexact and its sign compares with zero as `sign` says, and else 0.
fn correction(
    rw: &mut Rewriter,
    [a, b]: [Value; 2],
    sign: CmpIPredicate,
    ty: Type,
) -> Option<Value> {
    let (zero, one) = (Constant::zero(ty)?.value(rw), Constant::filled(ty, 1)?.value(rw));
    let is_inexact = CmpI::build(Ne, RemSI::build(a, b).value(rw), zero).value(rw);
    let has_sign = CmpI::build(sign, XOrI::build(a, b).value(rw), zero).value(rw);
    Some(Select::build(AndI::build(is_inexact, has_sign).value(rw), one, zero).value(rw))
}

rules! {
    set = extrema;

    max_signed: MaxSI(a, b) => Select(CmpI(CmpIPredicate::Sgt, a, b), a, b);
    max_unsigned: MaxUI(a, b) => Select(CmpI(CmpIPredicate::Ugt, a, b), a, b);
    min_signed: MinSI(a, b) => Select(CmpI(Slt, a, b), a, b);
    min_unsigned: MinUI(a, b) => Select(CmpI(CmpIPredicate::Ult, a, b), a, b);

    max_number: MaxNumF(a, b) => Select(CmpF(Uno, a, a), b, Select(CmpF(Ugt, a, b), a, b));
    min_number: MinNumF(a, b) => Select(CmpF(Uno, a, a), b, Select(CmpF(Ult, a, b), a, b));

    // A constant that is no NaN, and no zero that loses a tie, needs one comparison.
    maximum_with_constant: MaximumF(a, b @ const(c: Float))
        if !(c.is_nan() || c.is_zero() && c.is_negative()) => Select(CmpF(Ugt, a, b), a, b);
    minimum_with_constant: MinimumF(a, b @ const(c: Float))
        if !(c.is_nan() || c.is_zero() && !c.is_negative()) => Select(CmpF(Ult, a, b), a, b);
    // Two equal numbers differ at most in the sign of zero.
    maximum: MaximumF(a, b) => Select(
        CmpF(Oeq, a, b),
        Bitcast(AndI(bits(rw, a), bits(rw, b)), _),
        Select(CmpF(Uno, b, b), b, Select(CmpF(Ugt, a, b), a, b)),
    );
    minimum: MinimumF(a, b) => Select(
        CmpF(Oeq, a, b),
        Bitcast(OrI(bits(rw, a), bits(rw, b)), _),
        Select(CmpF(Uno, b, b), b, Select(CmpF(Ult, a, b), a, b)),
    );
}

/// The bits of floats, as integers.
fn bits(rw: &mut Rewriter, floats: Value) -> Value {
    let ty = floats.ty(rw);
    let width = ty.element_or_self().bit_width().expect("a float has a width");
    rw.value(Bitcast::build(floats, ty.with_element(Type::integer(width))))
}

rules! {
    set = bf16_casts;

    widen_bf16: ExtF(x) { input_type, out_type } if is_cast(input_type, Type::bf16(), out_type, Type::f32())
        => Bitcast(ShLI(ExtUI(bits(rw, x), words(out_type)), const(16, words(out_type))), _);
    round_to_bf16: TruncF(x) { input_type, out_type, roundingmode: None }
        if is_cast(input_type, Type::f32(), out_type, Type::bf16())
        => Bitcast(TruncI(rounded_high_half(rw, x)?, out_type.with_element(Type::i16())), _);
}

fn is_cast(input: Type, from: Type, output: Type, to: Type) -> bool {
    input.element_or_self() == from && output.element_or_self() == to
}

fn words(ty: Type) -> Type {
    ty.with_element(Type::i32())
}

/// The high 16 bits of an `f32`, rounded to the nearest, with ties to even.
fn rounded_high_half(rw: &mut Rewriter, x: Value) -> Option<Value> {
    let ty = words(x.ty(rw));
    let mut constant = |number| Some(Constant::filled(ty, number)?.value(rw));
    let [one, sixteen, half, nan] =
        [constant(1)?, constant(16)?, constant(0x7fff)?, constant(0x7fc0)?];
    let bits = bits(rw, x);
    let is_odd = AndI::build(ShRUI::build(bits, sixteen).value(rw), one).value(rw);
    let rounded = AddI::build(bits, AddI::build(half, is_odd).value(rw)).value(rw);
    let high = ShRUI::build(rounded, sixteen).value(rw);
    Some(Select::build(CmpF::build(Uno, x, x).value(rw), nan, high).value(rw))
}
