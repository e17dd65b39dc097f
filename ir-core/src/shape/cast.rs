//! Which tensors and memrefs can be cast to which.

use crate::{Extent, MemRefType, Type};

impl Type {
    /// Whether a tensor or memref of this type could, at run time, have the type `other` too. Where
    /// the two types differ, this is what `tensor.cast` and `memref.cast` demand.
    pub fn can_cast_to(self, other: impl Into<Self>) -> bool {
        agree(self, other.into(), Extent::may_equal)
    }

    /// Whether this tensor or memref type says all that `other` says, so that a cast to `other`
    /// cannot fail.
    pub fn refines(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        (self.rank().is_some() || other.rank().is_none()) && agree(self, other, Extent::refines)
    }
}

fn agree(a: Type, b: Type, fits: fn(Extent, Extent) -> bool) -> bool {
    let all_fit = |a: &[i64], b: &[i64]| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| fits(Extent(a), Extent(b)))
    };
    let layouts_fit = |(a, b): (MemRefType, MemRefType)| {
        let strided = a.strides_and_offset().zip(b.strides_and_offset());
        match strided {
            Some((a, b)) if all_fit(a.0, b.0) && fits(Extent(a.1), Extent(b.1)) => true,
            _ => a.layout() == b.layout(),
        }
    };
    ((a.is_tensor() && b.is_tensor()) || (a.is_memref() && b.is_memref()))
        && a.element_or_self() == b.element_or_self()
        && a.memory_space() == b.memory_space()
        && a.shape().zip(b.shape()).is_none_or(|(a, b)| all_fit(a, b))
        && a.cast::<MemRefType>().zip(b.cast::<MemRefType>()).is_none_or(layouts_fit)
}
