//! Patterns for `scf.while`.

use std::collections::HashMap;

use dialect_arith::{CmpI, Constant};
use ir_core::prelude::*;

use super::carried::{handed_to_used, needed, unchanging};
use super::if_else::{uses_in, yielded_pairs};
use super::{Picked, only_ends};
use crate::{Condition, If, While, Yield};

#[pattern]
pub(crate) fn inline_if_never_repeated(op: While, rw: &mut Rewriter) -> Option<()> {
    let end = op.condition_op(rw);
    (!end.condition(rw).constant_of::<bool>(rw)?).then_some(())?;
    let results = Yield::build(end.args(rw));
    Rewriter::before(rw, end).replace_with(end, results);
    rw.replace_with_region(op, op.before(rw), &Vec::from(op.inits(rw)));
    Some(())
}

/// In `after` the condition holds, and so does the comparison that it came from.
#[pattern]
pub(crate) fn use_known_condition(op: While, rw: &mut Rewriter) -> Option<()> {
    let end = op.condition_op(rw);
    let (condition, mut known) = (end.condition(rw), Vec::new());
    for (&value, &argument) in end.args(rw).iter().zip(op.after(rw).arguments(rw)) {
        if value == condition && argument.is_used(rw) {
            known.push((argument, true));
        }
        let Some(test) = condition.defined_by::<CmpI>(rw) else { continue };
        for side in (0..2).filter(|&side| test.operands(rw)[side] == value) {
            let mut operands = [test.lhs(rw), test.rhs(rw)];
            operands[side] = argument;
            let again = argument.users(rw).filter_map(|user| user.cast::<CmpI>(rw));
            for again in again.filter(|again| again.operands(rw) == operands && again.is_used(rw)) {
                let holds = again.predicate(rw) == test.predicate(rw);
                if holds || again.predicate(rw) == test.predicate(rw).inverted() {
                    known.push((again.result(rw), holds));
                }
            }
        }
    }
    for &(value, holds) in &known {
        let constant = rw.value(Constant::bool(holds));
        rw.replace_uses(value, constant);
    }
    known.first().map(drop)
}

/// Drops the arguments of `before` that nothing needs or that never change.
#[pattern]
pub(crate) fn drop_idle_arguments(op: While, rw: &mut Rewriter) -> Option<()> {
    let (block, end, inits) = (op.before_block(rw), op.yield_op(rw), op.inits(rw).to_vec());
    let (test, arguments) = (op.condition_op(rw), block.arguments(rw));
    let (after, forwarded) = (op.after_block(rw), test.args(rw));
    let source = |owner, index: usize| {
        Some(if owner == after { forwarded } else { end.operands(rw) }[index])
    };
    let roots = handed_to_used(rw, forwarded, op.results(rw)).chain([test.condition(rw)]);
    let needed = needed(op.op(), rw, roots, source);
    let next = |&yielded: &Value| match yielded.definition(rw) {
        Definition::Argument(owner, index) if owner == after => forwarded[index],
        _ => yielded,
    };
    let next: Vec<_> = end.operands(rw).iter().map(next).collect();
    let verdicts = unchanging(rw, arguments, &inits, &next).into_iter().zip(arguments);
    let idle =
        Picked::new(verdicts.map(|(is_unchanging, it)| is_unchanging || !needed.contains(it)))?;
    for (index, init) in inits.into_iter().enumerate().filter(|it| idle.0[it.0]) {
        rw.replace_uses(block.arguments(rw)[index], init);
    }
    idle.erase_operands(rw, end.op(), Yield::RESULTS);
    idle.erase_operands(rw, op.op(), While::INITS);
    idle.erase_arguments(rw, block, 0);
    Some(())
}

/// Drops the values of the condition that nothing uses, that come from outside, or that are repeated.
#[pattern]
pub(crate) fn drop_idle_results(op: While, rw: &mut Rewriter) -> Option<()> {
    let (block, end) = (op.after_block(rw), op.condition_op(rw));
    let (mut first, mut replacements) = (HashMap::new(), Vec::new());
    let idle = Picked::new(end.args(rw).iter().enumerate().map(|(index, &value)| {
        let own = [block.arguments(rw)[index], op.results(rw)[index]];
        if own.iter().all(|it| !it.is_used(rw)) {
            return true;
        }
        let is_inside = op.before(rw).defines(rw, value);
        let stand_ins = if is_inside { *first.entry(value).or_insert(own) } else { [value; 2] };
        replacements.extend((stand_ins != own).then_some((own, stand_ins)));
        stand_ins != own
    }))?;
    for (old, new) in replacements.into_iter().flat_map(|(old, new)| old.into_iter().zip(new)) {
        rw.replace_uses(old, new);
    }
    idle.erase_operands(rw, end.op(), Condition::ARGS);
    idle.erase_arguments(rw, block, 0);
    idle.erase_results(rw, op.op());
    Some(())
}

/// An `scf.if` on the loop's own condition, at the end of `before`, belongs at the start of `after`.
#[pattern]
pub(crate) fn move_if_into_body(op: While, rw: &mut Rewriter) -> Option<()> {
    let (end, after) = (op.condition_op(rw), op.after_block(rw));
    let test = end.prev(rw)?.cast::<If>(rw).filter(|it| it.condition(rw) == end.condition(rw))?;
    test.else_block(rw).is_none_or(|block| only_ends(block, rw)).then_some(())?;

    // What the region uses from `before` has to be handed over.
    let (region, mut args) = (test.then_region(rw), end.args(rw).to_vec());
    let mut captured: Vec<_> = region.walk(rw).flat_map(|op| op.operands(rw)).copied().collect();
    let mut seen = std::collections::HashSet::new();
    captured.retain(|&value| value.parent_region(rw) == Some(op.before(rw)) && seen.insert(value));
    for &value in &captured {
        let (ty, location) = (value.ty(rw), value.location(rw));
        let argument = after.add_argument(rw, ty, location);
        uses_in(region, value, rw).into_iter().for_each(|it| it.set(rw, argument));
    }
    let pairs = yielded_pairs(test, rw);
    for (position, arg) in args.iter_mut().enumerate() {
        if let Definition::Result(owner, index) = arg.definition(rw)
            && owner == test.op()
        {
            rw.replace_uses(after.arguments(rw)[position], pairs[index].0);
            *arg = pairs[index].1;
        }
    }
    args.extend(captured);
    end.set_args(rw, &args);
    rw.erase(test.then_yield(rw));
    rw.inline_block(test.then_block(rw), InsertPoint::start(rw, after), &[]);
    rw.erase(test);
    let new = super::with_results(rw, op.op(), crate::types_of(&args, rw));
    rw.replace(op, Vec::from(&new.results(rw)[..op.results(rw).len()]));
    Some(())
}
