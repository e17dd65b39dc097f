//! Copies between buffers. They need no run-time library: each run without gaps is one `memcpy`.

use dialect_llvm as llvm;
use dialect_memref::{Copy, DmaStart, DmaWait};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, stack};

use super::repeat::count_to;
use super::unranked::{ALIGNED, OFFSET, ranked};
use crate::build::{offset_pointer, size_of};
use crate::convert::patterns;
use crate::descriptor::{Descriptor, UnrankedDescriptor};
use crate::types::{llvm_type, pointer_to};
use crate::word::Word;

pub(super) fn patterns() -> Vec<ConversionPattern> {
    patterns![lower_copy, lower_unranked_copy, lower_dma_start, lower_dma_wait]
}

/// Copies `count` elements of the llvm type `element`, which follow each other on both sides.
pub(super) fn copy_run(rw: &mut Rewriter<'_>, [from, to]: [Value; 2], element: Type, count: Word) {
    if count == Word::Known(1) {
        let value = rw.value(llvm::Load::build(from, element));
        rw.create(llvm::Store::build(value, to));
    } else {
        let bytes = size_of(rw, element).times(rw, count).value(rw);
        rw.create(llvm::intr::Memcpy::build(to, from, bytes, false));
    }
}

/// The types of the source and the target, if one has a rank. The other then has it too.
fn ranked_types(op: Copy, ir: &Ir) -> Option<[MemRefType; 2]> {
    let types = [op.source_type(ir), op.target_type(ir)];
    let shape = types[0].shape().or(types[1].shape())?;
    let strided = |ty: ShapedType| {
        let dense = MemRefType::from_parts(shape, ty.element(), None, ty.memory_space()).ok()?;
        Some(dense.with_strides(&vec![DYNAMIC; shape.len()], DYNAMIC))
    };
    let [from, to] = types.map(|ty| ty.cast::<MemRefType>().or_else(|| strided(ty)));
    Some([from?, to?])
}

/// How many leading dimensions of a ranked copy may have gaps.
pub(super) fn loop_count(op: Copy, ir: &Ir) -> Option<usize> {
    let [from, to] = ranked_types(op, ir)?;
    Some(from.rank() - from.contiguous_trailing_dims().min(to.contiguous_trailing_dims()))
}

#[pattern]
fn lower_copy(op: Copy, rw: &mut Converter) -> Option<()> {
    let (types, loops) = (ranked_types(op, rw)?, loop_count(op, rw)?);
    let [from, to] = [Descriptor::check(rw, *types[0])?, Descriptor::check(rw, *types[1])?];
    let (source, target) = (op.source(rw), op.target(rw));
    let sides = [ranked(rw, source, from)?, ranked(rw, target, to)?];
    let run = Word::product(rw, &sides[0].sizes[loops..]);
    copy_from_dim(rw, &sides, 0..loops, sides.each_ref().map(|it| it.offset), run);
    rw.erase(op);
    Some(())
}

/// Loops over `dims`, and copies `run` elements for each of their indices.
fn copy_from_dim(
    rw: &mut Rewriter<'_>,
    sides: &[Descriptor; 2],
    mut dims: std::ops::Range<usize>,
    offsets: [Word; 2],
    run: Word,
) {
    let element = sides[0].element;
    let Some(dim) = dims.find(|&dim| sides[0].sizes[dim] != Word::Known(1)) else {
        let addresses =
            [0, 1].map(|at| offset_pointer(rw, sides[at].aligned, element, offsets[at]));
        return copy_run(rw, addresses, element, run);
    };
    count_to(rw, sides[0].sizes[dim], [], |rw, index, []| {
        let offsets =
            [0, 1].map(|at| index.times(rw, sides[at].strides[dim]).plus(rw, offsets[at]));
        stack::grow(|| copy_from_dim(rw, sides, dims, offsets, run));
        []
    });
}

/// Counts through the elements, and takes each number apart into indices.
#[pattern]
fn lower_unranked_copy(op: Copy, rw: &mut Converter) -> Option<()> {
    let (source, target, word) = (op.source(rw), op.target(rw), Type::i64());
    let element = llvm_type(source.ty(rw).element_or_self());
    let pointers = [pointer_to(source.ty(rw))?, pointer_to(target.ty(rw))?];
    let sides = [UnrankedDescriptor::of(rw, source)?, UnrankedDescriptor::of(rw, target)?];
    let (first, rank) = (sides[0], Word::Value(sides[0].rank));
    let [count] = count_to(rw, rank, [Word::Known(1)], |rw, dim, [count]| {
        let [size, _] = first.fields_of(rw, dim);
        let size = first.load(rw, size, word);
        [count.times(rw, size)]
    });
    count_to(rw, count, [], |rw, number, []| {
        let [from, to] = sides.map(|it| Word::Value(it.load(rw, OFFSET, word)));
        let [_, from, to] =
            count_to(rw, rank, [number, from, to], |rw, steps, [rest, from, to]| {
                let dim = first.dim_from_end(rw, steps);
                let [size, stride] = first.fields_of(rw, dim);
                let (rest, size) = (rest.value(rw), first.load(rw, size, word));
                let index = rw.value(llvm::URem::build(rest, size));
                let [from, to] = [(sides[0], from), (sides[1], to)].map(|(side, offset)| {
                    Word::Value(side.load(rw, stride, word)).times(rw, index).plus(rw, offset)
                });
                [rw.value(llvm::UDiv::build(rest, size)).into(), from, to]
            });
        let addresses = [(0, from), (1, to)].map(|(at, offset)| {
            let aligned = sides[at].load(rw, ALIGNED, pointers[at]);
            offset_pointer(rw, aligned, element, offset)
        });
        copy_run(rw, addresses, element, Word::Known(1));
        []
    });
    rw.erase(op);
    Some(())
}

/// The transfer is done as soon as it starts.
#[pattern]
fn lower_dma_start(op: DmaStart, rw: &mut Converter) -> Option<()> {
    let transfer = op.transfer(rw).ok()?;
    let (count, is_dense) = (transfer.num_elements, transfer.stride.is_empty());
    let sides = [transfer.source, transfer.target].map(|(memref, at)| (memref, at.to_vec()));
    rw.require(is_dense, "the target decides which side a stride is for")?;
    let element = Descriptor::of(rw, sides[0].0).and(Descriptor::of(rw, sides[1].0))?.element;
    let [from, to] = sides.map(|(memref, indices)| Descriptor::address(rw, memref, &indices));
    let count = Word::of(rw, count);
    copy_run(rw, [from?, to?], element, count);
    rw.erase(op);
    Some(())
}

#[pattern]
fn lower_dma_wait(op: DmaWait, rw: &mut Converter) -> Option<()> {
    rw.erase(op);
    Some(())
}
