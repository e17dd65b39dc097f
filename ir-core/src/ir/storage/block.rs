//! Blocks: their ops, arguments and neighbours.

use super::Ir;
use super::arena::{
    ARGUMENT, Arena, ArgumentData, BlockData, ERASED_VALUE, Link, Span, next_index,
};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::storage::{Block, Op, OpView, Region, Value};

impl Block {
    #[inline]
    #[track_caller]
    fn data(self, ir: &Ir) -> &BlockData {
        ir.arena(self.arena).block(self)
    }

    /// Whether the block was erased. Any other use of such a block panics.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.try_arena(self.arena).is_none_or(|arena| arena.blocks[self.index as usize].is_erased)
    }

    /// Its arguments.
    #[inline]
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        ir.arena(self.arena).arguments_of(self)
    }

    /// The types of its arguments.
    pub fn argument_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.arguments(ir).iter().map(|argument| argument.ty(ir))
    }

    /// Its ops, in order.
    #[inline]
    pub fn ops(self, ir: &Ir) -> BlockOps<'_> {
        let arena = ir.arena(self.arena);
        let data = arena.block(self);
        BlockOps { arena, front: data.first, back: data.last }
    }

    /// Its first op.
    #[inline]
    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        self.ops(ir).next()
    }

    /// Its last op.
    #[inline]
    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        self.ops(ir).next_back()
    }

    /// Its last op, if that is a terminator or is unregistered.
    #[inline]
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.layout(ir).may_be_terminator)
    }

    /// The region that it is in.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        self.data(ir).region.get().map(|region| Region::new(self.arena, region))
    }

    /// The op that it is in.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.parent_region(ir)?.parent_op(ir)
    }

    /// Whether it is the first block of its region.
    #[inline]
    pub fn is_entry(self, ir: &Ir) -> bool {
        self.data(ir).prev == Link::NONE
    }

    /// The block after it in its region.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        self.data(ir).next.get().map(|block| Block::new(self.arena, block))
    }

    /// The block before it in its region.
    pub fn prev(self, ir: &Ir) -> Option<Block> {
        self.data(ir).prev.get().map(|block| Block::new(self.arena, block))
    }

    /// The blocks that its last op may branch to.
    #[inline]
    pub fn successors(self, ir: &Ir) -> &[Block] {
        self.last_op(ir).map_or(&[], |op| op.successors(ir))
    }

    /// The ops that branch to it, once for each edge.
    pub fn branches(self, ir: &Ir) -> impl ExactSizeIterator<Item = Op> + Clone {
        let extra = ir.arena(self.arena).block_extra(self.data(ir));
        extra
            .map_or(&[][..], |extra| &extra.branches)
            .iter()
            .map(move |&op| Op::new(self.arena, op))
    }

    /// The blocks that branch to it, once for each edge.
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        self.branches(ir).filter_map(|op| op.parent_block(ir))
    }

    /// The op of this block that is `op` or contains it.
    pub fn ancestor_of(self, ir: &Ir, op: Op) -> Option<Op> {
        std::iter::once(op).chain(op.ancestors(ir)).find(|op| op.parent_block(ir) == Some(self))
    }

    /// Adds an argument after the others.
    pub fn add_argument(self, ir: &mut Ir, ty: impl Into<Type>, location: Location) -> Value {
        ir.arena_mut(self.arena).push_argument(self, ty.into(), location)
    }

    /// Adds an argument at `index`.
    pub fn insert_argument(
        self,
        ir: &mut Ir,
        index: usize,
        ty: impl Into<Type>,
        location: Location,
    ) -> Value {
        let arena = ir.arena_mut(self.arena);
        let value = arena.push_argument(self, ty.into(), location);
        if index + 1 != arena.arguments_of(self).len() {
            arena.argument_list(self)[index..].rotate_right(1);
            arena.number_arguments(self, index);
        }
        value
    }

    /// Erases the arguments whose index `erase` picks. They should have no uses left.
    pub fn erase_arguments(self, ir: &mut Ir, mut erase: impl FnMut(usize) -> bool) {
        let arena = ir.arena_mut(self.arena);
        let mut kept = Vec::new();
        for index in 0..arena.arguments_of(self).len() {
            let argument = arena.arguments_of(self)[index];
            match erase(index) {
                true => arena.value_mut(argument).owner = ERASED_VALUE,
                false => kept.push(argument),
            }
        }
        let data = arena.block_mut(self);
        data.arguments.len = 0;
        if data.extra != Link::NONE || !kept.is_empty() {
            arena.block_extra_mut(self).arguments = (!kept.is_empty()).then_some(kept);
        }
        arena.number_arguments(self, 0);
    }
}

impl Arena {
    fn push_argument(&mut self, block: Block, ty: Type, location: Location) -> Value {
        let position = self.arguments_of(block).len() as u32;
        let value = self.push_value(ty, ARGUMENT + next_index(&self.arguments));
        self.arguments.push(ArgumentData { block: block.index, position, location });
        match &mut self.block_mut(block).arguments {
            span if position == 0 => *span = Span { start: value.index, len: 1 },
            span if span.len == position && span.start + span.len == value.index => span.len += 1,
            _ => self.argument_list(block).push(value),
        }
        value
    }

    /// The arguments of `block`, which has some, in a list of their own.
    fn argument_list(&mut self, block: Block) -> &mut Vec<Value> {
        let span = std::mem::take(&mut self.block_mut(block).arguments);
        let side_by_side = self.value_ids[span.range()].to_vec();
        self.block_extra_mut(block).arguments.get_or_insert(side_by_side)
    }

    fn number_arguments(&mut self, block: Block, from: usize) {
        for position in from..self.arguments_of(block).len() {
            let owner = self.values[self.arguments_of(block)[position].index as usize].owner;
            self.arguments[(owner - ARGUMENT) as usize].position = position as u32;
        }
    }
}

/// The ops of a block.
#[derive(Clone)]
pub struct BlockOps<'a> {
    arena: &'a Arena,
    front: Link,
    back: Link,
}

impl Op {
    /// The list of just this op.
    pub(crate) fn alone(self, ir: &Ir) -> BlockOps<'_> {
        BlockOps { arena: ir.arena(self.arena), front: Link(self.index), back: Link(self.index) }
    }
}

impl<'a> BlockOps<'a> {
    /// The same ops, looked up.
    #[inline(always)]
    pub(crate) fn views(self, ir: &'a Ir) -> impl Iterator<Item = OpView<'a>> {
        let arena = self.arena;
        self.map(move |op| arena.view(op, ir))
    }

    /// The op at `index`, which is at one of the ends. The iterator is done if it is at both.
    #[inline]
    fn take_end(&mut self, index: u32, is_last: bool) -> Op {
        if is_last {
            (self.front, self.back) = (Link::NONE, Link::NONE);
        }
        Op::new(self.arena.key, index)
    }
}

impl Iterator for BlockOps<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let (index, is_last) = (self.front.get()?, self.front == self.back);
        self.front = self.arena.ops[index as usize].next;
        Some(self.take_end(index, is_last))
    }
}

impl DoubleEndedIterator for BlockOps<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Op> {
        let (index, is_last) = (self.back.get()?, self.front == self.back);
        self.back = self.arena.ops[index as usize].prev;
        Some(self.take_end(index, is_last))
    }
}

const OPS_IN_A_SHARE: usize = 1024;

impl Block {
    /// Its ops in runs that are each worth handing to a thread, if it is the body of an isolated op
    /// and there are several such runs.
    #[inline]
    pub(crate) fn shares(self, ir: &Ir) -> Option<Vec<BlockOps<'_>>> {
        let arena = ir.arena(self.arena);
        let is_body = self.parent_region(ir).is_some_and(Region::is_isolated);
        let is_large = || arena.has_isolated_ops || self.ops(ir).nth(OPS_IN_A_SHARE).is_some();
        if is_body && is_large() { self.divide(ir) } else { None }
    }

    fn divide(self, ir: &Ir) -> Option<Vec<BlockOps<'_>>> {
        let (arena, mut shares, mut weight) = (ir.arena(self.arena), Vec::new(), 0);
        let mut front = self.data(ir).first;
        for op in self.ops(ir) {
            weight += 1 + op.weight(ir);
            let next = arena.op(op).next;
            if weight >= OPS_IN_A_SHARE || (next == Link::NONE && !shares.is_empty()) {
                shares.push(BlockOps { arena, front, back: Link(op.index) });
                (front, weight) = (next, 0);
            }
        }
        (shares.len() > 1).then_some(shares)
    }
}
