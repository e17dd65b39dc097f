//! Functions of floats whose last bit a target may round either way. Angles are in radians.
//!
//! They call the C library of the host, as compiled code does, and so give the same bits. The five
//! that Rust's standard library does not take from there come from the `libm` crate.

use dialect_arith::{FastMath, FloatLike, IntegerLike};
use dialect_ub::Strict;
use ir_core::Rounding;
use ir_core::eval::{fold_only_if, unsupported};
use ir_core::prelude::*;

use crate::{Binary, Math, Unary};

/// Computes the formats up to `f32` in that, and `f64` in itself. The target decides what lies outside
/// the domain, and what a format without infinity gives.
fn compute<const N: usize>(
    operands: [Float; N],
    single: impl Fn([f32; N]) -> f32,
    double: impl Fn([f64; N]) -> f64,
) -> Result<Float> {
    let format = operands[0].format();
    let result = match format.width() {
        ..=32 => Float::from(single(operands.map(Float::to_f32))),
        64 => Float::from(double(operands.map(Float::to_f64))),
        _ => return Err(unsupported(format_args!("it is not computed in {format}"))),
    };
    let nan = operands.into_iter().find(|it| it.is_nan() && result.is_nan());
    fold_only_if(format.has_infinity() && result.is_nan() == nan.is_some())?;
    Ok(nan.map_or_else(|| result.convert(format, Rounding::NearestEven), |nan| nan + nan))
}

fn apply(operand: Float, single: fn(f32) -> f32, double: fn(f64) -> f64) -> Result<Float> {
    compute([operand], |[x]| single(x), |[x]| double(x))
}

/// The angle whose cosine is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::acos, f64::acos))]
pub struct Acos;

/// The inverse of [`Cosh`].
#[op(family = Unary, evaluate = |operand: Float| apply(operand, libm::acoshf, libm::acosh))]
pub struct Acosh;

/// The angle whose sine is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::asin, f64::asin))]
pub struct Asin;

/// The inverse of [`Sinh`].
#[op(family = Unary, evaluate = |operand: Float| apply(operand, libm::asinhf, libm::asinh))]
pub struct Asinh;

/// The angle whose tangent is the operand.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::atan, f64::atan))]
pub struct Atan;

/// The inverse of [`Tanh`].
#[op(family = Unary, evaluate = |operand: Float| apply(operand, libm::atanhf, libm::atanh))]
pub struct Atanh;

/// The cube root.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::cbrt, f64::cbrt))]
pub struct Cbrt;

/// The cosine.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::cos, f64::cos))]
pub struct Cos;

/// The hyperbolic cosine.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::cosh, f64::cosh))]
pub struct Cosh;

/// The error function.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, libm::erff, libm::erf))]
pub struct Erf;

/// `1 - erf(x)`, without the loss of precision for large `x`.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, libm::erfcf, libm::erfc))]
pub struct Erfc;

/// `e` to a power.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::exp, f64::exp))]
pub struct Exp;

/// 2 to a power.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::exp2, f64::exp2))]
pub struct Exp2;

/// `exp(x) - 1`, without the loss of precision near zero.
#[op(family = Unary, name = "expm1", evaluate = |operand: Float| apply(operand, f32::exp_m1, f64::exp_m1))]
pub struct ExpM1;

/// The natural logarithm.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::ln, f64::ln))]
pub struct Log;

/// The logarithm to base 10.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::log10, f64::log10))]
pub struct Log10;

/// `log(1 + x)`, without the loss of precision near zero.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::ln_1p, f64::ln_1p))]
pub struct Log1p;

/// The logarithm to base 2.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::log2, f64::log2))]
pub struct Log2;

/// The sine.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::sin, f64::sin))]
pub struct Sin;

/// The hyperbolic sine.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::sinh, f64::sinh))]
pub struct Sinh;

/// The tangent.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::tan, f64::tan))]
pub struct Tan;

/// The hyperbolic tangent.
#[op(family = Unary, evaluate = |operand: Float| apply(operand, f32::tanh, f64::tanh))]
pub struct Tanh;

/// The reciprocal of the square root.
#[op(family = Unary, evaluate = |operand: Float| {
    fold_only_if(operand.format().has_infinity() && !operand.is_negative())?;
    Ok(Float::one(operand.format()) / operand.sqrt())
})]
pub struct Rsqrt;

/// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
#[op(family = Binary, evaluate = |lhs: Float, rhs: Float| {
    compute([lhs, rhs], |[y, x]| y.atan2(x), |[y, x]| y.atan2(x))
})]
pub struct Atan2;

/// A float to a power.
#[op(family = Binary, name = "powf", evaluate = |lhs: Float, rhs: Float| {
    compute([lhs, rhs], |[x, y]| x.powf(y), |[x, y]| x.powf(y))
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
    evaluate = |operand: Float| {
        Ok((apply(operand, f32::sin, f64::sin)?, apply(operand, f32::cos, f64::cos)?))
    },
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
