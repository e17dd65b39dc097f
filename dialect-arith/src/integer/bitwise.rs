//! And, or and exclusive or.

use ir_core::prelude::*;

use crate::cast::Widening;
use crate::fold::{
    absorbing, either_order, filled, fold_binary, is, operands_of, other, pair, producer,
};
use crate::{Arith, CmpI, IntegerLike};

integer_ops! {
    /// The bits that are set in both integers.
    #[op(
        name = "andi",
        traits(Pure, Commutative, Idempotent, Elementwise),
        fold = |op, ir| {
            absorbing(op, ir, Int::is_zero)
                .or_else(|| fold_related(op, ir, 0))
                .or_else(|| fold_binary(op, ir, Int::is_all_ones, |a, b| Some(a & b)))
        },
        canonicalize(AndI::extend_afterwards),
    )]
    pub struct AndI;

    /// The bits that are set in either integer.
    #[op(
        name = "ori",
        traits(Pure, Commutative, Idempotent, Elementwise),
        fold = |op, ir| {
            absorbing(op, ir, Int::is_all_ones)
                .or_else(|| fold_related(op, ir, -1))
                .or_else(|| fold_binary(op, ir, Int::is_zero, |a, b| Some(a | b)))
        },
        canonicalize(OrI::extend_afterwards),
    )]
    pub struct OrI;

    /// The bits in which two integers differ.
    #[op(
        name = "xori",
        traits(Pure, Commutative, Elementwise),
        fold = XOrI::folded,
        canonicalize(XOrI::extend_afterwards, invert_comparison),
    )]
    pub struct XOrI;
}

/// The value whose bits `value` has inverted.
pub(crate) fn complement_of(ir: &Ir, value: Value) -> Option<Value> {
    let [inverted, mask] = operands_of::<XOrI>(ir, value)?;
    is(ir, mask, Int::is_all_ones).then_some(inverted)
}

/// For and and or: `a & (a & b)` is `a & b`, and `a & !a` is `with_complement`.
fn fold_related<T: OpHandle>(op: T, ir: &Ir, with_complement: i64) -> Option<Mixed> {
    either_order(pair(ir, op), |a, related| {
        if complement_of(ir, related) == Some(a) {
            return filled(ir, a, with_complement);
        }
        operands_of::<T>(ir, related)?.contains(&a).then(|| related.into())
    })
}

impl AndI {
    fn extend_afterwards(self, rw: &mut Rewriter<'_>) -> Option<()> {
        extend_afterwards(*self, rw, Self::build)
    }
}

impl OrI {
    fn extend_afterwards(self, rw: &mut Rewriter<'_>) -> Option<()> {
        extend_afterwards(*self, rw, Self::build)
    }
}

impl XOrI {
    fn extend_afterwards(self, rw: &mut Rewriter<'_>) -> Option<()> {
        extend_afterwards(*self, rw, Self::build)
    }

    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        let [lhs, rhs] = pair(ir, self);
        if lhs == rhs {
            return filled(ir, lhs, 0);
        }
        // `(a ^ b) ^ b` is `a`.
        either_order([lhs, rhs], |inner, b| other(operands_of::<Self>(ir, inner)?, b))
            .map(Mixed::from)
            .or_else(|| fold_binary(self, ir, Int::is_zero, |a, b| Some(a ^ b)))
    }
}

/// `ext(a) & ext(b)` is `ext(a & b)`.
fn extend_afterwards<B: BuildOp>(
    op: Op,
    rw: &mut Rewriter<'_>,
    build: fn(Value, Value) -> B,
) -> Option<()> {
    let (widening, [a, b]) = Widening::of_both(rw, pair(rw, op))?;
    let (narrow, ty) = (rw.value(build(a, b)), op.results(rw)[0].ty(rw));
    let wide = widening.create(rw, narrow, ty);
    rw.replace(op, [wide]);
    Some(())
}

/// `!(a < b)` is `a >= b`.
#[pattern]
fn invert_comparison(op: XOrI, rw: &mut Rewriter) -> Option<()> {
    let comparison = producer::<CmpI>(rw, complement_of(rw, op.result(rw))?)?;
    let [a, b] = pair(rw, comparison);
    rw.replace_with(op, CmpI::build(comparison.predicate(rw).inverted(), a, b));
    Some(())
}
