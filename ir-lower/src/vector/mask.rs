//! Masks, and the ops that stand under one.

use dialect_llvm::{self as llvm, ICmpPredicate, intr};
use dialect_vector::{ConstantMask, CreateMask, Mask};
use ir_core::prelude::*;

use super::rows::{Rows, assemble, counting, splat, split, width};
use super::{check_types, combine, memory};
use crate::build::integer;
use crate::word::Word;

rules! {
    conversion = pub(super) rules;

    lower_create_mask: op @ CreateMask => create_mask(op, rw)?;
    lower_constant_mask: op @ ConstantMask => constant_mask(op, rw)?;
    lower_mask: op @ Mask => masked(op, rw)?;
}

/// The bound of a dimension that has none.
pub(super) const UNBOUNDED: Word = Word::Known(i64::MAX);

/// The row at `outer` of the mask that is set below `bounds`, unless it is known to be all set.
pub(super) fn below(
    rw: &mut Rewriter<'_>,
    bounds: &[Word],
    outer: &[i64],
    like: VectorType,
) -> Option<Value> {
    let mut end = bounds.get(outer.len()).copied().unwrap_or(UNBOUNDED);
    for (&at, &bound) in outer.iter().zip(bounds) {
        end = match bound {
            Word::Known(bound) => {
                if at < bound {
                    end
                } else {
                    Word::Known(0)
                }
            }
            Word::Value(bound) => {
                let is_inside =
                    llvm::ICmp::build(ICmpPredicate::Slt, integer(rw, at, Type::i64()), bound)
                        .value(rw);
                llvm::Select::build(is_inside, end.value(rw), integer(rw, 0, Type::i64()))
                    .value(rw)
                    .into()
            }
        };
    }
    // Narrow lanes compare faster, and the bound fits them once it is clamped.
    let (most, lane) =
        if like.is_scalable() { (i64::MAX, Type::i64()) } else { (width(like), Type::i32()) };
    let end = match end {
        Word::Known(end) if end >= most => return None,
        Word::Known(end) => integer(rw, end.max(0), lane),
        Word::Value(end) if like.is_scalable() => end,
        Word::Value(end) => {
            let end = intr::SMax::build(end, integer(rw, 0, Type::i64())).value(rw);
            let end = intr::SMin::build(end, integer(rw, most, Type::i64())).value(rw);
            rw.value(llvm::Trunc::build(end, lane))
        }
    };
    let lanes = counting(rw, like.with_element(lane));
    Some(llvm::ICmp::build(ICmpPredicate::Slt, lanes, splat(rw, end, like)).value(rw))
}

/// `mask`, or else a row as long as `like` that is all set.
pub(super) fn or_full(rw: &mut Rewriter<'_>, mask: Option<Value>, like: VectorType) -> Value {
    mask.unwrap_or_else(|| integer(rw, 1, *like.with_element(Type::i1())))
}

/// The row that is set where all of `masks` are.
pub(super) fn all_of(
    rw: &mut Rewriter<'_>,
    masks: impl IntoIterator<Item = Option<Value>>,
) -> Option<Value> {
    masks.into_iter().flatten().reduce(|a, b| rw.value(llvm::And::build(a, b)))
}

/// The lanes of `set` where `mask` is set, or if there is none; elsewhere those of `rest`.
pub(super) fn select(rw: &mut Rewriter<'_>, mask: Option<Value>, set: Value, rest: Value) -> Value {
    mask.map_or(set, |mask| rw.value(llvm::Select::build(mask, set, rest)))
}

fn mask_below(rw: &mut Rewriter<'_>, bounds: &[Word], ty: VectorType) -> Value {
    let (_, row) = split(ty);
    assemble(rw, ty, |rw, outer| {
        let mask = below(rw, bounds, outer, row);
        or_full(rw, mask, row)
    })
}

fn create_mask(op: CreateMask, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (bounds, ty) = (op.bounds(rw).to_vec(), op.mask_type(rw));
    let bounds = Word::all(rw, bounds);
    Some(mask_below(rw, &bounds, ty))
}

fn constant_mask(op: ConstantMask, rw: &mut Converter<'_>) -> Option<Value> {
    check_types(op, rw)?;
    let (bounds, ty) = (op.mask_dim_sizes(rw), op.mask_type(rw));
    let bound = |(dim, &bound): (usize, &i64)| {
        if ty.shape().get(dim) == Some(&bound) { UNBOUNDED } else { bound.into() }
    };
    Some(mask_below(rw, &Vec::from_iter(bounds.iter().enumerate().map(bound)), ty))
}

/// The operands of the `vector.mask` around an op, as they were before the conversion.
#[derive(Clone, Copy, Default)]
pub(super) struct Masking {
    pub mask: Option<Value>,
    pub passthru: Option<Value>,
}

/// Lowers an op that could stand in a `vector.mask`, unless it does.
pub(super) fn unmasked(op: Op, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    let is_masked = op.is_bound_to_parent(rw);
    rw.require(!is_masked, "it is lowered with the `vector.mask` around it")?;
    maskable(op, rw, Masking::default())
}

fn maskable(op: Op, rw: &mut Converter<'_>, masking: Masking) -> Option<Vec<Value>> {
    check_types(op, rw)?;
    if let Some(op) = op.cast(rw) {
        return memory::transfer(op, rw, masking);
    }
    let result = if let Some(op) = op.cast(rw) {
        memory::gather(op, rw, masking)
    } else if let Some(op) = op.cast(rw) {
        combine::reduction(op, rw, masking.mask)
    } else if let Some(op) = op.cast(rw) {
        combine::multi_reduction(op, rw, masking.mask)
    } else if let Some(op) = op.cast(rw) {
        combine::contraction(op, rw, masking.mask)
    } else if let Some(op) = op.cast(rw) {
        combine::outer_product(op, rw, masking.mask)
    } else {
        rw.decline("the op in it is not of the vector dialect")
    };
    result.map(|result| vec![result])
}

fn masked(op: Mask, rw: &mut Converter<'_>) -> Option<Vec<Value>> {
    check_types(op, rw)?;
    let (mask, passthru, yielded) = (op.mask(rw), op.passthru(rw), op.yielded(rw).to_vec());
    if let Some(inner) = op.masked_op(rw) {
        return maskable(inner, rw, Masking { mask: Some(mask), passthru });
    }
    let Some(passthru) = passthru else { return Some(yielded) };
    let ty = passthru.ty(rw);
    let fits = ty.is_vector() && ty.with_element(Type::i1()) == mask.ty(rw);
    rw.require(fits, "`passthru` has another shape than `mask`")?;
    let mut operands = [mask, yielded[0], passthru].map(|it| Rows::of(rw, it));
    Some(vec![assemble(rw, ty, |rw, outer| {
        let [mask, set, rest] = operands.each_mut().map(|it| it.at(rw, outer));
        select(rw, Some(mask), set, rest)
    })])
}
