//! What an op is made of, where it stands, and changes to its own parts.

use std::ops::Range;

use super::Ir;
use super::arena::{ERASED, Link, OpData};
use crate::data::attrs::{Attr, DictionaryAttr};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::op::field::Parts;
use crate::ir::op::layout::Layout;
use crate::ir::storage::{Block, Change, Op, Region, Value};
use crate::ir::traits::OpTrait;

impl Op {
    #[inline]
    #[track_caller]
    pub(super) fn data(self, ir: &Ir) -> &OpData {
        ir.arena(self.arena).op(self)
    }

    /// Whether the op was erased. Any other use of such an op panics.
    #[inline]
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.try_arena(self.arena).is_none_or(|arena| arena.ops[self.index as usize].order == ERASED)
    }

    /// Its kind.
    #[inline]
    #[track_caller]
    pub fn def(self, ir: &Ir) -> &'static OpDef {
        self.data(ir).def
    }

    #[inline]
    #[track_caller]
    pub(crate) fn layout(self, ir: &Ir) -> &'static Layout {
        self.view(ir).layout()
    }

    /// Its full name: `arith.addi`.
    #[inline]
    pub fn name(self, ir: &Ir) -> &'static str {
        &self.layout(ir).name
    }

    /// Whether its kind has the trait `T`.
    #[inline]
    pub fn has_trait<T: OpTrait>(self, ir: &Ir) -> bool {
        self.layout(ir).has_trait::<T>()
    }

    /// Where it came from.
    #[inline]
    pub fn location(self, ir: &Ir) -> Location {
        self.data(ir).location
    }

    /// All its operands.
    #[inline]
    #[track_caller]
    pub fn operands(self, ir: &Ir) -> &[Value] {
        self.view(ir).operands()
    }

    /// All its results.
    #[inline]
    #[track_caller]
    pub fn results(self, ir: &Ir) -> &[Value] {
        self.view(ir).results()
    }

    /// The types of its operands.
    #[inline]
    pub fn operand_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.operands(ir).iter().map(|value| value.ty(ir))
    }

    /// The types of its results.
    #[inline]
    pub fn result_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        let arena = ir.arena(self.arena);
        arena.values[arena.op(self).results.range()].iter().map(|value| value.ty)
    }

    /// Whether any result has a use.
    #[inline]
    pub fn is_used(self, ir: &Ir) -> bool {
        let arena = ir.arena(self.arena);
        arena.values[arena.op(self).results.range()].iter().any(|it| it.first_use != Link::NONE)
    }

    /// All its regions.
    #[inline]
    pub fn regions(self, ir: &Ir) -> &[Region] {
        self.view(ir).regions()
    }

    /// The blocks that it may branch to.
    #[inline]
    pub fn successors(self, ir: &Ir) -> &[Block] {
        self.view(ir).successors()
    }

    /// The block that it is in. The root is in none.
    #[inline]
    pub fn parent_block(self, ir: &Ir) -> Option<Block> {
        self.data(ir).block.get().map(|block| Block::new(self.arena, block))
    }

    /// The region that it is in.
    #[inline]
    pub fn parent_region(self, ir: &Ir) -> Option<Region> {
        let arena = ir.arena(self.arena);
        let block = arena.blocks.get(arena.op(self).block.0 as usize)?;
        Some(Region::new(self.arena, block.region.get()?))
    }

    /// The op that it is directly in.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.parent_region(ir)?.parent_op(ir)
    }

    /// The ops that it is in, from the inside out.
    pub fn ancestors(self, ir: &Ir) -> impl Iterator<Item = Op> {
        std::iter::successors(self.parent_op(ir), |op| op.parent_op(ir))
    }

    /// Whether `other` is this op, or is in it at any depth.
    pub fn contains(self, ir: &Ir, other: Op) -> bool {
        self == other || other.ancestors(ir).any(|ancestor| ancestor == self)
    }

    /// The op after it in its block.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Op> {
        self.data(ir).next.get().map(|op| Op::new(self.arena, op))
    }

    /// The op before it in its block.
    #[inline]
    pub fn prev(self, ir: &Ir) -> Option<Op> {
        self.data(ir).prev.get().map(|op| Op::new(self.arena, op))
    }

    /// Whether both ops are in one block, and this one comes first. Takes constant time.
    #[inline]
    pub fn is_before(self, ir: &Ir, other: Op) -> bool {
        let (this, that) = (self.data(ir), other.data(ir));
        self.arena == other.arena && this.block == that.block && this.order < that.order
    }

    /// Whether no op that is isolated from above stands between this op and `value`.
    #[inline]
    pub(crate) fn may_see(self, value: Value) -> bool {
        self.arena == value.arena
    }

    /// Whether it has no operand, result or successor, and its regions are isolated.
    pub(crate) fn stands_alone(self, ir: &Ir) -> bool {
        self.operands(ir).len() + self.results(ir).len() + self.successors(ir).len() == 0
            && self.regions(ir).iter().all(|region| region.arena != self.arena)
    }

    /// How many ops were ever created directly in its isolated regions: a measure of work.
    pub(crate) fn weight(self, ir: &Ir) -> usize {
        let isolated = self.regions(ir).iter().filter(|region| region.arena != self.arena);
        isolated.map(|region| ir.arena(region.arena).ops.len()).sum()
    }

    /// Its properties, one for each of [`OpDef::slot_count`].
    #[inline]
    pub(crate) fn slots(self, ir: &Ir) -> &[Option<Attr>] {
        self.view(ir).slots()
    }

    /// Its kind, values and properties, for the price of finding one of them.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn parts(self, ir: &Ir) -> Parts<'_> {
        self.view(ir).parts()
    }

    /// The attributes that its kind does not declare, if there are any.
    #[inline]
    pub(crate) fn discardable(self, ir: &Ir) -> Option<DictionaryAttr> {
        self.view(ir).discardable()
    }
}

/// Changes to one op. To create, move or erase ops, use a [`Rewriter`](crate::Rewriter).
impl Op {
    /// Sets where it came from.
    pub fn set_location(self, ir: &mut Ir, location: Location) {
        ir.arena_mut(self.arena).op_mut(self).location = location;
    }

    /// Replaces the operand at `index`.
    pub fn set_operand(self, ir: &mut Ir, index: usize, value: Value) {
        let old = self.operands(ir)[index];
        if old == value {
            return;
        }
        let arena = ir.arena_mut(self.arena);
        let at = arena.op(self).operands.start + index as u32;
        arena.unlist_use(at);
        arena.operands[at as usize] = value;
        arena.list_use(at);
        let ty = |it: Value| (it.arena == arena.key).then(|| arena.values[it.index as usize].ty);
        if ty(old).is_none() || ty(old) != ty(value) {
            arena.uncheck(self.index);
        }
        ir.journal.record(Change::LostUse(old));
        ir.journal.record(Change::Modified(self));
    }

    /// Replaces the operands in `range`. The caller keeps the segment sizes right.
    pub(crate) fn splice_operands(self, ir: &mut Ir, range: Range<usize>, values: &[Value]) {
        if range.len() == values.len() {
            return range.zip(values).for_each(|(at, &value)| self.set_operand(ir, at, value));
        }
        let mut all = self.operands(ir).to_vec();
        for old in all.splice(range, values.iter().copied()) {
            ir.journal.record(Change::LostUse(old));
        }
        let arena = ir.arena_mut(self.arena);
        let mut span = arena.op(self).operands;
        span.range().for_each(|at| arena.unlist_use(at as u32));
        if all.len() > span.len as usize {
            span = arena.push_operands(self.index, &all);
        } else {
            span.len = all.len() as u32;
            arena.operands[span.range()].copy_from_slice(&all);
            span.range().for_each(|at| arena.list_use(at as u32));
        }
        arena.op_mut(self).operands = span;
        arena.uncheck(self.index);
        ir.journal.record(Change::Modified(self));
    }

    /// Replaces the successor at `index`.
    pub fn set_successor(self, ir: &mut Ir, index: usize, block: Block) {
        let arena = ir.arena_mut(self.arena);
        let all = arena.extra_mut(self).successors.range();
        let old = std::mem::replace(&mut arena.successors[all][index], block);
        arena.unlist_branch(self, old);
        arena.list_branch(self, block);
        ir.journal.record(Change::Modified(self));
    }

    pub(crate) fn set_slot(self, ir: &mut Ir, slot: usize, attr: Option<Attr>) {
        attr.into_iter().for_each(|attr| ir.context.keep(attr));
        self.change_attrs(ir, |slots, _| slots[slot] = attr);
    }

    pub(crate) fn set_discardable(self, ir: &mut Ir, attrs: Option<DictionaryAttr>) {
        attrs.into_iter().for_each(|attrs| ir.context.keep(attrs));
        self.change_attrs(ir, |_, old| *old = attrs);
    }

    pub(super) fn change_attrs(
        self,
        ir: &mut Ir,
        change: impl FnOnce(&mut [Option<Attr>], &mut Option<DictionaryAttr>),
    ) {
        ir.journal.record(Change::Modified(self));
        if let Some(anchor) = ir.anchor_mut(self) {
            return change(&mut anchor.slots, &mut anchor.attrs);
        }
        ir.unlist_symbol(self);
        let arena = ir.arena_mut(self.arena);
        let (first, count) = (arena.op(self).first_slot as usize, arena.op(self).def.slot_count());
        let mut attrs = arena.extra(arena.op(self)).and_then(|extra| extra.attrs);
        change(&mut arena.slots[first..][..count], &mut attrs);
        if attrs.is_some() || arena.op(self).extra != Link::NONE {
            arena.extra_mut(self).attrs = attrs;
        }
        arena.uncheck(self.index);
        ir.list_symbol(self);
    }
}
