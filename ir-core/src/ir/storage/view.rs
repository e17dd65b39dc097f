//! An op that has been looked up once, for code that asks it several things.

use std::sync::atomic::Ordering::Relaxed;

use super::arena::{ARGUMENT, Arena, ERASED_VALUE, Link, OpData, UNDEFINED};
use super::{Block, Ir, Op, Region, Value};
use crate::data::attrs::{Attr, DictionaryAttr};
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::op::field::Parts;
use crate::ir::op::layout::Layout;

/// Its methods are those of [`Op`].
#[derive(Clone, Copy)]
pub(crate) struct OpView<'a> {
    pub op: Op,
    ir: &'a Ir,
    arena: &'a Arena,
    data: &'a OpData,
}

/// How the definition of an operand stands to its op.
pub(crate) enum Reach {
    /// It comes first on every path.
    Dominates,
    /// It is in the first of these blocks of one region, and the op is in the second at any depth.
    Across(Block, Block),
    /// Any other way, which is mostly a mistake.
    Other,
}

impl Op {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn view(self, ir: &Ir) -> OpView<'_> {
        ir.arena(self.arena).view(self, ir)
    }
}

impl Arena {
    #[inline(always)]
    #[track_caller]
    pub(super) fn view<'a>(&'a self, op: Op, ir: &'a Ir) -> OpView<'a> {
        OpView { op, ir, arena: self, data: self.op(op) }
    }
}

impl<'a> OpView<'a> {
    #[inline(always)]
    pub fn def(self) -> &'static OpDef {
        self.data.def
    }

    #[inline(always)]
    pub fn layout(self) -> &'static Layout {
        self.data.def.known_layout()
    }

    #[inline(always)]
    pub fn operands(self) -> &'a [Value] {
        &self.arena.operands[self.data.operands.range()]
    }

    #[inline(always)]
    pub fn results(self) -> &'a [Value] {
        &self.arena.value_ids[self.data.results.range()]
    }

    /// Whether it surely has no region, successor or discardable attribute.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.data.extra == Link::NONE
    }

    #[inline(always)]
    pub fn regions(self) -> &'a [Region] {
        self.arena.regions_of(self.data)
    }

    #[inline(always)]
    pub fn successors(self) -> &'a [Block] {
        self.arena.successors_of(self.data)
    }

    /// The type of `value`, which is found sooner if it is beside this op.
    #[inline(always)]
    pub fn ty(self, value: Value) -> Type {
        if value.arena == self.op.arena { self.arena.value(value).ty } else { value.ty(self.ir) }
    }

    #[inline(always)]
    pub fn is_last(self) -> bool {
        self.data.next == Link::NONE
    }

    #[inline(always)]
    pub fn slots(self) -> &'a [Option<Attr>] {
        let layout = self.layout();
        match layout.is_isolated.then(|| self.ir.anchor(self.op)).flatten() {
            Some(anchor) => &anchor.slots,
            None => {
                let first = self.data.first_slot as usize;
                &self.arena.slots[first..first + layout.default_slots.len()]
            }
        }
    }

    #[inline(always)]
    pub fn discardable(self) -> Option<DictionaryAttr> {
        match self.layout().is_isolated.then(|| self.ir.anchor(self.op)).flatten() {
            Some(anchor) => anchor.attrs,
            None => self.arena.extra(self.data)?.attrs,
        }
    }

    #[inline(always)]
    pub fn parts(self) -> Parts<'a> {
        let (operands, results, slots) = (self.operands(), self.results(), self.slots());
        Parts { def: self.def(), layout: self.layout(), operands, results, slots }
    }

    /// Whether its values and properties are [known](Self::set_checked) to be as its kind declares.
    #[inline(always)]
    pub fn is_checked(self) -> bool {
        self.arena.is_checked[self.op.index as usize].load(Relaxed)
    }

    /// Holds until one of them, or a type, changes. A worker changes the properties of an isolated
    /// op out of sight of its arena, so nothing is noted for that.
    #[inline]
    pub fn set_checked(self) {
        self.arena.is_checked[self.op.index as usize].store(!self.layout().is_isolated, Relaxed);
    }

    /// Whether `block`, one of its successors, is in the same region.
    #[inline(always)]
    pub fn is_beside(self, block: Block) -> bool {
        let blocks = &self.arena.blocks;
        let (own, its) = (blocks.get(self.data.block.0 as usize), &blocks[block.index as usize]);
        !its.is_erased && own.map_or(Link::NONE, |own| own.region) == its.region
    }

    /// Where `value`, one of its operands, is defined.
    #[inline(always)]
    pub fn reach(self, value: Value) -> Reach {
        let Self { arena, data: mut user, .. } = self;
        if value.arena != arena.key {
            return Reach::Other;
        }
        let (block, order) = match arena.values[value.index as usize].owner {
            op if op < ARGUMENT => (arena.ops[op as usize].block.0, arena.ops[op as usize].order),
            UNDEFINED | ERASED_VALUE => return Reach::Other,
            owner => (arena.arguments[(owner - ARGUMENT) as usize].block, 0),
        };
        while user.block.0 != block {
            let data = |block: u32| arena.blocks.get(block as usize);
            let (Some(own), Some(its)) = (data(user.block.0), data(block)) else {
                return Reach::Other;
            };
            if own.region == its.region {
                let [from, to] = [block, user.block.0].map(|it| Block::new(arena.key, it));
                return if its.prev == Link::NONE {
                    Reach::Dominates
                } else {
                    Reach::Across(from, to)
                };
            }
            match arena.regions.get(own.region.0 as usize).and_then(|region| region.parent) {
                Some(parent) if parent.arena == arena.key => {
                    user = &arena.ops[parent.index as usize]
                }
                _ => return Reach::Other,
            }
        }
        if order < user.order { Reach::Dominates } else { Reach::Other }
    }
}
