//! The trait impls of handles, which `#[ty]` and `#[attribute]` expand to.

use crate::data::diagnostic::Result;

/// Makes `struct $name(Type)` the handle of the kind in the static `$def`.
#[doc(hidden)]
#[macro_export]
macro_rules! __type_handle {
    ($name:ident, $def:path, $words:expr) => {
        $crate::__handle!($name, Type, AsType::as_type, $def);
        $crate::__attr_kind_as!($name, $crate::TypeOf<$name>);

        impl $crate::TypeConstraint for $name {
            type Handle = Self;
            const KIND: ::core::option::Option<&'static $crate::TypeDef> =
                ::core::option::Option::Some(&$def);
            const EXACT: ::core::option::Option<fn() -> $crate::Type> =
                ::core::option::Option::None;

            #[inline]
            fn check(ty: $crate::Type) -> ::core::option::Option<Self> {
                (*ty.def() == $def).then_some(Self(ty))
            }

            fn describe() -> ::std::string::String {
                ::core::convert::From::from($words)
            }
        }
    };
    // A kind without parameters has one instance, which formats need not spell.
    ($name:ident, $def:path, $words:expr, exact) => {
        $crate::__handle!($name, Type, AsType::as_type, $def);
        $crate::__attr_kind_as!($name, $crate::TypeOf<$name>);

        impl $crate::TypeConstraint for $name {
            type Handle = Self;
            const EXACT: ::core::option::Option<fn() -> $crate::Type> =
                ::core::option::Option::Some(|| $def.unchecked(&[]));

            #[inline]
            fn check(ty: $crate::Type) -> ::core::option::Option<Self> {
                (*ty.def() == $def).then_some(Self(ty))
            }

            fn describe() -> ::std::string::String {
                ::core::convert::From::from($words)
            }
        }
    };
}

/// Makes `struct $name(Attr)` the handle of the kind in the static `$def`.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr_handle {
    ($name:ident, $def:path, $words:expr) => {
        $crate::__handle!($name, Attr, AsAttr::as_attr, $def);

        impl $crate::AttrKind for $name {
            type Value<'a> = Self;

            #[inline]
            fn wrap(value: Self) -> $crate::Attr {
                value.0
            }

            #[inline]
            fn unwrap(attr: $crate::Attr) -> ::core::option::Option<Self> {
                (*attr.def() == $def).then_some(Self(attr))
            }

            fn describe() -> ::std::string::String {
                ::core::convert::From::from($words)
            }

            fn edges() -> $crate::Edges {
                $crate::Edges::of_handle(&$def)
            }

            $crate::__stripped_syntax!($def);
        }
    };
}

/// Makes the [`Enum`](crate::Enum) `$name` the attribute in the static `$def`, whose one parameter
/// is a `Keyword<$name>`.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_attr {
    ($name:ident, $def:path, $words:expr) => {
        impl $crate::AttrKind for $name {
            type Value<'a> = Self;

            fn wrap(value: Self) -> $crate::Attr {
                static FIRST: $crate::__private::FirstFew<$crate::Attr, 4> =
                    $crate::__private::FirstFew::new();
                let param = <$crate::Keyword<Self> as $crate::AttrKind>::to_param(value);
                FIRST.get($crate::Enum::to_bits(value), || $def.unchecked(&[param]))
            }

            #[inline]
            fn unwrap(attr: $crate::Attr) -> ::core::option::Option<Self> {
                (*attr.def() == $def).then(|| attr.params()[0].value::<$crate::Keyword<Self>>())
            }

            fn describe() -> ::std::string::String {
                ::core::convert::From::from($words)
            }

            fn edges() -> $crate::Edges {
                $crate::Edges::of_enum(&$def, <Self as $crate::Enum>::DEF)
            }

            $crate::__stripped_syntax!($def);
        }

        impl $crate::AsAttr for $name {
            fn as_attr(&self) -> $crate::Attr {
                $crate::Attr::of::<Self>(*self)
            }
        }

        impl $crate::Implementor<$crate::Attr> for $name {
            const KIND: $crate::Kind = $crate::Kind::Attr(&$def);

            fn wrap(subject: $crate::Attr) -> Self {
                subject.params()[0].value::<$crate::Keyword<Self>>()
            }
        }
    };
}

/// Lets the [`Enum`](crate::Enum) `$name` be displayed, and converted to its attribute.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_conversions {
    ($name:ident) => {
        impl ::core::convert::From<$name> for $crate::Attr {
            fn from(value: $name) -> Self {
                Self::of::<$name>(value)
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(&<Self as $crate::Enum>::DEF.spell($crate::Enum::to_bits(*self)))
            }
        }
    };
}

/// Makes `struct $name(u64)` a set of the flags in `$cases`.
#[doc(hidden)]
#[macro_export]
macro_rules! __flags {
    ($name:ident, $cases:expr, $separator:expr $(, $quoted:expr)?) => {
        #[allow(dead_code)]
        impl $name {
            /// The flags as a number.
            pub const fn bits(self) -> u64 {
                self.0
            }

            /// Whether all flags of `other` are set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// These flags, less those of `other`.
            #[must_use]
            pub const fn without(self, other: Self) -> Self {
                Self(self.0 & !other.0)
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(self, f)
            }
        }

        impl $crate::Enum for $name {
            const DEF: &'static $crate::EnumDef = &$crate::EnumDef::flags($cases, $separator)$(.quoted($quoted))?;

            #[inline]
            fn to_bits(self) -> u64 {
                self.0
            }

            #[inline]
            fn from_bits(bits: u64) -> ::core::option::Option<Self> {
                <Self as $crate::Enum>::DEF.accepts(bits).then_some(Self(bits))
            }
        }
    };
}

/// Implements `AttrKind` for `$name` just as `$other` does.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr_kind_as {
    ($name:ty, $other:ty) => {
        impl $crate::AttrKind for $name {
            type Value<'a> = Self;

            $crate::__attr_kind_as! {
                @forward $other;
                wrap(value: Self) -> $crate::Attr;
                unwrap(attr: $crate::Attr) -> ::core::option::Option<Self>;
                describe() -> ::std::string::String;
                edges() -> $crate::Edges;
                parse(p: &mut $crate::Parser<'_>) -> $crate::Result<$crate::Attr>;
                print(p: &mut $crate::Printer, attr: $crate::Attr) -> ();
                from_param(param: $crate::Param<'static>) -> ::core::option::Option<Self>;
                parse_param(p: &mut $crate::Parser<'_>) -> $crate::Result<$crate::Attr>;
                print_param(p: &mut $crate::Printer, attr: $crate::Attr) -> ();
            }

            #[inline]
            fn to_param<'a>(value: Self::Value<'a>) -> $crate::Param<'a> {
                <$other as $crate::AttrKind>::to_param(value)
            }
        }
    };
    (@forward $other:ty; $($method:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $method($($argument: $ty),*) -> $result {
            <$other as $crate::AttrKind>::$method($($argument),*)
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __stripped_syntax {
    ($def:path) => {
        fn parse(p: &mut $crate::Parser<'_>) -> $crate::Result<$crate::Attr> {
            p.stripped_attr(&$def)
        }

        fn print(p: &mut $crate::Printer, attr: $crate::Attr) {
            p.stripped_attr(attr);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __handle {
    ($name:ident, $base:ident, $as_trait:ident::$as_method:ident $(, $def:path)?) => {
        impl ::core::convert::From<$name> for $crate::$base {
            #[inline]
            fn from(handle: $name) -> Self {
                handle.0
            }
        }

        impl ::core::ops::Deref for $name {
            type Target = $crate::$base;

            #[inline]
            fn deref(&self) -> &$crate::$base {
                &self.0
            }
        }

        impl $crate::$as_trait for $name {
            fn $as_method(&self) -> $crate::$base {
                self.0
            }
        }

        $(impl $crate::Implementor<$crate::$base> for $name {
            const KIND: $crate::Kind = $crate::Kind::$base(&$def);

            fn wrap(subject: $crate::$base) -> Self {
                Self(subject)
            }
        })?

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.0, f)
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.0, f)
            }
        }
    };
}

/// Declares a builtin kind that `#[ty]` and `#[attribute]` cannot, because its constructors normalize
/// what they are given or store it in a form of their own. Its `ParamSyntax` covers its whole text.
macro_rules! builtin {
    ($(#[$doc:meta])* type $name:ident, $def:ident, $mnemonic:literal, $words:literal) => {
        $crate::data::param::builtin!(@declare $(#[$doc])* $name(Type), $def, $mnemonic);
        $crate::__type_handle!($name, $def, $words);
    };
    ($(#[$doc:meta])* attr $name:ident, $def:ident, $mnemonic:literal, $words:literal $(, $with:ident($argument:expr))*) => {
        $crate::data::param::builtin!(@declare $(#[$doc])* $name(Attr), $def, $mnemonic $(, $with($argument))*);
        $crate::__attr_handle!($name, $def, $words);
    };
    (@declare $(#[$doc:meta])* $name:ident($base:ident), $def:ident, $mnemonic:literal $(, $with:ident($argument:expr))*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name($crate::$base);

        pub(crate) static $def: $crate::data::param::Def<$crate::$base> = $crate::data::param::Def::new(
            "builtin",
            $mnemonic,
            &[],
            $crate::data::param::Syntax::Custom {
                parse: &|p, _| <$name as $crate::data::param::ParamSyntax>::parse(p).map(Into::into),
                print: &|p, it| $crate::data::param::ParamSyntax::print($name(it), p),
            },
        )
        .with_verifier(&|it| $crate::data::param::Verify::verify($name(it)))
        $(.$with($argument))*;

        const _: () = {
            $crate::data::param::builtin!(@register $base $def);
        };
    };
    (@register Type $def:ident) => {
        #[linkme::distributed_slice($crate::data::param::IR_CORE_TYPE_DEFS)]
        static ENTRY: &$crate::TypeDef = &$def;
    };
    (@register Attr $def:ident) => {
        #[linkme::distributed_slice($crate::data::param::IR_CORE_ATTR_DEFS)]
        static ENTRY: &$crate::AttrDef = &$def;
    };
}

pub(crate) use builtin;

/// What a builtin kind demands of its parameters.
pub(crate) trait Verify: Sized {
    fn verify(self) -> Result {
        Ok(())
    }
}
