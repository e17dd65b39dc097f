//! Creates and erases ops, blocks and regions.

use std::sync::OnceLock;

use super::Ir;
use super::arena::{Arena, BlockData, ERASED, ERASED_VALUE, Extra, Link, OpData, RegionData};
use super::arena::{Span, next_index};
use super::id::ArenaKey;
use crate::data::location::Location;
use crate::ir::op::{OpDef, OpState};
use crate::ir::storage::{Block, Change, Op, Region};
use crate::stack;

impl Ir {
    /// Creates an op in `block`, before `next` or else at the end.
    #[inline]
    pub(crate) fn insert_op(
        &mut self,
        state: &OpState,
        location: Location,
        block: Block,
        next: Option<Op>,
    ) -> Op {
        let op = self.create_op(block.arena, state, location);
        self.link_op(op, block, next);
        op
    }

    /// Creates an op that is in no block.
    pub(super) fn create_op(&mut self, key: ArenaKey, state: &OpState, location: Location) -> Op {
        let slots = &state.slots[..];
        for &attr in slots.iter().flatten() {
            self.context.keep(attr);
        }
        let arena = self.arena_mut(key);
        let op = Op::new(key, next_index(&arena.ops));
        let operands = arena.push_operands(op.index, &state.operands);
        let results = Span { start: next_index(&arena.values), len: state.results.len() as u32 };
        for &ty in &state.results {
            arena.push_value(ty, op.index);
        }
        let first_slot = next_index(&arena.slots);
        slots.iter().for_each(|&slot| arena.slots.push(slot));
        arena.is_checked.push(false.into());
        arena.ops.push(OpData {
            def: state.def,
            location,
            operands,
            results,
            first_slot,
            extra: Link::NONE,
            block: Link::NONE,
            prev: Link::NONE,
            next: Link::NONE,
            order: ERASED + 1,
        });
        if state.regions.len() + state.new_regions + state.successors.len() > 0
            || state.attrs.is_some()
        {
            self.create_extra(op, state);
        }
        op
    }

    fn create_extra(&mut self, op: Op, state: &OpState) {
        state.attrs.into_iter().for_each(|attrs| self.context.keep(attrs));
        let count = state.regions.len() + state.new_regions;
        let regions =
            Span { start: next_index(&self.arena(op.arena).op_regions), len: count as u32 };
        for position in 0..count {
            let given = state.regions.get(position).copied();
            let region = given.unwrap_or_else(|| self.create_region_in(op.arena, state.def));
            let data = self.arena_mut(region.arena).region_mut(region);
            (data.parent, data.position) = (Some(op), position as u32);
            let arena = self.arena_mut(op.arena);
            arena.op_regions.push(region);
            arena.has_isolated_ops |= region.is_isolated();
        }
        let arena = self.arena_mut(op.arena);
        let successors =
            Span { start: next_index(&arena.successors), len: state.successors.len() as u32 };
        for &block in &state.successors {
            arena.list_branch(op, block);
            arena.successors.push(block);
        }
        *arena.extra_mut(op) = Extra { regions, successors, attrs: state.attrs };
    }

    /// A region for an op of kind `def` that is yet to be created in `block`.
    pub(crate) fn create_region(&mut self, block: Block, def: &OpDef) -> Region {
        self.create_region_in(block.arena, def)
    }

    fn create_region_in(&mut self, outer: ArenaKey, def: &OpDef) -> Region {
        let key = if def.layout().is_isolated { self.create_arena() } else { outer };
        let Arena { regions, symbols, .. } = self.arena_mut(key);
        let mut table = Link::NONE;
        if def.layout().is_symbol_table || !def.is_registered() {
            table = Link(next_index(symbols));
            symbols.push(OnceLock::new());
        }
        regions.push(RegionData {
            parent: None,
            position: 0,
            first: Link::NONE,
            last: Link::NONE,
            is_erased: false,
            symbols: table,
        });
        Region::new(key, next_index(regions) - 1)
    }

    /// Sets memory aside for about this many ordinary ops in the isolated `region`, so that its arena
    /// need not be moved as it grows. What is never used costs only address space.
    #[cfg(feature = "bytecode")]
    pub(crate) fn reserve(&mut self, region: Region, ops: usize) {
        let arena = self.arena_mut(region.arena);
        arena.ops.reserve(ops);
        arena.slots.reserve(2 * ops);
        arena.operands.reserve(2 * ops);
        arena.links.reserve(2 * ops);
        arena.values.reserve(2 * ops);
        arena.value_ids.reserve(2 * ops);
        arena.arguments.reserve(ops);
        arena.extras.reserve(ops / 4);
        arena.blocks.reserve(ops / 4);
        arena.regions.reserve(ops / 4);
    }

    /// Creates an empty block in `region`, before `next` or else at the end.
    pub(crate) fn create_block(&mut self, region: Region, next: Option<Block>) -> Block {
        let blocks = &mut self.arena_mut(region.arena).blocks;
        let block = Block::new(region.arena, next_index(blocks));
        blocks.push(BlockData {
            arguments: Default::default(),
            extra: Link::NONE,
            region: Link::NONE,
            prev: Link::NONE,
            next: Link::NONE,
            first: Link::NONE,
            last: Link::NONE,
            is_erased: false,
        });
        self.link_block(block, region, next);
        block
    }

    pub(super) fn erase_op(&mut self, op: Op) {
        for index in 0..op.regions(self).len() {
            let region = op.regions(self)[index];
            stack::grow(|| self.erase_region(region));
        }
        if self.journal.is_on() {
            for index in 0..op.operands(self).len() {
                self.journal.record(Change::LostUse(op.operands(self)[index]));
            }
            self.journal.record(Change::Erased(op));
        }
        self.bypass_op(op);
        let arena = self.arena_mut(op.arena);
        for index in 0..arena.successors_of(arena.op(op)).len() {
            arena.unlist_branch(op, arena.successors_of(arena.op(op))[index]);
        }
        let data = arena.op_mut(op);
        data.order = ERASED;
        let (operands, results) = (data.operands, data.results);
        operands.range().for_each(|at| arena.unlist_use(at as u32));
        arena.values[results.range()].iter_mut().for_each(|value| value.owner = ERASED_VALUE);
    }

    pub(super) fn erase_block(&mut self, block: Block) {
        while let Some(op) = block.last_op(self) {
            self.erase_op(op);
        }
        block.erase_arguments(self, |_| true);
        self.unlink_block(block);
        self.arena_mut(block.arena).block_mut(block).is_erased = true;
    }

    pub(super) fn clear_region(&mut self, region: Region) {
        while let Some(block) = region.last_block(self) {
            self.erase_block(block);
        }
    }

    fn erase_region(&mut self, region: Region) {
        self.clear_region(region);
        self.arena_mut(region.arena).region_mut(region).is_erased = true;
        if region.is_isolated() {
            self.arenas.take(region.arena);
        }
    }

    /// Gives each of two isolated regions to the op that has the other.
    pub(super) fn exchange_regions(&mut self, a: Region, b: Region) {
        let place = |region: Region| (region.data(self).parent, region.data(self).position);
        for (region, (parent, position)) in [(a, place(b)), (b, place(a))] {
            let data = self.arena_mut(region.arena).region_mut(region);
            (data.parent, data.position) = (parent, position);
            let Some(op) = parent else { continue };
            let arena = self.arena_mut(op.arena);
            let first = arena.extra_mut(op).regions.start;
            arena.op_regions[(first + position) as usize] = region;
            self.journal.record(Change::Modified(op));
        }
    }
}
