//! `arith.cmpi`.

use ir_core::prelude::*;

use crate::{Arith, BoolLike, IntegerLike, bool_like};

/// What a [`CmpI`] asks.
#[attribute(integer = I64)]
pub enum CmpIPredicate {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Signed, less.
    Slt,
    /// Signed, less or equal.
    Sle,
    /// Signed, greater.
    Sgt,
    /// Signed, greater or equal.
    Sge,
    /// Unsigned, less.
    Ult,
    /// Unsigned, less or equal.
    Ule,
    /// Unsigned, greater.
    Ugt,
    /// Unsigned, greater or equal.
    Uge,
}

/// Compares two integers.
#[op(
    dialect = Arith,
    name = "cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
)]
pub struct CmpI {
    #[attr]
    predicate: CmpIPredicate,
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}
