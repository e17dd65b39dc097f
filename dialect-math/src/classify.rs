//! Questions about a float.

use dialect_arith::{BoolLike, FastMathFlags, FloatLike, bool_like, fold_elementwise};
use ir_core::prelude::*;

use crate::Math;

/// Declares ops that tell whether a float passes a test.
macro_rules! test_ops {
    ($($(#[doc = $doc:literal])* #[op(name = $text:literal, test = $test:path)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Math,
            name = $text,
            format = "$operand attr-dict `:` type($operand)",
            traits(Pure, Elementwise),
            fold = |op, ir| fold_elementwise(op, ir, |[number]| Some(Int::from($test(number)))),
        )]
        pub struct $name {
            #[operand]
            operand: FloatLike,
            #[attr(default = FastMathFlags::NONE)]
            fastmath: FastMathFlags,
            #[result(ty = bool_like(operand))]
            result: BoolLike,
        }
    )*};
}

test_ops! {
    /// Whether a float is neither infinite nor a NaN.
    #[op(name = "isfinite", test = Float::is_finite)]
    pub struct IsFinite;

    /// Whether a float is infinite.
    #[op(name = "isinf", test = Float::is_infinite)]
    pub struct IsInf;

    /// Whether a float is a NaN.
    #[op(name = "isnan", test = Float::is_nan)]
    pub struct IsNaN;

    /// Whether a float is finite, and neither zero nor subnormal.
    #[op(name = "isnormal", test = Float::is_normal)]
    pub struct IsNormal;
}
