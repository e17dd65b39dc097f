//! Patterns for `scf.for`.

use std::collections::HashMap;

use dialect_tensor::Cast;
use ir_core::prelude::*;
use ir_core::stack;

use super::carried::{handed_to_used, needed, unchanging};
use super::{before_cast, only_ends, replace_carried};
use crate::For;

/// A loop that runs at most once, or that only yields values from outside.
#[pattern]
pub(crate) fn remove_if_trivial(op: For, rw: &mut Rewriter) -> Option<()> {
    let (inits, yielded) = (op.init_args(rw).to_vec(), op.yielded(rw).to_vec());
    let is_outside = |&value: &Value| !op.region(rw).defines(rw, value);
    // A loop whose step is not positive is defined only if it never runs.
    let is_stuck = |step| step == 0 || (step < 0 && !op.unsigned_cmp(rw));
    let count =
        if op.step(rw).constant_int(rw).is_some_and(is_stuck) { 0 } else { op.trip_count(rw)? };
    match count {
        0 => rw.replace(op, inits),
        1 => rw.replace_with_region(op, op.region(rw), &[vec![op.lower_bound(rw)], inits].concat()),
        _ if only_ends(op.body(rw), rw) && yielded.iter().all(is_outside) => {
            rw.replace(op, yielded)
        }
        _ => return None,
    }
    Some(())
}

/// Stops carrying values that never change, that nothing needs, or that always equal an earlier one.
#[pattern]
pub(crate) fn drop_idle_values(op: For, rw: &mut Rewriter) -> Option<()> {
    let (inits, arguments, results) = (op.init_args(rw), op.iter_args(rw), op.results(rw));
    let next = op.yielded(rw);
    let source = |_, index: usize| Some(next[index.checked_sub(1)?]);
    let has_unused = results.iter().any(|result| !result.is_used(rw));
    let needed = has_unused.then(|| needed(op.op(), rw, handed_to_used(rw, next, results), source));
    let is_unchanging = unchanging(rw, arguments, inits, next);
    let (mut first, mut replacements) = (HashMap::new(), Vec::new());
    for (index, &yielded) in next.iter().enumerate() {
        let (init, own) = (inits[index], [arguments[index], results[index]]);
        let is_dead =
            !own[1].is_used(rw) && needed.as_ref().is_some_and(|it| !it.contains(&own[0]));
        let stand_ins = match is_unchanging[index] || is_dead {
            true => [init; 2],
            false => *first.entry((init, yielded)).or_insert(own),
        };
        replacements.extend(own.into_iter().zip(stand_ins).filter(|(old, new)| old != new));
    }
    replace_carried(rw, op, replacements)
}

/// Carries a tensor with the type that it had before a cast, if iterations keep its shape.
#[pattern]
pub(crate) fn absorb_casts(op: For, rw: &mut Rewriter) -> Option<()> {
    let mut shapes = HashMap::new();
    let source = |(index, &init): (usize, &Value)| {
        let (source, yielded) = (before_cast(init, rw)?, op.yielded(rw)[index]);
        let is_kept = shape_origin(yielded, op, rw, &mut shapes) == op.iter_args(rw)[index]
            || before_cast(yielded, rw).is_some_and(|it| it.ty(rw) == source.ty(rw));
        is_kept.then_some((index, source))
    };
    let sources: Vec<_> = op.init_args(rw).iter().enumerate().filter_map(source).collect();
    let end = op.terminator(rw);
    for &(index, source) in &sources {
        let (ty, yielded) = (source.ty(rw), op.yielded(rw)[index]);
        let yielded = rw.at(InsertPoint::Before(end.op())).value(Cast::build(yielded, ty));
        end.set_operand(rw, index, yielded);
        op.set_operand(rw, For::CONTROL_OPERANDS + index, source);
        rw.retype(op.iter_args(rw)[index], ty, Cast::create);
        rw.retype(op.results(rw)[index], ty, Cast::create);
    }
    sources.first().map(drop)
}

/// The earliest tensor in the body of `op` that is known to have the shape of `value`.
fn shape_origin(value: Value, op: For, ir: &Ir, known: &mut HashMap<Value, Value>) -> Value {
    let (mut path, mut origin) = (Vec::new(), value);
    while origin.parent_block(ir) == Some(op.body(ir)) {
        if let Some(&earliest) = known.get(&origin) {
            origin = earliest;
            break;
        }
        let Some(earlier) = same_shape_operand(origin, ir) else { break };
        path.push(std::mem::replace(&mut origin, earlier));
    }
    known.extend(path.into_iter().map(|value| (value, origin)));
    origin
}

fn same_shape_operand(value: Value, ir: &Ir) -> Option<Value> {
    let Definition::Result(op, index) = value.definition(ir) else { return None };
    if let Some(inner) = op.cast::<For>(ir) {
        let origin =
            stack::grow(|| shape_origin(inner.yielded(ir)[index], inner, ir, &mut HashMap::new()));
        return (origin == inner.iter_args(ir)[index]).then(|| inner.init_args(ir)[index]);
    }
    let shared = op.cast::<crate::Forall>(ir).map(|forall| forall.outputs(ir)[index]);
    shared.or(op.cast::<Cast>(ir).map(|cast| cast.source(ir))).or_else(|| value.destination(ir))
}
