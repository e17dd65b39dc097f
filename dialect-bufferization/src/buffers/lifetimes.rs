//! The buffers that one block both allocates and frees, and their sizes.

use ir_core::prelude::*;

use crate::alias::freed_by;

/// The size of a buffer with a static shape and the identity layout, as LLVM lays it out at most.
pub(crate) fn byte_size(ty: Type) -> Option<u64> {
    let buffer = ty.cast::<MemRefType>().filter(|it| it.has_identity_layout())?;
    u64::try_from(buffer.element_count()?).ok()?.checked_mul(element_size(buffer.element())?)
}

/// The size of the elements of a buffer, whatever its layout.
pub(crate) fn dense_size(ty: Type) -> Option<u64> {
    byte_size(*ty.cast::<MemRefType>()?.with_layout(None))
}

fn element_size(ty: Type) -> Option<u64> {
    if let Some(complex) = ty.cast::<ComplexType>() {
        return element_size(complex.element())?.checked_mul(2);
    }
    let Some(vector) = ty.cast::<VectorType>() else {
        let bits = ty.int_width().or(ty.bit_width())?;
        return Some(u64::from(bits).div_ceil(8).next_power_of_two());
    };
    let (&last, leading) =
        vector.shape().split_last().filter(|_| !vector.is_scalable()).unwrap_or((&DYNAMIC, &[]));
    let row = u64::try_from(last).ok()?.checked_mul(element_size(vector.element())?)?;
    leading
        .iter()
        .try_fold(row.checked_next_power_of_two()?, |size, &rows| size.checked_mul(rows as u64))
}

/// A buffer that one op does nothing but allocate, and another of the same block nothing but free.
#[derive(Clone, Copy)]
pub(crate) struct Temporary {
    pub buffer: Value,
    pub allocation: Op,
    pub free: Op,
}

impl Temporary {
    /// The temporary that `free` ends.
    pub fn freed_by(free: Op, ir: &Ir) -> Option<Self> {
        let [buffer] = freed_by(free, ir)[..] else { return None };
        let allocation = buffer.defining_op(ir).filter(|&it| it.is_before(ir, free))?;
        // Another op that allocates may also give its buffer contents.
        let is_temporary = allocation.is::<dialect_memref::Alloc>(ir)
            && free.results(ir).is_empty()
            && free.operands(ir).len() == 1;
        is_temporary.then_some(Self { buffer, allocation, free })
    }
}
