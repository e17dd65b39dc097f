//! Splits transfers and prints along their first dimension, with scf's branches and loops.
//!
//! A dynamic index that picks a row is slow, so a vector of several dimensions is unrolled, unless
//! all its parts are the same.

use dialect_arith::{AddI, AndI, CmpI, CmpIPredicate, Constant, MulI};
use dialect_scf::{For, If};
use dialect_vector::{
    Broadcast, Extract, Insert, Print, Punctuation, Transfer, TransferRead, TransferWrite,
    Transpose, VectorScale,
};
use ir_core::prelude::*;

use super::{ConvertVectorToScf, MOST_ELEMENTS};

/// Runs `body` for each index along the first dimension of `ty`, on the values that it last returned.
fn for_each_index(
    rw: &mut Rewriter<'_>,
    ty: VectorType,
    as_loop: bool,
    inits: Vec<Value>,
    mut body: impl FnMut(&mut Rewriter<'_>, Mixed, Vec<Value>) -> Vec<Value>,
) -> Vec<Value> {
    let (size, is_scalable) = ty.dims().next().expect("it has a dimension");
    if !is_scalable && !as_loop {
        return (0..size).fold(inits, |carried, at| body(rw, Mixed::index(at), carried));
    }
    let [zero, mut end, one] = [0, size, 1].map(|it| rw.value(Constant::index(it)));
    if is_scalable {
        end = MulI::build(VectorScale::build().value(rw), end).value(rw);
    }
    let op = For::create(rw, [zero, end, one], &inits, |rw, at, carried| {
        body(rw, at.into(), carried.to_vec())
    });
    op.op().results(rw).to_vec()
}

/// The type of what is at an index along the first dimension of `ty`.
fn part_type(ty: VectorType) -> Type {
    if ty.rank() > 1 { *ty.with_dims(ty.dims().skip(1)) } else { ty.element() }
}

fn part(rw: &mut Rewriter<'_>, vector: Value, at: Mixed) -> Value {
    let ty = vector.ty(rw).cast::<VectorType>().expect("it is a vector");
    rw.value(Extract::build(vector, &[at], part_type(ty)))
}

fn is_small(ty: VectorType) -> bool {
    ty.element_count().is_some_and(|count| count <= MOST_ELEMENTS)
}

#[pattern]
pub(super) fn split_print(op: Print, rw: &mut Rewriter) -> Option<()> {
    let source = op.source(rw)?;
    let ty = source.ty(rw).cast::<VectorType>().filter(|&it| is_small(it))?;
    let mark = |rw: &mut Rewriter<'_>, mark| _ = rw.create(Print::build().punctuation(mark));
    let bare = |value| Print::build().source(value).punctuation(Punctuation::NoPunctuation);
    mark(rw, Punctuation::Open);
    if ty.rank() == 0 {
        bare(rw.value(Extract::build(source, &[], ty.element()))).create(rw);
    } else {
        for_each_index(rw, ty, ty.rank() == 1, Vec::new(), |rw, at, none| {
            if let Some(at) = at.as_value() {
                let zero = rw.value(Constant::index(0));
                let is_later = rw.value(CmpI::build(CmpIPredicate::Ne, at, zero));
                If::create_then(rw, is_later, |rw| mark(rw, Punctuation::Comma));
            } else if at != Mixed::index(0) {
                mark(rw, Punctuation::Comma);
            }
            bare(part(rw, source, at)).create(rw);
            none
        });
    }
    mark(rw, Punctuation::Close);
    let last = op.punctuation(rw);
    if last != Punctuation::NoPunctuation {
        mark(rw, last);
    }
    rw.erase(op);
    Some(())
}

impl ConvertVectorToScf {
    pub(super) fn split_transfers(&self) -> Pattern {
        let Self { full_unroll, target_rank, lower_tensors } = *self;
        Pattern::new("split_transfer", move |op: Transfer, rw| {
            let (base, _, ty) = op.block(rw);
            let (base, map) = (base.ty(rw), op.permutation_map(rw));
            let dim = map.results().first()?.as_dim();
            let has_gaps = |dim| {
                dim + 1 < map.dim_count()
                    || base.cast::<MemRefType>().is_some_and(|it| !it.has_unit_last_stride())
            };
            let is_wanted =
                if ty.rank() == 1 { dim.is_some_and(has_gaps) } else { ty.rank() > target_rank };
            (is_wanted && can_split(op, rw) && (lower_tensors || base.is_memref()))
                .then(|| split_transfer(op, rw, !full_unroll))
        })
    }
}

/// The fewest elements for which a loop is better than a store for each row.
const LEAST_FILL: i64 = 256;

/// Whether `op` writes the same part of a large vector again and again.
fn is_fill(op: Transfer, ir: &Ir) -> bool {
    let Some(write) = op.cast::<TransferWrite>(ir) else { return false };
    let (stored, ty) = (write.value_to_store(ir), write.value_to_store_type(ir));
    let repeats = match stored.defined_by::<Broadcast>(ir) {
        Some(broadcast) => broadcast.source_type(ir).rank() < Some(ty.rank()),
        None => stored.constant_of::<DenseElementsAttr>(ir).is_some_and(|it| it.is_splat()),
    };
    repeats && ty.rank() > 1 && ty.element_count() >= Some(LEAST_FILL) && op.mask(ir).is_none()
}

/// What the vector of a [fill](is_fill) has at each index along its first dimension.
fn repeated_part(rw: &mut Rewriter<'_>, stored: Value) -> Value {
    let ty = stored.ty(rw).cast::<VectorType>().expect("it is a vector");
    let ty = ty.with_dims(ty.dims().skip(1));
    let source = match stored.constant_of::<DenseElementsAttr>(rw).and_then(|it| it.splat_value()) {
        Some(number) => {
            return Constant::materialize(
                rw,
                Attr::from(DenseElementsAttr::splat(ty, number)).into(),
            );
        }
        None => stored.defined_by::<Broadcast>(rw).expect("it is a constant or this").source(rw),
    };
    rw.value(Broadcast::build(source, ty))
}

/// Whether `op` is of a kind that [`split_transfer`] takes.
fn can_split(op: Transfer, ir: &Ir) -> bool {
    let (base, _, ty) = op.block(ir);
    base.ty(ir).element_or_self() == ty.element()
        && !op.is_bound_to_parent(ir)
        && is_small(ty)
        && ty.dims().next().is_some_and(|(_, is_scalable)| !is_scalable || ty.rank() == 1)
}

#[pattern]
pub(super) fn fill_in_loop(op: Transfer, rw: &mut Rewriter) -> Option<()> {
    (is_fill(op, rw) && can_split(op, rw) && op.results(rw).is_empty())
        .then(|| split_transfer(op, rw, true))
}

/// Replaces `op` with a smaller transfer, or with the access to one element, for each index along its
/// first dimension that is in bounds and not masked off.
fn split_transfer(op: Transfer, rw: &mut Rewriter<'_>, may_loop: bool) {
    let (base, indices, ty) = op.block(rw);
    let (indices, map, in_bounds) = (indices.to_vec(), op.permutation_map(rw), op.in_bounds(rw));
    let (dim, is_tensor) = (map.results()[0].as_dim(), base.ty(rw).is_tensor());
    let end = dim.filter(|_| in_bounds.get(0) == Some(false)).map(|dim| size(rw, base, dim));
    let mask = op.mask(rw).map(|mask| dim.map_or(mask, |dim| with_dim_first(rw, mask, map, dim)));
    let (map, in_bounds) =
        (map.with_results(map.results()[1..].iter().copied()), List::new(in_bounds.iter().skip(1)));
    let (padding, stored) =
        (op.cast::<TransferRead>(rw).map(|read| read.padding(rw)), op.operands(rw)[0]);
    let is_fill = may_loop && is_fill(op, rw);
    let (as_loop, same_part) =
        (is_fill || (may_loop && ty.rank() == 1), is_fill.then(|| repeated_part(rw, stored)));
    let inits = match padding {
        Some(padding) => vec![rw.value(Broadcast::build(padding, ty))],
        None => Vec::from_iter(is_tensor.then_some(base)),
    };
    let results = for_each_index(rw, ty, as_loop, inits, |rw, at, carried| {
        let (mut indices, mut mask, mut conditions) = (indices.clone(), mask, Vec::new());
        if let Some(dim) = dim {
            indices[dim] = AddI::build(indices[dim], Constant::materialize(rw, at)).value(rw);
            // Without a sign, an index that has wrapped around is past the end too.
            conditions.extend(
                end.map(|end| rw.value(CmpI::build(CmpIPredicate::Ult, indices[dim], end))),
            );
            mask = mask.map(|mask| part(rw, mask, at));
            conditions.extend(mask.take_if(|mask| !mask.ty(rw).is_vector()));
        }
        let access = |rw: &mut Rewriter<'_>| {
            let (part_type, dest) =
                (part_type(ty).cast::<VectorType>(), carried.first().copied().unwrap_or(base));
            let Some(padding) = padding else {
                let part = same_part.unwrap_or_else(|| part(rw, stored, at));
                let write = match part_type {
                    Some(_) => masked(
                        *TransferWrite::build(part, dest, &indices, map, in_bounds).create(rw),
                        mask,
                        rw,
                    ),
                    None if is_tensor => {
                        *dialect_tensor::Insert::build(part, dest, &indices).create(rw)
                    }
                    None => *dialect_memref::Store::build(part, dest, &indices).create(rw),
                };
                return write.results(rw).to_vec();
            };
            let read = match part_type {
                Some(ty) => masked(
                    *TransferRead::build(base, &indices, padding, map, in_bounds, ty).create(rw),
                    mask,
                    rw,
                ),
                None if is_tensor => *dialect_tensor::Extract::build(base, &indices).create(rw),
                None => *dialect_memref::Load::build(base, &indices).create(rw),
            };
            vec![Insert::build(read.results(rw)[0], dest, &[at]).value(rw)]
        };
        let Some(condition) = conditions.into_iter().reduce(|a, b| rw.value(AndI::build(a, b)))
        else {
            return access(rw);
        };
        let types = Vec::from_iter(carried.iter().map(|it| it.ty(rw)));
        If::create(rw, condition, &types, access, |_| carried.clone()).op().results(rw).to_vec()
    });
    rw.replace(op, results);
}

fn masked(transfer: Op, mask: Option<Value>, rw: &mut Rewriter<'_>) -> Op {
    transfer.cast::<Transfer>(rw).expect("it is a transfer").set_mask(rw, mask);
    transfer
}

fn size(rw: &mut Rewriter<'_>, base: Value, dim: usize) -> Value {
    let dim = rw.value(Constant::index(dim as i64));
    match base.ty(rw).is_tensor() {
        true => rw.folded_value(dialect_tensor::Dim::build(base, dim)),
        false => rw.folded_value(dialect_memref::Dim::build(base, dim)),
    }
}

/// The mask of a transfer with `map`, with the dimension that runs along `dim` of the base first.
fn with_dim_first(rw: &mut Rewriter<'_>, mask: Value, map: AffineMap, dim: usize) -> Value {
    let used = || map.results().iter().filter_map(|it| it.as_dim());
    let mut order = Vec::from_iter(0..used().count() as i64);
    order[..=used().filter(|&it| it < dim).count()].rotate_right(1);
    if order.is_sorted() { mask } else { rw.value(Transpose::build(mask, &order)) }
}
