//! What tensors, memrefs and vectors have in common. The first parameter of each is its element
//! type, and the second is its shape, or absent if it has no rank.

use crate::data::attrs::TypeOf;
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::param::Param;
use crate::data::text::{Parser, Printer};
use crate::data::types::{
    MemRefType, RankedTensorType, Type, UnrankedMemRefType, UnrankedTensorType, VectorType,
};
use crate::ensure;

/// A size, stride or offset that is known only at run time. It is written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// A tensor, memref or vector, with or without a rank.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapedType(Type);

crate::__handle!(ShapedType, Type, AsType::as_type);
crate::__attr_kind_as!(ShapedType, TypeOf<ShapedType>);

impl TypeConstraint for ShapedType {
    type Handle = Self;

    #[inline]
    fn check(ty: Type) -> Option<Self> {
        (ty.is_tensor() || ty.is_memref() || ty.is_vector()).then_some(Self(ty))
    }

    fn describe() -> String {
        "a tensor, memref or vector".into()
    }
}

impl ShapedType {
    /// The type of an element.
    #[inline]
    pub fn element(self) -> Type {
        self.params()[0].value::<Type>()
    }

    /// The sizes, if there is a rank. A size may be [`DYNAMIC`].
    #[inline]
    pub fn shape(self) -> Option<&'static [i64]> {
        if let Some(&Param::Ints(shape)) = self.params().get(1) { Some(shape) } else { None }
    }

    /// Whether the number of dimensions is known.
    pub fn has_rank(self) -> bool {
        self.shape().is_some()
    }

    /// The same container of other elements.
    ///
    /// # Panics
    /// If it cannot hold them.
    #[must_use]
    #[track_caller]
    pub fn with_element(self, element: impl Into<Type>) -> Self {
        self.try_with_element(element).expect("invalid element type")
    }

    /// The same container of other elements, if it can hold them.
    pub fn try_with_element(self, element: impl Into<Type>) -> Result<Self> {
        let mut params = smallvec::SmallVec::<[_; 4]>::from_slice(self.params());
        params[0] = Param::Type(element.into());
        self.def().checked(&params).map(Self)
    }

    /// The same kind of container with a rank and these sizes. See `with_shape` of each kind.
    ///
    /// # Panics
    /// If a size is not valid for it.
    #[must_use]
    #[track_caller]
    pub fn with_shape(self, shape: &[i64]) -> Self {
        if let Some(vector) = self.cast::<VectorType>() {
            vector.with_shape(shape).into()
        } else if let Some(tensor) = self.cast::<RankedTensorType>() {
            tensor.with_shape(shape).into()
        } else if let Some(memref) = self.cast::<MemRefType>() {
            memref.with_shape(shape).into()
        } else if self.is_memref() {
            MemRefType::new(shape, self.element()).with_memory_space(self.memory_space()).into()
        } else {
            RankedTensorType::new(shape, self.element()).into()
        }
    }
}

macro_rules! shaped_handles {
    ($($name:ident),*) => {$(
        impl From<$name> for ShapedType {
            #[inline]
            fn from(ty: $name) -> Self {
                Self(ty.into())
            }
        }

        impl $name {
            /// The type of an element.
            #[inline]
            pub fn element(self) -> Type {
                ShapedType::from(self).element()
            }

            /// The same container of other elements.
            ///
            /// # Panics
            /// If it cannot hold them.
            #[must_use]
            #[track_caller]
            pub fn with_element(self, element: impl Into<Type>) -> Self {
                crate::ir::interface::Implementor::wrap(ShapedType::from(self).with_element(element).0)
            }
        }
    )*};
}

shaped_handles!(RankedTensorType, UnrankedTensorType, MemRefType, UnrankedMemRefType, VectorType);

macro_rules! ranked_handles {
    ($($name:ident),*) => {$(
        impl $name {
            /// The size of each dimension.
            #[inline]
            pub fn shape(self) -> &'static [i64] {
                self.params()[1].value::<Vec<i64>>()
            }

            /// The number of dimensions.
            #[inline]
            pub fn rank(self) -> usize {
                self.shape().len()
            }

            /// The size of dimension `dim`, if there is one and it is static.
            pub fn static_size(self, dim: usize) -> Option<i64> {
                self.shape().get(dim).copied().filter(|&size| size != DYNAMIC)
            }

            /// Whether there is a dimension `dim`, and its size is dynamic.
            pub fn is_dynamic_dim(self, dim: usize) -> bool {
                self.shape().get(dim) == Some(&DYNAMIC)
            }

            /// How many dynamic dimensions come before `dim`: its place among the dynamic sizes.
            pub fn dynamic_dim_index(self, dim: usize) -> usize {
                self.dynamic_dims().take_while(|&other| other < dim).count()
            }
        }
    )*};
}

ranked_handles!(RankedTensorType, MemRefType, VectorType);

/// Shapes. Every handle has these methods too.
impl Type {
    /// Whether this is a tensor, with or without a rank.
    #[inline]
    pub fn is_tensor(self) -> bool {
        self.is::<RankedTensorType>() || self.is::<UnrankedTensorType>()
    }

    /// Whether this is a memref, with or without a rank.
    #[inline]
    pub fn is_memref(self) -> bool {
        self.is::<MemRefType>() || self.is::<UnrankedMemRefType>()
    }

    /// Whether this is a vector.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.is::<VectorType>()
    }

    /// Whether this is a tensor, a memref or a vector.
    #[inline]
    pub fn is_shaped(self) -> bool {
        self.is::<ShapedType>()
    }

    /// The sizes of a shaped type that has a rank.
    #[inline]
    pub fn shape(self) -> Option<&'static [i64]> {
        self.cast::<ShapedType>()?.shape()
    }

    /// The number of dimensions of a shaped type that has a rank.
    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// The element type of a shaped type; any other type itself.
    #[inline]
    pub fn element_or_self(self) -> Self {
        self.cast::<ShapedType>().map_or(self, ShapedType::element)
    }

    /// A shaped type with other elements; for any other type, `element` itself.
    ///
    /// # Panics
    /// If the shaped type cannot hold such elements.
    #[must_use]
    #[track_caller]
    pub fn with_element(self, element: impl Into<Self>) -> Self {
        match self.cast::<ShapedType>() {
            Some(shaped) => shaped.with_element(element).0,
            None => element.into(),
        }
    }

    /// Whether this has a rank and no dynamic size.
    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// Whether this has a size that is known to be zero.
    pub fn has_no_elements(self) -> bool {
        self.shape().is_some_and(|shape| shape.contains(&0))
    }

    /// The positions of the dynamic sizes.
    pub fn dynamic_dims(self) -> impl Iterator<Item = usize> {
        let sizes = self.shape().unwrap_or_default().iter().enumerate();
        sizes.filter_map(|(dim, &size)| (size == DYNAMIC).then_some(dim))
    }

    /// The number of dynamic sizes.
    pub fn dynamic_dim_count(self) -> usize {
        self.dynamic_dims().count()
    }

    /// The product of the sizes, if the shape is static and the product fits.
    pub fn element_count(self) -> Option<i64> {
        let shape = self.shape().filter(|shape| !shape.contains(&DYNAMIC))?;
        if shape.contains(&0) {
            Some(0)
        } else {
            shape.iter().try_fold(1i64, |count, &size| count.checked_mul(size))
        }
    }

    /// Whether both types could have one shape at run time. Two types without shapes can.
    pub fn has_compatible_shape(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        let agree = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
        self.is_shaped() == other.is_shaped()
            && self
                .shape()
                .zip(other.shape())
                .is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(agree))
    }
}

pub(super) fn verify_sizes(shape: &[i64]) -> Result {
    ensure!(shape.iter().all(|&size| size >= 0 || size == DYNAMIC), "a size cannot be negative");
    Ok(())
}

/// Reads `4x?xf32`, or `*xf32`, which has no shape.
pub(super) fn parse_shape_and_element(p: &mut Parser<'_>) -> Result<(Option<Vec<i64>>, Type)> {
    let shape =
        if p.eat("*") { p.expect_x().map(|()| None)? } else { Some(p.dimensions_with_x()?) };
    Ok((shape, p.ty()?))
}

/// Writes `keyword<4x?xf32`.
pub(super) fn print_opening(p: &mut Printer, keyword: &str, ty: ShapedType) {
    p.text(keyword);
    p.text(if ty.has_rank() { "<" } else { "<*x" });
    for &size in ty.shape().unwrap_or_default() {
        p.dimension(size);
        p.text("x");
    }
    p.ty(ty.element());
}
