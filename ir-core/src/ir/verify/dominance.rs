//! Which blocks and ops come before which on every path.

use rustc_hash::FxHashMap;

use crate::ir::storage::{Block, Definition, Ir, Op, Region, Value};

/// Answers questions of dominance. It keeps a tree for each region of several blocks that it was
/// asked about, so make a new one after changing blocks or branches.
#[derive(Default)]
pub struct Dominance {
    trees: FxHashMap<Region, Tree>,
}

/// The reachable blocks of a region, numbered in reverse post-order.
struct Tree {
    numbers: FxHashMap<Block, usize>,
    blocks: Vec<Block>,
    parents: Vec<usize>,
    /// When a walk of the tree enters each block, and how many blocks it dominates.
    spans: Vec<(usize, usize)>,
}

impl Region {
    /// The blocks that can be reached, each before its successors unless a loop leads back to them.
    pub fn reverse_post_order(self, ir: &Ir) -> Vec<Block> {
        let Some(entry) = self.entry(ir) else { return Vec::new() };
        if entry.next(ir).is_none() {
            return vec![entry];
        }
        let mut seen = rustc_hash::FxHashSet::from_iter([entry]);
        let (mut order, mut stack) = (Vec::new(), vec![(entry, entry.successors(ir))]);
        while let Some((block, successors)) = stack.last_mut() {
            match successors.split_off_last() {
                Some(&next) if next.is_erased(ir) || !seen.insert(next) => {}
                Some(&next) => stack.push((next, next.successors(ir))),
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

impl Tree {
    /// Iterates to a fixed point, which a graph without irreducible loops reaches in one round.
    fn of(region: Region, ir: &Ir) -> Self {
        const UNSET: usize = usize::MAX;
        let blocks = region.reverse_post_order(ir);
        let numbers: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let predecessors = |block: &Block| {
            let mut all: Vec<usize> =
                block.predecessors(ir).filter_map(|it| numbers.get(&it).copied()).collect();
            // From the deepest up, so that the climbs of one block add up to one path.
            all.sort_unstable_by(|a, b| b.cmp(a));
            all
        };
        let predecessors: Vec<Vec<usize>> = blocks.iter().map(predecessors).collect();
        let mut parents = vec![UNSET; blocks.len()];
        parents[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in 1..blocks.len() {
                let meet = |mut a: usize, mut b: usize| {
                    while a != b {
                        if a > b { a = parents[a] } else { b = parents[b] }
                    }
                    a
                };
                let known = predecessors[block].iter().copied().filter(|&it| parents[it] != UNSET);
                let parent = known.reduce(meet).unwrap_or(0);
                changed |= std::mem::replace(&mut parents[block], parent) != parent;
            }
        }

        let mut spans = vec![(0, 1); blocks.len()];
        (1..blocks.len()).rev().for_each(|block| spans[parents[block]].1 += spans[block].1);
        let mut next_child = vec![1; blocks.len()];
        for block in 1..blocks.len() {
            spans[block].0 = next_child[parents[block]];
            next_child[parents[block]] += spans[block].1;
            next_child[block] = spans[block].0 + 1;
        }
        Self { numbers, blocks, parents, spans }
    }
}

impl Dominance {
    /// One that knows no region yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn tree(&mut self, ir: &Ir, block: Block) -> Option<&Tree> {
        let region = block.parent_region(ir)?;
        Some(self.trees.entry(region).or_insert_with(|| Tree::of(region, ir)))
    }

    /// Whether a path leads to `block` from the first block of its region.
    pub fn is_reachable(&mut self, ir: &Ir, block: Block) -> bool {
        block.is_entry(ir) || self.tree(ir, block).is_some_and(|it| it.numbers.contains_key(&block))
    }

    /// The last other block that every path to `block` goes through.
    pub fn immediate_dominator(&mut self, ir: &Ir, block: Block) -> Option<Block> {
        let tree = self.tree(ir, block)?;
        let number = *tree.numbers.get(&block).filter(|&&number| number > 0)?;
        Some(tree.blocks[tree.parents[number]])
    }

    /// Whether every path to `b` goes through `a`, which is in the same region.
    pub fn block_dominates(&mut self, ir: &Ir, a: Block, b: Block) -> bool {
        if a == b || a.is_entry(ir) {
            return true;
        }
        self.tree(ir, b).is_some_and(|tree| match (tree.numbers.get(&a), tree.numbers.get(&b)) {
            (_, None) => true,
            (None, _) => false,
            (Some(&a), Some(&b)) => {
                (tree.spans[a].0..tree.spans[a].0 + tree.spans[a].1).contains(&tree.spans[b].0)
            }
        })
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
