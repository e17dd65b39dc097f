//! `cf.br`.

use ir_core::prelude::*;

use crate::Cf;
use crate::edge::{Edge, only_entrance, skip_forwarding_blocks};

/// Goes on in another block, and hands it its arguments.
#[op(
    dialect = Cf,
    name = "br",
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict",
    traits(Pure),
    canonicalize(merge_blocks, skip_forwarding_blocks::<Branch>),
)]
pub struct Branch {
    #[operand(name = "destOperands")]
    dest_operands: Vec<AnyType>,
    #[successor(operands = dest_operands)]
    dest: Block,
}

impl Branch {
    /// The `cf.br` that alone leads to `block`.
    fn only_way_to(ir: &Ir, block: Block) -> Option<Self> {
        let branch = only_entrance(ir, block)?.cast::<Self>(ir)?;
        // Only an unreachable branch can hand a block its own values.
        let is_own = |operand: &Value| operand.parent_block(ir) == Some(block);
        (!branch.dest_operands(ir).iter().any(is_own)).then_some(branch)
    }
}

/// A block that only this branch leads to becomes part of the branch's own. A chain of such blocks
/// is merged from its start, so that each op moves once.
#[pattern]
fn merge_blocks(op: Branch, rw: &mut Rewriter) -> Option<()> {
    let start = op.parent_block(rw).filter(|&block| Branch::only_way_to(rw, block).is_none())?;
    let last_branch =
        |ir: &Ir| Branch::only_way_to(ir, start.last_op(ir)?.cast::<Branch>(ir)?.dest(ir));
    let mut changed = None;
    while let Some(branch) = last_branch(rw) {
        let edge = Edge::of(rw, *branch, 0);
        rw.erase(branch);
        rw.inline_block(edge.block, InsertPoint::End(start), &edge.operands);
        changed = Some(());
    }
    changed
}
