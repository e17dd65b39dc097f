//! Whose memory a function returns.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::deallocate::{is_allocated_by, viewed};
use crate::flow::Flow;

/// What a result may be. If it is only `own`, nobody can tell it from a copy.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// Memory that the function allocates.
    pub own: bool,
    /// Memory that can be reached in another way too.
    pub shared: bool,
}

/// The origin of each of the `count` results that the `returns` give.
pub(super) fn origins(returns: &[Op], count: usize, flow: &Flow, ir: &Ir) -> Vec<Origin> {
    let lost = flow.spread(flow.lost.iter().map(|&it| (it, ())));
    let (mut origins, mut visitors) =
        (vec![Origin::default(); count], FxHashMap::<Value, usize>::default());
    for index in 0..count {
        let mut pending: Vec<Value> = returns.iter().map(|op| op.operands(ir)[index]).collect();
        while let Some(value) = pending.pop() {
            if let Some(&other) = visitors.get(&value) {
                if other != index {
                    origins[other].shared = true;
                    origins[index] =
                        Origin { own: origins[index].own | origins[other].own, shared: true };
                }
                continue;
            }
            visitors.insert(value, index);
            pending.extend(flow.sources(value));
            let (origin, op) = (&mut origins[index], value.defining_op(ir));
            if op.is_some_and(|op| op.implements::<dyn CallLike>(ir)) {
                *origin = Origin { own: true, shared: true };
            } else if op.is_some_and(|op| is_allocated_by(op, ir, value)) {
                origin.own = true;
                origin.shared |= lost.contains_key(&value);
            } else {
                origin.shared |= flow.choices(value).is_none() && viewed(value, ir).is_none();
            }
        }
    }
    origins
}

/// Whether each allocation that `value` may be, if it runs at all, ends up as `value` in `block`.
/// A free of `value` is then all that those need.
pub(super) fn takes_all(value: Value, block: Option<Block>, flow: &Flow, ir: &Ir) -> bool {
    let mut pending = vec![(value, block)];
    while let Some((value, block)) = pending.pop() {
        let Definition::Result(op, index) = value.definition(ir) else { return false };
        if op.parent_block(ir) != block || !block.is_some_and(|it| it.is_entry(ir)) {
            return false;
        }
        if let Some(source) = viewed(value, ir) {
            pending.push((source, block));
        } else if let Some(model) = op.interface::<dyn RegionBranch>(ir)
            && !flow.loops.contains(&op)
        {
            for exit in op.exits(ir) {
                for edge in model.edges(ir, exit) {
                    let at = index.checked_sub(edge.first_input);
                    let given = at.and_then(|at| edge.operands(ir, exit).get(at));
                    pending.extend(given.map(|&it| (it, exit.parent_block(ir))));
                }
            }
        } else if !is_allocated_by(op, ir, value) {
            return false;
        }
    }
    true
}
