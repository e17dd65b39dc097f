//! Visits the ops in an op or region, at any depth, without recursion.

use super::Ir;
use crate::{Block, Op, Region};

/// Ops in the order of their text: each before those in it.
#[derive(Clone)]
pub struct Walk<'a> {
    ir: &'a Ir,
    /// The op that was given last, if its regions are still to be entered.
    last: Option<Op>,
    pending: smallvec::SmallVec<[Step; 8]>,
}

#[derive(Clone, Copy)]
enum Step {
    Only(Op),
    /// This op and those after it in its block.
    Ops(Op),
    /// This block and those after it in its region.
    Blocks(Block),
}

impl Walk<'_> {
    /// Leaves out the ops in the op that was given last.
    pub fn skip_regions(&mut self) {
        self.last = None;
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let ir = self.ir;
        for region in self.last.take().map_or(&[][..], |op| op.regions(ir)).iter().rev() {
            self.pending.extend(region.entry(ir).map(Step::Blocks));
        }
        while self.last.is_none() {
            match self.pending.pop()? {
                Step::Only(op) => self.last = Some(op),
                Step::Ops(op) => {
                    self.last = Some(op);
                    if let Some(next) = op.next(ir) {
                        self.pending.push(Step::Ops(next));
                    }
                }
                Step::Blocks(block) => {
                    self.pending.extend(block.next(ir).map(Step::Blocks));
                    self.pending.extend(block.first_op(ir).map(Step::Ops));
                }
            }
        }
        self.last
    }
}

impl Op {
    /// This op and all ops in it, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk { ir, last: None, pending: [Step::Only(self)].into_iter().collect() }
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
        mut visit: impl FnMut(Op, &mut crate::Rewriter<'_>) -> crate::Result,
    ) -> crate::Result {
        for op in self.post_order(ir) {
            if !op.is_erased(ir) {
                let location = op.location(ir);
                let visited = visit(op, &mut crate::Rewriter::before(ir, op));
                visited.map_err(|error| error.or_at(location))?;
            }
        }
        Ok(())
    }
}

impl Region {
    /// All ops in this region, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk { ir, last: None, pending: self.entry(ir).map(Step::Blocks).into_iter().collect() }
    }
}

impl Block {
    /// All ops in this block, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk { ir, last: None, pending: self.first_op(ir).map(Step::Ops).into_iter().collect() }
    }
}
