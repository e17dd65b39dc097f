//! Comparisons, and the choice between two values.

use std::cmp::Ordering;

use ir_core::prelude::*;

use crate::syntax::Quoted;
use crate::{BoolLike, FastMath, FloatLike, IntegerLike, Llvm, LlvmType, PointerLike, bool_like};

/// What an [`ICmp`] asks.
#[attribute(integer = I64)]
pub enum ICmpPredicate {
    /// Equal.
    Eq = 0,
    /// Not equal.
    Ne = 1,
    /// Signed, less.
    Slt = 2,
    /// Signed, less or equal.
    Sle = 3,
    /// Signed, greater.
    Sgt = 4,
    /// Signed, greater or equal.
    Sge = 5,
    /// Unsigned, less.
    Ult = 6,
    /// Unsigned, less or equal.
    Ule = 7,
    /// Unsigned, greater.
    Ugt = 8,
    /// Unsigned, greater or equal.
    Uge = 9,
}

/// What an [`FCmp`] asks. If an operand is a NaN, the ordered ones fail and the unordered ones hold.
#[attribute(integer = I64)]
pub enum FCmpPredicate {
    /// Never.
    #[case(name = "_false")]
    False = 0,
    /// Ordered and equal.
    Oeq = 1,
    /// Ordered and greater.
    Ogt = 2,
    /// Ordered, and greater or equal.
    Oge = 3,
    /// Ordered and less.
    Olt = 4,
    /// Ordered, and less or equal.
    Ole = 5,
    /// Ordered and not equal.
    One = 6,
    /// Ordered.
    Ord = 7,
    /// Unordered or equal.
    Ueq = 8,
    /// Unordered or greater.
    Ugt = 9,
    /// Unordered, greater or equal.
    Uge = 10,
    /// Unordered or less.
    Ult = 11,
    /// Unordered, less or equal.
    Ule = 12,
    /// Unordered or not equal.
    Une = 13,
    /// Unordered.
    Uno = 14,
    /// Always.
    #[case(name = "_true")]
    True = 15,
}

/// Compares two integers or addresses.
#[op(
    dialect = Llvm,
    name = "icmp",
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
    evaluate = |predicate, lhs: Int, rhs: Int| predicate.holds(&lhs, &rhs),
)]
pub struct ICmp {
    #[attr]
    predicate: ICmpPredicate,
    #[operand]
    lhs: Or<IntegerLike, PointerLike>,
    #[operand(same_type = lhs)]
    rhs: Or<IntegerLike, PointerLike>,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}

impl ICmpPredicate {
    fn holds(self, lhs: &Int, rhs: &Int) -> bool {
        let (signed, unsigned) = (lhs.cmp_signed(rhs), lhs.cmp_unsigned(rhs));
        match self {
            Self::Eq => signed.is_eq(),
            Self::Ne => signed.is_ne(),
            Self::Slt => signed.is_lt(),
            Self::Sle => signed.is_le(),
            Self::Sgt => signed.is_gt(),
            Self::Sge => signed.is_ge(),
            Self::Ult => unsigned.is_lt(),
            Self::Ule => unsigned.is_le(),
            Self::Ugt => unsigned.is_gt(),
            Self::Uge => unsigned.is_ge(),
        }
    }
}

/// Compares two floats.
#[op(
    dialect = Llvm,
    name = "fcmp",
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
    evaluate = |predicate, lhs: Float, rhs: Float| predicate.accepts(lhs.compare(rhs)),
)]
pub struct FCmp {
    #[attr]
    predicate: FCmpPredicate,
    #[operand]
    lhs: FloatLike,
    #[operand(same_type = lhs)]
    rhs: FloatLike,
    #[family]
    flags: FastMath,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}

impl FCmpPredicate {
    fn accepts(self, order: Option<Ordering>) -> bool {
        use FCmpPredicate::*;
        match order {
            Some(Ordering::Less) => matches!(self, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Ordering::Equal) => matches!(self, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Ordering::Greater) => {
                matches!(self, Ogt | Oge | One | Ord | Ugt | Uge | Une | True)
            }
            None => matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
        }
    }
}

/// One of two values. A vector of conditions chooses element by element.
#[op(
    dialect = Llvm,
    format = "operands attr-dict `:` type($condition) `,` type($result)",
    traits(Pure),
    verify = |op, ir| match op.condition_type(ir) {
        mask if mask.is_vector() => crate::check_same_lanes(mask, op.result_type(ir)),
        _ => Ok(()),
    },
    fold = |op, ir| {
        let condition: bool = op.condition(ir).constant_as(ir)?;
        Some(if condition { op.true_value(ir) } else { op.false_value(ir) })
    },
)]
pub struct Select {
    #[operand]
    condition: BoolLike,
    #[operand]
    true_value: LlvmType,
    #[operand(same_type = true_value)]
    false_value: LlvmType,
    #[family]
    flags: FastMath,
    #[result(same_type = true_value)]
    result: LlvmType,
}
