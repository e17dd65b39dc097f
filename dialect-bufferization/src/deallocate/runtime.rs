//! The code that deallocation adds to a program.

use dialect_arith::{AddI, CmpI, CmpIPredicate, Constant, MaxSI, MinUI, MulI, SubI};
use dialect_memref::{Cast, Dim, ExtractAlignedPointerAsIndex, ExtractStridedMetadata};
use dialect_memref::{Realloc, ReinterpretCast, SubView};
use ir_core::bufferize::{BufferRewriter, Options, State};
use ir_core::prelude::*;

use super::graph::freed_by;
use crate::CloneBuffer;

/// Whether two buffers are views of one allocation.
pub(super) fn is_same_allocation(rw: &mut Rewriter<'_>, a: Value, b: Value) -> Value {
    let [a, b] = [a, b].map(|buffer| rw.value(ExtractAlignedPointerAsIndex::build(buffer)));
    rw.value(CmpI::build(CmpIPredicate::Eq, a, b))
}

/// Frees the allocation that `buffer` is all or part of.
pub(crate) fn free(rw: &mut Rewriter<'_>, mut buffer: Value, options: &Options) -> Result {
    let ty = buffer.ty(rw).cast::<MemRefType>();
    let is_whole =
        buffer.defining_op(rw).is_some_and(|op| super::graph::is_allocated_by(op, rw, buffer));
    if ty.is_some_and(|ty| !ty.has_identity_layout() && ty.is_strided()) && !is_whole {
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
    let new = match buffer.ty(rw).cast::<MemRefType>() {
        Some(ranked) if ranked.with_layout(None).refines(ty) => {
            let sizes = Dim::dynamic_sizes(rw, buffer);
            options.allocate(rw, ranked.with_layout(None), &sizes)?
        }
        Some(ranked) if ranked.is_strided() => allocate_strided(rw, buffer, ranked, options)?,
        Some(ranked) => {
            let sizes = Dim::dynamic_sizes(rw, buffer);
            options.allocate(rw, ranked, &sizes)?
        }
        None => allocate_unranked(rw, buffer, options)?,
    };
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

/// Spells out `bufferization.clone` as an allocation and a copy. So too `memref.realloc`, unless the
/// function frees buffers itself and so counts on it to free the old one.
pub(super) fn expand_copying_allocations(body: Region, ir: &mut Ir, options: &Options) -> Result {
    let ops: Vec<Op> =
        body.walk(ir).filter(|op| op.is::<CloneBuffer>(ir) || op.is::<Realloc>(ir)).collect();
    let frees = |op: Op| !op.is::<Realloc>(ir) && !freed_by(op, ir).is_empty();
    let is_manual = !ops.is_empty() && body.walk(ir).any(frees);
    for op in ops {
        let rw = &mut Rewriter::before(ir, op);
        let (source, ty) = (op.operands(rw)[0], op.results(rw)[0].ty(rw));
        let new = match op.cast::<Realloc>(rw) {
            Some(_) if is_manual => continue,
            Some(realloc) => resized(rw, realloc, options)?,
            None => duplicate(rw, source, ty, options)?,
        };
        rw.replace(op, new);
    }
    Ok(())
}

fn resized(rw: &mut Rewriter<'_>, realloc: Realloc, options: &Options) -> Result<Value> {
    let (old, ty, size) =
        (realloc.source(rw), realloc.result_type(rw), realloc.operands(rw)[1..].to_vec());
    let new = options.allocate(rw, ty, &size)?;
    let [a, b] = [old, new].map(|buffer| {
        let size = Dim::size(rw, buffer, 0);
        Constant::materialize(rw, size)
    });
    let kept = Slice::leading(vec![rw.value(MinUI::build(a, b)).into()]);
    match [old, new].map(|buffer| SubView::create(rw, buffer, &kept, &[DYNAMIC])) {
        [Some(from), Some(to)] => options.copy(rw, from, to).map(|()| new),
        _ => Err(realloc.error(rw, "needs buffers with strides")),
    }
}
