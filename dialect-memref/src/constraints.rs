//! What several ops demand of their memrefs and attributes.

use ir_core::prelude::*;

/// A ranked memref whose layout can be written as strides and an offset.
pub struct StridedMemRef;

impl TypeConstraint for StridedMemRef {
    type Handle = MemRefType;

    fn check(ty: Type) -> Option<MemRefType> {
        ty.cast::<MemRefType>().filter(|it| it.layout().is_none() || it.is_strided())
    }

    fn describe() -> String {
        "a strided memref".into()
    }
}

/// A memref that meets `C` and has the identity layout, or no rank.
pub struct RowMajor<C = MemRef>(std::marker::PhantomData<C>);

impl<C: TypeConstraint> TypeConstraint for RowMajor<C> {
    type Handle = C::Handle;

    fn check(ty: Type) -> Option<C::Handle> {
        C::check(ty).filter(|_| ty.cast::<MemRefType>().is_none_or(MemRefType::is_row_major))
    }

    fn describe() -> String {
        format!("{}, with the identity layout", C::describe())
    }
}

/// A number of bytes that an address is a multiple of.
pub type Alignment = PowerOfTwo<i64>;

pub(crate) fn check_same_space(source: Type, result: Type) -> Result {
    ensure!(
        source.memory_space() == result.memory_space(),
        "cannot change the memory space of {source} to that of {result}"
    );
    Ok(())
}
