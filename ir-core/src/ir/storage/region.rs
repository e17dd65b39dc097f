//! Regions: their blocks and their place in an op.

use super::Ir;
use super::arena::RegionData;
use crate::ir::op::def::RegionDef;
use crate::ir::storage::{Block, Op, Region, Value};

impl Region {
    #[inline]
    #[track_caller]
    pub(super) fn data(self, ir: &Ir) -> &RegionData {
        ir.arena(self.arena).region(self)
    }

    /// The op that it belongs to.
    #[inline]
    pub fn parent_op(self, ir: &Ir) -> Option<Op> {
        self.data(ir).parent
    }

    /// Its index among its op's regions.
    #[inline]
    pub fn index(self, ir: &Ir) -> usize {
        self.data(ir).position as usize
    }

    /// Its first block.
    #[inline]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        self.data(ir).first.get().map(|block| Block::new(self.arena, block))
    }

    /// Its last block.
    pub fn last_block(self, ir: &Ir) -> Option<Block> {
        self.data(ir).last.get().map(|block| Block::new(self.arena, block))
    }

    /// Its block, if it has exactly one.
    #[inline]
    pub fn single_block(self, ir: &Ir) -> Option<Block> {
        let data = self.data(ir);
        self.entry(ir).filter(|_| data.first == data.last)
    }

    /// Its blocks, in order.
    #[inline]
    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(self.entry(ir), |block| block.next(ir))
    }

    /// Whether it has no block. This may be asked of a function that another thread is at work on.
    #[inline]
    pub fn is_empty(self, ir: &Ir) -> bool {
        match ir.try_arena(self.arena) {
            None if ir.loan.is_some() => ir.was_empty_when_lent(self),
            _ => self.entry(ir).is_none(),
        }
    }

    /// The arguments of its first block.
    #[inline]
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        self.entry(ir).map_or(&[], |block| block.arguments(ir))
    }

    /// The ops directly in it, block by block.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// The terminator of its last block.
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_block(ir)?.terminator(ir)
    }

    /// The op directly in this region that is `op` or contains it.
    #[inline]
    pub fn ancestor_of(self, ir: &Ir, mut op: Op) -> Option<Op> {
        loop {
            match op.parent_region(ir)? {
                region if region == self => return Some(op),
                region => op = region.parent_op(ir)?,
            }
        }
    }

    /// Whether `value` is defined in it, at any depth.
    pub fn defines(self, ir: &Ir, value: Value) -> bool {
        let outer = |region: &Region| region.parent_op(ir)?.parent_region(ir);
        std::iter::successors(value.parent_region(ir), outer).any(|region| region == self)
    }

    /// Whether its ops may use values in any order: it is declared `graph`, or its op is
    /// unregistered; and it has one block.
    pub fn is_graph(self, ir: &Ir) -> bool {
        let Some(op) = self.single_block(ir).and(self.parent_op(ir)) else { return false };
        !op.def(ir).is_registered() || self.def(ir).is_some_and(|def| def.graph)
    }

    /// The field that declares it.
    pub(crate) fn def(self, ir: &Ir) -> Option<&'static RegionDef> {
        let op = self.parent_op(ir)?;
        op.def(ir).region_def(self.index(ir), op.regions(ir).len())
    }

    /// Whether it is the region of an op that is isolated from above.
    pub(super) fn is_isolated(self) -> bool {
        self.index == 0
    }
}
