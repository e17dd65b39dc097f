//! `index.cmp`.

use std::cmp::Ordering;

use dialect_arith::CmpIPredicate;
use ir_core::prelude::*;

use crate::{IndexDialect, MaxS, MaxU, MinS, MinU, Sub, constant};

/// What a [`Cmp`] asks.
#[attribute(dialect = IndexDialect, name = "cmp_predicate", format = "$value")]
pub enum IndexCmpPredicate {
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

impl From<IndexCmpPredicate> for CmpIPredicate {
    fn from(predicate: IndexCmpPredicate) -> Self {
        match predicate {
            IndexCmpPredicate::Eq => Self::Eq,
            IndexCmpPredicate::Ne => Self::Ne,
            IndexCmpPredicate::Slt => Self::Slt,
            IndexCmpPredicate::Sle => Self::Sle,
            IndexCmpPredicate::Sgt => Self::Sgt,
            IndexCmpPredicate::Sge => Self::Sge,
            IndexCmpPredicate::Ult => Self::Ult,
            IndexCmpPredicate::Ule => Self::Ule,
            IndexCmpPredicate::Ugt => Self::Ugt,
            IndexCmpPredicate::Uge => Self::Uge,
        }
    }
}

/// Compares two `index` values.
#[op(
    dialect = IndexDialect,
    format = "`` $pred `(` $lhs `,` $rhs `)` attr-dict",
    traits(Pure),
    fold = |op, ir| op.answer(ir).map(Attr::of::<bool>),
    canonicalize(compare_without_subtracting),
)]
pub struct Cmp {
    #[attr]
    pred: IndexCmpPredicate,
    #[operand]
    lhs: Index,
    #[operand]
    rhs: Index,
    #[result]
    result: I1,
}

impl Cmp {
    fn answer(self, ir: &Ir) -> Option<bool> {
        let (predicate, lhs, rhs) =
            (CmpIPredicate::from(self.pred(ir)), self.lhs(ir), self.rhs(ir));
        if lhs == rhs {
            return Some(predicate.accepts(Ordering::Equal));
        }
        let answer_in = |width| {
            let bound = constant(ir, rhs)?.resize_signed(width);
            match constant(ir, lhs) {
                Some(value) => Some(predicate.holds(&value.resize_signed(width), &bound)),
                None => answer_for_extremum(ir, lhs.defining_op(ir)?, predicate, &bound),
            }
        };
        answer_in(32).filter(|&narrow| answer_in(64) == Some(narrow))
    }
}

/// The answer for a maximum or minimum with a constant, if all that it can be give the same one.
fn answer_for_extremum(ir: &Ir, op: Op, predicate: CmpIPredicate, bound: &Int) -> Option<bool> {
    let (is_signed, beyond) = match op {
        _ if op.is::<MaxS>(ir) => (true, Ordering::Greater),
        _ if op.is::<MaxU>(ir) => (false, Ordering::Greater),
        _ if op.is::<MinS>(ir) => (true, Ordering::Less),
        _ if op.is::<MinU>(ir) => (false, Ordering::Less),
        _ => return None,
    };
    if !predicate.is_equality() && predicate.is_signed() != is_signed {
        return None;
    }
    let limit = constant(ir, op.operands(ir)[1])?.resize_signed(bound.width());
    let at_limit = if is_signed { limit.cmp_signed(bound) } else { limit.cmp_unsigned(bound) };
    let answer = predicate.accepts(at_limit);
    let between = if at_limit == beyond { beyond } else { Ordering::Equal };
    [between, beyond].into_iter().all(|order| predicate.accepts(order) == answer).then_some(answer)
}

/// `a - b == 0` is `a == b`. The same for `<` would be wrong where the difference wraps.
#[pattern]
fn compare_without_subtracting(op: Cmp, rw: &mut Rewriter) -> Option<()> {
    let (predicate, lhs, rhs) = (op.pred(rw), op.lhs(rw), op.rhs(rw));
    let (difference, zero) = if lhs.constant(rw).is_some() { (rhs, lhs) } else { (lhs, rhs) };
    let sub = difference.defined_by::<Sub>(rw)?;
    if zero.constant_int(rw)? != 0 || !CmpIPredicate::from(predicate).is_equality() {
        return None;
    }
    rw.replace_with(op, Cmp::build(predicate, sub.lhs(rw), sub.rhs(rw)));
    Some(())
}
