//! Removes what only control flow keeps alive: unreachable blocks, and values that are passed from
//! block to block but never used.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::storage::{Block, Definition, Ir, Op, Region, Rewriter, SideTable, Value};

/// The regions of `ops` that have more than one block.
pub(super) fn branching_regions(ops: impl Iterator<Item = Op>, ir: &Ir) -> Vec<Region> {
    let mut branching = Vec::new();
    for op in ops {
        branching.extend(op.regions(ir).iter().filter(|it| it.entry(ir) != it.last_block(ir)));
    }
    branching
}

/// Tells whether it erased a block. Each region must come before those in it.
pub(super) fn erase_unreachable_blocks(regions: &[Region], ir: &mut Ir) -> bool {
    let mut unreachable = Vec::new();
    for region in regions.iter().rev() {
        let mut pending = Vec::from_iter(region.entry(ir));
        let mut reached = FxHashSet::from_iter(region.entry(ir));
        while let Some(block) = pending.pop() {
            pending.extend(block.successors(ir).iter().filter(|&&next| reached.insert(next)));
        }
        unreachable.extend(region.blocks(ir).filter(|block| !reached.contains(block)));
    }
    // The branches go first, because they name the blocks.
    for &block in &unreachable {
        if let Some(branch) = block.last_op(ir) {
            Rewriter::before(ir, branch).erase(branch);
        }
    }
    unreachable.iter().for_each(|&block| Rewriter::at_end(ir, block).erase_block(block));
    !unreachable.is_empty()
}

/// One successor of a branch, and the operands that it is handed.
struct Edge {
    branch: Op,
    successor: usize,
    operands: Range<usize>,
}

/// Which values are needed. A value is taken for dead until a needed op uses it.
#[derive(Default)]
struct Liveness {
    live: SideTable<Value, bool>,
    pending: Vec<Value>,
    live_ops: SideTable<Op, bool>,
    edges: FxHashMap<Block, Vec<Edge>>,
}

impl Liveness {
    fn mark(&mut self, values: &[Value]) {
        let live = &mut self.live;
        self.pending.extend(values.iter().filter(|&&it| !std::mem::replace(&mut live[it], true)));
    }

    fn mark_op(&mut self, op: Op, ir: &Ir) {
        if std::mem::replace(&mut self.live_ops[op], true) {
            return;
        }
        if op.successors(ir).is_empty() {
            return self.mark(op.operands(ir));
        }
        let mut is_forwarded = vec![false; op.operands(ir).len()];
        for (successor, &block) in op.successors(ir).iter().enumerate() {
            match op.successor_operands(ir, successor) {
                Some(operands) if operands.len() == block.arguments(ir).len() => {
                    is_forwarded[operands.clone()].fill(true);
                    self.edges.entry(block).or_default().push(Edge {
                        branch: op,
                        successor,
                        operands,
                    });
                }
                _ => self.mark(block.arguments(ir)),
            }
        }
        let own = op.operands(ir).iter().zip(is_forwarded).filter(|(_, forwarded)| !forwarded);
        own.for_each(|(&operand, _)| self.mark(&[operand]));
    }

    fn compute(ops: &[Op], ir: &Ir) -> Self {
        let mut this = Self::default();
        ops.iter().filter(|op| !op.is_removable(ir)).for_each(|&op| this.mark_op(op, ir));
        while let Some(value) = this.pending.pop() {
            match value.definition(ir) {
                Definition::Result(op, _) => this.mark_op(op, ir),
                Definition::Argument(block, index) => {
                    let edges = this.edges.get(&block).into_iter().flatten();
                    let handed = edges.map(|it| it.branch.operands(ir)[it.operands.start + index]);
                    this.mark(&handed.collect::<Vec<_>>());
                }
            }
        }
        this
    }
}

/// Erases the dead among `ops`, and the dead arguments of the blocks of `regions` other than their
/// first. Tells whether it erased any.
pub(super) fn erase_dead_values(ops: &[Op], regions: &[Region], ir: &mut Ir) -> bool {
    let liveness = Liveness::compute(ops, ir);
    let mut changed = false;
    let blocks: Vec<Block> = regions.iter().flat_map(|region| region.blocks(ir).skip(1)).collect();
    for block in blocks {
        let keep: Vec<bool> = block.arguments(ir).iter().map(|&it| liveness.live[it]).collect();
        if !keep.contains(&false) {
            continue;
        }
        for Edge { branch, successor, .. } in liveness.edges.get(&block).into_iter().flatten() {
            // The operands of another successor may have gone since the edge was noted.
            let range = branch.successor_operands(ir, *successor).unwrap_or_default();
            let handed = branch.operands(ir)[range].iter().zip(&keep);
            let kept: Vec<Value> = handed.filter(|it| *it.1).map(|it| *it.0).collect();
            branch.set_successor_operands(ir, *successor, &kept);
        }
        block.erase_arguments(ir, |index| !keep[index]);
        changed = true;
    }
    for &op in ops.iter().rev().filter(|&&op| !liveness.live_ops[op]) {
        Rewriter::before(ir, op).erase(op);
        changed = true;
    }
    changed
}
