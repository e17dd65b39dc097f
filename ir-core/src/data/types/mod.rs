//! Types, and the builtin kinds of them.

mod aggregate;
mod memref;
mod opaque;
mod scalar;
mod shaped;
mod tensor;
mod vector;

pub use self::aggregate::{FunctionType, TupleType};
pub use self::memref::{MemRefType, UnrankedMemRefType};
pub use self::opaque::OpaqueType;
pub use self::scalar::{ComplexType, FloatType, IndexType, IntegerType, NoneType, Signedness};
pub(crate) use self::scalar::{is_scalar_keyword, parse_scalar};
pub use self::shaped::{DYNAMIC, ShapedType};
pub use self::tensor::{RankedTensorType, UnrankedTensorType};
pub use self::vector::VectorType;
pub(crate) use self::{memref::parse_memref, tensor::parse_tensor};
use crate::data::constraint::TypeConstraint;
use crate::data::param::Node;
use crate::intern::Interned;

/// A type. Equal types are the same object, so comparing two compares two addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) Interned<Node<Type>>);

impl Type {
    /// This type as the handle of `C`, if it meets that constraint.
    #[inline]
    pub fn cast<C: TypeConstraint + ?Sized>(self) -> Option<C::Handle> {
        C::check(self)
    }

    /// Whether this type meets the constraint `C`.
    #[inline]
    pub fn is<C: TypeConstraint + ?Sized>(self) -> bool {
        C::check(self).is_some()
    }
}
