//! Which blocks and ops come before which on every path.

use rustc_hash::FxHashSet;

use crate::ir::storage::{Block, Definition, Ir, Op, Region, SideTable, Value};

/// Answers questions of dominance. It keeps a tree for each region of several blocks that it was
/// asked about, so make a new one after changing blocks or branches.
#[derive(Default)]
pub struct Dominance {
    nodes: SideTable<Block, Node>,
}

/// A block's place in the dominator tree of its region.
#[derive(Clone, Copy, Default)]
enum Node {
    /// The tree has yet to be built.
    #[default]
    Unknown,
    /// Only while the tree is built: it is yet to be reached.
    Unseen,
    /// Only while the tree is built: its place in reverse post-order.
    Numbered(u32),
    Unreachable,
    Reached {
        parent: Option<Block>,
        /// When a walk of the tree enters it.
        start: u32,
        /// How many blocks it dominates.
        count: u32,
    },
}

impl Region {
    /// The blocks that can be reached, each before its successors unless a loop leads back to them.
    pub fn reverse_post_order(self, ir: &Ir) -> Vec<Block> {
        if self.entry(ir) == self.last_block(ir) {
            return Vec::from_iter(self.entry(ir));
        }
        let mut unseen = FxHashSet::from_iter(self.blocks(ir));
        self.order_blocks(ir, |block| unseen.remove(&block))
    }

    /// `is_new` is true once for each block of this region. The verifier gets here before it has seen
    /// that no branch leads elsewhere.
    fn order_blocks(self, ir: &Ir, mut is_new: impl FnMut(Block) -> bool) -> Vec<Block> {
        let entry = self.entry(ir).filter(|&entry| is_new(entry));
        let mut stack = Vec::from_iter(entry.map(|entry| (entry, entry.successors(ir))));
        let mut order = Vec::new();
        while let Some((block, successors)) = stack.last_mut() {
            match successors.split_off_last() {
                Some(&next) if is_new(next) => stack.push((next, next.successors(ir))),
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }
}

impl Dominance {
    /// One that knows no region yet.
    pub fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn node(&mut self, ir: &Ir, block: Block) -> Node {
        if let Node::Unknown = self.nodes[block]
            && let Some(region) = block.parent_region(ir)
        {
            self.build_tree(region, ir);
        }
        self.nodes[block]
    }

    /// Iterates to a fixed point, which a graph without irreducible loops reaches in one round.
    #[cold]
    fn build_tree(&mut self, region: Region, ir: &Ir) {
        const UNSET: usize = usize::MAX;
        let count = region.blocks(ir).inspect(|&block| self.nodes[block] = Node::Unseen).count();
        let blocks = region.order_blocks(ir, |block| {
            let is_new = matches!(self.nodes[block], Node::Unseen);
            if is_new {
                self.nodes[block] = Node::Numbered(0);
            }
            is_new
        });
        blocks
            .iter()
            .zip(0..)
            .for_each(|(&block, number)| self.nodes[block] = Node::Numbered(number));
        // Each edge as its target and its source, with the deepest source of a block first, so that
        // the climbs of one block add up to one path.
        let mut edges = Vec::with_capacity(2 * blocks.len());
        for (target, block) in blocks.iter().enumerate().skip(1) {
            let first = edges.len();
            for source in block.predecessors(ir) {
                if let Node::Numbered(source) = self.nodes[source] {
                    edges.push((target, source as usize));
                }
            }
            edges[first..].sort_unstable_by(|a, b| b.cmp(a));
        }

        let mut parents = vec![UNSET; blocks.len()];
        parents[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for edges in edges.chunk_by(|a, b| a.0 == b.0) {
                let meet = |mut a: usize, mut b: usize| {
                    while a != b {
                        if a > b { a = parents[a] } else { b = parents[b] }
                    }
                    a
                };
                let block = edges[0].0;
                let known = edges.iter().map(|edge| edge.1).filter(|&it| parents[it] != UNSET);
                let parent = known.reduce(meet).unwrap_or(0);
                changed |= std::mem::replace(&mut parents[block], parent) != parent;
            }
        }

        if blocks.len() < count {
            region.blocks(ir).for_each(|block| self.nodes[block] = Node::Unreachable);
        }
        let mut counts = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|block| counts[parents[block]] += counts[block]);
        self.nodes[blocks[0]] = Node::Reached { parent: None, start: 0, count: counts[0] };
        let mut next_child = vec![1; blocks.len()];
        for block in 1..blocks.len() {
            let (parent, count) = (parents[block], counts[block]);
            let start = next_child[parent];
            (next_child[parent], next_child[block]) = (start + count, start + 1);
            self.nodes[blocks[block]] =
                Node::Reached { parent: Some(blocks[parent]), start, count };
        }
    }

    /// Whether a path leads to `block` from the first block of its region.
    pub fn is_reachable(&mut self, ir: &Ir, block: Block) -> bool {
        block.is_entry(ir) || matches!(self.node(ir, block), Node::Reached { .. })
    }

    /// The last other block that every path to `block` goes through.
    pub fn immediate_dominator(&mut self, ir: &Ir, block: Block) -> Option<Block> {
        if let Node::Reached { parent, .. } = self.node(ir, block) { parent } else { None }
    }

    /// Whether every path to `b` goes through `a`, which is in the same region.
    #[inline]
    pub fn block_dominates(&mut self, ir: &Ir, a: Block, b: Block) -> bool {
        if a == b || a.is_entry(ir) {
            return true;
        }
        match (self.node(ir, b), self.nodes[a]) {
            (Node::Reached { start: inner, .. }, Node::Reached { start, count, .. }) => {
                (start..start + count).contains(&inner)
            }
            (inner, _) => matches!(inner, Node::Unreachable),
        }
    }

    /// Whether `a` has ended on every path to `b`, which may be in a region further in.
    #[inline]
    pub fn precedes(&mut self, ir: &Ir, a: Op, b: Op) -> bool {
        if a.is_before(ir, b) {
            return true;
        }
        let Some(block) = a.parent_block(ir) else { return false };
        self.reaches(ir, block, b, |b| a.is_before(ir, b))
    }

    /// Whether `op` may use `value`. In a graph region, and in a block that is never reached, order
    /// does not matter.
    #[inline]
    pub fn is_available(&mut self, ir: &Ir, value: Value, op: Op) -> bool {
        match value.definition(ir) {
            Definition::Argument(block, _) => self.reaches(ir, block, op, |_| true),
            Definition::Result(defining, _) => {
                self.precedes(ir, defining, op) || self.is_unordered(ir, defining, op)
            }
        }
    }

    #[cold]
    fn is_unordered(&mut self, ir: &Ir, defining: Op, op: Op) -> bool {
        let Some(region) = defining.parent_region(ir) else { return false };
        region.ancestor_of(ir, op).is_some()
            && (region.is_graph(ir)
                || op.parent_block(ir).is_some_and(|it| !self.is_reachable(ir, it)))
    }

    /// Whether `block` dominates `op`; within the block, whether `within` accepts it or its ancestor.
    #[inline]
    fn reaches(&mut self, ir: &Ir, block: Block, op: Op, within: impl Fn(Op) -> bool) -> bool {
        if op.parent_block(ir) == Some(block) {
            return within(op);
        }
        let ancestor = block.parent_region(ir).and_then(|region| region.ancestor_of(ir, op));
        match ancestor.and_then(|op| Some((op, op.parent_block(ir)?))) {
            Some((op, its_block)) if its_block == block => within(op),
            Some((_, its_block)) => self.block_dominates(ir, block, its_block),
            None => false,
        }
    }
}
