//! `index.cmp`.

use std::cmp::Ordering;

use dialect_arith::CmpIPredicate;
use ir_core::eval::fold_only_if;
use ir_core::prelude::*;

use crate::{Extremum, IndexDialect, MaxS, MaxU, MinS, Sub, low_half};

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
    evaluate = |pred, lhs: Int, rhs: Int| {
        let holds = |a: &Int, b: &Int| CmpIPredicate::from(pred).holds(a, b);
        let answer = holds(&lhs, &rhs);
        fold_only_if(holds(&low_half(&lhs), &low_half(&rhs)) == answer).map(|()| answer)
    },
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

rules! {
    canonicalize = IndexDialect;

    compare_itself: Cmp(x, x) { pred } => const(CmpIPredicate::from(pred).accepts(Ordering::Equal));
    compare_extremum: Cmp(x, const(bound: Int)) { pred }
        if let Some(answer) = answer_for_extremum(ir, x, pred.into(), &bound) => const(answer);

    // The same for `<` would be wrong where the difference wraps.
    difference_is_zero: Cmp(Sub(x, y), 0) { pred }
        if CmpIPredicate::from(pred).is_equality() => Cmp(pred, x, y);
    zero_is_difference: Cmp(0, Sub(x, y)) { pred }
        if CmpIPredicate::from(pred).is_equality() => Cmp(pred, x, y);
}

/// The answer for a maximum or minimum with a constant, if all that it can be give the same one.
fn answer_for_extremum(ir: &Ir, x: Value, predicate: CmpIPredicate, bound: &Int) -> Option<bool> {
    let op = x.defined_by::<Extremum>(ir)?;
    let (limit, is_signed) = (op.rhs(ir).constant_as(ir)?, op.is::<MaxS>(ir) || op.is::<MinS>(ir));
    let is_max = op.is::<MaxS>(ir) || op.is::<MaxU>(ir);
    let beyond = if is_max { Ordering::Greater } else { Ordering::Less };
    if !predicate.is_equality() && predicate.is_signed() != is_signed {
        return None;
    }
    let answer_for = |limit: &Int, bound: &Int| {
        let at_limit = if is_signed { limit.cmp_signed(bound) } else { limit.cmp_unsigned(bound) };
        let between = if at_limit == beyond { beyond } else { Ordering::Equal };
        let answer = predicate.accepts(at_limit);
        [between, beyond].iter().all(|&it| predicate.accepts(it) == answer).then_some(answer)
    };
    answer_for(&limit, bound)
        .filter(|&it| answer_for(&low_half(&limit), &low_half(bound)) == Some(it))
}
