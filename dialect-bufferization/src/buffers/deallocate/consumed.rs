//! Finds the calls whose functions free their arguments, against the convention.

use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alias::{freed_by, root_of};

/// The operands of calls in `scope` that the callee, or one of its callees, frees.
pub(super) fn call_operands(scope: Op, ir: &Ir) -> Result<FxHashSet<Use>> {
    // The functions of a module are searched on all threads.
    let parts = match scope.regions(ir) {
        [body] if scope.is::<Module>(ir) => body.ops(ir).collect(),
        _ => vec![scope],
    };
    let frees = ir.context().parallel_map(parts, |part| {
        let frees = |op| freed_by(op, ir).into_iter().map(move |buffer| (op, buffer));
        Vec::from_iter(part.walk(ir).flat_map(frees))
    });
    let frees = frees.concat();
    let frees_argument =
        |it: &&(Op, Value)| argument_behind(it.1, ir).is_some_and(|it| it.0 == scope);
    if scope.implements::<dyn FunctionLike>(ir)
        && scope.parent_op(ir).is_some()
        && let Some((op, _)) = frees.iter().find(frees_argument)
    {
        let message = "frees an argument of its function, which the callers must know of; \
                       run deallocation on the module, and not on each function";
        return Err(op.error(ir, message));
    }
    Ok(call_operands_among(scope, ir, frees.into_iter().map(|(_, buffer)| buffer).collect()))
}

/// The op and the index of the argument that `buffer` is a view of.
fn argument_behind(buffer: Value, ir: &Ir) -> Option<(Op, usize)> {
    match root_of(buffer, ir).definition(ir) {
        Definition::Argument(block, index) if block.is_entry(ir) => {
            Some((block.parent_op(ir)?, index))
        }
        _ => None,
    }
}

/// The operands of calls in `scope` that are one of `worklist` in the callee, or in one of its callees.
pub(crate) fn call_operands_among(scope: Op, ir: &Ir, mut worklist: Vec<Value>) -> FxHashSet<Use> {
    let (mut consumed, mut calls) = (FxHashSet::default(), None);
    while let Some(buffer) = worklist.pop() {
        let Some((function, index)) = argument_behind(buffer, ir) else { continue };
        let calls = calls.get_or_insert_with(|| calls_by_callee(scope, ir));
        for first in calls.get(&function).into_iter().flatten() {
            let operand = Use { op: first.op, index: first.index + index };
            if operand.index < first.op.operands(ir).len() && consumed.insert(operand) {
                worklist.push(operand.value(ir));
            }
        }
    }
    consumed
}

/// For each function, the first argument of each call to it.
fn calls_by_callee(scope: Op, ir: &Ir) -> FxHashMap<Op, Vec<Use>> {
    let mut calls: FxHashMap<Op, Vec<Use>> = FxHashMap::default();
    for call in scope.walk(ir).filter_map(|op| op.interface::<dyn CallLike>(ir)) {
        if let Some(callee) = call.resolve(ir) {
            calls
                .entry(callee)
                .or_default()
                .push(Use { op: call.op(), index: call.argument_range(ir).start });
        }
    }
    calls
}
