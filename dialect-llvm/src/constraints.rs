//! The sets of types that LLVM's instructions take.

use std::marker::PhantomData;

use ir_core::prelude::*;
use ir_core::{FloatFormat, OpaqueType};

use crate::{ArrayType, FuncType, PointerType, StructType, VoidType, types::keyword_of};

/// Whether LLVM has the type `ty`.
pub fn is_llvm_type(ty: Type) -> bool {
    let all = |types: &[Type]| types.iter().all(|it| it.is::<LlvmType>());
    if ty.is::<Scalar>() || ty.is::<VectorOf>() {
        true
    } else if let Some(record) = ty.cast::<StructType>() {
        all(record.fields())
    } else if let Some(array) = ty.cast::<ArrayType>() {
        array.element().is::<LlvmType>()
    } else if let Some(function) = ty.cast::<FuncType>() {
        all(function.inputs()) && all(function.returned().as_slice())
    } else {
        keyword_of(ty).is_some() || ty.cast::<OpaqueType>().is_some_and(|it| it.dialect() == "llvm")
    }
}

/// Any type that a value can have in LLVM: neither `void` nor a function.
pub struct LlvmType;

impl TypeConstraint for LlvmType {
    type Handle = Type;

    fn check(ty: Type) -> Option<Type> {
        (is_llvm_type(ty) && !ty.is::<VoidType>() && !ty.is::<FuncType>()).then_some(ty)
    }

    fn describe() -> String {
        "the type of a value in LLVM".into()
    }
}

/// A float of a format that LLVM has.
pub struct LlvmFloat;

impl TypeConstraint for LlvmFloat {
    type Handle = FloatType;

    fn check(ty: Type) -> Option<FloatType> {
        use FloatFormat::{BF16, F16, F32, F64, F80, F128};
        ty.cast::<FloatType>()
            .filter(|it| matches!(it.format(), BF16 | F16 | F32 | F64 | F80 | F128))
    }

    fn describe() -> String {
        "a float that LLVM has".into()
    }
}

/// What a vector can hold.
pub type Scalar = Or<SignlessInteger, Or<PointerType, LlvmFloat>>;

/// A vector of one dimension, whose elements meet `E`.
pub type VectorOf<E = Scalar> = Rank<Vector<E>, 1>;

/// `E`, or a vector of one dimension that holds it.
pub struct ScalarOrVector<E = Scalar>(PhantomData<E>);

impl<E: TypeConstraint> TypeConstraint for ScalarOrVector<E> {
    type Handle = Type;

    fn check(ty: Type) -> Option<Type> {
        (ty.is::<E>() || ty.is::<VectorOf<E>>()).then_some(ty)
    }

    fn describe() -> String {
        format!("{}, or a vector of such with one dimension", E::describe())
    }
}

/// A signless integer, or a vector of such.
pub type IntegerLike = ScalarOrVector<SignlessInteger>;

/// A float, or a vector of floats.
pub type FloatLike = ScalarOrVector<LlvmFloat>;

/// A pointer, or a vector of pointers.
pub type PointerLike = ScalarOrVector<PointerType>;

/// `i1`, or a vector of `i1`.
pub type BoolLike = ScalarOrVector<I1>;

/// A struct or an array.
pub type Aggregate = And<Or<StructType, ArrayType>, LlvmType>;

/// The type that has an `i1` for each element of `ty`.
pub fn bool_like(ty: Type) -> Type {
    ty.with_element(Type::i1())
}

/// Checks that both types are scalars, or vectors of one length.
pub(crate) fn check_same_lanes(a: Type, b: Type) -> Result {
    ensure!(bool_like(a) == bool_like(b), "needs as many elements in {b} as in {a}");
    Ok(())
}

/// Whether values of type `ty` can be stored in memory.
pub fn is_sized(ty: Type) -> bool {
    if ty.is::<Scalar>() {
        true
    } else if let Some(record) = ty.cast::<StructType>() {
        record.body().is_some_and(|fields| fields.iter().copied().all(is_sized))
    } else if let Some(array) = ty.cast::<ArrayType>() {
        is_sized(array.element())
    } else {
        is_llvm_type(ty)
            && !matches!(keyword_of(ty), Some("void" | "func" | "token" | "label" | "metadata"))
    }
}

/// A type whose values can be stored in memory.
pub struct Storable;

impl TypeConstraint for Storable {
    type Handle = Type;

    fn check(ty: Type) -> Option<Type> {
        is_sized(ty).then_some(ty)
    }

    fn describe() -> String {
        "a type of LLVM that has a size".into()
    }
}
