//! `arith.cmpf`.

use ir_core::prelude::*;

use crate::{Arith, BoolLike, FastMathFlags, FloatLike, bool_like};

/// What a [`CmpF`] asks. Two floats are unordered if either is a NaN.
#[attribute(integer = I64)]
pub enum CmpFPredicate {
    /// Never.
    False,
    /// Ordered and equal.
    Oeq,
    /// Ordered and greater.
    Ogt,
    /// Ordered and greater or equal.
    Oge,
    /// Ordered and less.
    Olt,
    /// Ordered and less or equal.
    Ole,
    /// Ordered and not equal.
    One,
    /// Ordered.
    Ord,
    /// Unordered or equal.
    Ueq,
    /// Unordered or greater.
    Ugt,
    /// Unordered or greater or equal.
    Uge,
    /// Unordered or less.
    Ult,
    /// Unordered or less or equal.
    Ule,
    /// Unordered or not equal.
    Une,
    /// Unordered.
    Uno,
    /// Always.
    True,
}

/// Compares two floats.
#[op(
    dialect = Arith,
    name = "cmpf",
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
)]
pub struct CmpF {
    #[attr]
    predicate: CmpFPredicate,
    #[operand]
    lhs: FloatLike,
    #[operand(same_type = lhs)]
    rhs: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}
