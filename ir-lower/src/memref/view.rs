//! Views of ranked memrefs, and questions about them.

use dialect_llvm as llvm;
use dialect_memref::{
    AssumeAlignment, Cast, CollapseShape, Dim, DistinctObjects, ExpandShape,
    ExtractAlignedPointerAsIndex, ExtractStridedMetadata, MemorySpaceCast, Rank, ReinterpretCast,
    Reshape, SubView, Transpose, View,
};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use super::layout::{Change, Layout, if_equal};
use super::unranked::{pointers, ranked};
use crate::build::offset_pointer;
use crate::convert::patterns;
use crate::descriptor::Descriptor;
use crate::types::{llvm_type, pointer_to};
use crate::word::Word;

pub(super) fn patterns() -> Vec<ConversionPattern> {
    patterns![
        ConversionPattern::new("lower_subview", lower_change::<SubView>),
        ConversionPattern::new("lower_expand_shape", lower_change::<ExpandShape>),
        ConversionPattern::new("lower_collapse_shape", lower_change::<CollapseShape>),
        ConversionPattern::new("lower_assume_alignment", drop_promise::<AssumeAlignment>),
        ConversionPattern::new("lower_distinct_objects", drop_promise::<DistinctObjects>),
        lower_cast,
        lower_space_cast,
        lower_reinterpret_cast,
        lower_reshape,
        lower_transpose,
        lower_view,
        lower_dim,
        lower_rank,
        lower_aligned_pointer,
        lower_metadata,
    ]
}

/// The type of the one result of `op`. It declines if that has no descriptor.
pub(super) fn result_type(op: impl AsOp, rw: &mut Converter<'_>) -> Option<MemRefType> {
    let ty = op.op().results(rw)[0].ty(rw);
    Descriptor::check(rw, ty)
}

/// The descriptor of the first operand of `op`.
pub(super) fn source(op: impl AsOp, rw: &mut Converter<'_>) -> Option<Descriptor> {
    let source = op.op().operands(rw)[0];
    Descriptor::of(rw, source)
}

fn lower_change<T: AsOp>(op: T, rw: &mut Converter<'_>) -> Option<()> {
    let (op, old) = (op.op(), source(op.op(), rw)?);
    let change = Change::of(op, rw, Word::all)?;
    let layout = Layout { offset: old.offset, sizes: old.sizes, strides: old.strides };
    let Layout { offset, sizes, strides } = layout.changed(rw, change);
    Descriptor { offset, sizes, strides, ..old }.replace(rw, op)
}

fn drop_promise<T: AsOp>(op: T, rw: &mut Converter<'_>) -> Option<()> {
    let operands = op.op().operands(rw).to_vec();
    let fields: Vec<_> = operands.into_iter().map(|it| rw.converted(it)).collect();
    rw.replace_groups(op, &fields);
    Some(())
}

#[pattern]
fn lower_cast(op: Cast, rw: &mut Converter) -> Option<()> {
    let (source, ty) = (op.source(rw), result_type(op, rw)?);
    ranked(rw, source, ty)?.replace(rw, op)
}

#[pattern]
fn lower_space_cast(op: MemorySpaceCast, rw: &mut Converter) -> Option<()> {
    let (pointer, old) = (pointer_to(*result_type(op, rw)?)?, source(op, rw)?);
    let [allocated, aligned] = [old.allocated, old.aligned].map(|it| in_space(rw, it, pointer));
    Descriptor { allocated, aligned, ..old }.replace(rw, op)
}

/// `address` as a pointer of the type `ty`.
pub(super) fn in_space(rw: &mut Rewriter<'_>, address: Value, ty: Type) -> Value {
    if address.ty(rw) == ty { address } else { rw.value(llvm::AddrSpaceCast::build(address, ty)) }
}

#[pattern]
fn lower_reinterpret_cast(op: ReinterpretCast, rw: &mut Converter) -> Option<()> {
    let (source, layout, ty) = (op.source(rw), op.slice(rw), result_type(op, rw)?);
    let ([allocated, aligned], element) = (pointers(rw, source)?, llvm_type(ty.element()));
    let [offsets, sizes, strides] =
        [layout.offsets, layout.sizes, layout.strides].map(|list| Word::all(rw, list));
    Descriptor { element, allocated, aligned, offset: offsets[0], sizes, strides }.replace(rw, op)
}

#[pattern]
fn lower_reshape(op: Reshape, rw: &mut Converter) -> Option<()> {
    let (source, shape, ty) = (op.source(rw), op.shape(rw), result_type(op, rw)?);
    let (shape, [allocated, aligned]) = (Descriptor::of(rw, shape)?, pointers(rw, source)?);
    let size = |(dim, &stated)| match stated {
        DYNAMIC => load_size(rw, &shape, Word::Known(dim)),
        _ => Word::Known(stated),
    };
    let sizes = (0..).zip(ty.shape()).map(size).collect();
    Descriptor::contiguous(rw, llvm_type(ty.element()), allocated, aligned, sizes).replace(rw, op)
}

/// The entry at `dim` of a buffer of integers.
pub(super) fn load_size(rw: &mut Rewriter<'_>, shape: &Descriptor, dim: Word) -> Word {
    let address = shape.element_address(rw, &[dim]);
    let size = rw.value(llvm::Load::build(address, shape.element));
    Word::Value(match shape.element.bit_width() {
        Some(..=63) => rw.value(llvm::SExt::build(size, Type::i64())),
        Some(65..) => rw.value(llvm::Trunc::build(size, Type::i64())),
        _ => size,
    })
}

#[pattern]
fn lower_transpose(op: Transpose, rw: &mut Converter) -> Option<()> {
    let (order, old) = (op.permutation(rw).result_dims()?, source(op, rw)?);
    let [sizes, strides] =
        [&old.sizes, &old.strides].map(|list| order.iter().map(|&dim| list[dim]).collect());
    Descriptor { sizes, strides, ..old }.replace(rw, op)
}

#[pattern]
fn lower_view(op: View, rw: &mut Converter) -> Option<()> {
    let (ty, bytes) = (result_type(op, rw)?, source(op, rw)?);
    let (shift, sizes) = (op.byte_shift(rw), ty.sizes_with(op.sizes(rw)));
    let (shift, sizes) = (Word::of(rw, shift), Word::all(rw, sizes));
    let aligned = offset_pointer(rw, bytes.aligned, Type::i8(), shift);
    Descriptor::contiguous(rw, llvm_type(ty.element()), bytes.allocated, aligned, sizes)
        .replace(rw, op)
}

#[pattern]
fn lower_dim(op: Dim, rw: &mut Converter) -> Option<()> {
    let (index, sizes) = (op.index(rw), source(op, rw)?.sizes);
    let index = Word::of(rw, index);
    let pick = |found, (dim, &size)| if_equal(rw, index, dim, size, found);
    let size = (1..).zip(&sizes[1..]).fold(sizes[0], pick).value(rw);
    rw.replace(op, [size]);
    Some(())
}

#[pattern]
fn lower_rank(op: Rank, rw: &mut Converter) -> Option<()> {
    let rank = Word::Known(op.memref_type(rw).rank()? as i64).value(rw);
    rw.replace(op, [rank]);
    Some(())
}

#[pattern]
fn lower_aligned_pointer(op: ExtractAlignedPointerAsIndex, rw: &mut Converter) -> Option<()> {
    let source = op.source(rw);
    let [_, aligned] = pointers(rw, source)?;
    rw.replace_with(op, llvm::PtrToInt::build(aligned, Type::i64()));
    Some(())
}

#[pattern]
fn lower_metadata(op: ExtractStridedMetadata, rw: &mut Converter) -> Option<()> {
    let Descriptor { allocated, aligned, offset, sizes, strides, .. } = source(op, rw)?;
    let words = [offset].into_iter().chain(sizes).chain(strides).map(|it| vec![it.value(rw)]);
    let results: Vec<_> = [vec![allocated, aligned]].into_iter().chain(words).collect();
    rw.replace_groups(op, &results);
    Some(())
}
