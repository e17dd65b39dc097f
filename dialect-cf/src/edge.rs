//! What the patterns of all branches do with one of their successors.

use std::collections::HashSet;

use ir_core::prelude::*;

use crate::Branch;

/// A successor, with the values that its arguments get.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Edge {
    pub block: Block,
    pub operands: Vec<Value>,
}

impl Edge {
    /// The successor of `branch` at `index`.
    pub fn of(ir: &Ir, branch: Op, index: usize) -> Self {
        let range = branch.successor_operands(ir, index).unwrap_or_default();
        Self { block: branch.successors(ir)[index], operands: branch.operands(ir)[range].to_vec() }
    }

    /// Replaces `branch` with a `cf.br` along this edge.
    pub fn take(&self, rw: &mut Rewriter<'_>, branch: impl AsOp) -> Option<()> {
        rw.replace_with(branch, Branch::build(&self.operands, self.block));
        Some(())
    }

    /// Where this edge leads after the blocks that only branch on; `None` if there is no such
    /// block, or they form a loop.
    pub fn shortcut(&self, ir: &Ir) -> Option<Self> {
        let mut edge = self.step(ir)?;
        let mut seen = HashSet::from([self.block]);
        while let Some(next) = edge.step(ir) {
            if !seen.insert(edge.block) {
                return None;
            }
            edge = next;
        }
        Some(edge)
    }

    fn step(&self, ir: &Ir) -> Option<Self> {
        let branch = self.block.first_op(ir)?.cast::<Branch>(ir)?;
        // Later blocks can use the arguments only while this one is on the way to them.
        let arguments = self.block.arguments(ir);
        if arguments.iter().any(|argument| argument.users(ir).any(|user| user != *branch)) {
            return None;
        }
        let forwarded = |&operand: &Value| match operand.definition(ir) {
            Definition::Argument(block, index) if block == self.block => self.operands[index],
            _ => operand,
        };
        Some(Self {
            block: branch.dest(ir),
            operands: branch.dest_operands(ir).iter().map(forwarded).collect(),
        })
    }
}

/// The one branch that leads to `block`, if just one edge does.
pub(crate) fn only_entrance(ir: &Ir, block: Block) -> Option<Op> {
    let mut branches = block.branches(ir);
    (branches.len() == 1).then(|| branches.next())?.filter(|it| it.parent_block(ir) != Some(block))
}

/// Branches past the blocks that only branch on.
#[pattern]
pub(crate) fn skip_forwarding_blocks<T: OpHandle>(op: T, rw: &mut Rewriter) -> Option<()> {
    let (op, mut changed) = (op.op(), None);
    for index in 0..op.successors(rw).len() {
        if let Some(edge) = Edge::of(rw, op, index).shortcut(rw) {
            op.set_successor(rw, index, edge.block);
            op.set_successor_operands(rw, index, &edge.operands);
            changed = Some(());
        }
    }
    changed
}
