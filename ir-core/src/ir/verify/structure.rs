//! Checks what holds for ops of every kind: where values may be used, and how blocks end.

use super::Dominance;
use crate::data::diagnostic::{Error, Result};
use crate::ir::storage::{Ir, Op, OpView, Reach, Value};
use crate::{bail, ensure};

#[inline(always)]
pub(super) fn check_operands(op: OpView<'_>, ir: &Ir, dominance: &mut Dominance) -> Result {
    for (index, &value) in op.operands().iter().enumerate() {
        match op.reach(value) {
            Reach::Dominates => {}
            Reach::Across(from, to) if dominance.block_dominates(ir, from, to) => {}
            _ => check_operand(op.op, index, value, ir, dominance)?,
        }
    }
    Ok(())
}

#[cold]
fn check_operand(op: Op, index: usize, value: Value, ir: &Ir, dominance: &mut Dominance) -> Result {
    ensure!(!value.is_erased(ir), "uses a value that was erased as operand #{index}");
    let fault = if !op.may_see(value) {
        "is defined outside the op around it, which is isolated from above"
    } else if !dominance.is_available(ir, value, op) {
        "is not defined on every path that leads here"
    } else {
        return Ok(());
    };
    let error = Error::new(format!("cannot use operand #{index}: it {fault}"));
    Err(error.note(value.location(ir), "it is defined here"))
}

#[inline(always)]
pub(super) fn check_blocks(op: OpView<'_>, ir: &Ir) -> Result {
    if op.layout().is_terminator || !op.successors().is_empty() {
        ensure!(op.is_last(), "ends a block, but is followed by another op");
    }
    if op.is_plain() { Ok(()) } else { check_own_blocks(op.op, ir) }
}

/// Checks the blocks that `op` branches to, and those in it.
#[inline(never)]
fn check_own_blocks(op: Op, ir: &Ir) -> Result {
    let view = op.view(ir);
    let (def, regions) = (view.def(), view.regions());
    for &block in view.successors() {
        let is_near = view.is_beside(block);
        ensure!(is_near, "branches to a block that is not in its region");
        ensure!(!block.is_entry(ir), "cannot branch to the first block of its region");
    }
    for &region in regions {
        let may_fall_off = || {
            region.single_block(ir).is_some()
                && (!def.is_registered() || region.def(ir).is_some_and(|def| def.no_terminator))
        };
        for block in region.blocks(ir) {
            match block.last_op(ir) {
                Some(last) if last.layout(ir).may_be_terminator => {}
                _ if may_fall_off() => {}
                Some(last) => return Err(last.error(ir, "ends its block, but is no terminator")),
                None => bail!("has an empty block, which needs a terminator"),
            }
        }
    }
    Ok(())
}
