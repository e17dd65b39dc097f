//! What types and attributes have in common: each is a [`Def`] applied to a list of [`Param`]s.
//!
//! Because parameters are plain data, uniquing, walking, replacing, parsing and printing are
//! written once, here, and a kind of type or attribute is only a table.

mod def;
mod enums;
mod format;
mod handle;
mod node;
pub(crate) mod recursive;
mod walk;

use std::any::Any;

pub use self::def::{
    AttrDef, Def, IR_CORE_ATTR_DEFS, IR_CORE_TYPE_DEFS, ParamDef, ParamSyntax, Syntax, TypeDef,
};
pub use self::enums::{Enum, EnumDef, Keyword, StoredAsInteger, case_fits};
pub use self::format::{Element, Lend};
pub(crate) use self::handle::{Verify, builtin};
pub use self::node::{Node, Parametric};
pub use self::walk::{Replacer, SubElement};
use crate::data::affine::{AffineMap, IntegerSet};
use crate::data::attrs::{Attr, AttrKind, NamedAttr};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::intern::{Interned, Interner};

/// One stored parameter of a type or attribute. [`AttrKind`] converts Rust values to and from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Param<'a> {
    /// An optional parameter that was left out.
    Absent,
    /// A number, a flag or the case of an enum.
    Int(i64),
    /// A list of numbers.
    Ints(&'a [i64]),
    /// A list of 32-bit numbers, as segment sizes are.
    #[doc(hidden)]
    Ints32(&'a [i32]),
    /// A string of bytes.
    Bytes(&'a [u8]),
    /// A type.
    Type(Type),
    /// A list of types.
    Types(&'a [Type]),
    /// An attribute.
    Attr(Attr),
    /// A list of attributes.
    Attrs(&'a [Attr]),
    /// The entries of a dictionary.
    Entries(&'a [NamedAttr]),
    /// A location.
    Location(Location),
    /// An affine map.
    AffineMap(AffineMap),
    /// An integer set.
    IntegerSet(IntegerSet),
    /// Builtin data that is uniqued on its own and holds no types or attributes.
    #[doc(hidden)]
    Data(Interned<dyn Any + Send + Sync>),
}

impl<'a> Param<'a> {
    /// The parameter for a value that may be left out.
    pub fn optional<K: AttrKind + ?Sized>(value: Option<K::Value<'a>>) -> Self {
        value.map_or(Param::Absent, K::to_param)
    }

    /// An equal parameter that borrows nothing.
    pub fn to_static(self) -> Param<'static> {
        static INTS: Interner<[i64]> = Interner::new();
        static INTS32: Interner<[i32]> = Interner::new();
        static BYTES: Interner<[u8]> = Interner::new();
        static ATTRS: Interner<[Attr]> = Interner::new();
        static ENTRIES: Interner<[NamedAttr]> = Interner::new();
        match self {
            Param::Absent => Param::Absent,
            Param::Int(value) => Param::Int(value),
            Param::Ints(list) => Param::Ints(INTS.intern_ref(list).get()),
            Param::Ints32(list) => Param::Ints32(INTS32.intern_ref(list).get()),
            Param::Bytes(list) => Param::Bytes(BYTES.intern_ref(list).get()),
            Param::Type(ty) => Param::Type(ty),
            Param::Types(list) => Param::Types(intern_types(list)),
            Param::Attr(attr) => Param::Attr(attr),
            Param::Attrs(list) => Param::Attrs(ATTRS.intern_ref(list).get()),
            Param::Entries(list) => Param::Entries(ENTRIES.intern_ref(list).get()),
            Param::Location(location) => Param::Location(location),
            Param::AffineMap(map) => Param::AffineMap(map),
            Param::IntegerSet(set) => Param::IntegerSet(set),
            Param::Data(data) => Param::Data(data),
        }
    }
}

impl Param<'static> {
    /// The parameter that stands for uniqued `data`.
    pub(crate) fn data<T: Any + Send + Sync>(data: Interned<T>) -> Self {
        Param::Data(Interned(data.get()))
    }

    /// What [`Param::data`] was given, if it was a `T`.
    pub(crate) fn as_data<T: Any>(self) -> Option<&'static T> {
        let Param::Data(data) = self else { return None };
        data.get().downcast_ref()
    }

    /// The value of a parameter that was stored as a `K`.
    ///
    /// # Panics
    /// If it was stored as another kind, or is absent.
    #[inline]
    pub fn value<K: AttrKind + ?Sized>(self) -> K::Value<'static> {
        K::from_param(self).expect("a parameter is read as the kind it was stored as")
    }
}

/// The unique copy of a list of types.
pub(crate) fn intern_types(types: &[Type]) -> &'static [Type] {
    static TYPES: Interner<[Type]> = Interner::new();
    TYPES.intern_ref(types).get()
}
