//! What is made of a filled tensor is often just another one.

use dialect_affine::Apply;
use dialect_tensor::{self as tensor, Dim, Empty, InsertSlice, Pad};
use ir_core::prelude::*;

use crate::bufferize::structured::{uniform_element, yielded_input};
use crate::{Fill, Linalg, Pack, Structured, Transpose};

/// The value that `tensor` is filled with, and the tensor that was filled.
fn filled(tensor: Value, ir: &Ir) -> Option<(Value, Value)> {
    let fill = tensor.defined_by::<Fill>(ir)?;
    Some((uniform_element(&fill, ir)?.as_value()?, fill.outputs(ir)[0]))
}

fn is_filled_with(tensor: Value, value: Value, ir: &Ir) -> bool {
    filled(tensor, ir).is_some_and(|(other, _)| Mixed::from(value).is_same(ir, other.into()))
}

fn replace_by_fill(op: Op, rw: &mut Rewriter, value: Value, dest: Value) -> Option<()> {
    rw.replace_with(op, Fill::build(&[value], &[dest]));
    Some(())
}

/// Does to the tensors that were filled what `op` does to its first operands, and fills the result.
fn fill_afterwards(op: Op, rw: &mut Rewriter, value: Value, unfilled: &[Value]) -> Option<()> {
    let operands = unfilled.iter().chain(&op.operands(rw)[unfilled.len()..]).copied();
    let dest = rw.value(OpState::like(op, rw).operands(operands));
    replace_by_fill(op, rw, value, dest)
}

#[pattern(canonicalize = Linalg)]
fn extract_from_fill(op: tensor::Extract, rw: &mut Rewriter) -> Option<()> {
    let (value, _) = filled(op.tensor(rw), rw)?;
    rw.replace(op, [value]);
    Some(())
}

#[pattern(canonicalize = Linalg)]
fn collapse_fill(op: tensor::CollapseShape, rw: &mut Rewriter) -> Option<()> {
    let (value, unfilled) = filled(op.src(rw), rw)?;
    fill_afterwards(*op, rw, value, &[unfilled])
}

#[pattern(canonicalize = Linalg)]
fn expand_fill(op: tensor::ExpandShape, rw: &mut Rewriter) -> Option<()> {
    let (value, unfilled) = filled(op.src(rw), rw)?;
    fill_afterwards(*op, rw, value, &[unfilled])
}

#[pattern(canonicalize = Linalg)]
fn concat_fills(op: tensor::Concat, rw: &mut Rewriter) -> Option<()> {
    let (value, _) = filled(*op.inputs(rw).first()?, rw)?;
    let unfilled = |&input| Some(filled(input, rw).filter(|_| is_filled_with(input, value, rw))?.1);
    let unfilled: Vec<Value> = op.inputs(rw).iter().map(unfilled).collect::<Option<_>>()?;
    fill_afterwards(*op, rw, value, &unfilled)
}

/// A nest that only moves the elements of a fill.
fn move_fill(nest: &dyn Structured, rw: &mut Rewriter) -> Option<()> {
    let (value, _) = filled(nest.inputs(rw)[yielded_input(nest, rw)?], rw)?;
    let dest = nest.outputs(rw)[0];
    replace_by_fill(nest.op(), rw, value, dest)
}

#[pattern(canonicalize = Linalg)]
fn transpose_fill(op: Transpose, rw: &mut Rewriter) -> Option<()> {
    move_fill(&op, rw)
}

#[pattern(canonicalize = Linalg)]
fn copy_fill(op: crate::Copy, rw: &mut Rewriter) -> Option<()> {
    move_fill(&op, rw)
}

#[pattern(canonicalize = Linalg)]
fn copy_over_fill(op: crate::Copy, rw: &mut Rewriter) -> Option<()> {
    let (_, unfilled) = filled(op.outputs(rw)[0], rw)?;
    op.overwrites(rw, op.input_count(rw)).then(|| op.set_outputs(rw, &[unfilled]))
}

#[pattern(canonicalize = Linalg)]
fn pack_fill(op: Pack, rw: &mut Rewriter) -> Option<()> {
    let (source, dest) = (op.source(rw), op.dest(rw));
    let (value, _) = filled(source, rw)?;
    op.padding_value(rw).is_none_or(|padding| is_filled_with(source, padding, rw)).then_some(())?;
    (op.dest_type(rw).element() == value.ty(rw)).then_some(())?;
    replace_by_fill(*op, rw, value, dest)
}

#[pattern(canonicalize = Linalg)]
fn pad_fill(op: Pad, rw: &mut Rewriter) -> Option<()> {
    let (source, ty, [low, high]) = (op.source(rw), op.result_type(rw), op.padding(rw));
    let (value, _) = filled(source, rw)?;
    is_filled_with(source, op.padding_value(rw)?, rw).then_some(())?;
    let sum = (0..3).map(AffineExpr::symbol).sum();
    let size = |dim| {
        let inner = Dim::size(rw, source, dim);
        let size = Apply::composed(rw, sum, &[low[dim], inner, high[dim]]);
        dialect_arith::Constant::materialize(rw, size)
    };
    let sizes: Vec<Value> = ty.dynamic_dims().map(size).collect();
    let dest = rw.value(Empty::build(&sizes, ty));
    replace_by_fill(*op, rw, value, dest)
}

/// Padding need not be inserted where the destination holds its value already.
#[pattern(canonicalize = Linalg)]
fn insert_pad_into_fill(op: InsertSlice, rw: &mut Rewriter) -> Option<()> {
    let pad = op.source(rw).defined_by::<Pad>(rw)?;
    let (padding, [low, high], mut slice) = (pad.padding_value(rw)?, pad.padding(rw), op.slice(rw));
    (low.len() == slice.offsets.len()).then_some(())?;
    let is_outwards = |amount: &Mixed| amount.constant_int(rw).is_none_or(|it| it >= 0);
    low.iter().chain(&high).all(is_outwards).then_some(())?;
    let mut dest = op.dest(rw);
    while let Some(earlier) = dest.defined_by::<InsertSlice>(rw)
        && are_apart(&earlier.slice(rw), &slice, rw)
    {
        dest = earlier.dest(rw);
    }
    is_filled_with(dest, padding, rw).then_some(())?;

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
