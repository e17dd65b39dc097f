//! Loads, stores and atomic updates of one element.

use dialect_arith::AtomicRmwKind as Kind;
use dialect_llvm::{self as llvm, AtomicBinOp, AtomicOrdering, GepFlags};
use dialect_memref::{AtomicRmw, GenericAtomicRmw, Load, Prefetch, Store};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, Signedness};

use super::repeat::repeat;
use crate::build::{extract, offset_with_flags};
use crate::convert::patterns;
use crate::descriptor::{Descriptor, pack, unpack};
use crate::types::llvm_type;
use crate::word::Word;

pub(super) fn patterns() -> Vec<ConversionPattern> {
    patterns![lower_load, lower_store, lower_prefetch, lower_atomic, lower_generic_atomic]
}

/// The address of the element that `op` names by the field `memref` and the indices after it.
fn address(op: impl AsOp, rw: &mut Converter<'_>, memref: OperandField) -> Option<Value> {
    let operands = op.op().operands(rw)[memref.index(op.op(), rw)..].to_vec();
    let (buffer, indices) =
        (Descriptor::of(rw, operands[0])?, Word::all(rw, operands[1..].iter().copied()));
    // Only a prefetch may name an element that is not there.
    let flags = if op.op().is::<Prefetch>(rw) { GepFlags::NONE } else { GepFlags::INBOUNDS };
    let offset = buffer.element_offset(rw, &indices);
    Some(offset_with_flags(rw, buffer.aligned, buffer.element, offset, flags))
}

#[pattern]
fn lower_load(op: Load, rw: &mut Converter) -> Option<()> {
    let (address, ty) = (address(op, rw, Load::MEMREF)?, op.result_type(rw));
    let load = llvm::Load::build(address, llvm_type(ty)).alignment(op.alignment(rw));
    let element = load.nontemporal(op.nontemporal(rw)).value(rw);
    let values = unpack(rw, ty, element);
    rw.replace_groups(op, &[values]);
    Some(())
}

#[pattern]
fn lower_store(op: Store, rw: &mut Converter) -> Option<()> {
    let (address, value, ty) = (address(op, rw, Store::MEMREF)?, op.value(rw), op.value_type(rw));
    let values = rw.converted(value);
    let store = llvm::Store::build(pack(rw, ty, &values), address).alignment(op.alignment(rw));
    store.nontemporal(op.nontemporal(rw)).create(rw);
    rw.erase(op);
    Some(())
}

#[pattern]
fn lower_prefetch(op: Prefetch, rw: &mut Converter) -> Option<()> {
    let (address, hint) = (address(op, rw, Prefetch::MEMREF)?, op.locality_hint(rw));
    let [is_write, is_data] = [op.is_write(rw), op.is_data_cache(rw)].map(i32::from);
    rw.replace_with(op, llvm::intr::Prefetch::build(address, is_write, hint, is_data));
    Some(())
}

/// The integer type of the width of `ty`. It declines if no instruction updates that atomically.
fn atomic_bits(rw: &mut Rewriter<'_>, ty: Type) -> Option<Type> {
    let width = ty.bit_width().filter(|&width| width >= 8 && width.is_power_of_two());
    let bits = width.map(|width| IntegerType::new(width, Signedness::Signless).into());
    bits.or_else(|| rw.decline(format_args!("{ty} cannot be updated atomically")))
}

#[pattern]
fn lower_atomic(op: AtomicRmw, rw: &mut Converter, value: Value) -> Option<()> {
    let ty = op.value_type(rw);
    let (bits, address) = (atomic_bits(rw, ty)?, address(op, rw, AtomicRmw::MEMREF)?);
    let instruction = match op.kind(rw) {
        Kind::Assign => AtomicBinOp::Xchg,
        Kind::Addf => AtomicBinOp::Fadd,
        Kind::Addi => AtomicBinOp::Add,
        Kind::Andi => AtomicBinOp::And,
        Kind::Ori => AtomicBinOp::Or,
        Kind::Xori => AtomicBinOp::Xor,
        Kind::Maxs => AtomicBinOp::Max,
        Kind::Mins => AtomicBinOp::Min,
        Kind::Maxu => AtomicBinOp::Umax,
        Kind::Minu => AtomicBinOp::Umin,
        Kind::Maxnumf => AtomicBinOp::Fmax,
        Kind::Minnumf => AtomicBinOp::Fmin,
        Kind::Maximumf => AtomicBinOp::Fmaximum,
        Kind::Minimumf => AtomicBinOp::Fminimum,
        Kind::Muli | Kind::Mulf => {
            let old = update(rw, address, [llvm_type(ty), bits], |rw, old| match ty.is_float() {
                true => rw.value(llvm::FMul::build(old, value)),
                false => rw.value(llvm::Mul::build(old, value)),
            });
            rw.replace(op, [old]);
            return Some(());
        }
    };
    rw.replace_with(
        op,
        llvm::AtomicRmw::build(instruction, address, value, AtomicOrdering::AcqRel),
    );
    Some(())
}

#[pattern]
fn lower_generic_atomic(op: GenericAtomicRmw, rw: &mut Converter) -> Option<()> {
    let (ty, body) = (op.result_type(rw), op.atomic_body(rw));
    let (end, rank) = (body.terminator(rw)?, op.memref_type(rw).rank());
    let has_indices = op.indices(rw).len() == rank;
    rw.require(
        has_indices && llvm_type(ty) == ty,
        "it needs all indices, and a type that llvm has",
    )?;
    let (bits, address) = (atomic_bits(rw, ty)?, address(op, rw, GenericAtomicRmw::MEMREF)?);
    let old = update(rw, address, [ty, bits], |rw, old| {
        let mut mapping = Mapping::new();
        mapping.insert_all(body.arguments(rw), &[old]);
        for op in body.ops(rw).filter(|&op| op != end).collect::<Vec<_>>() {
            rw.clone_op(op, &mut mapping);
        }
        mapping.value(end.operands(rw)[0])
    });
    rw.replace(op, [old]);
    Some(())
}

/// Stores what `change` makes of the element at `address`, and tries again if that has changed meanwhile.
/// Returns what the element was.
fn update(
    rw: &mut Rewriter<'_>,
    address: Value,
    [ty, bits]: [Type; 2],
    change: impl FnOnce(&mut Rewriter<'_>, Value) -> Value,
) -> Value {
    let cast = |rw: &mut Rewriter<'_>, value: Value, to: Type| {
        if ty == bits { value } else { rw.value(llvm::Bitcast::build(value, to)) }
    };
    let alignment = bits.bit_width().map(|width| i64::from(width / 8));
    let first = llvm::Load::build(address, bits).ordering(AtomicOrdering::Monotonic);
    let first = rw.value(first.alignment(alignment));
    let attempt = |rw: &mut Rewriter<'_>, expected: &[Value]| {
        let old = cast(rw, expected[0], ty);
        let new = change(rw, old);
        let new = cast(rw, new, bits);
        let (success, failure) = (AtomicOrdering::AcqRel, AtomicOrdering::Monotonic);
        let outcome = rw.value(llvm::CmpXchg::build(address, expected[0], new, success, failure));
        let found = extract(rw, outcome, &[0]);
        (rw.value(llvm::ICmp::build(llvm::ICmpPredicate::Ne, found, expected[0])), vec![found])
    };
    let last = repeat(rw, &[first], attempt, |_, found| found.to_vec());
    cast(rw, last[0], ty)
}
