//! Patterns for `scf.parallel`.

use dialect_arith::Constant;
use ir_core::LoopBounds;
use ir_core::prelude::*;

use super::{Picked, only_op};
use crate::range::single_valued;
use crate::{Parallel, block_of};

/// Erases the picked induction variables, each of which is always its lower bound.
pub(super) fn fix_variables(
    rw: &mut Rewriter,
    body: Block,
    bounds: &[LoopBounds],
    picked: &Picked,
) {
    bounds.iter().zip(&picked.0).filter(|it| *it.1).for_each(|it| use_lower_bound(rw, it.0));
    picked.erase_arguments(rw, body, 0);
}

pub(super) fn use_lower_bound(rw: &mut Rewriter, bounds: &LoopBounds) {
    let value = Constant::materialize(rw, bounds.lower);
    rw.replace_uses(bounds.variable, value);
}

const RANGE: [OperandField; 3] = [Parallel::LOWER_BOUND, Parallel::UPPER_BOUND, Parallel::STEP];

/// Removes a loop that never runs, and variables that have one value.
#[pattern]
pub(crate) fn drop_trivial_dims(op: Parallel, rw: &mut Rewriter) -> Option<()> {
    let (bounds, body) = (op.bounds(rw), op.body(rw));
    let Some(single) = single_valued(rw, &bounds) else {
        rw.replace(op, Vec::from(op.init_vals(rw)));
        return Some(());
    };
    let single = Picked::new(single)?;
    fix_variables(rw, body, &bounds, &single);
    RANGE.into_iter().for_each(|field| single.erase_operands(rw, op.op(), field));
    if op.step(rw).is_empty() {
        inline_only_iteration(op, rw);
    }
    Some(())
}

fn inline_only_iteration(op: Parallel, rw: &mut Rewriter) {
    let (reduce, point) = (op.terminator(rw), InsertPoint::Before(op.op()));
    rw.inline_block(op.body(rw), point, &[]);
    let mut results = Vec::new();
    for (index, region) in reduce.reductions(rw).to_vec().into_iter().enumerate() {
        let pair = [op.init_vals(rw)[index], reduce.operands(rw)[index]];
        let end: crate::ReduceReturn = crate::terminator_of(region, rw);
        rw.inline_block(block_of(region, rw), point, &pair);
        results.push(end.result(rw));
        rw.erase(end);
    }
    rw.erase(reduce);
    rw.replace(op, results);
}

/// A loop that holds only another one, whose range is the same in all iterations.
#[pattern]
pub(crate) fn merge_nested(op: Parallel, rw: &mut Rewriter) -> Option<()> {
    let body = op.body(rw);
    let inner = only_op::<Parallel>(body, rw)?;
    let is_dependent =
        inner.operands(rw).iter().any(|operand| operand.parent_block(rw) == Some(body));
    (!is_dependent && op.results(rw).is_empty() && inner.results(rw).is_empty()).then_some(())?;
    for field in RANGE {
        let both = [field.values(op.op(), rw), field.values(inner.op(), rw)].concat();
        field.set(op.op(), rw, &both);
    }
    let (count, location) = (inner.step(rw).len(), rw.location());
    let variables: Vec<_> =
        (0..count).map(|_| body.add_argument(rw, Type::index(), location)).collect();
    rw.replace_with_region(inner, inner.region(rw), &variables);
    Some(())
}
