//! Where each node of the [`Graph`] is last used. A use in a region counts for the op around it.
//!
//! This is the usual backward fixed point over the blocks of each region. Blocks whose sets of live
//! nodes are alike share their storage, so many buffers that stay live across many blocks cost little.

use ir_core::analysis::BitSet;
use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::FxHashMap;

use super::graph::{Base, Bases, FOREIGN, Graph, is_ordered};

/// An op that uses or defines tracked memory, has regions, or ends its block.
pub(super) struct Step {
    pub op: Op,
    /// What its regions use from outside.
    pub captured: Bases,
    uses: Bases,
    /// What it uses that nothing after it does.
    pub last_uses: Bases,
    /// Its results that are nodes, each with whether it is used.
    pub defined: Vec<(Base, bool)>,
}

#[derive(Default)]
pub(super) struct BlockLiveness {
    /// What is defined elsewhere, and used in the block or after it.
    pub live_in: BitSet,
    /// Its arguments that are nodes, each with whether it is used.
    pub arguments: Vec<(Base, bool)>,
    pub steps: Vec<Step>,
}

impl BlockLiveness {
    /// Goes backwards through the block from `live`, and tells whether its `live_in` has changed.
    fn update(&mut self, mut live: BitSet) -> bool {
        for step in self.steps.iter_mut().rev() {
            step.defined.iter_mut().for_each(|(base, is_used)| *is_used = live.remove(*base));
            step.last_uses = step.uses.iter().copied().filter(|&base| live.insert(base)).collect();
        }
        self.arguments.iter_mut().for_each(|(base, is_used)| *is_used = live.remove(*base));
        std::mem::replace(&mut self.live_in, live) != self.live_in
    }
}

#[derive(Default)]
pub(super) struct Liveness {
    pub blocks: FxHashMap<Block, BlockLiveness>,
    /// The reachable blocks of each region that is looked into, in reverse post-order.
    pub regions: FxHashMap<Region, Vec<Block>>,
}

impl Liveness {
    pub fn of(body: Region, ir: &Ir, graph: &Graph) -> Self {
        let mut liveness = Self::default();
        liveness.add_region(body, ir, graph);
        liveness
    }

    /// Returns what the region uses from outside.
    fn add_region(&mut self, region: Region, ir: &Ir, graph: &Graph) -> Bases {
        let blocks = region.reverse_post_order(ir);
        for &block in &blocks {
            let steps = block.ops(ir).filter_map(|op| self.step(op, ir, graph)).collect();
            let arguments =
                block.arguments(ir).iter().filter_map(|&it| Some((graph.node_of(it)?, false)));
            let liveness =
                BlockLiveness { arguments: arguments.collect(), steps, ..Default::default() };
            self.blocks.insert(block, liveness);
        }
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for block in blocks.iter().rev() {
                let mut live_out = BitSet::default();
                block
                    .successors(ir)
                    .iter()
                    .for_each(|next| live_out.union_with(&self.blocks[next].live_in));
                let grew = self.blocks.get_mut(block).is_some_and(|it| it.update(live_out));
                is_changed |= grew && !block.is_entry(ir);
            }
        }
        let captured = blocks.first().map(|entry| self.blocks[entry].live_in.iter().collect());
        self.regions.insert(region, blocks);
        captured.unwrap_or_default()
    }

    fn step(&mut self, op: Op, ir: &Ir, graph: &Graph) -> Option<Step> {
        let mut captured = Bases::new();
        for &region in op.regions(ir) {
            match is_ordered(region, ir) {
                true => captured.extend(stack::grow(|| self.add_region(region, ir, graph))),
                false => captured.extend(graph.captured(op, ir)),
            }
        }
        let (mut uses, is_last) = (graph.tracked(op.operands(ir)), op.next(ir).is_none());
        uses.extend_from_slice(&captured);
        if is_last && let Some(pinned) = op.parent_block(ir).and_then(|it| graph.pinned.get(&it)) {
            uses.extend(pinned.iter().map(|&it| graph.resolve(it)).filter(|&it| it != FOREIGN));
        }
        let defined: Vec<_> =
            op.results(ir).iter().filter_map(|&it| Some((graph.node_of(it)?, false))).collect();
        let is_idle = uses.is_empty() && defined.is_empty() && op.regions(ir).is_empty();
        (!is_idle || is_last).then_some(Step {
            op,
            captured,
            uses,
            last_uses: Bases::new(),
            defined,
        })
    }
}
