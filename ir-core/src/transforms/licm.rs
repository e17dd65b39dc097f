//! Moves what is the same in each iteration out of a loop.
//!
//! The loop may never run, so an op moves only if it is [safe to run early](Op::is_speculatable). Inner
//! loops go first, so an op leaves all loops that it can.

use ir_macros::pass;

use crate::data::diagnostic::Result;
use crate::ir::control::{LoopLike, RegionBranch};
use crate::ir::op::AsOp;
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::ir::traits::IsolatedFromAbove;
use crate::pass::{Pass, PassState};

/// Moves ops whose operands do not change, and that are safe to run early, out of loops.
#[pass]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    fn run(&self, root: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let mut count = 0;
        for op in root.post_order(ir) {
            if op != root && !op.regions(ir).is_empty() && op.implements::<dyn LoopLike>(ir) {
                count += Rewriter::before(ir, op).hoist_invariant_ops(op);
            }
        }
        state.count("num-hoisted", "Number of times that an op left a loop", count);
        state.preserve_all_unless(count > 0);
        Ok(())
    }
}

impl Rewriter<'_> {
    /// Moves the ops directly in the loop `op` before it, if they use nothing that it defines and are
    /// safe to run early. Returns how many those were.
    pub fn hoist_invariant_ops(&mut self, op: impl AsOp) -> usize {
        let (op, mut count) = (op.op(), 0);
        if op.has_trait::<IsolatedFromAbove>(self) {
            return 0;
        }
        let iterations = op.interface::<dyn LoopLike>(self).and_then(|it| it.iteration_count(self));
        // Whether the op at hand is sure to run.
        let mut is_reached = iterations > Some(0)
            && matches!(op.regions(self), [body] if body.single_block(self).is_some());
        for inner in Vec::from_iter(op.regions(self).iter().flat_map(|it| it.ops(self))) {
            is_reached = is_reached && inner.is_speculatable(self);
            if (is_reached || !branches(inner, self)) && can_leave(inner, op, self) {
                self.move_op(inner, InsertPoint::Before(op));
                count += 1;
            }
        }
        count
    }
}

/// To branch on poison is undefined, and any operand may be poison where the op would not have run.
fn branches(op: Op, ir: &Ir) -> bool {
    op.walk(ir).any(|it| it.implements::<dyn RegionBranch>(ir) || it.implements::<dyn LoopLike>(ir))
}

fn can_leave(op: Op, parent: Op, ir: &Ir) -> bool {
    // What `op` can see is defined within itself, directly in `parent`, or outside.
    let varies =
        |value: &Value| value.parent_block(ir).is_some_and(|it| it.parent_op(ir) == Some(parent));
    !op.def(ir).may_be_terminator()
        && op.symbol_name(ir).is_none()
        && !op.is_bound_to_parent(ir)
        && !op.walk(ir).flat_map(|it| it.operands(ir)).any(varies)
        && op.is_speculatable(ir)
}
