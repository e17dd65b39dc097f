//! Arithmetic on floats. Each result is rounded to the nearest value, and on a tie to the even one.

use ir_core::prelude::*;

use crate::{Binary, FastMath, FloatLike, Llvm};

/// An op that gives a float for two of the same type.
#[family(family = Binary<crate::FloatLike>, traits(Pure))]
pub struct FloatBinary {
    #[family]
    flags: FastMath,
}

/// The sum.
#[op(family = FloatBinary, name = "fadd", evaluate = |lhs: Float, rhs: Float| lhs + rhs)]
pub struct FAdd;

/// The difference.
#[op(family = FloatBinary, name = "fsub", evaluate = |lhs: Float, rhs: Float| lhs - rhs)]
pub struct FSub;

/// The product.
#[op(family = FloatBinary, name = "fmul", evaluate = |lhs: Float, rhs: Float| lhs * rhs)]
pub struct FMul;

/// The quotient.
#[op(family = FloatBinary, name = "fdiv", evaluate = |lhs: Float, rhs: Float| lhs / rhs)]
pub struct FDiv;

/// What is left of `lhs` after the quotient that is rounded towards zero.
#[op(family = FloatBinary, name = "frem", evaluate = |lhs: Float, rhs: Float| lhs % rhs)]
pub struct FRem;

/// The float with the other sign.
#[op(
    dialect = Llvm,
    name = "fneg",
    format = "$input attr-dict `:` type($result)",
    traits(Pure, Elementwise),
    evaluate = |input: Float| -input,
)]
pub struct FNeg {
    #[operand]
    input: FloatLike,
    #[family]
    flags: FastMath,
    #[result(same_type = input)]
    result: FloatLike,
}
