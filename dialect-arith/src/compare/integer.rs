//! `arith.cmpi`.

use std::cmp::Ordering;

use ir_core::prelude::*;

use crate::cast::Widening;
use crate::fold::{filled, fold_integers, is, pair};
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
    dialect = Arith,
    name = "cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
    fold = CmpI::folded,
    canonicalize(compare_before_extending),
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

impl CmpI {
    fn folded(self, ir: &mut Ir) -> Option<Folded> {
        let (predicate, [lhs, rhs]) = (self.predicate(ir), pair(ir, self));
        if lhs == rhs {
            return filled(ir, self.result(ir), predicate.accepts(Ordering::Equal).into())
                .map(Folded::from);
        }
        if let Some(tested) = self.tested_bool(ir) {
            return Some(tested.into());
        }
        if lhs.constant(ir).is_some() && rhs.constant(ir).is_none() {
            self.set_predicate(ir, predicate.swapped());
            self.set_lhs(ir, rhs);
            self.set_rhs(ir, lhs);
            return Some(Folded::InPlace);
        }
        fold_integers(self, ir, |[a, b]| Some(predicate.holds(a, b).into())).map(Folded::from)
    }

    /// The `b` in `b == true`, `b != false` or `ext(b) != 0`.
    fn tested_bool(self, ir: &Ir) -> Option<Value> {
        let [lhs, rhs] = pair(ir, self);
        let tested = match self.predicate(ir) {
            CmpIPredicate::Eq if is(ir, rhs, Int::is_one) => lhs,
            CmpIPredicate::Ne if is(ir, rhs, Int::is_zero) => {
                Widening::of(ir, lhs).map_or(lhs, |it| it.1)
            }
            _ => return None,
        };
        (tested.ty(ir) == self.result_type(ir)).then_some(tested)
    }
}

/// `ext(a) == ext(b)` is `a == b`.
#[pattern]
fn compare_before_extending(op: CmpI, rw: &mut Rewriter) -> Option<()> {
    let predicate = Some(op.predicate(rw)).filter(|it| it.is_equality())?;
    let (_, [a, b]) = Widening::of_both(rw, pair(rw, op))?;
    rw.replace_with(op, CmpI::build(predicate, a, b));
    Some(())
}
