//! `arith.cmpi`.

use std::cmp::Ordering;

use dialect_ub::Strict;
use ir_core::prelude::*;

use crate::{Arith, BoolLike, ExtSI, ExtUI, Extension, IntegerLike, bool_like};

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

impl CmpIPredicate {
    const ALL: [Self; 10] = {
        use CmpIPredicate::*;
        [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge]
    };

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// Whether it only asks if the operands are equal, for which their sign does not matter.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether it holds for operands that compare as `order`.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }

    /// Whether it holds for two integers of one width.
    pub fn holds(self, lhs: &Int, rhs: &Int) -> bool {
        self.accepts(if self.is_signed() { lhs.cmp_signed(rhs) } else { lhs.cmp_unsigned(rhs) })
    }

    /// The predicate that holds exactly where this one does not.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self::accepting(self.is_signed(), |order| !self.accepts(order)).unwrap_or(self)
    }

    /// The predicate that gives the same answer for swapped operands.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::accepting(self.is_signed(), |order| self.accepts(order.reverse())).unwrap_or(self)
    }

    /// The predicate that accepts these orders, unless they are all or none.
    pub(super) fn accepting(signed: bool, accepts: impl Fn(Ordering) -> bool) -> Option<Self> {
        const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let mut suitable =
            Self::ALL.into_iter().filter(|it| it.is_equality() || it.is_signed() == signed);
        suitable.find(|it| ORDERS.into_iter().all(|order| it.accepts(order) == accepts(order)))
    }
}

/// Compares two integers.
#[op(
    family = Strict,
    dialect = Arith,
    name = "cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure),
    evaluate = |predicate, lhs: Int, rhs: Int| predicate.holds(&lhs, &rhs),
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

rules! {
    canonicalize = Arith;

    compare_itself: CmpI(x, x) { predicate } => const(predicate.accepts(Ordering::Equal));
    compare_constant_last: CmpI(x, y) { predicate }
        if x.constant(ir).is_some() && y.constant(ir).is_none() => CmpI(predicate.swapped(), y, x);

    equals_true: CmpI(x, true) { predicate: CmpIPredicate::Eq, lhs_type: ty, result_type: ty } => x;
    is_not_false: CmpI(x, false) { predicate: CmpIPredicate::Ne, lhs_type: ty, result_type: ty } => x;
    is_not_zero: CmpI(Extension(x) { input_type: ty }, 0) { predicate: CmpIPredicate::Ne, result_type: ty }
        => x;

    compare_extui: CmpI(ExtUI(x) { input_type }, ExtUI(y) { input_type }) { predicate }
        if predicate.is_equality() => CmpI(predicate, x, y);
    compare_extsi: CmpI(ExtSI(x) { input_type }, ExtSI(y) { input_type }) { predicate }
        if predicate.is_equality() => CmpI(predicate, x, y);
}
