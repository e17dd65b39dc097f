//! Memrefs without a rank. Each is its rank and the address of a ranked descriptor, which is read here
//! as a row of words: the two pointers, the offset, the sizes and the strides.

use dialect_llvm as llvm;
use dialect_memref::{Cast, Dim, MemorySpaceCast, Rank, Reshape};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use super::repeat::count_to;
use super::view::{in_space, load_size, source};
use crate::build::{offset_pointer, stack_slot};
use crate::convert::patterns;
use crate::descriptor::{Descriptor, UnrankedDescriptor};
use crate::types::{llvm_type, pointer_to};
use crate::word::Word;

pub(super) fn patterns() -> Vec<ConversionPattern> {
    patterns![forget_rank, unranked_space_cast, unranked_reshape, unranked_dim, unranked_rank]
}

pub(super) const ALIGNED: i64 = 1;
pub(super) const OFFSET: i64 = 2;
const SIZES: i64 = 3;

impl UnrankedDescriptor {
    /// That of a ranked memref of type `ty`, whose descriptor is written to `room`.
    pub(super) fn stored(
        rw: &mut Rewriter<'_>,
        ranked: &Descriptor,
        ty: MemRefType,
        room: Value,
    ) -> Self {
        let packed = ranked.pack(rw, ty);
        rw.create(llvm::Store::build(packed, room));
        Self { rank: Word::Known(ty.rank() as i64).value(rw), ranked: room }
    }

    /// One with new room on the stack, where no field is set.
    fn allocate(rw: &mut Rewriter<'_>, rank: Word) -> Self {
        let words = rank.times(rw, 2).plus(rw, SIZES).value(rw);
        let ranked = rw.value(llvm::Alloca::build(words, Type::i64(), llvm::ptr()));
        Self { rank: rank.value(rw), ranked }
    }

    pub(super) fn load(self, rw: &mut Rewriter<'_>, field: impl Into<Word>, ty: Type) -> Value {
        let address = offset_pointer(rw, self.ranked, Type::i64(), field.into());
        rw.value(llvm::Load::build(address, ty))
    }

    fn store(self, rw: &mut Rewriter<'_>, field: impl Into<Word>, value: Value) {
        let address = offset_pointer(rw, self.ranked, Type::i64(), field.into());
        rw.create(llvm::Store::build(value, address));
    }

    /// The fields that have the size and the stride of dimension `dim`.
    pub(super) fn fields_of(self, rw: &mut Rewriter<'_>, dim: Word) -> [Word; 2] {
        let size = dim.plus(rw, SIZES);
        [size, size.plus(rw, self.rank)]
    }

    /// The dimension that is `steps` before the last.
    pub(super) fn dim_from_end(self, rw: &mut Rewriter<'_>, steps: Word) -> Word {
        let back = steps.plus(rw, 1).value(rw);
        rw.value(llvm::Sub::build(self.rank, back)).into()
    }
}

/// The allocated and the aligned pointer of a memref, ranked or not.
pub(super) fn pointers(rw: &mut Converter<'_>, memref: Value) -> Option<[Value; 2]> {
    if memref.ty(rw).rank().is_some() {
        return Descriptor::of(rw, memref).map(|it| [it.allocated, it.aligned]);
    }
    let (pointer, unranked) = (pointer_to(memref.ty(rw))?, UnrankedDescriptor::of(rw, memref)?);
    Some([0, ALIGNED].map(|field| unranked.load(rw, field, pointer)))
}

/// The descriptor of `memref`, which has the type `ty` at run time.
pub(super) fn ranked(rw: &mut Converter<'_>, memref: Value, ty: MemRefType) -> Option<Descriptor> {
    if memref.ty(rw).rank().is_some() {
        return Descriptor::of(rw, memref);
    }
    let packed = UnrankedDescriptor::of(rw, memref)?.load(rw, 0, llvm_type(*ty));
    Some(Descriptor::unpack(rw, ty, packed))
}

#[pattern]
fn forget_rank(op: Cast, rw: &mut Converter) -> Option<()> {
    op.dest_type(rw).cast::<UnrankedMemRefType>()?;
    let (ty, ranked) = (op.source_type(rw).cast::<MemRefType>()?, source(op, rw)?);
    // The rounds of a loop can share the room, unless the memref is handed on to a later one.
    let hands_on = |user: Op| {
        let gives_unranked = user.result_types(rw).any(|it| it.is::<UnrankedMemRefType>());
        let only_reads = user.implements::<dyn CallLike>(rw)
            || (user.name(rw).starts_with("memref.") && !user.is::<dialect_memref::Store>(rw));
        gives_unranked || !only_reads
    };
    let is_handed_on = op.dest(rw).users(rw).any(hands_on);
    let room = match is_handed_on {
        true => UnrankedDescriptor::allocate(rw, Word::Known(ty.rank() as i64)).ranked,
        false => stack_slot(rw, llvm_type(*ty)),
    };
    UnrankedDescriptor::stored(rw, &ranked, ty, room).replace(rw, op)
}

#[pattern]
fn unranked_space_cast(op: MemorySpaceCast, rw: &mut Converter) -> Option<()> {
    let (source, pointer) = (op.source(rw), pointer_to(*op.dest_type(rw))?);
    let (old, pointers) = (UnrankedDescriptor::of(rw, source)?, pointers(rw, source)?);
    let (new, bytes) =
        (UnrankedDescriptor::allocate(rw, old.rank.into()), old.ranked_size(rw).value(rw));
    rw.create(llvm::intr::Memcpy::build(new.ranked, old.ranked, bytes, false));
    for (field, address) in (0..).zip(pointers) {
        let address = in_space(rw, address, pointer);
        new.store(rw, field, address);
    }
    new.replace(rw, op)
}

#[pattern]
fn unranked_reshape(op: Reshape, rw: &mut Converter) -> Option<()> {
    op.result_type(rw).cast::<UnrankedMemRefType>()?;
    let (source, shape) = (op.source(rw), op.shape(rw));
    let (shape, [allocated, aligned]) = (Descriptor::of(rw, shape)?, pointers(rw, source)?);
    let (new, zero) = (UnrankedDescriptor::allocate(rw, shape.sizes[0]), Word::Known(0).value(rw));
    (0..).zip([allocated, aligned, zero]).for_each(|(field, value)| new.store(rw, field, value));
    count_to(rw, new.rank.into(), [Word::Known(1)], |rw, steps, [stride]| {
        let dim = new.dim_from_end(rw, steps);
        let size = load_size(rw, &shape, dim);
        for (field, word) in new.fields_of(rw, dim).into_iter().zip([size, stride]) {
            let value = word.value(rw);
            new.store(rw, field, value);
        }
        [stride.times(rw, size)]
    });
    new.replace(rw, op)
}

#[pattern]
fn unranked_dim(op: Dim, rw: &mut Converter) -> Option<()> {
    let (source, index) = (op.source(rw), op.index(rw));
    let unranked = UnrankedDescriptor::of(rw, source)?;
    let field = Word::of(rw, index).plus(rw, SIZES);
    let size = unranked.load(rw, field, Type::i64());
    rw.replace(op, [size]);
    Some(())
}

#[pattern]
fn unranked_rank(op: Rank, rw: &mut Converter) -> Option<()> {
    let memref = op.memref(rw);
    let rank = UnrankedDescriptor::of(rw, memref)?.rank;
    rw.replace(op, [rank]);
    Some(())
}
