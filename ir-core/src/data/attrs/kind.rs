//! How Rust values are stored as attributes and as parameters, and how formats spell them.

use crate::data::affine::{AffineMap, IntegerSet};
use crate::data::attrs::{
    AffineMapAttr, ArrayAttr, Attr, DenseArrayAttr, FloatAttr, IntegerAttr, IntegerSetAttr,
    LocationAttr, StringAttr, TypeAttr,
};
use crate::data::constraint::Index;
use crate::data::diagnostic::Result;
use crate::data::location::Location;
use crate::data::param::{Param, intern_types};
use crate::data::text::{CommaList, Edges, Parser, PrintCommas, Printer};
use crate::data::types::Type;
use crate::number::Float;

/// A set of attributes, and the Rust value that each of them holds.
///
/// | Kind | Attribute | Value |
/// |---|---|---|
/// | `bool` | `true` | `bool` |
/// | `i8` to `i64`, `f32`, `f64` | `1 : i32` | the number |
/// | `u8` to `u64` | `1 : ui32` | the number |
/// | [`Index`](crate::Index), `usize` | `1 : index` | `i64`, `usize` |
/// | `String` | `"text"` | `&str` |
/// | `Vec<i64>`, `Vec<i32>`, `Vec<bool>` | `array<i64: 1, 2>` | a slice |
/// | `Vec<Type>`, `Vec<Attr>` | `[i32, f32]` | a slice |
/// | `Type`, `AffineMap`, `IntegerSet`, `Location` | its wrapper | itself |
/// | `Attr`, any handle, any enum | itself | itself |
///
/// Markers such as [`Array`](crate::Array) and [`TypeOf`](crate::TypeOf) describe the rest.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kind of attribute",
    label = "expected a value such as `i64`, `String` or `Vec<i64>`, a handle, or an enum",
    note = "declare an attribute or an enum with `#[attribute]`; for a type write `TypeOf<..>`, \
            and for a list `Array<..>`"
)]
pub trait AttrKind: 'static {
    /// What an attribute of this kind holds.
    type Value<'a>: Copy;

    /// The value that an op's field of this kind stores as no attribute at all, if there is one.
    const WHEN_ABSENT: Option<Self::Value<'static>> = None;

    /// The attribute that holds `value`.
    fn wrap(value: Self::Value<'_>) -> Attr;

    /// What `attr` holds, if it is of this kind.
    fn unwrap(attr: Attr) -> Option<Self::Value<'static>>;

    /// The kind in words that can follow "must be".
    fn describe() -> String;

    /// Reads the attribute as an op's format spells it. The caller checks its kind.
    fn parse(p: &mut Parser<'_>) -> Result<Attr> {
        p.attr()
    }

    /// The bytes that a format can start the attribute with, besides the `#` of an alias;
    /// empty if that is not known. Before any other an optional one is absent, and what stands
    /// there is left to the rest of the format.
    const FIRST_BYTES: &'static [u8] = b"";

    /// Like [`parse`](Self::parse), but reads nothing unless an attribute of this kind is next.
    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Attr>> {
        optional::<Self>(p, Self::parse)
    }

    /// Writes the attribute as an op's format spells it.
    fn print(p: &mut Printer, attr: Attr) {
        p.attr(attr);
    }

    /// How the text of [`print`](Self::print) starts and ends. By default that is not known, and
    /// the printer reads back each op whose format has the kind. A kind that is spelled just as
    /// another can give the edges of that one.
    fn edges() -> Edges {
        Edges::unknown()
    }

    /// `value` as a parameter of a type or attribute.
    fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
        Param::Attr(Self::wrap(value))
    }

    /// The inverse of [`to_param`](Self::to_param).
    fn from_param(param: Param<'static>) -> Option<Self::Value<'static>> {
        if let Param::Attr(attr) = param { Self::unwrap(attr) } else { None }
    }

    /// Reads the attribute as the format of a type or attribute spells it.
    fn parse_param(p: &mut Parser<'_>) -> Result<Attr> {
        Self::parse(p)
    }

    /// Like [`parse_param`](Self::parse_param), but reads nothing unless this kind is next.
    fn parse_optional_param(p: &mut Parser<'_>) -> Result<Option<Attr>> {
        optional::<Self>(p, Self::parse_param)
    }

    /// Writes the attribute as the format of a type or attribute spells it.
    fn print_param(p: &mut Printer, attr: Attr) {
        Self::print(p, attr);
    }
}

fn optional<K: AttrKind + ?Sized>(
    p: &mut Parser<'_>,
    parse: fn(&mut Parser<'_>) -> Result<Attr>,
) -> Result<Option<Attr>> {
    let next = p.peek_byte();
    if !K::FIRST_BYTES.is_empty() && next != b'#' && !K::FIRST_BYTES.contains(&next) {
        return Ok(None);
    }
    p.attempt(parse, |attr| K::unwrap(attr).is_some())
}

/// What an op's field of kind `K` stores for `value`.
#[inline]
pub(crate) fn stored<K: AttrKind + ?Sized>(value: K::Value<'_>) -> Option<Attr> {
    Some(K::wrap(value)).filter(|&attr| K::WHEN_ABSENT.map(K::wrap) != Some(attr))
}

/// What an attribute of kind `K` holds: a `&str` for `String`.
pub type ValueOf<'a, K> = <K as AttrKind>::Value<'a>;

/// The items of a kind whose values are stored in one variant of [`Param`].
macro_rules! stored_as {
    ($variant:ident) => {
        #[inline]
        fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
            Param::$variant(value)
        }

        #[inline]
        fn from_param(param: Param<'static>) -> Option<Self::Value<'static>> {
            if let Param::$variant(value) = param { Some(value) } else { None }
        }
    };
}

/// The items of a kind whose attributes all have one type, which formats leave out.
macro_rules! of_type {
    ($ty:expr) => {
        of_type!($ty, Edges::closed());
    };
    ($ty:expr, $edges:expr) => {
        fn edges() -> Edges {
            $edges
        }

        fn parse(p: &mut Parser<'_>) -> Result<Attr> {
            p.attr_with_type($ty)
        }

        fn print(p: &mut Printer, attr: Attr) {
            p.attr_without_type(attr);
        }
    };
}

const NUMBER: &[u8] = b"-0123456789";

macro_rules! integers {
    ($($kind:ty: $value:ty = $ty:expr, $words:literal;)*) => {$(
        impl AttrKind for $kind {
            type Value<'a> = $value;
            const FIRST_BYTES: &'static [u8] = NUMBER;

            #[inline]
            fn wrap(value: $value) -> Attr {
                IntegerAttr::new($ty, value as i64).into()
            }

            #[inline]
            fn unwrap(attr: Attr) -> Option<$value> {
                Some(attr.cast::<IntegerAttr>().filter(|it| it.ty() == $ty)?.small()? as $value)
            }

            fn describe() -> String {
                $words.into()
            }

            of_type!($ty);

            #[inline]
            fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
                Param::Int(value as i64)
            }

            #[inline]
            fn from_param(param: Param<'static>) -> Option<$value> {
                if let Param::Int(value) = param { Some(value as $value) } else { None }
            }
        }
    )*};
}

integers! {
    i8: i8 = Type::i8(), "an i8 integer";
    i16: i16 = Type::i16(), "an i16 integer";
    i32: i32 = Type::i32(), "an i32 integer";
    i64: i64 = Type::i64(), "an i64 integer";
    u8: u8 = Type::unsigned(8), "a ui8 integer";
    u16: u16 = Type::unsigned(16), "a ui16 integer";
    u32: u32 = Type::unsigned(32), "a ui32 integer";
    u64: u64 = Type::unsigned(64), "a ui64 integer";
    Index: i64 = Type::index(), "an index";
}

/// An `index` is signed, so a number of 2^63 or more is a `ui64`.
impl AttrKind for usize {
    type Value<'a> = usize;
    const FIRST_BYTES: &'static [u8] = NUMBER;

    fn wrap(value: usize) -> Attr {
        i64::try_from(value).map_or_else(|_| u64::wrap(value as u64), Index::wrap)
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<usize> {
        match Index::unwrap(attr) {
            Some(index) => index.try_into().ok(),
            None => u64::unwrap(attr).filter(|&it| i64::try_from(it).is_err())?.try_into().ok(),
        }
    }

    fn describe() -> String {
        "an index that is not negative".into()
    }

    fn parse(p: &mut Parser<'_>) -> Result<Attr> {
        let start = p.position();
        if let Ok(Some(value)) = p.optional_integer() {
            return Ok(Self::wrap(value));
        }
        p.reset(start);
        Index::parse(p)
    }

    fn print(p: &mut Printer, attr: Attr) {
        p.attr_without_type(attr);
    }

    fn edges() -> Edges {
        Edges::closed()
    }

    #[inline]
    fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
        u64::to_param(value as u64)
    }

    #[inline]
    fn from_param(param: Param<'static>) -> Option<usize> {
        u64::from_param(param)?.try_into().ok()
    }
}

impl AttrKind for bool {
    type Value<'a> = bool;
    const FIRST_BYTES: &'static [u8] = b"tf";

    fn wrap(value: bool) -> Attr {
        IntegerAttr::new(Type::i1(), value.into()).into()
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<bool> {
        attr.cast::<IntegerAttr>().filter(|it| it.ty() == Type::i1()).map(|it| !it.is_zero())
    }

    fn describe() -> String {
        "`true` or `false`".into()
    }

    of_type!(Type::i1());
}

macro_rules! floats {
    ($($kind:ident $convert:ident;)*) => {$(
        impl AttrKind for $kind {
            type Value<'a> = $kind;
            const FIRST_BYTES: &'static [u8] = NUMBER;

            fn wrap(value: $kind) -> Attr {
                FloatAttr::new(Float::from(value)).into()
            }

            fn unwrap(attr: Attr) -> Option<$kind> {
                attr.cast::<FloatAttr>().filter(|it| it.ty() == Type::$kind()).map(|it| it.value().$convert())
            }

            fn describe() -> String {
                concat!("an ", stringify!($kind), " float").into()
            }

            of_type!(Type::$kind());
        }
    )*};
}

floats! {
    f32 to_f32;
    f64 to_f64;
}

impl AttrKind for String {
    type Value<'a> = &'a str;
    const FIRST_BYTES: &'static [u8] = b"\"";

    fn wrap(value: Self::Value<'_>) -> Attr {
        StringAttr::new(value).into()
    }

    fn unwrap(attr: Attr) -> Option<&'static str> {
        attr.cast::<StringAttr>().map(StringAttr::as_str)
    }

    fn describe() -> String {
        StringAttr::describe()
    }

    of_type!(Type::none(), Edges::closed().whole_if(is_untyped_string));
}

pub(super) fn is_untyped_string(attr: Attr) -> bool {
    attr.cast::<StringAttr>().is_some_and(StringAttr::is_untyped)
}

impl AttrKind for Attr {
    type Value<'a> = Attr;

    #[inline]
    fn wrap(value: Attr) -> Attr {
        value
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<Attr> {
        Some(attr)
    }

    fn describe() -> String {
        "any attribute".into()
    }

    fn edges() -> Edges {
        Edges::any_attribute()
    }
}

macro_rules! wrapped {
    ($($kind:ident in $wrapper:ident;)*) => {$(
        impl AttrKind for $kind {
            type Value<'a> = $kind;
            const FIRST_BYTES: &'static [u8] = b"!(abcdefghijklmnopqrstuvwxyz";

            fn wrap(value: $kind) -> Attr {
                $wrapper::new(value).into()
            }

            #[inline]
            fn unwrap(attr: Attr) -> Option<$kind> {
                attr.cast::<$wrapper>().map($wrapper::value)
            }

            fn describe() -> String {
                $wrapper::describe()
            }

            fn edges() -> Edges {
                Edges::closed()
            }

            stored_as!($kind);
        }
    )*};
}

wrapped! {
    Type in TypeAttr;
    AffineMap in AffineMapAttr;
    IntegerSet in IntegerSetAttr;
    Location in LocationAttr;
}

/// The items of a list whose elements are of kind `$element`. As a parameter it has no brackets.
macro_rules! list_of {
    ($element:ty) => {
        type Value<'a> = &'a [$element];

        fn edges() -> Edges {
            Edges::closed()
        }

        fn parse_param(p: &mut Parser<'_>) -> Result<Attr> {
            Ok(Self::wrap(&parse_bare_list::<$element>(p)?))
        }

        fn print_param(p: &mut Printer, attr: Attr) {
            let elements = Self::unwrap(attr).unwrap_or_default();
            p.commas(elements, |p, &element| <$element>::print_param(p, <$element>::wrap(element)));
        }
    };
}

/// Reads any number of `K` with commas between them. A comma before anything else is left alone.
pub(super) fn parse_bare_list<K: AttrKind + ?Sized>(
    p: &mut Parser<'_>,
) -> Result<Vec<K::Value<'static>>> {
    let (mut values, mut end) = (Vec::new(), p.position());
    while let Some(attr) = K::parse_optional_param(p)? {
        values.push(p.check_attr::<K>(end, attr)?);
        end = p.position();
        if !p.eat(",") {
            break;
        }
    }
    p.reset(end);
    Ok(values)
}

macro_rules! dense_arrays {
    ($($element:ident $from:ident $as:ident $words:literal $($variant:ident)?;)*) => {$(
        impl AttrKind for Vec<$element> {
            list_of!($element);
            $(stored_as!($variant);)?

            fn wrap(value: Self::Value<'_>) -> Attr {
                DenseArrayAttr::$from(value).into()
            }

            #[inline]
            fn unwrap(attr: Attr) -> Option<&'static [$element]> {
                attr.cast::<DenseArrayAttr>()?.$as()
            }

            fn describe() -> String {
                $words.into()
            }

            fn parse(p: &mut Parser<'_>) -> Result<Attr> {
                if !p.peek("[") {
                    return p.attr();
                }
                Ok(Self::wrap(&p.list("[", "]", Parser::attr_of::<$element>)?))
            }

            fn print(p: &mut Printer, attr: Attr) {
                p.text("[");
                p.commas(Self::unwrap(attr).unwrap_or_default(), |p, element| write!(p, "{element}"));
                p.text("]");
            }
        }
    )*};
}

dense_arrays! {
    i64 from_i64s as_i64s "a dense array of i64" Ints;
    i32 from_i32s as_i32s "a dense array of i32";
    bool from_bools as_bools "a dense array of i1";
}

impl AttrKind for Vec<Attr> {
    list_of!(Attr);
    stored_as!(Attrs);

    fn wrap(value: Self::Value<'_>) -> Attr {
        ArrayAttr::new(value).into()
    }

    fn unwrap(attr: Attr) -> Option<&'static [Attr]> {
        attr.cast::<ArrayAttr>().map(ArrayAttr::elements)
    }

    fn describe() -> String {
        ArrayAttr::describe()
    }
}

impl AttrKind for Vec<Type> {
    list_of!(Type);
    stored_as!(Types);

    fn wrap(value: Self::Value<'_>) -> Attr {
        value.iter().copied().map(Type::wrap).collect::<ArrayAttr>().into()
    }

    fn unwrap(attr: Attr) -> Option<&'static [Type]> {
        let types = attr.cast::<ArrayAttr>()?.iter().map(Type::unwrap);
        Some(intern_types(&types.collect::<Option<Vec<_>>>()?))
    }

    fn describe() -> String {
        "an array of types".into()
    }
}
