//! Divides the ops in an op into scopes, one for each op that is isolated from above.

use super::Ir;
use super::arena::ERASED;
use crate::data::diagnostic::Result;
use crate::ir::op::OpDef;
use crate::ir::storage::{Op, Region};
use crate::stack;

impl Op {
    /// Whether it is isolated from above, or is unregistered and so might be.
    #[inline]
    pub(crate) fn may_be_isolated(self, ir: &Ir) -> bool {
        self.layout(ir).is_isolated || !self.def(ir).is_registered()
    }

    /// The ops in this op, each before those in it, without those in isolated ones.
    pub fn ops_in_scope(self, ir: &Ir) -> impl Iterator<Item = Op> {
        fn list(regions: &[Region], ir: &Ir, ops: &mut Vec<Op>) {
            for block in regions.iter().flat_map(|region| region.blocks(ir)) {
                for view in block.ops(ir).views(ir) {
                    ops.push(view.op);
                    if !view.regions().is_empty() && !view.layout().is_isolated {
                        stack::grow(|| list(view.regions(), ir, ops));
                    }
                }
            }
        }

        // Callers mostly want a list, and this makes one in half the time that a walk takes.
        let mut ops = Vec::new();
        list(self.regions(ir), ir, &mut ops);
        ops.into_iter()
    }

    /// The kind of each op [in its scope](Self::ops_in_scope), in any order. If it is isolated, that
    /// is much quicker than a walk.
    pub(crate) fn kinds_in_scope(self, ir: &Ir) -> impl Iterator<Item = &'static OpDef> {
        let is_isolated = self.layout(ir).is_isolated;
        let regions = if is_isolated { self.regions(ir) } else { &[] };
        let stored = regions.iter().flat_map(|region| &ir.arena(region.arena).ops);
        let walked = (!is_isolated).then(|| self.ops_in_scope(ir)).into_iter().flatten();
        stored.filter(|op| op.order != ERASED).map(|op| op.def).chain(walked.map(|op| op.def(ir)))
    }

    /// The isolated ops in its scope that have a body.
    pub fn inner_scopes(self, ir: &Ir) -> Vec<Op> {
        let is_scope =
            |op: &Op| op.layout(ir).is_isolated && op.regions(ir).iter().any(|it| !it.is_empty(ir));
        let may_have_scopes = self
            .regions(ir)
            .iter()
            .any(|region| !region.is_isolated() || ir.arena(region.arena).has_isolated_ops);
        let ops = may_have_scopes.then(|| self.ops_in_scope(ir)).into_iter().flatten();
        ops.filter(is_scope).collect()
    }

    /// Runs `work` on each isolated op in this one, inner ones first and on the context's threads,
    /// and then on this op. Tells whether any run said that it changed something.
    ///
    /// `work` has the rights that [`Ir::for_each_isolated`] gives.
    pub fn for_each_scope(
        self,
        ir: &mut Ir,
        work: &(dyn Fn(Op, &mut Ir) -> Result<bool> + Sync),
    ) -> Result<bool> {
        let inner = self.inner_scopes(ir);
        let mut changed = false;
        if !inner.is_empty() {
            let run = |op: Op, ir: &mut Ir| stack::grow(|| op.for_each_scope(ir, work));
            for result in ir.for_each_isolated(&inner, run) {
                changed |= result?;
            }
        }
        Ok(work(self, ir)? | changed)
    }
}
