//! Arithmetic on floats.

use ir_core::prelude::*;

use crate::{Arith, FastMathFlags, FloatLike};

/// Declares ops that give a float for two of the same type.
macro_rules! float_ops {
    ($($(#[doc = $doc:literal])* #[op($($args:tt)*)] pub struct $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[op(
            dialect = Arith,
            format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            $($args)*
        )]
        pub struct $name {
            #[operand]
            lhs: FloatLike,
            #[operand(same_type = lhs)]
            rhs: FloatLike,
            #[attr(default = FastMathFlags::NONE)]
            fastmath: FastMathFlags,
            #[result(same_type = lhs)]
            result: FloatLike,
        }
    )*};
}

float_ops! {
    /// The sum.
    #[op(name = "addf", traits(Pure, Commutative, Elementwise))]
    pub struct AddF;

    /// The difference.
    #[op(name = "subf", traits(Pure, Elementwise))]
    pub struct SubF;

    /// The product.
    #[op(name = "mulf", traits(Pure, Commutative, Elementwise))]
    pub struct MulF;

    /// The quotient.
    #[op(name = "divf", traits(Pure, Elementwise))]
    pub struct DivF;

    /// The remainder.
    #[op(name = "remf", traits(Pure, Elementwise))]
    pub struct RemF;

    /// The maximum.
    #[op(name = "maximumf", traits(Pure, Commutative, Elementwise))]
    pub struct MaximumF;

    /// The minimum.
    #[op(name = "minimumf", traits(Pure, Commutative, Elementwise))]
    pub struct MinimumF;

    /// The greater number.
    #[op(name = "maxnumf", traits(Pure, Commutative, Elementwise))]
    pub struct MaxNumF;

    /// The lesser number.
    #[op(name = "minnumf", traits(Pure, Commutative, Elementwise))]
    pub struct MinNumF;
}

/// The float with the other sign.
#[op(
    dialect = Arith,
    name = "negf",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    traits(Pure, Elementwise),
)]
pub struct NegF {
    #[operand]
    operand: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(same_type = operand)]
    result: FloatLike,
}
