//! Arithmetic on floats. Each result is rounded once, to the nearest value and on a tie to the even one.

use dialect_ub::Strict;
use ir_core::eval::fold_only_if;
use ir_core::prelude::*;

use crate::{Arith, Binary, FastMath, FastMathFlags};

/// An op that gives a float for two of the same type.
#[family(
    family = Binary<crate::FloatLike>,
    format = "$lhs `,` $rhs $flags attr-dict `:` type($result)",
    traits(Pure),
)]
pub struct FloatBinary {
    #[family]
    flags: FastMath,
}

/// The sum of two floats.
#[op(family = FloatBinary, name = "addf", traits(Commutative), evaluate = |lhs: Float, rhs: Float| lhs + rhs)]
pub struct AddF;

/// The difference of two floats.
#[op(family = FloatBinary, name = "subf", evaluate = |lhs: Float, rhs: Float| Ok(signed(lhs)? - rhs))]
pub struct SubF;

/// The product of two floats.
#[op(family = FloatBinary, name = "mulf", traits(Commutative), evaluate = |lhs: Float, rhs: Float| lhs * rhs)]
pub struct MulF;

/// The quotient of two floats.
#[op(family = FloatBinary, name = "divf", evaluate = |lhs: Float, rhs: Float| Ok(lhs / divisor(rhs)?))]
pub struct DivF;

/// What is left of `lhs` after the quotient that is rounded towards zero. It has the sign of `lhs`.
#[op(
    family = FloatBinary,
    name = "remf",
    evaluate = |lhs: Float, rhs: Float| Ok(signed(lhs)? % divisor(rhs)?),
)]
pub struct RemF;

/// The greater of two floats, or NaN if either is. Negative zero is less than positive zero.
#[op(family = FloatBinary, name = "maximumf", traits(Commutative, Idempotent), evaluate = Float::maximum)]
pub struct MaximumF;

/// The lesser of two floats, or NaN if either is. Negative zero is less than positive zero.
#[op(family = FloatBinary, name = "minimumf", traits(Commutative, Idempotent), evaluate = Float::minimum)]
pub struct MinimumF;

/// The greater of two floats. If one is a NaN, it is the other.
#[op(family = FloatBinary, name = "maxnumf", traits(Commutative, Idempotent), evaluate = Float::max_number)]
pub struct MaxNumF;

/// The lesser of two floats. If one is a NaN, it is the other.
#[op(family = FloatBinary, name = "minnumf", traits(Commutative, Idempotent), evaluate = Float::min_number)]
pub struct MinNumF;

/// An op that gives a float for one of the same type.
#[family(
    family = Strict,
    dialect = Arith,
    format = "$operand $flags attr-dict `:` type($result)",
    traits(Pure),
)]
pub struct FloatUnary {
    #[operand]
    operand: crate::FloatLike,
    #[family]
    flags: FastMath,
    #[result(same_type = operand)]
    result: crate::FloatLike,
}

/// The float with the other sign.
#[op(family = FloatUnary, name = "negf", evaluate = |operand: Float| Ok(-signed(operand)?))]
pub struct NegF;

rules! {
    canonicalize = Arith;

    /// Adding a positive zero would turn a negative one positive.
    add_negative_zero: AddF(x, -0.0) => x;
    subtract_positive_zero: SubF(x, 0.0) => x;
    multiply_by_one: MulF(x, 1.0) => x;
    divide_by_one: DivF(x, 1.0) => x;
    /// Without these flags, a product with zero may be a NaN or a zero of either sign.
    multiply_by_any_zero: MulF(_, zero @ const(factor: Float)) { fastmath }
        if factor.is_zero() && fastmath.contains(FastMathFlags::NNAN | FastMathFlags::NSZ) => zero;

    negate_twice: NegF(NegF(x)) => x;
    multiply_negations: MulF(NegF(x), NegF(y)) { fastmath } => MulF(x, y).fastmath(fastmath);
    divide_negations: DivF(NegF(x), NegF(y)) { fastmath } => DivF(x, y).fastmath(fastmath);

    maximum_least: MaximumF(x, const(c: Float)) if c.is_infinite() && c.is_negative() => x;
    minimum_greatest: MinimumF(x, const(c: Float)) if c.is_infinite() && !c.is_negative() => x;
    max_number_nan: MaxNumF(x, const(c: Float)) if c.is_nan() => x;
    min_number_nan: MinNumF(x, const(c: Float)) if c.is_nan() => x;
}

/// `number`, for an op whose result may be zero or negative.
fn signed(number: Float) -> Result<Float> {
    fold_only_if(number.format().has_sign()).map(|()| number)
}

/// `number`, for an op that needs a NaN or an infinity if this is zero.
fn divisor(number: Float) -> Result<Float> {
    fold_only_if(number.format().has_nan() || !number.is_zero()).map(|()| number)
}
