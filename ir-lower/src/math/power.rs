//! Powers with integer exponents, as loops that square and multiply.

use dialect_arith::CmpIPredicate::{Ne, Slt};
use dialect_arith::{AndI, CmpI, Constant, DivF, MulF, MulI, Select, ShRUI};
use dialect_math::{AbsI, FPowI, IPowI};
use dialect_scf::For;
use ir_core::prelude::*;

rules! {
    set = pub(crate) loops;

    // Only 1 and -1 have a reciprocal that is not rounded to zero, and each is its own.
    integer_power: IPowI(x, n) => Select(
        AndI(CmpI(Slt, n, const(0)), CmpI(Ne, AbsI(x), const(1))),
        const(0),
        repeat(rw, x, n, |rw, a, b| rw.value(MulI::build(a, b)))?,
    );
    float_power: FPowI(x, n) { rhs_type, result_type } if !has_intrinsic(ir, n) => {
        let power = repeat(rw, x, n, |rw, a, b| rw.value(MulF::build(a, b)))?;
        let is_negative = CmpI::build(Slt, n, Constant::zero(rhs_type)?.value(rw)).value(rw);
        let reciprocal = DivF::build(Constant::filled(result_type, 1)?.value(rw), power).value(rw);
        Select::build(is_negative, reciprocal, power)
    };
}

/// Whether each value of `ty` is one of C's `int`.
pub(super) fn is_c_int(ty: Type) -> bool {
    ty.is_integer() && ty.bit_width() <= Some(32)
}

fn has_intrinsic(ir: &Ir, exponent: Value) -> bool {
    is_c_int(exponent.ty(ir))
        || exponent.constant_as(ir).is_some_and(|n: i64| i32::try_from(n).is_ok())
}

/// The product of as many times `base` as the absolute value of `exponent` says.
fn repeat(
    rw: &mut Rewriter,
    base: Value,
    exponent: Value,
    multiply: fn(&mut Rewriter, Value, Value) -> Value,
) -> Option<Value> {
    let ty = exponent.ty(rw);
    let width = ty.element_or_self().int_width()?;
    let range = [0, width.into(), 1].map(|bound| rw.value(Constant::index(bound)));
    let (zero, one) = (Constant::zero(ty)?.value(rw), Constant::filled(ty, 1)?.value(rw));
    let start =
        [Constant::filled(base.ty(rw), 1)?.value(rw), base, AbsI::build(exponent).value(rw)];
    let each_bit = For::create(rw, range, &start, |rw, _, carried| {
        let [power, square, bits] = [carried[0], carried[1], carried[2]];
        let is_set = CmpI::build(Ne, AndI::build(bits, one).value(rw), zero).value(rw);
        let power = Select::build(is_set, multiply(rw, power, square), power).value(rw);
        vec![power, multiply(rw, square, square), ShRUI::build(bits, one).value(rw)]
    });
    Some(each_bit.results(rw)[0])
}
