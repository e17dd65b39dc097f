//! Allocations, copies and casts, as ops of the memref dialect.

use dialect_arith::{Constant, MulI};
use dialect_memref as memref;
use ir_core::bufferize::BufferRewriter;
use ir_core::prelude::*;

use crate::{Bufferization, ToBuffer, ToTensor};

ir_core::bufferization_options!(|options| {
    options.creates.extend([Bufferization::DEF, dialect_scf::Scf::DEF]);
    options.set_allocate(|rw, ty, sizes, alignment| {
        let alignment = alignment.and_then(|alignment| i64::try_from(alignment).ok());
        Ok(rw.value(memref::Alloc::build(sizes, &[], ty).alignment(alignment)))
    });
    options.set_deallocate(|rw, buffer| {
        rw.create(memref::Dealloc::build(buffer));
        Ok(())
    });
    options.set_copy(|rw, from, to| {
        rw.create(memref::Copy::build(from, to));
        Ok(())
    });
    let builders = &mut options.builders;
    builders.cast = cast;
    builders.size = size;
    builders.allocate_unranked = allocate_unranked;
    builders.to_tensor = |rw, buffer, ty| Ok(rw.value(ToTensor::build(buffer, ty)));
    builders.to_buffer = |rw, tensor, ty| Ok(rw.value(ToBuffer::build(tensor, ty).read_only(true)));
});

fn cast(rw: &mut Rewriter<'_>, buffer: Value, ty: Type) -> Result<Value> {
    let from = buffer.ty(rw);
    ensure!(
        from.is_memref()
            && from.memory_space() == ty.memory_space()
            && from.has_compatible_shape(ty),
        "cannot cast {from} to {ty}"
    );
    // Two layouts of one buffer may differ in the strides of dimensions of size one.
    let buffer = match from.cast::<MemRefType>().filter(|_| !from.can_cast_to(ty)) {
        Some(ranked) => memref::Cast::create(rw, buffer, ranked.with_dynamic_layout()),
        None => buffer,
    };
    Ok(memref::Cast::create(rw, buffer, ty))
}

fn size(rw: &mut Rewriter<'_>, shaped: Value, dim: usize) -> Result<Value> {
    let index = rw.value(Constant::index(dim as i64));
    Ok(match shaped.ty(rw).is_tensor() {
        true => rw.value(dialect_tensor::Dim::build(shaped, index)),
        false => rw.value(memref::Dim::build(shaped, index)),
    })
}

/// Only a buffer with a rank can be allocated, so unless one is at hand, a flat one is reshaped.
fn allocate_unranked(rw: &mut BufferRewriter<'_>, ty: Type, like: Value) -> Result<Value> {
    let (element, space) = (ty.element_or_self(), ty.memory_space());
    let ranked = like.defined_by::<memref::Cast>(rw).map(|cast| cast.source(rw));
    if let Some((ranked, shape)) = ranked.and_then(|it| Some((it, it.ty(rw).shape()?))) {
        let new =
            rw.allocate_like(MemRefType::from_parts(shape, element, None, space)?.into(), ranked)?;
        return rw.cast(new, ty);
    }
    let rank = rw.value(memref::Rank::build(like));
    let shape = rw.allocate(MemRefType::new(&[DYNAMIC], Type::index()).into(), &[rank])?;
    let [zero, one] = [0, 1].map(|value| rw.value(Constant::index(value)));
    let product = dialect_scf::For::create(rw, [zero, rank, one], &[one], |rw, dim, count| {
        let size = rw.value(memref::Dim::build(like, dim));
        rw.create(memref::Store::build(size, shape, &[dim]));
        vec![rw.value(MulI::build(count[0], size))]
    });
    let count = product.op().results(rw)[0];
    let flat =
        rw.allocate(MemRefType::from_parts(&[DYNAMIC], element, None, space)?.into(), &[count])?;
    Ok(rw.value(memref::Reshape::build(flat, shape, ty)))
}
