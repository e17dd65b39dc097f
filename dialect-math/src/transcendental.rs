//! Functions of floats whose last bit a target may round either way. Angles are in radians.
//!
//! They fold with `libm`, so that a constant is the same on every host.

use dialect_arith::{FastMath, FloatLike, IntegerLike};
use dialect_ub::Strict;
use ir_core::eval::fold_only_if;
use ir_core::prelude::*;

use crate::{Binary, Math, Unary};

/// `result`, which was computed in `f64`, in the format of the operands. The target decides what
/// lies outside the domain, and what a format without infinity gives.
fn rounded(result: f64, operands: &[Float]) -> Result<Float> {
    let format = operands[0].format();
    let nan = operands.iter().find(|it| it.is_nan()).filter(|_| result.is_nan());
    ensure!(format.width() <= 64, "is not computed in {format}");
    fold_only_if(format.has_infinity() && (!result.is_nan() || nan.is_some()))?;
    Ok(nan.map_or_else(|| Float::from_f64(format, result), |&nan| nan + nan))
}

fn apply(function: fn(f64) -> f64, operand: Float) -> Result<Float> {
    rounded(function(operand.to_f64()), &[operand])
}

/// The angle whose cosine is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::acos, operand))]
pub struct Acos;

/// The inverse of [`Cosh`].
#[op(family = Unary, evaluate = |operand: Float| apply(libm::acosh, operand))]
pub struct Acosh;

/// The angle whose sine is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::asin, operand))]
pub struct Asin;

/// The inverse of [`Sinh`].
#[op(family = Unary, evaluate = |operand: Float| apply(libm::asinh, operand))]
pub struct Asinh;

/// The angle whose tangent is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::atan, operand))]
pub struct Atan;

/// The inverse of [`Tanh`].
#[op(family = Unary, evaluate = |operand: Float| apply(libm::atanh, operand))]
pub struct Atanh;

/// The cube root.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::cbrt, operand))]
pub struct Cbrt;

/// The cosine.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::cos, operand))]
pub struct Cos;

/// The hyperbolic cosine.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::cosh, operand))]
pub struct Cosh;

/// The error function.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::erf, operand))]
pub struct Erf;

/// `1 - erf(x)`, without the loss of precision for large `x`.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::erfc, operand))]
pub struct Erfc;

/// `e` to a power.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::exp, operand))]
pub struct Exp;

/// 2 to a power.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::exp2, operand))]
pub struct Exp2;

/// `exp(x) - 1`, without the loss of precision near zero.
#[op(family = Unary, name = "expm1", evaluate = |operand: Float| apply(libm::expm1, operand))]
pub struct ExpM1;

/// The natural logarithm.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::log, operand))]
pub struct Log;

/// The logarithm to base 10.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::log10, operand))]
pub struct Log10;

/// `log(1 + x)`, without the loss of precision near zero.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::log1p, operand))]
pub struct Log1p;

/// The logarithm to base 2.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::log2, operand))]
pub struct Log2;

/// The sine.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::sin, operand))]
pub struct Sin;

/// The hyperbolic sine.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::sinh, operand))]
pub struct Sinh;

/// The tangent.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::tan, operand))]
pub struct Tan;

/// The hyperbolic tangent.
#[op(family = Unary, evaluate = |operand: Float| apply(libm::tanh, operand))]
pub struct Tanh;

/// The reciprocal of the square root.
#[op(family = Unary, evaluate = |operand: Float| {
    fold_only_if(operand.format().has_infinity() && !operand.is_negative())?;
    Ok(Float::one(operand.format()) / operand.sqrt())
})]
pub struct Rsqrt;

/// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
#[op(family = Binary, evaluate = |lhs: Float, rhs: Float| {
    rounded(libm::atan2(lhs.to_f64(), rhs.to_f64()), &[lhs, rhs])
})]
pub struct Atan2;

/// A float to a power.
#[op(family = Binary, name = "powf", evaluate = |lhs: Float, rhs: Float| {
    rounded(libm::pow(lhs.to_f64(), rhs.to_f64()), &[lhs, rhs])
})]
pub struct PowF;

/// A float to the power of a signed integer.
#[op(
    family = Strict,
    dialect = Math,
    name = "fpowi",
    format = "$lhs `,` $rhs $flags attr-dict `:` type($lhs) `,` type($rhs)",
    traits(Pure),
    evaluate = integer_power,
)]
pub struct FPowI {
    #[operand]
    lhs: FloatLike,
    #[operand(same_shape = lhs)]
    rhs: IntegerLike,
    #[family]
    flags: FastMath,
    #[result(same_type = lhs)]
    result: FloatLike,
}

/// Squares and multiplies from the lowest bit up, as compiled code does.
fn integer_power(base: Float, exponent: Int) -> Result<Float> {
    fold_only_if(base.format().has_infinity())?;
    let Some(signed) = exponent.to_i128() else {
        bail!("is computed for exponents of at most 128 bits")
    };
    let one = Float::one(base.format());
    let (mut power, mut square, mut bits) = (one, base, signed.unsigned_abs());
    while bits != 0 {
        if bits & 1 == 1 {
            power = power * square;
        }
        (square, bits) = (square * square, bits >> 1);
    }
    Ok(if signed < 0 { one / power } else { power })
}

/// The sine and the cosine of one angle.
#[op(
    family = Strict,
    dialect = Math,
    format = "$operand $flags attr-dict `:` type($operand)",
    traits(Pure),
    evaluate = |operand: Float| Ok((apply(libm::sin, operand)?, apply(libm::cos, operand)?)),
)]
pub struct Sincos {
    #[operand]
    operand: FloatLike,
    #[family]
    flags: FastMath,
    #[result(same_type = operand, print_as = "sin")]
    sin: FloatLike,
    #[result(same_type = operand, print_as = "cos")]
    cos: FloatLike,
}
