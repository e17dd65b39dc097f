//! Gets a view from what its source was made of.

use std::ops::Range;

use dialect_arith::Constant;
use dialect_ub::{Poison, is_poison};
use ir_core::eval::{Indices, indices};
use ir_core::prelude::*;

use super::{Rearrangement, View, shape_of};
use crate::constraint::dims_of;
use crate::{
    Broadcast, ConstantMask, CreateMask, Extract, ExtractStridedSlice, FromElements, Insert,
    InsertStridedSlice, VectorDialect,
};

fn is_scalable(ty: Type) -> bool {
    dims_of(ty).iter().any(|&(_, scalable)| scalable)
}

/// The scalar or the constant number that each element of `value` is known to be.
pub(crate) fn repeated(value: Value, ir: &Ir) -> Option<Mixed> {
    let value = value.defined_by::<Broadcast>(ir).map_or(value, |it| it.source(ir));
    match value.constant(ir) {
        Some(attr) if let Some(dense) = attr.cast::<DenseElementsAttr>() => {
            dense.splat_value().map(Mixed::from)
        }
        _ if value.ty(ir).is_vector() => None,
        Some(number) if number.is::<IntegerAttr>() || number.is::<FloatAttr>() => {
            Some(number.into())
        }
        _ => Some(value.into()),
    }
}

/// If all elements of the source are the same, it does not matter which are taken.
#[pattern]
pub(super) fn keep_uniform(op: Rearrangement, rw: &mut Rewriter) -> Option<()> {
    let (source, ty) = (op.operands(rw)[0], op.results(rw)[0].ty(rw));
    let value = match (repeated(source, rw), ty.cast::<VectorType>()) {
        _ if is_poison(rw, source) => rw.value(Poison::build(ty)),
        (Some(Mixed::Attr(number)), None) => rw.value(Constant::try_build(number, ty)?),
        (Some(Mixed::Attr(number)), Some(_)) => {
            rw.value(Constant::try_build(DenseElementsAttr::splat(ty, number).into(), ty)?)
        }
        (Some(Mixed::Value(scalar)), None) => scalar,
        (Some(Mixed::Value(scalar)), Some(ty)) if scalar != source => {
            rw.value(Broadcast::build(scalar, ty))
        }
        _ => return None,
    };
    rw.replace(op, [value]);
    Some(())
}

/// Tries each way to get the result of a view from what its source was made of.
#[pattern]
pub(super) fn look_through_source(op: Rearrangement, rw: &mut Rewriter) -> Option<()> {
    let op = *op;
    let (source, ty) = (op.operands(rw)[0], op.results(rw)[0].ty(rw));
    let maker = source.defining_op(rw)?;
    if maker.operand_types(rw).chain([source.ty(rw), ty]).any(is_scalable) {
        return None;
    }
    let value = if let Some(inner) = View::of(maker, rw) {
        inner.then(op, rw)?.build(rw, ty)?
    } else if let Some(joined) = maker.cast::<FromElements>(rw) {
        of_elements(&View::of(op, rw)?, joined, rw, ty)?
    } else if (maker.is::<CreateMask>(rw) || maker.is::<ConstantMask>(rw))
        && !op.is::<Broadcast>(rw)
    {
        of_mask(&View::of(op, rw)?, maker, rw, ty)?
    } else if maker.is::<Insert>(rw) || maker.is::<InsertStridedSlice>(rw) {
        return of_insertion(op, maker, rw);
    } else {
        return None;
    };
    rw.replace(op, [value]);
    Some(())
}

fn of_elements(
    view: &View,
    joined: FromElements,
    rw: &mut Rewriter<'_>,
    ty: Type,
) -> Option<Value> {
    let elements = joined.elements(rw);
    let Some(ty) = ty.cast::<VectorType>() else { return Some(elements[view.offset as usize]) };
    if ty.element_count()? > elements.len() as i64 {
        return None;
    }
    let picked =
        Vec::from_iter(indices(ty.shape()).map(|it| elements[view.position(&it) as usize]));
    Some(rw.value(FromElements::build(&picked, ty)))
}

/// A part of a mask is a mask, if it is known whether the indices that it fixes are set.
fn of_mask(view: &View, mask: Op, rw: &mut Rewriter<'_>, ty: Type) -> Option<Value> {
    let whole = View::whole(view.source, rw).filter(|it| !it.sizes.is_empty())?;
    let (start, axes) = (view.start(&whole), view.axes(&whole)?);
    let mut bounds: Vec<Mixed> = match mask.cast::<ConstantMask>(rw) {
        Some(mask) => mask.mask_dim_sizes(rw).iter().map(|&it| Mixed::index(it)).collect(),
        None => mask.operands(rw).iter().map(|&it| it.into()).collect(),
    };
    for (dim, bound) in bounds.iter_mut().enumerate() {
        match bound.constant_int(rw).map(|it| it.saturating_sub(start[dim])) {
            Some(..=0) => return Some(rw.value(Constant::filled(ty, 0)?)),
            Some(left) => *bound = Mixed::index(left),
            None if start[dim] == 0 && axes.contains(&Some(dim)) => {}
            None => return None,
        }
    }
    if axes.is_empty() {
        return Some(rw.value(Constant::filled(ty, 1)?));
    }
    let bound =
        |(axis, &size): (&Option<usize>, &i64)| axis.map_or(Mixed::index(size), |dim| bounds[dim]);
    let bounds: Vec<Value> =
        axes.iter().zip(&view.sizes).map(bound).map(|it| Constant::materialize(rw, it)).collect();
    Some(rw.value(CreateMask::build(&bounds, ty.cast::<VectorType>()?)))
}

/// The range, in each dimension of the larger vector, of the block that an op extracts or inserts.
/// Where the index is dynamic it is `None`.
fn ranges(op: Op, ir: &Ir) -> Option<Vec<Option<Range<i64>>>> {
    let (offsets, whole, part): (Vec<i64>, _, _) = if let Some(op) = op.cast::<Extract>(ir) {
        (op.static_position(ir).into(), op.source_type(ir), None)
    } else if let Some(op) = op.cast::<Insert>(ir) {
        (op.static_position(ir).into(), op.dest_type(ir), None)
    } else if let Some(op) = op.cast::<ExtractStridedSlice>(ir) {
        (op.offsets(ir).iter().collect(), op.source_type(ir), Some(op.result_type(ir).shape()))
    } else {
        let op = op.cast::<InsertStridedSlice>(ir)?;
        (
            op.offsets(ir).iter().collect(),
            op.dest_type(ir),
            Some(op.value_to_store_type(ir).shape()),
        )
    };
    let part = part.unwrap_or_else(|| &whole.shape()[offsets.len()..]);
    let sizes = std::iter::repeat_n(&1, whole.rank() - part.len()).chain(part);
    let starts = offsets.into_iter().chain(std::iter::repeat(0));
    Some(starts.zip(sizes).map(|(start, size)| (start >= 0).then(|| start..start + size)).collect())
}

/// A block that is extracted after an insertion may lie inside what was inserted, or beside it.
fn of_insertion(op: Op, insertion: Op, rw: &mut Rewriter<'_>) -> Option<()> {
    let (part, dest) = (insertion.operands(rw)[0], insertion.operands(rw)[1]);
    let pairs = Vec::from_iter(ranges(op, rw)?.into_iter().zip(ranges(insertion, rw)?));
    let known = Vec::from_iter(pairs.iter().filter_map(|(a, b)| a.as_ref().zip(b.as_ref())));
    if known.iter().any(|(read, written)| read.end <= written.start || written.end <= read.start) {
        op.set_operand(rw, 0, dest);
        return Some(());
    }
    let is_inside =
        known.iter().all(|(read, written)| written.start <= read.start && read.end <= written.end);
    let (whole, ty) = (View::whole(part, rw)?, op.results(rw)[0].ty(rw));
    if !is_inside || known.len() < pairs.len() {
        return None;
    }
    let inner = known[known.len() - whole.sizes.len()..].iter();
    let (offsets, sizes): (Indices, Indices) =
        inner.map(|(read, written)| (read.start - written.start, read.end - read.start)).unzip();
    let value = whole.block(&offsets, &sizes).reshape(shape_of(ty))?.build(rw, ty)?;
    rw.replace(op, [value]);
    Some(())
}

/// Elements that were extracted in their order are a view of the vector that they came from.
#[pattern(canonicalize = VectorDialect)]
fn join_extracted(op: FromElements, rw: &mut Rewriter) -> Option<()> {
    let view_of = |element: Value| View::of(*element.defined_by::<Extract>(rw)?, rw);
    let (elements, ty) = (op.elements(rw), op.dest_type(rw));
    let first = view_of(elements[0]).filter(|it| !is_scalable(it.source.ty(rw)))?;
    for (&element, offset) in elements.iter().zip(first.offset..) {
        view_of(element).filter(|it| (it.source, it.offset) == (first.source, offset))?;
    }
    let run = View { sizes: [elements.len() as i64][..].into(), strides: [1][..].into(), ..first };
    let value = run.reshape(ty.shape())?.build(rw, *ty)?;
    rw.replace(op, [value]);
    Some(())
}
