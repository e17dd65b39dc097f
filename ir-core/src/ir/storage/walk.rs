//! Visits the ops in an op or region, at any depth, without recursion.

use super::Ir;
use crate::data::diagnostic::Result;
use crate::ir::storage::{Block, Op, Region, Rewriter};

/// Ops in the order of their text: each before those in it.
///
/// It needs no stack, since each op knows its neighbours and what it is in.
#[derive(Clone)]
pub struct Walk<'a> {
    ir: &'a Ir,
    within: Bound,
    /// The op that was given last.
    cursor: Option<Op>,
    /// The regions of that op, if they are still to be entered.
    regions: &'a [Region],
    /// The op after it in its block, if that is part of the walk.
    next: Option<Op>,
}

/// What a walk does not leave.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Op(Op),
    Block(Block),
    Region(Region),
}

impl<'a> Walk<'a> {
    fn new(ir: &'a Ir, within: Bound, first: Option<Op>) -> Self {
        Self { ir, within, cursor: None, regions: &[], next: first }
    }

    /// Leaves out the ops in the op that was given last.
    #[inline]
    pub fn skip_regions(&mut self) {
        self.regions = &[];
    }

    /// Finds the next op where that may be in another block.
    #[inline(never)]
    fn turn(&self) -> Option<Op> {
        let ir = self.ir;
        let first_in =
            |regions: &[Region]| regions.iter().find_map(|it| first_op(it.entry(ir), ir));
        if let Some(next) = first_in(self.regions).or(self.next) {
            return Some(next);
        }
        // Nothing follows `op` in its block.
        let mut op = self.cursor?;
        while self.within != Bound::Op(op) {
            let block = op.parent_block(ir)?;
            let region = block.parent_region(ir)?;
            if self.within == Bound::Block(block) {
                break;
            } else if let Some(next) = first_op(block.next(ir), ir) {
                return Some(next);
            } else if self.within == Bound::Region(region) {
                break;
            }
            op = region.parent_op(ir)?;
            if let Some(next) = first_in(&op.regions(ir)[region.index(ir) + 1..]) {
                return Some(next);
            } else if self.within != Bound::Op(op) && op.next(ir).is_some() {
                return op.next(ir);
            }
        }
        None
    }
}

/// The first op in `block` or in a later block of its region.
#[inline]
fn first_op(block: Option<Block>, ir: &Ir) -> Option<Op> {
    let mut block = block?;
    loop {
        match block.first_op(ir) {
            None => block = block.next(ir)?,
            first => return first,
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        self.cursor =
            if self.regions.is_empty() && self.next.is_some() { self.next } else { self.turn() };
        let Some(op) = self.cursor else {
            self.regions = &[];
            return None;
        };
        let arena = self.ir.arena(op.arena);
        let data = arena.op(op);
        self.regions = arena.regions_of(data);
        self.next = data.next.get().map(|next| Op::new(op.arena, next));
        if self.within == Bound::Op(op) {
            self.next = None;
        }
        Some(op)
    }
}

impl Op {
    /// This op and all ops in it, each before those in it.
    #[inline]
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk::new(ir, Bound::Op(self), Some(self))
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
        Walk::new(ir, Bound::Region(self), first_op(self.entry(ir), ir))
    }
}

impl Block {
    /// All ops in this block, each before those in it.
    pub fn walk(self, ir: &Ir) -> Walk<'_> {
        Walk::new(ir, Bound::Block(self), self.first_op(ir))
    }
}
