//! The code that deallocation adds to a program.

use dialect_arith::{AddI, CmpI, CmpIPredicate, Constant, MaxSI, MulI, SubI};
use dialect_memref::ReinterpretCast;
use dialect_memref::{Cast, Dim, ExtractAlignedPointerAsIndex, ExtractStridedMetadata};
use ir_core::bufferize::{BufferRewriter, Options, State};
use ir_core::prelude::*;

use crate::alias::is_heap;

/// Whether two buffers are views of one allocation.
pub(super) fn is_same_allocation(rw: &mut Rewriter<'_>, a: Value, b: Value) -> Value {
    let [a, b] = [a, b].map(|buffer| rw.value(ExtractAlignedPointerAsIndex::build(buffer)));
    rw.value(CmpI::build(CmpIPredicate::Eq, a, b))
}

/// Frees the allocation that `buffer` is all or part of.
pub(crate) fn free(rw: &mut Rewriter<'_>, mut buffer: Value, options: &Options) -> Result {
    let ty = buffer.ty(rw).cast::<MemRefType>();
    if ty.is_some_and(|ty| !ty.has_identity_layout() && ty.is_strided()) && !is_heap(buffer, rw) {
        buffer = rw.value(ExtractStridedMetadata::build(buffer));
    }
    options.deallocate(rw, buffer)
}

/// A new buffer of type `ty` with the contents of `buffer`.
pub(crate) fn duplicate(
    rw: &mut Rewriter<'_>,
    buffer: Value,
    ty: Type,
    options: &Options,
) -> Result<Value> {
    let from = buffer.ty(rw);
    let plain = |it: MemRefType| it.with_layout(None).with_memory_space(ty.memory_space());
    let allows_plain = |it: Type| it.cast::<MemRefType>().is_some_and(|it| plain(it).refines(ty));
    let new = match from.cast::<MemRefType>() {
        Some(ranked) if allows_plain(from) || allows_plain(ty) => {
            let sizes = Dim::dynamic_sizes(rw, buffer);
            options.allocate(rw, plain(ranked), &sizes)?
        }
        Some(ranked) if ranked.is_strided() => allocate_strided(rw, buffer, ranked, options)?,
        Some(ranked) => {
            let sizes = Dim::dynamic_sizes(rw, buffer);
            options.allocate(rw, ranked, &sizes)?
        }
        None => allocate_unranked(rw, buffer, options)?,
    };
    ensure!(new.ty(rw).can_cast_to(ty), "cannot make a copy of {from} that is a {ty}");
    options.copy(rw, buffer, new)?;
    Ok(Cast::create(rw, new, ty))
}

fn allocate_unranked(rw: &mut Rewriter<'_>, buffer: Value, options: &Options) -> Result<Value> {
    let (state, types, point) = (State::new(options)?, SideTable::default(), rw.point());
    let ty = buffer.ty(rw);
    let new =
        BufferRewriter::new(rw.at(point), options, &state, &types).allocate_like(ty, buffer)?;
    if let Some(reshape) = new.defined_by::<dialect_memref::Reshape>(rw) {
        let sizes = reshape.shape(rw);
        options.deallocate(rw, sizes)?;
    }
    Ok(new)
}

/// A new buffer with the very offset and strides of `buffer`, for a type that fixes them.
fn allocate_strided(
    rw: &mut Rewriter<'_>,
    buffer: Value,
    ty: MemRefType,
    options: &Options,
) -> Result<Value> {
    let parts = rw.create(ExtractStridedMetadata::build(buffer));
    let (sizes, strides) = (parts.sizes(rw).to_vec(), parts.strides(rw).to_vec());
    let [zero, one] = [0, 1].map(|it| rw.value(Constant::index(it)));
    let mut length = rw.value(AddI::build(parts.offset(rw), one));
    for (&size, &stride) in sizes.iter().zip(&strides) {
        let last = rw.value(SubI::build(size, one));
        let reach = rw.value(MulI::build(last, stride));
        let reach = rw.value(MaxSI::build(reach, zero));
        length = rw.value(AddI::build(length, reach));
    }
    let flat = options.allocate(rw, ty.with_layout(None).with_shape(&[DYNAMIC]), &[length])?;
    let mixed = |known: &[i64], values: &[Value]| -> Vec<Mixed> {
        let pick = |(&known, &value): (&i64, &Value)| {
            if known == DYNAMIC { value.into() } else { Mixed::index(known) }
        };
        known.iter().zip(values).map(pick).collect()
    };
    let (known_strides, offset) = ty.strides_and_offset().unwrap_or((&[], 0));
    let offsets = mixed(&[offset], &[parts.offset(rw)]);
    let layout = Slice {
        offsets,
        sizes: mixed(ty.shape(), &sizes),
        strides: mixed(known_strides, &strides),
    };
    Ok(rw.value(ReinterpretCast::with_layout(flat, &layout, ty)))
}
