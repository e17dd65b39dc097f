//! Kinds of attributes that no plain Rust type stands for.

use std::fmt;
use std::marker::PhantomData;

use super::kind::{is_untyped_string, parse_bare_list};
use crate::data::attrs::{ArrayAttr, Attr, AttrKind, StringAttr, SymbolRefAttr, UnitAttr};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::param::Param;
use crate::data::text::{Edges, Parser, PrintCommas, Printer, Token};
use crate::data::types::Type;

/// A flag, which is `true` where `unit` is stored. An op stores nothing for `false`; a parameter or
/// an element of an array, which must be something, is the attribute `false`.
pub struct Unit;

impl AttrKind for Unit {
    type Value<'a> = bool;
    const FIRST_BYTES: &'static [u8] = b"u";
    const WHEN_ABSENT: Option<bool> = Some(false);

    fn wrap(value: bool) -> Attr {
        if value { UnitAttr::new().into() } else { bool::wrap(false) }
    }

    fn unwrap(attr: Attr) -> Option<bool> {
        if attr.is::<UnitAttr>() {
            Some(true)
        } else {
            bool::unwrap(attr).filter(|&is_set| !is_set)
        }
    }

    fn describe() -> String {
        UnitAttr::describe()
    }

    fn edges() -> Edges {
        Edges::closed()
    }

    fn parse_optional_param(p: &mut Parser<'_>) -> Result<Option<Attr>> {
        if p.eat("false") { Ok(Some(Self::wrap(false))) } else { Self::parse_optional(p) }
    }
}

/// Any attribute that has a type.
pub struct TypedAttr;

impl AttrKind for TypedAttr {
    type Value<'a> = Attr;

    #[inline]
    fn wrap(value: Attr) -> Attr {
        value
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<Attr> {
        attr.ty().map(|_| attr)
    }

    fn describe() -> String {
        "an attribute that has a type".into()
    }

    fn edges() -> Edges {
        Edges::typed()
    }
}

/// The name of the symbol that an op defines: a string, which formats spell `@name`.
pub struct SymbolName;

impl AttrKind for SymbolName {
    type Value<'a> = StringAttr;
    const FIRST_BYTES: &'static [u8] = b"@";

    fn wrap(value: StringAttr) -> Attr {
        value.into()
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<StringAttr> {
        attr.cast::<StringAttr>()
    }

    fn describe() -> String {
        StringAttr::describe()
    }

    fn edges() -> Edges {
        Edges::new(&[Token::Literal("@")], &[]).whole_if(is_untyped_string)
    }

    fn parse(p: &mut Parser<'_>) -> Result<Attr> {
        p.symbol_name().map(Attr::from)
    }

    fn print(p: &mut Printer, attr: Attr) {
        match Self::unwrap(attr) {
            Some(name) => p.symbol_name(name),
            None => p.attr(attr),
        }
    }
}

/// A reference to a symbol of the nearest symbol table: `@name`. Its value is the name.
pub struct FlatSymbolRef;

impl AttrKind for FlatSymbolRef {
    type Value<'a> = StringAttr;
    const FIRST_BYTES: &'static [u8] = b"@";

    fn wrap(value: StringAttr) -> Attr {
        SymbolRefAttr::new(value).into()
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<StringAttr> {
        attr.cast::<SymbolRefAttr>()?.as_flat()
    }

    fn describe() -> String {
        "a symbol reference without `::`".into()
    }

    fn edges() -> Edges {
        Edges::symbol()
    }
}

/// A type that meets `C`, as an attribute.
pub struct TypeOf<C: ?Sized>(PhantomData<C>);

impl<C: TypeConstraint + ?Sized> AttrKind for TypeOf<C> {
    type Value<'a> = C::Handle;

    fn wrap(value: C::Handle) -> Attr {
        Attr::of::<Type>(value.into())
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<C::Handle> {
        C::check(attr.cast::<Type>()?)
    }

    fn describe() -> String {
        C::describe()
    }

    fn edges() -> Edges {
        Edges::closed()
    }

    #[inline]
    fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
        Param::Type(value.into())
    }

    #[inline]
    fn from_param(param: Param<'static>) -> Option<C::Handle> {
        C::check(Type::from_param(param)?)
    }

    fn parse_param(p: &mut Parser<'_>) -> Result<Attr> {
        p.stripped_ty(C::KIND).map(Attr::from)
    }

    fn print_param(p: &mut Printer, attr: Attr) {
        match attr.cast::<Type>().filter(|_| C::KIND.is_some()) {
            Some(ty) => p.stripped_ty(ty),
            None => p.attr(attr),
        }
    }
}

macro_rules! bounded {
    ($($name:ident, $test:expr, $words:literal;)*) => {$(
        #[doc = concat!("An integer of kind `K` that is ", $words, ".")]
        pub struct $name<K: ?Sized = i64>(PhantomData<K>);

        impl<V: Copy + Into<i64>, K: for<'a> AttrKind<Value<'a> = V>> AttrKind for $name<K> {
            type Value<'a> = V;
            const FIRST_BYTES: &'static [u8] = K::FIRST_BYTES;

            fn wrap(value: V) -> Attr {
                K::wrap(value)
            }

            fn unwrap(attr: Attr) -> Option<V> {
                K::unwrap(attr).filter(|&value| $test(value.into()))
            }

            fn describe() -> String {
                format!("{} that is {}", K::describe(), $words)
            }

            fn parse(p: &mut Parser<'_>) -> Result<Attr> {
                K::parse(p)
            }

            fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Attr>> {
                K::parse_optional(p)
            }

            fn print(p: &mut Printer, attr: Attr) {
                K::print(p, attr);
            }

            fn edges() -> Edges {
                K::edges()
            }
        }
    )*};
}

bounded! {
    NonNegative, |it: i64| it >= 0, "not negative";
    Positive, i64::is_positive, "positive";
    PowerOfTwo, |it: i64| it > 0 && it.count_ones() == 1, "a power of two";
}

/// An array attribute whose elements are all of kind `K`. Its value is a [`List`].
pub struct Array<K: ?Sized = Attr>(PhantomData<K>);

impl<K: AttrKind + ?Sized> AttrKind for Array<K> {
    type Value<'a> = List<K>;

    fn wrap(value: List<K>) -> Attr {
        value.into()
    }

    fn unwrap(attr: Attr) -> Option<List<K>> {
        let array = attr.cast::<ArrayAttr>()?;
        array.iter().all(Attr::is::<K>).then_some(List(array, PhantomData))
    }

    fn describe() -> String {
        format!("an array in which each element is {}", K::describe())
    }

    fn edges() -> Edges {
        Edges::closed()
    }

    fn parse_param(p: &mut Parser<'_>) -> Result<Attr> {
        Ok(List::<K>::new(parse_bare_list::<K>(p)?).into())
    }

    fn print_param(p: &mut Printer, attr: Attr) {
        p.commas(attr.cast::<Vec<Attr>>().unwrap_or_default().iter().copied(), K::print_param);
    }
}

/// An array attribute whose elements are known to be of kind `K`.
pub struct List<K: ?Sized>(ArrayAttr, PhantomData<fn() -> K>);

impl<K: AttrKind + ?Sized> List<K> {
    /// The list of `values`.
    pub fn new<'a>(values: impl IntoIterator<Item = K::Value<'a>>) -> Self {
        Self(values.into_iter().map(|value| K::wrap(value)).collect(), PhantomData)
    }

    fn element(attr: Attr) -> K::Value<'static> {
        K::unwrap(attr).expect("each element of a list is of its kind")
    }

    /// The values.
    pub fn iter(
        self,
    ) -> impl DoubleEndedIterator<Item = K::Value<'static>> + ExactSizeIterator + Clone {
        self.0.iter().map(Self::element)
    }

    /// The values, collected.
    pub fn to_vec(self) -> Vec<K::Value<'static>> {
        self.iter().collect()
    }

    /// The value at `index`.
    pub fn get(self, index: usize) -> Option<K::Value<'static>> {
        self.0.get(index).map(Self::element)
    }

    /// The number of values.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there is no value.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The attribute.
    pub fn as_array(self) -> ArrayAttr {
        self.0
    }
}

impl<K: ?Sized> Clone for List<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: ?Sized> Copy for List<K> {}

impl<K: ?Sized> PartialEq for List<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: ?Sized> Eq for List<K> {}

impl<K: ?Sized> Default for List<K> {
    fn default() -> Self {
        Self(ArrayAttr::new(&[]), PhantomData)
    }
}

impl<K: ?Sized> fmt::Debug for List<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<K: ?Sized> From<List<K>> for Attr {
    fn from(list: List<K>) -> Self {
        list.0.into()
    }
}

impl<V, K: AttrKind<Value<'static> = V>> FromIterator<V> for List<K> {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        Self::new(values)
    }
}

impl<V: Copy, K: AttrKind<Value<'static> = V>> From<&[V]> for List<K> {
    fn from(values: &[V]) -> Self {
        values.iter().copied().collect()
    }
}

impl<V, K: AttrKind<Value<'static> = V>, const N: usize> From<[V; N]> for List<K> {
    fn from(values: [V; N]) -> Self {
        values.into_iter().collect()
    }
}

impl<V, K: AttrKind<Value<'static> = V>> From<Vec<V>> for List<K> {
    fn from(values: Vec<V>) -> Self {
        values.into_iter().collect()
    }
}
