//! The constraints that this dialect adds.

use std::marker::PhantomData;

use ir_core::prelude::*;

/// A vector with at least one dimension, whose element meets `E`.
pub type Lanes<E = AnyType> = And<Vector<E>, Not<Rank<Vector, 0>>>;

/// A vector that meets `C` and has no scalable dimension.
pub type Fixed<C = Vector> = And<C, Not<Scalable>>;

/// A vector that meets `C` and has a scalable dimension.
pub struct Scalable<C = Vector>(PhantomData<C>);

impl<C: TypeConstraint<Handle = VectorType>> TypeConstraint for Scalable<C> {
    type Handle = VectorType;

    fn check(ty: Type) -> Option<VectorType> {
        C::check(ty).filter(|vector| vector.is_scalable())
    }

    fn describe() -> String {
        format!("{} with a scalable dimension", C::describe())
    }
}

/// One dimension: its size, and whether that is multiplied by `vector.vscale`.
pub(crate) type Dim = (i64, bool);

/// The dimensions of a vector; a scalar has none.
pub(crate) fn dims_of(ty: impl Into<Type>) -> Vec<Dim> {
    ty.into().cast::<VectorType>().map_or_else(Vec::new, |vector| vector.dims().collect())
}

/// The vector of `element` with these dimensions, if there is one.
pub(crate) fn vector_of(dims: impl IntoIterator<Item = Dim>, element: Type) -> Result<VectorType> {
    let (shape, scalable): (Vec<i64>, Vec<bool>) = dims.into_iter().unzip();
    VectorType::from_parts(&shape, element, &scalable)
}

/// Like [`vector_of`], but with no dimensions it is `element` itself.
pub(crate) fn vector_or_scalar(dims: Vec<Dim>, element: Type) -> Result<Type> {
    if dims.is_empty() { Ok(element) } else { vector_of(dims, element).map(Type::from) }
}
