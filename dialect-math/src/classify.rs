//! Questions about a float.

use dialect_arith::{BoolLike, FastMath, FloatLike, bool_like};
use dialect_ub::Strict;
use ir_core::prelude::*;

use crate::Math;

/// An op that tells whether a float is of some class.
#[family(family = Strict, dialect = Math, format = "$operand attr-dict `:` type($operand)", traits(Pure))]
pub struct Classification {
    #[operand]
    operand: FloatLike,
    #[family]
    flags: FastMath,
    #[result(ty = bool_like(operand))]
    result: BoolLike,
}

/// Whether a float is neither infinite nor a NaN.
#[op(family = Classification, name = "isfinite", evaluate = Float::is_finite)]
pub struct IsFinite;

/// Whether a float is infinite.
#[op(family = Classification, name = "isinf", evaluate = Float::is_infinite)]
pub struct IsInf;

/// Whether a float is a NaN.
#[op(family = Classification, name = "isnan", evaluate = Float::is_nan)]
pub struct IsNaN;

/// Whether a float is finite, and neither zero nor subnormal.
#[op(family = Classification, name = "isnormal", evaluate = Float::is_normal)]
pub struct IsNormal;
