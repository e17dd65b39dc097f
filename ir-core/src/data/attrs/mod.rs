//! Attributes, and the builtin kinds of them.

mod collection;
pub(crate) mod elements;
mod kind;
mod layout;
mod markers;
mod number;
mod string;
mod wrapper;

pub use self::collection::{ArrayAttr, DictionaryAttr, NamedAttr};
pub use self::elements::{
    DenseArrayAttr, DenseBytes, DenseElementsAttr, DenseResourceAttr, Scalar, SparseElementsAttr,
};
pub(crate) use self::kind::stored;
pub use self::kind::{AttrKind, ValueOf};
pub use self::layout::StridedLayoutAttr;
pub use self::markers::{Array, FlatSymbolRef, List, NonNegative, Positive, PowerOfTwo};
pub use self::markers::{SymbolName, TypeOf, TypedAttr, Unit};
pub use self::number::{FloatAttr, IntegerAttr};
pub use self::string::{OpaqueAttr, StringAttr, SymbolRefAttr};
pub use self::wrapper::{AffineMapAttr, DistinctAttr, IntegerSetAttr, LocationAttr};
pub use self::wrapper::{TypeAttr, UnitAttr};
use crate::data::param::{Node, Param};
use crate::data::types::Type;
use crate::intern::Interned;

/// An attribute. Equal attributes are the same object, so comparing two compares two addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(pub(crate) Interned<Node<Attr>>);

impl Attr {
    /// The attribute of kind `K` that holds `value`: `Attr::of::<i64>(3)`.
    #[inline]
    pub fn of<K: AttrKind + ?Sized>(value: K::Value<'_>) -> Self {
        K::wrap(value)
    }

    /// What this attribute holds, if it is of kind `K`: a handle, an enum or a Rust value.
    #[inline]
    pub fn cast<K: AttrKind + ?Sized>(self) -> Option<K::Value<'static>> {
        K::unwrap(self)
    }

    /// Whether this attribute is of kind `K`.
    #[inline]
    pub fn is<K: AttrKind + ?Sized>(self) -> bool {
        K::unwrap(self).is_some()
    }

    /// The type of a typed attribute.
    #[inline]
    pub fn ty(self) -> Option<Type> {
        match self.params()[self.def().type_param?] {
            Param::Type(ty) => Some(ty),
            _ => Some(Type::none()),
        }
    }
}
