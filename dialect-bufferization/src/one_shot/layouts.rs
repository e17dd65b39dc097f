//! Relations between the types of buffers that hold tensors of one type.

use ir_core::bufferize::Layout;
use ir_core::prelude::*;

/// The type of a new buffer that takes the place of `buffer`.
pub(super) fn plain(buffer: Type) -> Result<Type> {
    Layout::Identity.buffer_type(buffer, buffer.memory_space())
}

/// The type that every strided buffer like `buffer` can be cast to.
pub(super) fn widened(buffer: Type) -> Type {
    buffer.cast::<MemRefType>().map_or(buffer, |ranked| ranked.with_dynamic_layout().into())
}

pub(crate) fn is_strided(buffer: Type) -> bool {
    buffer
        .cast::<MemRefType>()
        .is_none_or(|ranked| ranked.has_identity_layout() || ranked.is_strided())
}

/// Whether a cast from `from` to `to` holds for every buffer.
pub(crate) fn fits(from: Type, to: Type) -> bool {
    let layout = |ty: Type| ty.cast::<MemRefType>()?.strides_and_offset();
    let implies = |(&known, &wanted): (&i64, &i64)| wanted == DYNAMIC || wanted == known;
    let layouts_fit = || {
        let ((strides, offset), (wanted, wanted_offset)) = layout(from).zip(layout(to))?;
        // The identity layout says more of a dynamic stride than `?` does.
        let is_implicit =
            to.cast::<MemRefType>()?.has_identity_layout() && wanted.contains(&DYNAMIC);
        Some(
            !is_implicit
                && strides.iter().zip(wanted).all(implies)
                && implies((&offset, &wanted_offset)),
        )
    };
    from == to || from.memory_space() == to.memory_space() && layouts_fit() == Some(true)
}

/// A type that both strided buffers fit.
pub(super) fn join(a: Type, b: Type) -> Result<Type> {
    ensure!(
        a.memory_space() == b.memory_space(),
        "would put one tensor in two memory spaces, as {a} and as {b}"
    );
    Ok(if fits(b, a) {
        a
    } else if fits(a, b) {
        b
    } else {
        widened(a)
    })
}

/// The type of `buffer` once its tensor is cast to `tensor`.
pub(crate) fn recast(buffer: Type, tensor: Type) -> Result<Type> {
    match (buffer.cast::<MemRefType>(), tensor.shape()) {
        (Some(ranked), Some(shape)) if ranked.shape() == shape => Ok(buffer),
        (Some(ranked), Some(shape)) if ranked.rank() == shape.len() => {
            Ok(ranked.with_shape(shape).into())
        }
        _ => Layout::Dynamic.buffer_type(tensor, buffer.memory_space()),
    }
}

/// A type that a new buffer can have, and that fits `ty`.
pub(crate) fn allocatable(ty: Type) -> Result<Type> {
    let plain = plain(ty)?;
    if fits(plain, ty) {
        return Ok(plain);
    }
    let symbols = ty.cast::<MemRefType>().map_or(0, |ranked| ranked.layout_map().symbol_count());
    ensure!(
        symbols == 0,
        "needs a copy of type {ty}, whose layout does not say how to allocate it"
    );
    Ok(ty)
}
