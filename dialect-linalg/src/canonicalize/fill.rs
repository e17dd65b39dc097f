//! What is made of a filled tensor is often just another one.

use dialect_affine::Apply;
use dialect_tensor::{CollapseShape, Concat, Dim, Empty, ExpandShape, Extract, InsertSlice, Pad};
use ir_core::prelude::*;

use crate::bufferize::structured::{uniform_element, yielded_input};
use crate::named::Named;
use crate::{Copy, Fill, Linalg, Pack, Structured, Transpose};

/// The value that `tensor` is filled with.
fn filling(tensor: Value, ir: &Ir) -> Option<Value> {
    uniform_element(&Named::of(tensor.defined_by::<Fill>(ir)?), ir)?.as_value()
}

fn is_filled_with(tensor: Value, value: Value, ir: &Ir) -> bool {
    filling(tensor, ir).is_some_and(|other| Mixed::from(value).is_same(ir, other.into()))
}

/// Does to the tensors that were filled what `op` does to its first `count` operands.
fn before_fills(op: Op, rw: &mut Rewriter, count: usize) -> Value {
    let (filled, rest) = op.operands(rw).split_at(count);
    let unfilled = filled.iter().filter_map(|tensor| tensor.destination(rw));
    OpState::like(op, rw).operands(unfilled.chain(rest.iter().copied())).value(rw)
}

rules! {
    canonicalize = Linalg;

    extract_from_fill: Extract(x, _) if let Some(value) = filling(x, ir) => value;
    collapse_fill: op @ CollapseShape(x) if let Some(value) = filling(x, ir)
        => Fill([value], [before_fills(*op, rw, 1)]);
    expand_fill: op @ ExpandShape(x, ..) if let Some(value) = filling(x, ir)
        => Fill([value], [before_fills(*op, rw, 1)]);
    concat_fills: op @ Concat(inputs)
        if let Some(value) = filling(*inputs.first()?, ir)
            && inputs.iter().all(|&input| is_filled_with(input, value, ir))
        => Fill([value], [before_fills(*op, rw, inputs.len())]);
    transpose_fill: op @ Transpose(x, dest)
        if let Some(value) = filling(x, ir) && only_moves(*op, ir) => Fill([value], [dest]);
    copy_fill: op @ Copy([x], [dest])
        if let Some(value) = filling(x, ir) && only_moves(*op, ir) => Fill([value], [dest]);
    pack_fill: Pack(x, dest, padding, _) { dest_type }
        if let Some(value) = filling(x, ir)
            && padding.is_none_or(|padding| is_filled_with(x, padding, ir))
            && dest_type.element() == value.ty(ir)
        => Fill([value], [dest]);
}

fn only_moves(op: Op, ir: &Ir) -> bool {
    op.interface::<dyn Structured>(ir).is_some_and(|nest| yielded_input(&*nest, ir) == Some(0))
}

#[pattern(canonicalize = Linalg)]
fn copy_over_fill(op: Copy, rw: &mut Rewriter) -> Option<()> {
    let unfilled = op.outputs(rw)[0].defined_by::<Fill>(rw)?.outputs(rw)[0];
    Named::of(op).overwrites(rw, op.inputs(rw).len()).then(|| op.set_outputs(rw, &[unfilled]))
}

#[pattern(canonicalize = Linalg)]
fn pad_fill(op: Pad, rw: &mut Rewriter) -> Option<()> {
    let (source, ty, [low, high]) = (op.source(rw), op.result_type(rw), op.padding(rw));
    let value = filling(source, rw)?;
    rw.require(is_filled_with(source, op.padding_value(rw)?, rw), "it pads with another value")?;
    let sum = (0..3).map(AffineExpr::symbol).sum();
    let size = |dim| {
        let inner = Dim::size(rw, source, dim);
        let size = Apply::composed(rw, sum, &[low[dim], inner, high[dim]]);
        dialect_arith::Constant::materialize(rw, size)
    };
    let sizes: Vec<Value> = ty.dynamic_dims().map(size).collect();
    Fill::build(&[value], &[Empty::build(&sizes, ty).value(rw)]).replace(rw, op);
    Some(())
}

/// Padding need not be inserted where the destination holds its value already.
#[pattern(canonicalize = Linalg)]
fn insert_pad_into_fill(op: InsertSlice, rw: &mut Rewriter) -> Option<()> {
    let pad = op.source(rw).defined_by::<Pad>(rw)?;
    let (padding, [low, high], mut slice) = (pad.padding_value(rw)?, pad.padding(rw), op.slice(rw));
    let is_outwards = |amount: &Mixed| amount.constant_int(rw).is_none_or(|it| it >= 0);
    if low.len() != slice.offsets.len() || !low.iter().chain(&high).all(is_outwards) {
        return None;
    }
    let mut dest = op.dest(rw);
    while let Some(earlier) = dest.defined_by::<InsertSlice>(rw)
        && are_apart(&earlier.slice(rw), &slice, rw)
    {
        dest = earlier.dest(rw);
    }
    rw.require(is_filled_with(dest, padding, rw), "the destination does not hold the padding")?;

    let (source, [offset, low_amount, stride]) =
        (pad.source(rw), [0, 1, 2].map(AffineExpr::symbol));
    for (dim, low) in low.into_iter().enumerate() {
        let inputs = [slice.offsets[dim], low, slice.strides[dim]];
        slice.offsets[dim] = Apply::composed(rw, offset + low_amount * stride, &inputs);
        slice.sizes[dim] = match pad.source_type(rw).static_size(dim) {
            Some(size) => Mixed::index(size),
            None => Dim::measure(rw, source, dim).into(),
        };
    }
    rw.replace_with(op, InsertSlice::of_slice(source, op.dest(rw), &slice));
    Some(())
}

/// Whether, in some dimension, one slice is known to end before the other starts.
fn are_apart(left: &Slice, right: &Slice, ir: &Ir) -> bool {
    let span = |slice: &Slice, dim: usize| {
        let number = |list: &[Mixed]| list[dim].constant_int(ir).map(i128::from);
        let first = number(&slice.offsets)?;
        let last = first + (number(&slice.sizes)? - 1) * number(&slice.strides)?;
        Some((first.min(last), first.max(last)))
    };
    let spans = (0..left.offsets.len()).filter_map(|dim| span(left, dim).zip(span(right, dim)));
    spans.into_iter().any(|(left, right)| left.1 < right.0 || right.1 < left.0)
}
