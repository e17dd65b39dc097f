//! The casts of arith, in the llvm dialect.

use std::cmp::Ordering;

use dialect_arith::*;
use dialect_llvm::{self as llvm, FCmpPredicate, intr};
use ir_core::prelude::*;

use crate::build::integer;
use crate::elementwise::no_wrap;
use crate::types::{checked_llvm_type, llvm_type};

rules! {
    conversion = pub(super) rules;

    extend_signed: ExtSI(x) => llvm::SExt(x, _);
    extend_unsigned: ExtUI(x) => llvm::ZExt(x, _);
    truncate: TruncI(x) { overflow_flags } => llvm::Trunc(x, _).overflow_flags(no_wrap(overflow_flags));
    index_cast_signed: IndexCast(x) { out_type } => resize(rw, x, llvm_type(out_type), true);
    index_cast_unsigned: IndexCastUI(x) { out_type } => resize(rw, x, llvm_type(out_type), false);
    signed_to_float: SIToFP(x) => llvm::SIToFP(x, _);
    unsigned_to_float: UIToFP(x) => llvm::UIToFP(x, _);
    float_to_signed: FPToSI(x) => llvm::FPToSI(x, _);
    float_to_unsigned: FPToUI(x) => llvm::FPToUI(x, _);
    widen: ExtF(x) => llvm::FPExt(x, _);
    round: TruncF(x) { roundingmode: None | Some(RoundingMode::ToNearestEven) } => llvm::FPTrunc(x, _);
    round_directed: TruncF(x) { roundingmode: Some(mode), out_type } if mode != RoundingMode::ToNearestAway
        => round_towards(rw, x, llvm_type(out_type), mode)?;
}

/// Extends or truncates llvm's integers to the type `ty`.
pub(crate) fn resize(rw: &mut Rewriter, value: Value, ty: Type, is_signed: bool) -> Value {
    let width = |ty: Type| ty.element_or_self().int_width();
    match width(value.ty(rw)).cmp(&width(ty)) {
        Ordering::Equal => value,
        Ordering::Greater => rw.value(llvm::Trunc::build(value, ty)),
        Ordering::Less if is_signed => rw.value(llvm::SExt::build(value, ty)),
        Ordering::Less => rw.value(llvm::ZExt::build(value, ty)),
    }
}

/// Rounds to the nearest, and takes the neighbour of that where it lies on the wrong side.
fn round_towards(rw: &mut Rewriter, x: Value, ty: Type, mode: RoundingMode) -> Option<Value> {
    let bits_type = ty.with_element(Type::integer(ty.element_or_self().bit_width()?));
    // The bits of an f80 do not count its values.
    rw.require(bits_type.element_or_self() != Type::integer(80), "it rounds to f80")?;
    let nearest = rw.value(llvm::FPTrunc::build(x, ty));
    let back = rw.value(llvm::FPExt::build(nearest, x.ty(rw)));
    let sizes = [back, x].map(|it| rw.value(intr::FAbs::build(it)));
    let is_larger = rw.value(llvm::FCmp::build(FCmpPredicate::Ogt, sizes[0], sizes[1]));
    let is_wrong = match mode {
        RoundingMode::Downward => rw.value(llvm::FCmp::build(FCmpPredicate::Ogt, back, x)),
        RoundingMode::Upward => rw.value(llvm::FCmp::build(FCmpPredicate::Olt, back, x)),
        _ => is_larger,
    };
    let [inwards, outwards] = [-1, 1].map(|step| integer(rw, step, bits_type));
    let step = rw.value(llvm::Select::build(is_larger, inwards, outwards));
    let bits = llvm::Add::build(llvm::Bitcast::build(nearest, bits_type).value(rw), step).value(rw);
    Some(llvm::Select::build(is_wrong, llvm::Bitcast::build(bits, ty).value(rw), nearest).value(rw))
}

/// A memref, and a float that llvm holds in an integer, keep their values.
#[pattern]
pub(super) fn bitcast(op: Bitcast, rw: &mut Converter, input: Vec<Value>) -> Option<()> {
    let (from, to) = (checked_llvm_type(op.input_type(rw))?, checked_llvm_type(op.out_type(rw))?);
    if from == to {
        rw.replace_groups(op, &[input]);
    } else {
        rw.replace_with(op, llvm::Bitcast::build(input[0], to));
    }
    Some(())
}
