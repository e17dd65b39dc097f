//! Functions of floats.

use ir_core::prelude::*;

use super::{Binary, Intrinsic, Ternary, Unary};
use crate::{BoolLike, FastMath, FloatLike, IntegerLike, StructType, bool_like, check_same_lanes};

/// A function of one float.
#[family(family = Unary<crate::FloatLike>)]
pub struct FloatUnary {
    #[family]
    flags: FastMath,
}

/// The magnitude.
#[op(family = FloatUnary, name = "intr.fabs")]
pub struct FAbs;

/// The square root.
#[op(family = FloatUnary, name = "intr.sqrt")]
pub struct Sqrt;

/// Rounds up to an integer.
#[op(family = FloatUnary, name = "intr.ceil")]
pub struct Ceil;

/// Rounds down to an integer.
#[op(family = FloatUnary, name = "intr.floor")]
pub struct Floor;

/// Rounds towards zero to an integer.
#[op(family = FloatUnary, name = "intr.trunc")]
pub struct FTrunc;

/// Rounds to the nearest integer, and on a tie away from zero.
#[op(family = FloatUnary, name = "intr.round")]
pub struct Round;

/// Rounds to the nearest integer, and on a tie to the even one.
#[op(family = FloatUnary, name = "intr.roundeven")]
pub struct RoundEven;

/// Rounds to an integer in the current rounding mode.
#[op(family = FloatUnary, name = "intr.rint")]
pub struct Rint;

/// As [`Rint`], but never signals that the result is inexact.
#[op(family = FloatUnary, name = "intr.nearbyint")]
pub struct NearbyInt;

/// e to the power of the operand.
#[op(family = FloatUnary, name = "intr.exp")]
pub struct Exp;

/// 2 to the power of the operand.
#[op(family = FloatUnary, name = "intr.exp2")]
pub struct Exp2;

/// 10 to the power of the operand.
#[op(family = FloatUnary, name = "intr.exp10")]
pub struct Exp10;

/// The natural logarithm.
#[op(family = FloatUnary, name = "intr.log")]
pub struct Log;

/// The logarithm to the base 2.
#[op(family = FloatUnary, name = "intr.log2")]
pub struct Log2;

/// The logarithm to the base 10.
#[op(family = FloatUnary, name = "intr.log10")]
pub struct Log10;

/// The sine.
#[op(family = FloatUnary, name = "intr.sin")]
pub struct Sin;

/// The cosine.
#[op(family = FloatUnary, name = "intr.cos")]
pub struct Cos;

/// The tangent.
#[op(family = FloatUnary, name = "intr.tan")]
pub struct Tan;

/// The inverse sine.
#[op(family = FloatUnary, name = "intr.asin")]
pub struct Asin;

/// The inverse cosine.
#[op(family = FloatUnary, name = "intr.acos")]
pub struct Acos;

/// The inverse tangent.
#[op(family = FloatUnary, name = "intr.atan")]
pub struct Atan;

/// The hyperbolic sine.
#[op(family = FloatUnary, name = "intr.sinh")]
pub struct Sinh;

/// The hyperbolic cosine.
#[op(family = FloatUnary, name = "intr.cosh")]
pub struct Cosh;

/// The hyperbolic tangent.
#[op(family = FloatUnary, name = "intr.tanh")]
pub struct Tanh;

/// A function of two floats.
#[family(family = Binary<crate::FloatLike>)]
pub struct FloatBinary {
    #[family]
    flags: FastMath,
}

/// `lhs` to the power of `rhs`.
#[op(family = FloatBinary, name = "intr.pow")]
pub struct Pow;

/// The angle of the point whose y is `lhs` and whose x is `rhs`.
#[op(family = FloatBinary, name = "intr.atan2")]
pub struct Atan2;

/// The magnitude of `lhs` with the sign of `rhs`.
#[op(family = FloatBinary, name = "intr.copysign")]
pub struct CopySign;

/// The greater float that is a number.
#[op(family = FloatBinary, name = "intr.maxnum")]
pub struct MaxNum;

/// The lesser float that is a number.
#[op(family = FloatBinary, name = "intr.minnum")]
pub struct MinNum;

/// The greater float, or NaN if either is.
#[op(family = FloatBinary, name = "intr.maximum")]
pub struct Maximum;

/// The lesser float, or NaN if either is.
#[op(family = FloatBinary, name = "intr.minimum")]
pub struct Minimum;

/// A function of three floats.
#[family(family = Ternary<crate::FloatLike>)]
pub struct FloatTernary {
    #[family]
    flags: FastMath,
}

/// `a * b + c`, rounded once.
#[op(family = FloatTernary, name = "intr.fma")]
pub struct Fma;

/// `a * b + c`, rounded once or twice, whichever is faster.
#[op(family = FloatTernary, name = "intr.fmuladd")]
pub struct FMulAdd;

/// A function of a float and an integer exponent.
#[family(family = Intrinsic, traits(Pure))]
pub struct WithExponent {
    #[operand]
    input: crate::FloatLike,
    #[operand]
    power: SignlessInteger,
    #[family]
    flags: FastMath,
    #[result(same_type = input)]
    result: crate::FloatLike,
}

/// `input` to the power of an integer.
#[op(family = WithExponent, name = "intr.powi")]
pub struct PowI;

/// `input` times 2 to the power of an integer.
#[op(family = WithExponent, name = "intr.ldexp")]
pub struct Ldexp;

/// A float, rounded to a value of an integer type.
#[family(family = Intrinsic, traits(Pure), verify = |op, ir| check_same_lanes(op.input_type(ir), op.result_type(ir)))]
pub struct RoundToInteger {
    #[operand]
    input: FloatLike,
    #[result]
    result: IntegerLike,
}

/// Rounds as [`Round`] does, to a C `long`.
#[op(family = RoundToInteger, name = "intr.lround")]
pub struct LRound;

/// Rounds as [`Round`] does, to a C `long long`.
#[op(family = RoundToInteger, name = "intr.llround")]
pub struct LLRound;

/// Rounds as [`Rint`] does, to a C `long`.
#[op(family = RoundToInteger, name = "intr.lrint")]
pub struct LRint;

/// Rounds as [`Rint`] does, to a C `long long`.
#[op(family = RoundToInteger, name = "intr.llrint")]
pub struct LLRint;

/// The sine and the cosine.
#[op(family = Intrinsic, name = "intr.sincos", traits(Pure))]
pub struct SinCos {
    #[operand]
    input: FloatLike,
    #[family]
    flags: FastMath,
    #[result(ty = StructType::literal(&[input, input]))]
    result: StructType,
}

/// The fraction of a float, from a half up to one, and its exponent.
#[op(family = Intrinsic, name = "intr.frexp", traits(Pure), verify = |op, ir| match *op.result_type(ir).fields() {
    [fraction, exponent] if fraction == op.input_type(ir) && exponent.is::<IntegerLike>() => check_same_lanes(fraction, exponent),
    _ => bail!("must give a struct of its operand's type and an integer"),
})]
pub struct Frexp {
    #[operand]
    input: FloatLike,
    #[family]
    flags: FastMath,
    #[result]
    result: StructType,
}

/// Whether a float is in one of the given classes.
#[op(family = Intrinsic, name = "intr.is.fpclass", generic_syntax, traits(Pure))]
pub struct IsFPClass {
    #[operand]
    input: FloatLike,
    /// From the lowest bit: a signalling and a quiet NaN; negative infinity, normal, subnormal and zero;
    /// positive zero, subnormal, normal and infinity.
    #[attr(name = "bit")]
    classes: i32,
    #[result(ty = bool_like(input))]
    result: BoolLike,
}
