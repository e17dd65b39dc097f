//! Finds the calls whose functions free their arguments, against the convention.

use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{freed_by, viewed};

/// The operands of calls in `scope` that the callee, or one of its callees, frees.
pub(super) fn call_operands(scope: Op, ir: &Ir) -> FxHashSet<Use> {
    call_operands_among(scope, ir, scope.walk(ir).flat_map(|op| freed_by(op, ir)).collect())
}

/// The operands of calls in `scope` that are one of `pending` in the callee, or in one of its callees.
pub(crate) fn call_operands_among(scope: Op, ir: &Ir, mut pending: Vec<Value>) -> FxHashSet<Use> {
    let (mut consumed, mut calls) = (FxHashSet::default(), None);
    while let Some(mut freed) = pending.pop() {
        while let Some(source) = viewed(freed, ir) {
            freed = source;
        }
        let Definition::Argument(block, index) = freed.definition(ir) else { continue };
        let Some(function) = block.parent_op(ir).filter(|_| block.is_entry(ir)) else { continue };
        let calls = calls.get_or_insert_with(|| calls_by_callee(scope, ir));
        for first in calls.get(&function).into_iter().flatten() {
            let operand = Use { op: first.op, index: first.index + index };
            if operand.index < first.op.operands(ir).len() && consumed.insert(operand) {
                pending.push(operand.value(ir));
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
