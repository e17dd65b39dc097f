//! Functions of floats whose last bit a target may round either way. Angles are in radians.
//!
//! They fold with `libm`, so that a constant is the same on every host.

use dialect_arith::{FastMathFlags, FloatLike, IntegerLike, fold_elementwise};
use ir_core::prelude::*;

use crate::Math;

/// Computes in `f64`, for the IEEE formats that it holds. Operands outside the domain stay.
fn approximate<const N: usize>(
    op: impl AsOp,
    ir: &Ir,
    function: fn([f64; N]) -> f64,
) -> Option<Mixed> {
    fold_elementwise(op, ir, |operands: [Float; N]| {
        let format =
            Some(operands[0].format()).filter(|it| it.has_infinity() && it.width() <= 64)?;
        match function(operands.map(Float::to_f64)) {
            result if result.is_nan() => {
                operands.into_iter().find(|it| it.is_nan()).map(|nan| nan + nan)
            }
            result => Some(Float::from_f64(format, result)),
        }
    })
}

unary_ops! {
    /// The angle whose cosine is the operand.
    #[op(name = "acos", fold = |op, ir| approximate(op, ir, |[x]| libm::acos(x)))]
    pub struct Acos;

    /// The inverse of [`Cosh`].
    #[op(name = "acosh", fold = |op, ir| approximate(op, ir, |[x]| libm::acosh(x)))]
    pub struct Acosh;

    /// The angle whose sine is the operand.
    #[op(name = "asin", fold = |op, ir| approximate(op, ir, |[x]| libm::asin(x)))]
    pub struct Asin;

    /// The inverse of [`Sinh`].
    #[op(name = "asinh", fold = |op, ir| approximate(op, ir, |[x]| libm::asinh(x)))]
    pub struct Asinh;

    /// The angle whose tangent is the operand.
    #[op(name = "atan", fold = |op, ir| approximate(op, ir, |[x]| libm::atan(x)))]
    pub struct Atan;

    /// The inverse of [`Tanh`].
    #[op(name = "atanh", fold = |op, ir| approximate(op, ir, |[x]| libm::atanh(x)))]
    pub struct Atanh;

    /// The cube root.
    #[op(name = "cbrt", fold = |op, ir| approximate(op, ir, |[x]| libm::cbrt(x)))]
    pub struct Cbrt;

    /// The cosine.
    #[op(name = "cos", fold = |op, ir| approximate(op, ir, |[x]| libm::cos(x)))]
    pub struct Cos;

    /// The hyperbolic cosine.
    #[op(name = "cosh", fold = |op, ir| approximate(op, ir, |[x]| libm::cosh(x)))]
    pub struct Cosh;

    /// The error function.
    #[op(name = "erf", fold = |op, ir| approximate(op, ir, |[x]| libm::erf(x)))]
    pub struct Erf;

    /// `1 - erf(x)`, without the loss of precision for large `x`.
    #[op(name = "erfc", fold = |op, ir| approximate(op, ir, |[x]| libm::erfc(x)))]
    pub struct Erfc;

    /// `e` to a power.
    #[op(name = "exp", fold = |op, ir| approximate(op, ir, |[x]| libm::exp(x)))]
    pub struct Exp;

    /// 2 to a power.
    #[op(name = "exp2", fold = |op, ir| approximate(op, ir, |[x]| libm::exp2(x)))]
    pub struct Exp2;

    /// `exp(x) - 1`, without the loss of precision near zero.
    #[op(name = "expm1", fold = |op, ir| approximate(op, ir, |[x]| libm::expm1(x)))]
    pub struct ExpM1;

    /// The natural logarithm.
    #[op(name = "log", fold = |op, ir| approximate(op, ir, |[x]| libm::log(x)))]
    pub struct Log;

    /// The logarithm to base 10.
    #[op(name = "log10", fold = |op, ir| approximate(op, ir, |[x]| libm::log10(x)))]
    pub struct Log10;

    /// `log(1 + x)`, without the loss of precision near zero.
    #[op(name = "log1p", fold = |op, ir| approximate(op, ir, |[x]| libm::log1p(x)))]
    pub struct Log1p;

    /// The logarithm to base 2.
    #[op(name = "log2", fold = |op, ir| approximate(op, ir, |[x]| libm::log2(x)))]
    pub struct Log2;

    /// The sine.
    #[op(name = "sin", fold = |op, ir| approximate(op, ir, |[x]| libm::sin(x)))]
    pub struct Sin;

    /// The hyperbolic sine.
    #[op(name = "sinh", fold = |op, ir| approximate(op, ir, |[x]| libm::sinh(x)))]
    pub struct Sinh;

    /// The tangent.
    #[op(name = "tan", fold = |op, ir| approximate(op, ir, |[x]| libm::tan(x)))]
    pub struct Tan;

    /// The hyperbolic tangent.
    #[op(name = "tanh", fold = |op, ir| approximate(op, ir, |[x]| libm::tanh(x)))]
    pub struct Tanh;

    /// The reciprocal of the square root.
    #[op(name = "rsqrt")]
    pub struct Rsqrt;
}

binary_ops! {
    /// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
    #[op(name = "atan2", fold = |op, ir| approximate(op, ir, |[y, x]| libm::atan2(y, x)))]
    pub struct Atan2;

    /// A float to a power.
    #[op(name = "powf", fold = |op, ir| approximate(op, ir, |[x, y]| libm::pow(x, y)))]
    pub struct PowF;
}

/// A float to the power of a signed integer.
#[op(
    dialect = Math,
    name = "fpowi",
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)",
    traits(Pure, Elementwise),
)]
pub struct FPowI {
    #[operand]
    lhs: FloatLike,
    #[operand(same_shape = lhs)]
    rhs: IntegerLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = lhs)]
    result: FloatLike,
}

/// The sine and the cosine of one angle.
#[op(
    dialect = Math,
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)",
    traits(Pure, Elementwise),
    fold = |op, ir| {
        Some(vec![approximate(op, ir, |[x]| libm::sin(x))?, approximate(op, ir, |[x]| libm::cos(x))?])
    },
)]
pub struct Sincos {
    #[operand]
    operand: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = operand, print_as = "sin")]
    sin: FloatLike,
    #[result(same_type = operand, print_as = "cos")]
    cos: FloatLike,
}
