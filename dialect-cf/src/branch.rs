//! `cf.br`.

use ir_core::prelude::*;

use crate::Cf;
use crate::edge::{only_entrance, skip_forwarding_blocks};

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

/// A block that only this branch leads to becomes part of the branch's own.
#[pattern]
fn merge_blocks(op: Branch, rw: &mut Rewriter) -> Option<()> {
    let (from, to, operands) = (op.parent_block(rw)?, op.dest(rw), op.dest_operands(rw));
    only_entrance(rw, to)?;
    // Only an unreachable branch can hand a block its own values.
    if operands.iter().any(|operand| operand.parent_block(rw) == Some(to)) {
        return None;
    }
    let operands = operands.to_vec();
    rw.erase(op);
    rw.inline_block(to, InsertPoint::End(from), &operands);
    Some(())
}
