//! Where each [`Base`] of a function is last used. A use in a region counts for the op around it.

use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Base, Bases, Graph, is_ordered};

/// An op that uses or defines tracked memory, has regions, or ends its block.
pub(super) struct Step {
    pub op: Op,
    /// What its regions use from outside.
    pub captured: Bases,
    /// What it uses that nothing after it does.
    pub last_uses: Bases,
    /// Its results that are nodes, each with whether it is used.
    pub defined: Vec<(Base, bool)>,
}

#[derive(Default)]
pub(super) struct BlockLiveness {
    /// What is defined elsewhere, and used in the block or after it.
    pub live_in: Vec<Base>,
    /// Its arguments that are nodes, each with whether it is used.
    pub arguments: Vec<(Base, bool)>,
    pub steps: Vec<Step>,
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
    fn add_region(&mut self, region: Region, ir: &Ir, graph: &Graph) -> Vec<Base> {
        let blocks = region.reverse_post_order(ir);
        let mut steps = Vec::with_capacity(blocks.len());
        for block in &blocks {
            steps.push(block.ops(ir).filter_map(|op| self.step(op, ir, graph)).collect::<Vec<_>>());
        }
        let live_in = live_in(&blocks, &steps, ir, graph);
        for (&block, mut steps) in blocks.iter().zip(steps) {
            let live_out = block.successors(ir).iter().filter_map(|next| live_in.get(next));
            let mut live: FxHashSet<Base> = live_out.flatten().copied().collect();
            for step in steps.iter_mut().rev() {
                step.defined.iter_mut().for_each(|(base, is_used)| *is_used = live.remove(base));
                step.last_uses.retain(|base| live.insert(*base));
            }
            let arguments = block.arguments(ir).iter().filter_map(|&it| graph.node_of(it));
            let arguments = arguments.map(|base| (base, live.remove(&base))).collect();
            let mut live_in: Vec<Base> = live.into_iter().collect();
            live_in.sort_unstable();
            self.blocks.insert(block, BlockLiveness { live_in, arguments, steps });
        }
        let captured = blocks.first().map(|entry| self.blocks[entry].live_in.clone());
        self.regions.insert(region, blocks);
        captured.unwrap_or_default()
    }

    /// The step of `op`, with all its uses as `last_uses` for now.
    fn step(&mut self, op: Op, ir: &Ir, graph: &Graph) -> Option<Step> {
        let mut captured = Bases::new();
        for &region in op.regions(ir) {
            match is_ordered(region, ir) {
                true => captured.extend(stack::grow(|| self.add_region(region, ir, graph))),
                false => captured.extend(graph.captured(op, ir)),
            }
        }
        let mut last_uses = graph.tracked(op.operands(ir));
        last_uses.extend_from_slice(&captured);
        let nodes = op.results(ir).iter().filter_map(|&result| graph.node_of(result));
        let defined: Vec<_> = nodes.map(|base| (base, false)).collect();
        let is_idle = last_uses.is_empty() && defined.is_empty() && op.regions(ir).is_empty();
        (!is_idle || op.next(ir).is_none()).then_some(Step { op, captured, last_uses, defined })
    }
}

/// Marks each use live on all paths back to its definition. A lone block needs none of this.
fn live_in(
    blocks: &[Block],
    steps: &[Vec<Step>],
    ir: &Ir,
    graph: &Graph,
) -> FxHashMap<Block, FxHashSet<Base>> {
    if blocks.len() == 1 {
        return FxHashMap::default();
    }
    let mut live: FxHashMap<_, _> = blocks.iter().map(|&it| (it, FxHashSet::default())).collect();
    for (&block, steps) in blocks.iter().zip(steps) {
        for &base in steps.iter().flat_map(|step| &step.last_uses) {
            let (home, mut pending) = (graph.value(base).parent_block(ir), vec![block]);
            while let Some(block) = pending.pop() {
                if Some(block) != home && live.get_mut(&block).is_some_and(|it| it.insert(base)) {
                    pending.extend(block.predecessors(ir));
                }
            }
        }
    }
    live
}
