//! The rarer constraints on types and attributes that ODS has, which the prelude leaves out.

use std::marker::PhantomData;

use crate::data::attrs::{ArrayAttr, Attr, AttrKind, DenseArrayAttr, IntegerAttr};
use crate::data::constraint::{AnyType, TypeConstraint, describe_container};
use crate::data::diagnostic::Result;
use crate::data::text::{Edges, Parser, Printer};
use crate::data::types::{ComplexType, FloatType, IntegerType, MemRefType, Type, VectorType};
use crate::number::FloatFormat;

/// A type, or an attribute, that meets one of the constraints in the tuple `T`, which has up to twelve.
pub struct AnyOf<T>(PhantomData<T>);

macro_rules! any_of {
    ($last:ident) => {};
    ($first:ident $($name:ident)+) => {
        any_of!($($name)+);

        impl<$first: TypeConstraint, $($name: TypeConstraint),+> TypeConstraint for AnyOf<($first, $($name),+)> {
            type Handle = Type;

            #[inline]
            fn check(ty: Type) -> Option<Type> {
                (ty.is::<$first>() $(|| ty.is::<$name>())+).then_some(ty)
            }

            fn describe() -> String {
                [$first::describe(), $($name::describe()),+].join(" or ")
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$first: AttrKind, $($name: AttrKind),+> AttrKind for AnyOf<($first, $($name),+)> {
            type Value<'a> = Attr;

            fn wrap(value: Attr) -> Attr {
                value
            }

            fn unwrap(attr: Attr) -> Option<Attr> {
                (attr.is::<$first>() $(|| attr.is::<$name>())+).then_some(attr)
            }

            fn describe() -> String {
                [$first::describe(), $($name::describe()),+].join(" or ")
            }

            fn edges() -> Edges {
                Edges::any_attribute()
            }
        }
    };
}

any_of!(A B C D E F G H J K L M);

/// Declares constraints, each as its handle, the test of a handle, and its words.
macro_rules! constraints {
    ($(
        $(#[$doc:meta])*
        $name:ident $([$($parameter:tt)*] [$($argument:tt)*] $(holds $held:ident)?)?: $handle:ty $(= $exact:expr)?,
        |$it:ident| $test:expr, $words:expr;
    )*) => {$(
        $(#[$doc])*
        pub struct $name $(<$($parameter)*> $((PhantomData<$held>))?)?;

        impl $(<$($parameter)*>)? TypeConstraint for $name $(<$($argument)*>)? {
            type Handle = $handle;
            $(const EXACT: Option<fn() -> Type> = Some(|| $exact);)?

            #[inline]
            fn check(ty: Type) -> Option<$handle> {
                ty.cast::<$handle>().filter(|$it| $test)
            }

            fn describe() -> String {
                $words.into()
            }
        }
    )*};
}

constraints! {
    /// Exactly the signless integer of `N` bits.
    I[const N: u32][N]: IntegerType = Type::integer(N), |it| it.is_signless() && it.width() == N, format!("i{N}");
    /// Exactly the signed integer of `N` bits.
    SI[const N: u32][N]: IntegerType = Type::signed(N), |it| it.is_signed() && it.width() == N, format!("si{N}");
    /// Exactly the unsigned integer of `N` bits.
    UI[const N: u32][N]: IntegerType = Type::unsigned(N), |it| it.is_unsigned() && it.width() == N, format!("ui{N}");
    /// An integer of `N` bits and any signedness.
    AnyI[const N: u32][N]: IntegerType, |it| it.width() == N, format!("an integer of {N} bits");
    /// A signed integer of any width.
    SignedInteger: IntegerType, |it| it.is_signed(), "a signed integer";
    /// An unsigned integer of any width.
    UnsignedInteger: IntegerType, |it| it.is_unsigned(), "an unsigned integer";
    /// A complex number whose parts meet `E`.
    ComplexOf[E: TypeConstraint + ?Sized][E] holds E: ComplexType,
        |it| it.element().is::<E>(), describe_container::<E>("a complex number");
    /// A vector with no scalable dimension, whose element meets `E`.
    FixedVector[E: TypeConstraint + ?Sized][E] holds E: VectorType,
        |it| !it.is_scalable() && it.element().is::<E>(), describe_container::<E>("a vector of fixed length");
    /// A vector with a scalable dimension, whose element meets `E`.
    ScalableVector[E: TypeConstraint + ?Sized][E] holds E: VectorType,
        |it| it.is_scalable() && it.element().is::<E>(), describe_container::<E>("a scalable vector");
    /// A ranked memref whose layout has strides, and whose element meets `E`.
    StridedMemRef[E: TypeConstraint + ?Sized][E] holds E: MemRefType,
        |it| it.is_strided() && it.element().is::<E>(), describe_container::<E>("a strided memref");
}

macro_rules! floats {
    ($($name:ident)*) => {
        constraints! {$(
            /// Exactly the float type of this name.
            $name: FloatType = FloatType::new(FloatFormat::$name).into(),
                |it| it.format() == FloatFormat::$name, FloatFormat::$name.name();
        )*}
    };
}

floats!(F4E2M1FN F6E2M3FN F6E3M2FN F8E5M2 F8E4M3 F8E4M3FN F8E5M2FNUZ F8E4M3FNUZ F8E4M3B11FNUZ);
floats!(F8E3M4 F8E8M0FNU TF32 F80 F128);

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident: |$ty:ident| $test:expr, $words:literal;)*) => {$(
        $(#[$doc])*
        pub struct $name<C: ?Sized, const N: usize>(PhantomData<C>);

        impl<C: TypeConstraint + ?Sized, const N: usize> TypeConstraint for $name<C, N> {
            type Handle = C::Handle;

            #[inline]
            fn check($ty: Type) -> Option<C::Handle> {
                C::check($ty).filter(|_| $test)
            }

            fn describe() -> String {
                format!($words, C::describe(), N)
            }
        }
    )*};
}

shapes! {
    /// A shaped type that meets `C` and has `N` dimensions or more.
    MinRank: |ty| ty.rank().is_some_and(|rank| rank >= N), "{}, of rank {} or more";
    /// A shaped type that meets `C` and whose sizes multiply to `N`.
    ElementCount: |ty| ty.element_count() == Some(N as i64), "{}, with {} elements";
}

fn number(attr: Attr) -> Option<i64> {
    attr.cast::<IntegerAttr>()?.to_i64()
}

fn length(attr: Attr) -> Option<usize> {
    let dense = || attr.cast::<DenseArrayAttr>().map(DenseArrayAttr::len);
    attr.cast::<ArrayAttr>().map(|array| array.len()).or_else(dense)
}

/// Declares kinds that are spelled as `K`, and admit those of its attributes that pass a test.
macro_rules! confined {
    ($($(#[$doc:meta])* $name:ident<$n:ty>: |$attr:ident| $test:expr, $words:literal;)*) => {$(
        $(#[$doc])*
        pub struct $name<K: ?Sized, const N: $n>(PhantomData<K>);

        #[diagnostic::do_not_recommend]
        impl<K: AttrKind + ?Sized, const N: $n> AttrKind for $name<K, N> {
            type Value<'a> = K::Value<'a>;
            const FIRST_BYTES: &'static [u8] = K::FIRST_BYTES;

            fn unwrap($attr: Attr) -> Option<Self::Value<'static>> {
                K::unwrap($attr).filter(|_| $test)
            }

            fn describe() -> String {
                format!($words, K::describe(), N)
            }

            crate::__attr_kind_as! {
                @forward K;
                wrap(value: Self::Value<'_>) -> Attr;
                edges() -> Edges;
                parse(p: &mut Parser<'_>) -> Result<Attr>;
                parse_optional(p: &mut Parser<'_>) -> Result<Option<Attr>>;
                print(p: &mut Printer, attr: Attr) -> ();
            }
        }
    )*};
}

confined! {
    /// An integer of kind `K` that is `N` or more.
    AtLeast<i64>: |attr| number(attr).is_some_and(|it| it >= N), "{} that is at least {}";
    /// An integer of kind `K` that is `N` or less.
    AtMost<i64>: |attr| number(attr).is_some_and(|it| it <= N), "{} that is at most {}";
    /// An array or dense array of kind `K` with `N` elements.
    Length<usize>: |attr| length(attr) == Some(N), "{}, with {} elements";
    /// An array or dense array of kind `K` with `N` elements or more.
    MinLength<usize>: |attr| length(attr) >= Some(N), "{}, with at least {} elements";
    /// An array or dense array of kind `K` with `N` elements or fewer.
    MaxLength<usize>: |attr| length(attr).is_some_and(|it| it <= N), "{}, with at most {} elements";
}

/// An attribute of kind `K` whose type meets `C`: `OfType<IntegerAttr, SI<32>>`. If `C` admits one
/// type, formats leave it out.
pub struct OfType<K: ?Sized, C: ?Sized>(PhantomData<K>, PhantomData<C>);

#[diagnostic::do_not_recommend]
impl<K: AttrKind + ?Sized, C: TypeConstraint + ?Sized> AttrKind for OfType<K, C> {
    type Value<'a> = K::Value<'a>;

    fn wrap(value: Self::Value<'_>) -> Attr {
        K::wrap(value)
    }

    fn unwrap(attr: Attr) -> Option<Self::Value<'static>> {
        K::unwrap(attr).filter(|_| attr.ty().is_some_and(Type::is::<C>))
    }

    fn describe() -> String {
        format!("{} whose type is {}", K::describe(), C::describe())
    }

    fn parse(p: &mut Parser<'_>) -> Result<Attr> {
        match C::EXACT {
            Some(ty) => p.attr_with_type(ty()),
            None => K::parse(p),
        }
    }

    fn print(p: &mut Printer, attr: Attr) {
        if C::EXACT.is_some() { p.attr_without_type(attr) } else { K::print(p, attr) }
    }

    fn edges() -> Edges {
        if C::EXACT.is_some() { Edges::closed() } else { K::edges() }
    }
}

/// A dense array whose element meets `E`. If `E` admits one type, formats spell it `[1, 2]`, also as
/// a parameter, where a `Vec` has no brackets.
pub struct DenseArray<E: ?Sized = AnyType>(PhantomData<E>);

#[diagnostic::do_not_recommend]
impl<E: TypeConstraint + ?Sized> AttrKind for DenseArray<E> {
    type Value<'a> = DenseArrayAttr;

    fn wrap(value: DenseArrayAttr) -> Attr {
        value.into()
    }

    fn unwrap(attr: Attr) -> Option<DenseArrayAttr> {
        attr.cast::<DenseArrayAttr>().filter(|array| array.element_type().is::<E>())
    }

    fn describe() -> String {
        describe_container::<E>("a dense array")
    }

    fn parse(p: &mut Parser<'_>) -> Result<Attr> {
        match E::EXACT {
            Some(element) if p.peek("[") => {
                DenseArrayAttr::parse_list(p, element()).map(Attr::from)
            }
            _ => p.attr(),
        }
    }

    fn print(p: &mut Printer, attr: Attr) {
        match Self::unwrap(attr) {
            Some(array) if E::EXACT.is_some() => {
                p.text("[");
                array.print_elements(p);
                p.text("]");
            }
            _ => p.attr(attr),
        }
    }

    fn edges() -> Edges {
        Edges::closed()
    }
}
