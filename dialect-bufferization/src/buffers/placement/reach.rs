//! How far from its allocation each buffer may get.

use dialect_memref::{Alloc, Alloca, Dealloc};
use ir_core::Dominance;
use ir_core::analysis::Cycles;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alias::{Aliases, CallResults, freed_by, is_parallel, may_hold_address, stored_by};
use crate::buffers::deallocate::call_operands_among;

/// A reachable block. Of two that dominate an op, the lesser dominates the other.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// How many regions are around it: one in the function's body.
    pub depth: usize,
    order: usize,
    pub block: Block,
    /// Whether branches may lead from it back to it.
    pub is_on_cycle: bool,
}

impl Level {
    pub fn rank(self) -> (usize, usize) {
        (self.depth, self.order)
    }
}

/// An allocation that may be moved.
pub(super) struct Movable {
    pub op: Op,
    pub level: Level,
    /// The lowest block that dominates all that the buffer may become.
    pub reach: Level,
    /// The lowest block that defines one of its operands.
    pub bound: Option<Level>,
    /// All the ops that may free it.
    pub frees: Vec<Op>,
}

impl Movable {
    /// Whether its operands are known outside the region at `depth`.
    pub fn can_leave(&self, depth: usize) -> bool {
        self.bound.is_none_or(|it| it.depth < depth)
    }

    /// Whether each run of the region at `depth` may have the same buffer.
    pub fn is_private_to(&self, depth: usize) -> bool {
        self.reach.depth >= depth && self.can_leave(depth)
    }
}

/// What is around a block.
pub(super) enum Around {
    /// An op that runs the block's region at most once.
    Choice(Op, Level),
    /// An op that runs it again and again, in order.
    Loop(Op, Level),
    /// The function, a parallel loop or an unknown op.
    Barrier,
}

pub(super) struct Levels {
    levels: FxHashMap<Block, Level>,
    loops: FxHashSet<Op>,
}

/// The operands of the calls in `op` that the callee may free, or store in memory.
pub(crate) fn given_up_to_calls(op: Op, ir: &Ir) -> FxHashSet<Use> {
    let given_up = op.walk(ir).flat_map(|op| freed_by(op, ir).into_iter().chain(stored_by(op, ir)));
    call_operands_among(op, ir, given_up.filter(|it| it.ty(ir).is_memref()).collect())
}

/// Calls `work` with each allocation in `op` that may be moved, in order.
pub(super) fn for_each_movable(
    op: Op,
    ir: &mut Ir,
    work: impl Fn(Movable, &Levels, &mut Ir) + Sync,
) -> Result {
    let consumed = given_up_to_calls(op, ir);
    crate::buffers::for_each_function(op, ir, |body, ir| {
        let mut aliases = Aliases::of_body(body, ir, CallResults::Any);
        let loops = std::mem::take(&mut aliases.loops);
        let mut levels = Levels { levels: FxHashMap::default(), loops };
        let blocks = levels.add_all(body, ir);
        let reaches = aliases.propagate(levels.departures(&blocks, &aliases, &consumed, ir));
        let ops = blocks.iter().flat_map(|block| block.ops(ir));
        let movable: Vec<Movable> = ops.filter_map(|op| levels.movable(op, &reaches, ir)).collect();
        movable.into_iter().for_each(|it| work(it, &levels, ir));
        Ok(())
    })
}

impl Levels {
    pub fn around(&self, level: Level, ir: &Ir) -> Around {
        let around = || {
            let op = level.block.parent_op(ir).filter(|&op| !is_parallel(op, ir))?;
            let outer = *self.levels.get(&op.parent_block(ir)?)?;
            if self.loops.contains(&op) {
                return Some(Around::Loop(op, outer));
            }
            op.implements::<dyn RegionBranch>(ir).then_some(Around::Choice(op, outer))
        };
        around().unwrap_or(Around::Barrier)
    }

    /// The first block of the region of `level`.
    pub fn entry(&self, level: Level, ir: &Ir) -> Level {
        let entry = level.block.parent_region(ir).and_then(|region| region.entry(ir));
        entry.map_or(level, |entry| self.levels[&entry])
    }

    /// Returns the blocks, each after those that dominate it.
    fn add_all(&mut self, body: Region, ir: &Ir) -> Vec<Block> {
        let (mut all, mut pending) = (Vec::new(), vec![(body, 1)]);
        while let Some((region, depth)) = pending.pop() {
            let blocks = region.reverse_post_order(ir);
            let cyclic = blocks_on_cycles(&blocks, ir);
            for (order, &block) in blocks.iter().enumerate() {
                let is_on_cycle = cyclic.contains(&block);
                self.levels.insert(block, Level { depth, order, block, is_on_cycle });
                let ops = block.ops(ir).filter(|op| !op.has_trait::<IsolatedFromAbove>(ir));
                pending.extend(ops.flat_map(|op| op.regions(ir)).map(|&it| (it, depth + 1)));
            }
            all.extend(blocks);
        }
        all
    }

    /// The values that leave their blocks, and for where: the farthest first, `None` if out of sight.
    fn departures(
        &self,
        blocks: &[Block],
        aliases: &Aliases,
        consumed: &FxHashSet<Use>,
        ir: &Ir,
    ) -> Vec<(Value, Option<Level>)> {
        let mut all: Vec<_> = aliases.escaped.iter().map(|&it| (it, None)).collect();
        let mut dominance = Dominance::new();
        for &block in blocks {
            let level = |block: Option<Block>| self.levels.get(&block?).copied();
            if !block.is_entry(ir) {
                let dominator = level(dominance.immediate_dominator(ir, block));
                all.extend(block.arguments(ir).iter().map(|&it| (it, dominator)));
            }
            if let Some(exit) = block.terminator(ir).filter(|op| op.successors(ir).is_empty()) {
                let outer = level(block.parent_op(ir).and_then(|op| op.parent_block(ir)));
                all.extend(exit.operands(ir).iter().map(|&it| (it, outer)));
            }
            for op in block.ops(ir) {
                let is_plain =
                    |it: &Value| op.is::<Dealloc>(ir) && it.defined_by::<Alloc>(ir).is_some();
                let freed = freed_by(op, ir).into_iter().filter(|it| !is_plain(it));
                let operands = (0..op.operands(ir).len()).map(|index| Use { op, index });
                let taken = operands.filter(|it| consumed.contains(it)).map(|it| it.value(ir));
                all.extend(freed.chain(taken).map(|it| (it, None)));
            }
        }
        all.retain(|it| may_hold_address(it.0.ty(ir)));
        all.sort_by_key(|it| it.1.map(Level::rank));
        all
    }

    fn movable(
        &self,
        op: Op,
        reaches: &FxHashMap<Value, Option<Level>>,
        ir: &Ir,
    ) -> Option<Movable> {
        // Another op that allocates may also give its buffer contents.
        if !op.is::<Alloc>(ir) && !op.is::<Alloca>(ir) {
            return None;
        }
        let (buffer, level) = (op.results(ir)[0], self.levels[&op.parent_block(ir)?]);
        let reach = reaches.get(&buffer).copied().unwrap_or(Some(level))?;
        let reach = std::cmp::min_by_key(level, reach, |it| it.rank());
        let homes = op.operands(ir).iter().filter_map(|it| self.levels.get(&it.parent_block(ir)?));
        let bound = homes.copied().max_by_key(|it| it.rank());
        let frees = buffer.users(ir).filter(|it| it.is::<Dealloc>(ir)).collect();
        Some(Movable { op, level, reach, bound, frees })
    }
}

fn blocks_on_cycles(blocks: &[Block], ir: &Ir) -> FxHashSet<Block> {
    if blocks.len() < 2 {
        return FxHashSet::default();
    }
    let indices: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
    let successors = |block: &Block| block.successors(ir).iter().map(|it| indices[it]).collect();
    let components = Cycles::of(&blocks.iter().map(successors).collect::<Vec<_>>()).components;
    let cycles = components.into_iter().filter(|it| it.is_cyclic);
    cycles.flat_map(|it| it.members).map(|index| blocks[index]).collect()
}
