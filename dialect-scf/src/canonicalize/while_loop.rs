//! Patterns for `scf.while`.

use std::collections::HashMap;

use dialect_arith::{CmpI, Constant};
use ir_core::prelude::*;

use super::carried::{handed_to_used, needed, unchanging};
use super::if_else::{uses_in, yielded_pairs};
use super::{only_ends, replace_carried};
use crate::{If, While, Yield};

#[pattern]
pub(crate) fn inline_if_never_repeated(op: While, rw: &mut Rewriter) -> Option<()> {
    let end = op.condition_op(rw);
    if end.condition(rw).constant_of::<bool>(rw)? {
        return None;
    }
    Yield::build(end.args(rw)).replace(&mut Rewriter::before(rw, end), end);
    rw.replace_with_region(op, op.before(rw), &Vec::from(op.inits(rw)));
    Some(())
}

/// In `after` the condition holds, and so does the comparison that it came from.
#[pattern]
pub(crate) fn use_known_condition(op: While, rw: &mut Rewriter) -> Option<()> {
    let end = op.condition_op(rw);
    let (condition, mut known) = (end.condition(rw), Vec::new());
    for (&value, &argument) in end.args(rw).iter().zip(op.after_arguments(rw)) {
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
    let (test, end) = (op.condition_op(rw), op.yield_op(rw));
    let (arguments, inits) = (op.before_arguments(rw), op.inits(rw));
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
    let is_unchanging = unchanging(rw, arguments, inits, &next);
    let idle = (0..inits.len()).filter(|&at| is_unchanging[at] || !needed.contains(&arguments[at]));
    let pairs = idle.map(|at| (arguments[at], inits[at])).collect();
    replace_carried(rw, op, pairs)
}

/// Drops the values of the condition that nothing uses, that come from outside, or that are repeated.
#[pattern]
pub(crate) fn drop_idle_results(op: While, rw: &mut Rewriter) -> Option<()> {
    let (mut first, mut idle) = (HashMap::new(), Vec::new());
    for (index, value) in op.condition_op(rw).args(rw).to_vec().into_iter().enumerate() {
        let own = [op.after_arguments(rw)[index], op.results(rw)[index]];
        let is_kept = op.before(rw).defines(rw, value) && own.iter().any(|it| it.is_used(rw));
        let stand_ins = if is_kept { *first.entry(value).or_insert(own) } else { [value; 2] };
        idle.extend(own.into_iter().zip(stand_ins).filter(|(old, new)| old != new));
    }
    replace_carried(rw, op, idle)
}

/// An `scf.if` on the loop's own condition, at the end of `before`, belongs at the start of `after`.
#[pattern]
pub(crate) fn move_if_into_body(op: While, rw: &mut Rewriter) -> Option<()> {
    let (end, after) = (op.condition_op(rw), op.after_block(rw));
    let test = end.prev(rw)?.cast::<If>(rw).filter(|it| it.condition(rw) == end.condition(rw))?;
    if !test.else_block(rw).is_none_or(|block| only_ends(block, rw)) {
        return None;
    }
    // What the region uses from `before` has to be handed over.
    let (mut args, mut types) = (end.args(rw).to_vec(), Vec::new());
    for value in test.captured_values(rw) {
        let uses = uses_in(test.then_region(rw), value, rw);
        if value.parent_region(rw) == Some(op.before(rw)) && !uses.is_empty() {
            let (ty, location) = (value.ty(rw), value.location(rw));
            let argument = after.add_argument(rw, ty, location);
            uses.into_iter().for_each(|it| it.set(rw, argument));
            args.push(value);
            types.push(ty);
        }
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
    end.set_args(rw, &args);
    rw.erase(test.then_yield(rw));
    rw.inline_block(test.then_block(rw), InsertPoint::start(rw, after), &[]);
    rw.erase(test);
    rw.add_results(op, &types);
    Some(())
}
