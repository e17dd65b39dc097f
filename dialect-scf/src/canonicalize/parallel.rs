//! Patterns for `scf.parallel`.

use dialect_arith::Constant;
use ir_core::LoopBounds;
use ir_core::prelude::*;

use super::only_op;
use crate::range::single_valued;
use crate::{Parallel, block_of};

/// Erases the induction variables that have a single value, if there are any.
pub(super) fn fix_variables(
    rw: &mut Rewriter,
    bounds: &[LoopBounds],
    is_single: &[bool],
) -> Option<()> {
    let body = bounds[is_single.iter().position(|&it| it)?].variable.parent_block(rw)?;
    bounds.iter().zip(is_single).filter(|it| *it.1).for_each(|it| use_lower_bound(rw, it.0));
    body.erase_arguments(rw, |index| is_single.get(index) == Some(&true));
    Some(())
}

pub(super) fn use_lower_bound(rw: &mut Rewriter, bounds: &LoopBounds) {
    let value = Constant::materialize(rw, bounds.lower);
    rw.replace_uses(bounds.variable, value);
}

/// Removes a loop that never runs, and variables that have one value.
#[pattern]
pub(crate) fn drop_trivial_dims(op: Parallel, rw: &mut Rewriter) -> Option<()> {
    let bounds = op.bounds(rw);
    let Some(single) = single_valued(rw, &bounds) else {
        rw.replace(op, Vec::from(op.init_vals(rw)));
        return Some(());
    };
    fix_variables(rw, &bounds, &single)?;
    op.remove_operands(rw, |index| index < 3 * single.len() && single[index % single.len()]);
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
    if is_dependent || !op.results(rw).is_empty() || !inner.results(rw).is_empty() {
        return None;
    }
    for field in [Parallel::LOWER_BOUND, Parallel::UPPER_BOUND, Parallel::STEP] {
        let both = [field.values(op.op(), rw), field.values(inner.op(), rw)].concat();
        field.set(op.op(), rw, &both);
    }
    let (count, location) = (inner.step(rw).len(), rw.location());
    let variables: Vec<_> =
        (0..count).map(|_| body.add_argument(rw, Type::index(), location)).collect();
    rw.replace_with_region(inner, inner.region(rw), &variables);
    Some(())
}
