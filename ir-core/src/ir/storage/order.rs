//! The lists of ops in blocks and of blocks in regions, and the order numbers of ops.

use super::Ir;
use super::arena::{Arena, Link};
use crate::ir::storage::{Block, Change, Op, Region};

/// The gap between the numbers of ops that were appended.
const STRIDE: u64 = 256;

impl Ir {
    /// Puts a detached op into `block`, before `next` or else at the end.
    #[inline]
    pub(super) fn link_op(&mut self, op: Op, block: Block, next: Option<Op>) {
        let arena = self.arena_mut(block.arena);
        let next = next.map_or(Link::NONE, |next| Link(next.index));
        let before_next = match next.get() {
            Some(next) => &mut arena.ops[next as usize].prev,
            None => &mut arena.block_mut(block).last,
        };
        let prev = std::mem::replace(before_next, Link(op.index));
        match prev.get() {
            Some(prev) => arena.ops[prev as usize].next = Link(op.index),
            None => arena.block_mut(block).first = Link(op.index),
        }
        let data = arena.op_mut(op);
        (data.block, data.prev, data.next) = (Link(block.index), prev, next);
        arena.number(op.index);
        let region = arena.regions.get(arena.block(block).region.0 as usize);
        if region.is_some_and(|region| region.symbols != Link::NONE) {
            self.list_symbol(op);
        }
        self.journal.record(Change::Inserted(op));
    }

    /// Takes an op out of its block, if it is in one.
    pub(super) fn unlink_op(&mut self, op: Op) {
        self.bypass_op(op);
        let data = self.arena_mut(op.arena).op_mut(op);
        (data.block, data.prev, data.next) = (Link::NONE, Link::NONE, Link::NONE);
    }

    /// Joins an op's neighbours, and leaves its own links as they are.
    pub(super) fn bypass_op(&mut self, op: Op) {
        if !self.arena(op.arena).symbols.is_empty() {
            self.unlist_symbol(op);
        }
        let arena = self.arena_mut(op.arena);
        let data = arena.op(op);
        let (Some(block), prev, next) = (data.block.get(), data.prev, data.next) else { return };
        match prev.get() {
            Some(prev) => arena.ops[prev as usize].next = next,
            None => arena.blocks[block as usize].first = next,
        }
        match next.get() {
            Some(next) => arena.ops[next as usize].prev = prev,
            None => arena.blocks[block as usize].last = prev,
        }
    }

    /// Puts a detached block into `region`, before `next` or else at the end.
    pub(crate) fn link_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        let arena = self.arena_mut(region.arena);
        let next = next.map_or(Link::NONE, |next| Link(next.index));
        let before_next = match next.get() {
            Some(next) => &mut arena.blocks[next as usize].prev,
            None => &mut arena.region_mut(region).last,
        };
        let prev = std::mem::replace(before_next, Link(block.index));
        match prev.get() {
            Some(prev) => arena.blocks[prev as usize].next = Link(block.index),
            None => arena.region_mut(region).first = Link(block.index),
        }
        let data = arena.block_mut(block);
        (data.region, data.prev, data.next) = (Link(region.index), prev, next);
        arena.forget_symbols(region.index);
    }

    pub(crate) fn unlink_block(&mut self, block: Block) {
        let arena = self.arena_mut(block.arena);
        let data = arena.block_mut(block);
        let [region, prev, next] = [&mut data.region, &mut data.prev, &mut data.next]
            .map(|link| std::mem::replace(link, Link::NONE));
        let Some(region) = region.get() else { return };
        match prev.get() {
            Some(prev) => arena.blocks[prev as usize].next = next,
            None => arena.regions[region as usize].first = next,
        }
        match next.get() {
            Some(next) => arena.blocks[next as usize].prev = prev,
            None => arena.regions[region as usize].last = prev,
        }
        arena.forget_symbols(region);
    }
}

impl Arena {
    /// Numbers an op that was just linked.
    #[inline]
    fn number(&mut self, op: u32) {
        let order = |link: Link| link.get().map(|op| u64::from(self.ops[op as usize].order));
        let floor = order(self.ops[op as usize].prev).unwrap_or(0);
        let ceiling = order(self.ops[op as usize].next).unwrap_or(floor + 2 * STRIDE);
        if let Ok(middle) = u32::try_from(floor.midpoint(ceiling))
            && ceiling - floor > 1
        {
            self.ops[op as usize].order = middle;
        } else {
            self.make_room(op, floor);
        }
    }

    /// Numbers `op` above `floor` where there is no gap, by spreading out the ops that follow. A
    /// longer run must leave wider gaps, which keeps the amortized cost polylogarithmic.
    #[inline(never)]
    fn make_room(&mut self, op: u32, floor: u64) {
        let order = |link: Link| link.get().map(|op| u64::from(self.ops[op as usize].order));
        let (mut count, mut end) = (1u64, self.ops[op as usize].next);
        let gap = loop {
            let Some(ceiling) = order(end) else { break STRIDE };
            let gap = (ceiling - floor) / (count + 1);
            if gap > u64::from(count.ilog2()) {
                break gap;
            }
            (count, end) = (count + 1, self.ops[end.0 as usize].next);
        };
        if floor + gap * count <= u64::from(u32::MAX) {
            self.spread(op, count, floor, gap);
        } else {
            self.renumber_block(self.ops[op as usize].block.0);
        }
    }

    #[inline]
    fn spread(&mut self, mut op: u32, count: u64, floor: u64, gap: u64) {
        for step in 1..=count {
            let data = &mut self.ops[op as usize];
            data.order = (floor + step * gap) as u32;
            op = data.next.0;
        }
    }

    #[cold]
    fn renumber_block(&mut self, block: u32) {
        let first = self.blocks[block as usize].first;
        let ops = std::iter::successors(first.get(), |&op| self.ops[op as usize].next.get());
        let count = ops.count() as u64;
        self.spread(first.0, count, 0, (u64::from(u32::MAX) / 2 / count).clamp(1, STRIDE));
    }
}
