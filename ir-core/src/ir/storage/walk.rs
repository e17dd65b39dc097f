//! Visits the ops in an op or region, at any depth, without recursion.

use super::Ir;
use crate::data::diagnostic::Result;
use crate::ir::storage::{Block, Op, Region, Rewriter};

/// Ops in the order of their text: each before those in it.
#[derive(Clone)]
pub struct Walk<'a> {
    ir: &'a Ir,
    /// The regions of the op that was given last, if they are still to be entered.
    regions: &'a [Region],
    /// The op after that one in its block.
    next: Option<Op>,
    /// Whether the ops after `next` are not part of the walk.
    is_alone: bool,
    pending: smallvec::SmallVec<[Step; 8]>,
}

#[derive(Clone, Copy)]
enum Step {
    /// This op and those after it in its block.
    Ops(Op),
    /// This block and those after it in its region.
    Blocks(Block),
}

impl<'a> Walk<'a> {
    fn from(ir: &'a Ir, next: Option<Op>) -> Self {
        Self { ir, regions: &[], next, is_alone: false, pending: smallvec::SmallVec::new() }
    }

    /// Leaves out the ops in the op that was given last.
    pub fn skip_regions(&mut self) {
        self.regions = &[];
    }

    fn postpone(&mut self, step: Option<Step>) {
        step.into_iter().for_each(|step| self.pending.push(step));
    }

    /// Finds the next op where that is in another block.
    fn turn(&mut self) {
        let (ir, next) = (self.ir, self.next.take());
        self.postpone(next.map(Step::Ops));
        for region in std::mem::take(&mut self.regions).iter().rev() {
            self.postpone(region.entry(ir).map(Step::Blocks));
        }
        while self.next.is_none() {
            match self.pending.pop() {
                None => break,
                Some(Step::Ops(op)) => self.next = Some(op),
                Some(Step::Blocks(block)) => {
                    self.postpone(block.next(ir).map(Step::Blocks));
                    self.next = block.first_op(ir);
                }
            }
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let ir = self.ir;
        if !self.regions.is_empty() || self.next.is_none() {
            self.turn();
        }
        let op = self.next?;
        (self.next, self.regions) = op.next_and_regions(ir);
        if self.is_alone {
            (self.next, self.is_alone) = (None, false);
        }
        Some(op)
    }
}

impl Op {
    #[inline]
    fn next_and_regions(self, ir: &Ir) -> (Option<Op>, &[Region]) {
        let arena = ir.arena(self.arena);
        let next = arena.op(self).next.get().map(|op| Op::new(self.arena, op));
        (next, arena.extra(self).map_or(&[], |extra| &extra.regions))
    }

    /// This op and all ops in it, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk { is_alone: true, ..Walk::from(ir, Some(self)) }
    }

    /// This op and all ops in it, each after those in it.
    pub fn post_order(self, ir: &Ir) -> Vec<Op> {
        let (mut ops, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            ops.push(op);
            op.regions(ir).iter().for_each(|region| pending.extend(region.ops(ir)));
        }
        ops.reverse();
        ops
    }

    /// Visits the ops of [`post_order`](Self::post_order) with a rewriter that stands before each.
    /// `visit` may change anything: erased ops are skipped, and new ones are not visited.
    pub fn walk_mut(
        self,
        ir: &mut Ir,
        mut visit: impl FnMut(Op, &mut Rewriter<'_>) -> Result,
    ) -> Result {
        for op in self.post_order(ir) {
            if !op.is_erased(ir) {
                let location = op.location(ir);
                let visited = visit(op, &mut Rewriter::before(ir, op));
                visited.map_err(|error| error.or_at(location))?;
            }
        }
        Ok(())
    }
}

impl Region {
    /// All ops in this region, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        let mut walk = Walk::from(ir, None);
        walk.postpone(self.entry(ir).map(Step::Blocks));
        walk
    }
}

impl Block {
    /// All ops in this block, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk::from(ir, self.first_op(ir))
    }
}
