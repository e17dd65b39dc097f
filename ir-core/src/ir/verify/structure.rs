//! Checks what holds for ops of every kind: where values may be used, and how blocks end.

use super::Dominance;
use crate::data::diagnostic::{Error, Result};
use crate::ir::storage::{Ir, Op, Outline};
use crate::{bail, ensure};

#[inline]
pub(super) fn check_operands(op: Op, ir: &Ir, dominance: &mut Dominance) -> Result {
    for (index, &value) in op.operands(ir).iter().enumerate() {
        if op.follows_in_block(ir, value) {
            continue;
        }
        ensure!(!value.is_erased(ir), "uses a value that was erased as operand #{index}");
        let fault = if !op.may_see(value) {
            "is defined outside the op around it, which is isolated from above"
        } else if !dominance.is_available(ir, value, op) {
            "is not defined on every path that leads here"
        } else {
            continue;
        };
        let error = Error::new(format!("cannot use operand #{index}: it {fault}"));
        return Err(error.note(value.location(ir), "it is defined here"));
    }
    Ok(())
}

#[inline]
pub(super) fn check_blocks(
    &Outline { op, def, regions, successors }: &Outline<'_>,
    ir: &Ir,
) -> Result {
    if def.layout().is_terminator || !successors.is_empty() {
        ensure!(op.next(ir).is_none(), "ends a block, but is followed by another op");
    }
    for block in successors {
        let is_near = !block.is_erased(ir) && block.parent_region(ir) == op.parent_region(ir);
        ensure!(is_near, "branches to a block that is not in its region");
        ensure!(!block.is_entry(ir), "cannot branch to the first block of its region");
    }
    for &region in regions {
        let may_fall_off = region.single_block(ir).is_some()
            && (!def.is_registered() || region.def(ir).is_some_and(|def| def.no_terminator));
        for block in region.blocks(ir).filter(|_| !may_fall_off) {
            match block.last_op(ir) {
                Some(last) if last.def(ir).may_be_terminator() => {}
                Some(last) => return Err(last.error(ir, "ends its block, but is no terminator")),
                None => bail!("has an empty block, which needs a terminator"),
            }
        }
    }
    Ok(())
}
