//! Patterns for `scf.forall`.

use dialect_tensor::{Cast, Dim, InsertSlice, ParallelInsertSlice};
use ir_core::prelude::*;
use ir_core::{LoopBounds, without_dropped};

use super::before_cast;
use super::parallel::{fix_variables, use_lower_bound};
use crate::range::single_valued;
use crate::{Forall, Scf};

/// The ops of the terminator, each with the position of the tensor it updates, if all are insertions.
fn insertions(op: Forall, ir: &Ir) -> Option<Vec<(ParallelInsertSlice, usize)>> {
    let insertion = |update: Op| {
        let update = update.cast::<ParallelInsertSlice>(ir)?;
        Some((update, op.shared_position(ir, update.dest(ir))?))
    };
    op.terminator(ir).body(ir).ops(ir).map(insertion).collect()
}

#[pattern]
pub(crate) fn inline_constant_range(op: Forall, rw: &mut Rewriter) -> Option<()> {
    let mut range = op.range(rw);
    let changes = range.each_mut().map(|list| Mixed::inline_constants(rw, list, i64::MIN));
    changes.contains(&true).then(|| op.set_range(rw, &range))
}

/// Stops sharing tensors that are never updated, or whose result nothing uses.
#[pattern]
pub(crate) fn drop_idle_outputs(op: Forall, rw: &mut Rewriter) -> Option<()> {
    let (insertions, mut idle) = (insertions(op, rw)?, vec![true; op.results(rw).len()]);
    insertions.iter().for_each(|&(_, at)| idle[at] = !op.results(rw)[at].is_used(rw));
    if !idle.contains(&true) {
        return None;
    }
    insertions.into_iter().filter(|it| idle[it.1]).for_each(|(update, _)| rw.erase(update));
    for (at, output) in op.outputs(rw).to_vec().into_iter().enumerate().filter(|it| idle[it.0]) {
        rw.replace_uses(op.shared_outs(rw)[at], output);
        rw.replace_uses(op.results(rw)[at], output);
    }
    let is_idle = |first, index: usize| index.checked_sub(first).is_some_and(|at| idle[at]);
    let (rank, first_output) = (op.rank(rw), Forall::OUTPUTS.range(op.op(), rw).start);
    op.body(rw).erase_arguments(rw, |index| is_idle(rank, index));
    op.remove_operands(rw, |index| is_idle(first_output, index));
    rw.remove_results(op, |index| idle[index]);
    Some(())
}

/// Removes a loop that never runs, and variables that have one value. A loop with a mapping keeps
/// its dimensions.
#[pattern]
pub(crate) fn drop_trivial_dims(op: Forall, rw: &mut Rewriter) -> Option<()> {
    let bounds = op.bounds(rw);
    let Some(single) = single_valued(rw, &bounds) else {
        rw.replace(op, Vec::from(op.outputs(rw)));
        return Some(());
    };
    if op.mapping(rw).is_some_and(|mapping| !mapping.is_empty()) {
        let is_fixed = |(it, is_single): &(LoopBounds, bool)| *is_single && it.variable.is_used(rw);
        let fixed: Vec<_> = bounds.into_iter().zip(single).filter(is_fixed).collect();
        fixed.iter().for_each(|(bounds, _)| use_lower_bound(rw, bounds));
        return fixed.first().map(drop);
    }
    if bounds.is_empty() {
        return inline_only_iteration(op, rw);
    }
    fix_variables(rw, &bounds, &single)?;
    let range = op.range(rw).map(|list| without_dropped(&list, &single));
    op.set_range(rw, &range);
    Some(())
}

fn inline_only_iteration(op: Forall, rw: &mut Rewriter) -> Option<()> {
    let (insertions, end) = (insertions(op, rw)?, op.terminator(rw));
    let mut results = op.outputs(rw).to_vec();
    rw.inline_block(op.body(rw), InsertPoint::Before(op.op()), &results);
    for (update, at) in insertions {
        results[at] =
            rw.value(InsertSlice::of_slice(update.source(rw), results[at], &update.slice(rw)));
    }
    rw.erase(end);
    rw.replace(op, results);
    Some(())
}

/// Shares a tensor with the type that it had before a cast.
#[pattern]
pub(crate) fn absorb_casts(op: Forall, rw: &mut Rewriter) -> Option<()> {
    let source = |&output: &Value| before_cast(output, rw).filter(|it| it.ty(rw).rank().is_some());
    let mut sources: Vec<_> = op.outputs(rw).iter().map(source).collect();
    sources.iter().flatten().next()?;
    let insertions = insertions(op, rw)?;
    for &(update, at) in &insertions {
        sources[at].take_if(|it| !update.slice(rw).fits(it.ty(rw).shape().unwrap_or_default()));
    }
    let first_output = Forall::OUTPUTS.range(op.op(), rw).start;
    for (at, source) in sources.iter().enumerate().filter_map(|(at, source)| Some((at, (*source)?)))
    {
        op.set_operand(rw, first_output + at, source);
        rw.retype(op.shared_outs(rw)[at], source.ty(rw), Cast::create);
        rw.retype(op.results(rw)[at], source.ty(rw), Cast::create);
    }
    for (update, at) in insertions.into_iter().filter(|it| sources[it.1].is_some()) {
        update.set_dest(rw, op.shared_outs(rw)[at]);
    }
    sources.iter().flatten().next().map(drop)
}

/// A result has the sizes of its output.
#[pattern(canonicalize = Scf)]
fn dim_of_forall(dim: Dim, rw: &mut Rewriter) -> Option<()> {
    let Definition::Result(op, index) = dim.source(rw).definition(rw) else { return None };
    dim.set_source(rw, op.cast::<Forall>(rw)?.outputs(rw)[index]);
    Some(())
}
