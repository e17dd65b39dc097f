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
    ///
    /// Otherwise those blocks are made to lead there too, so that no chain is followed twice.
    pub fn shortcut(&self, ir: &mut Ir) -> Option<Self> {
        let (mut chain, mut seen) = (Vec::new(), HashSet::new());
        let mut block = self.block;
        while let Some(branch) = forwarding_branch(ir, block) {
            if !seen.insert(block) {
                return None;
            }
            chain.push(branch);
            block = branch.dest(ir);
        }
        for &[branch, next] in chain.array_windows().rev() {
            Self::of(ir, *branch, 0).followed_by(ir, next).assign(ir, *branch, 0);
        }
        Some(self.followed_by(ir, *chain.first()?))
    }

    /// This edge and that of the `branch` in its block, as one.
    fn followed_by(&self, ir: &Ir, branch: Branch) -> Self {
        let forwarded = |&operand: &Value| match operand.definition(ir) {
            Definition::Argument(block, index) if block == self.block => self.operands[index],
            _ => operand,
        };
        let operands = branch.dest_operands(ir).iter().map(forwarded).collect();
        Self { block: branch.dest(ir), operands }
    }

    /// Makes this the successor of `branch` at `index`.
    fn assign(&self, ir: &mut Ir, branch: Op, index: usize) {
        branch.set_successor(ir, index, self.block);
        branch.set_successor_operands(ir, index, &self.operands);
    }
}

/// The branch that is all there is in `block`, if no later block uses the arguments.
fn forwarding_branch(ir: &Ir, block: Block) -> Option<Branch> {
    let branch = block.first_op(ir)?.cast::<Branch>(ir)?;
    let mut users = block.arguments(ir).iter().flat_map(|argument| argument.users(ir));
    users.all(|user| user == *branch).then_some(branch)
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
            edge.assign(rw, op, index);
            changed = Some(());
        }
    }
    changed
}
