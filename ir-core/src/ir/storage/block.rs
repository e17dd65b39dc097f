//! Blocks: their ops, arguments and neighbours.

use super::Ir;
use super::arena::{ARGUMENT, Arena, ArgumentData, BlockData, ERASED_VALUE, Link, next_index};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::storage::{Block, Op, Region, Value};

impl Block {
    #[inline]
    #[track_caller]
    fn data(self, ir: &Ir) -> &BlockData {
        ir.arena(self.arena).block(self)
    }

    /// Whether the block was erased. Any other use of such a block panics.
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.try_arena(self.arena).is_none_or(|arena| arena.blocks[self.index as usize].is_erased)
    }

    /// Its arguments.
    #[inline]
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        &self.data(ir).arguments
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
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_op(ir).filter(|op| op.def(ir).may_be_terminator())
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
    pub fn successors(self, ir: &Ir) -> &[Block] {
        self.last_op(ir).map_or(&[], |op| op.successors(ir))
    }

    /// The ops that branch to it, once for each edge.
    pub fn branches(self, ir: &Ir) -> impl ExactSizeIterator<Item = Op> + Clone {
        self.data(ir).branches.iter().map(move |&op| Op::new(self.arena, op))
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
        self.insert_argument(ir, self.arguments(ir).len(), ty, location)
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
        let value = arena.push_value(ty.into(), ARGUMENT + next_index(&arena.arguments));
        arena.arguments.push(ArgumentData { block: self.index, position: 0, location });
        arena.block_mut(self).arguments.insert(index, value);
        arena.number_arguments(self, index);
        value
    }

    /// Erases the arguments whose index `erase` picks. They should have no uses left.
    pub fn erase_arguments(self, ir: &mut Ir, mut erase: impl FnMut(usize) -> bool) {
        let arena = ir.arena_mut(self.arena);
        let old = std::mem::take(&mut arena.block_mut(self).arguments);
        for (index, argument) in old.into_iter().enumerate() {
            match erase(index) {
                true => arena.value_mut(argument).owner = ERASED_VALUE,
                false => arena.block_mut(self).arguments.push(argument),
            }
        }
        arena.number_arguments(self, 0);
    }
}

impl Arena {
    fn number_arguments(&mut self, block: Block, from: usize) {
        let arguments = &self.blocks[block.index as usize].arguments;
        for (position, argument) in arguments.iter().enumerate().skip(from) {
            let owner = self.values[argument.index as usize].owner;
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

impl BlockOps<'_> {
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

impl Block {
    /// Its ops in runs that are each worth handing to a thread, if it is the body of an isolated op
    /// and there are several such runs.
    pub(crate) fn shares(self, ir: &Ir) -> Option<Vec<BlockOps<'_>>> {
        const OPS_IN_A_SHARE: usize = 1024;
        self.parent_region(ir).filter(|region| region.is_isolated())?;
        let (arena, mut shares, mut weight) = (ir.arena(self.arena), Vec::new(), 0);
        if arena.ops.len() < OPS_IN_A_SHARE && arena.inner_isolated_regions().next().is_none() {
            return None;
        }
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
