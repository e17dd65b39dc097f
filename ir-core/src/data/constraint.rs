//! Constraints on types, written as Rust types: `Like<AnyFloat>`, `Rank<MemRef<I8>, 1>`.

use std::marker::PhantomData;

use crate::data::param::TypeDef;
use crate::data::types::{
    DYNAMIC, FloatType, IndexType, IntegerType, MemRefType, RankedTensorType, ShapedType, Type,
    VectorType,
};

/// A set of types. Every type handle is one, and so are the markers of this module.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type constraint",
    label = "expected a type handle or a constraint such as `AnyType`, `I32` or `Tensor<AnyFloat>`",
    note = "declare a type with `#[ty]`, or implement `TypeConstraint` for a marker of your own"
)]
pub trait TypeConstraint: 'static {
    /// What a type that meets the constraint is known to be.
    type Handle: Copy + Into<Type> + 'static;

    /// The only type that meets the constraint, if there is just one. It need not be written.
    const EXACT: Option<fn() -> Type> = None;

    /// The only kind of type that meets the constraint, if there is just one. Formats then leave
    /// out its `!dialect.name`.
    const KIND: Option<&'static TypeDef> = None;

    /// `ty` as a handle, if it meets the constraint.
    fn check(ty: Type) -> Option<Self::Handle>;

    /// The constraint in words that can follow "must be": `a tensor of f32`.
    fn describe() -> String;
}

/// What a type that meets `C` is known to be: a `MemRefType` for `MemRef<F32>`.
pub type HandleOf<C> = <C as TypeConstraint>::Handle;

/// Any type.
pub struct AnyType;

macro_rules! any_type {
    ($($name:ty),*) => {$(
        impl TypeConstraint for $name {
            type Handle = Type;

            #[inline]
            fn check(ty: Type) -> Option<Type> {
                Some(ty)
            }

            fn describe() -> String {
                "any type".into()
            }
        }
    )*};
}

any_type!(AnyType, Type);

macro_rules! exact {
    ($($name:ident = $make:ident: $handle:ty;)*) => {$(
        #[doc = concat!("Exactly `", stringify!($make), "`.")]
        pub struct $name;

        impl TypeConstraint for $name {
            type Handle = $handle;
            const EXACT: Option<fn() -> Type> = Some(Type::$make);

            #[inline]
            fn check(ty: Type) -> Option<$handle> {
                ty.cast::<$handle>().filter(|_| ty == Type::$make())
            }

            fn describe() -> String {
                stringify!($make).into()
            }
        }
    )*};
}

exact! {
    Index = index: IndexType;
    I1 = i1: IntegerType;
    I8 = i8: IntegerType;
    I16 = i16: IntegerType;
    I32 = i32: IntegerType;
    I64 = i64: IntegerType;
    BF16 = bf16: FloatType;
    F16 = f16: FloatType;
    F32 = f32: FloatType;
    F64 = f64: FloatType;
}

/// An integer of any width and signedness.
pub type AnyInteger = IntegerType;

/// A float of any format.
pub type AnyFloat = FloatType;

/// A signless integer of any width.
pub struct SignlessInteger;

impl TypeConstraint for SignlessInteger {
    type Handle = IntegerType;

    #[inline]
    fn check(ty: Type) -> Option<IntegerType> {
        ty.cast::<IntegerType>().filter(|integer| integer.is_signless())
    }

    fn describe() -> String {
        "a signless integer".into()
    }
}

/// A type that meets `A` or `B`.
pub struct Or<A: ?Sized, B: ?Sized>(PhantomData<A>, PhantomData<B>);

impl<A: TypeConstraint + ?Sized, B: TypeConstraint + ?Sized> TypeConstraint for Or<A, B> {
    type Handle = Type;

    #[inline]
    fn check(ty: Type) -> Option<Type> {
        (ty.is::<A>() || ty.is::<B>()).then_some(ty)
    }

    fn describe() -> String {
        format!("{} or {}", A::describe(), B::describe())
    }
}

/// A type that meets both `A` and `B`. Its handle is that of `A`.
pub struct And<A: ?Sized, B: ?Sized>(PhantomData<A>, PhantomData<B>);

impl<A: TypeConstraint + ?Sized, B: TypeConstraint + ?Sized> TypeConstraint for And<A, B> {
    type Handle = A::Handle;
    const EXACT: Option<fn() -> Type> = A::EXACT;
    const KIND: Option<&'static TypeDef> = A::KIND;

    #[inline]
    fn check(ty: Type) -> Option<A::Handle> {
        A::check(ty).filter(|_| ty.is::<B>())
    }

    fn describe() -> String {
        format!("{} that is {}", A::describe(), B::describe())
    }
}

/// A type that does not meet `A`.
pub struct Not<A: ?Sized>(PhantomData<A>);

impl<A: TypeConstraint + ?Sized> TypeConstraint for Not<A> {
    type Handle = Type;

    #[inline]
    fn check(ty: Type) -> Option<Type> {
        (!ty.is::<A>()).then_some(ty)
    }

    fn describe() -> String {
        format!("anything but {}", A::describe())
    }
}

pub(super) fn describe_container<E: TypeConstraint + ?Sized>(container: &str) -> String {
    match E::describe() {
        element if element == AnyType::describe() => container.into(),
        element => format!("{container} whose element is {element}"),
    }
}

macro_rules! containers {
    ($($name:ident: $handle:ty, $words:literal, $filter:expr;)*) => {$(
        #[doc = concat!("Accepts ", $words, " whose element meets `E`.")]
        pub struct $name<E: ?Sized = AnyType>(PhantomData<E>);

        impl<E: TypeConstraint + ?Sized> TypeConstraint for $name<E> {
            type Handle = $handle;

            #[inline]
            fn check(ty: Type) -> Option<$handle> {
                ty.cast::<$handle>().filter(|it| $filter(ty) && it.element().is::<E>())
            }

            fn describe() -> String {
                describe_container::<E>($words)
            }
        }
    )*};
}

containers! {
    Shaped: ShapedType, "a tensor, memref or vector", |_| true;
    Tensor: ShapedType, "a tensor", Type::is_tensor;
    RankedTensor: RankedTensorType, "a ranked tensor", |_| true;
    MemRef: MemRefType, "a ranked memref", |_| true;
    AnyMemRef: ShapedType, "a memref", Type::is_memref;
    Vector: VectorType, "a vector", |_| true;
}

/// `E`, or a vector or tensor of it.
pub struct Like<E: ?Sized = AnyType>(PhantomData<E>);

impl<E: TypeConstraint + ?Sized> TypeConstraint for Like<E> {
    type Handle = Type;

    #[inline]
    fn check(ty: Type) -> Option<Type> {
        (ty.is::<E>() || (!ty.is_memref() && ty.element_or_self().is::<E>())).then_some(ty)
    }

    fn describe() -> String {
        format!("{}, or a vector or tensor of such", E::describe())
    }
}

/// A shaped type that meets `C` and has `N` dimensions.
pub struct Rank<C: ?Sized, const N: usize>(PhantomData<C>);

impl<C: TypeConstraint + ?Sized, const N: usize> TypeConstraint for Rank<C, N> {
    type Handle = C::Handle;

    #[inline]
    fn check(ty: Type) -> Option<C::Handle> {
        C::check(ty).filter(|_| ty.shape().is_some_and(|shape| shape.len() == N))
    }

    fn describe() -> String {
        format!("{}, of rank {N}", C::describe())
    }
}

/// A shaped type that meets `C` and has no dynamic dimension.
pub struct StaticShape<C: ?Sized>(PhantomData<C>);

impl<C: TypeConstraint + ?Sized> TypeConstraint for StaticShape<C> {
    type Handle = C::Handle;

    #[inline]
    fn check(ty: Type) -> Option<C::Handle> {
        C::check(ty).filter(|_| ty.shape().is_some_and(|shape| !shape.contains(&DYNAMIC)))
    }

    fn describe() -> String {
        format!("{}, with a static shape", C::describe())
    }
}
