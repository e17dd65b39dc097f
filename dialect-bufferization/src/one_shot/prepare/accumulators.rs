//! Lets a loop compute the next value of a carried tensor in the buffer of the current one.
//!
//! Front ends give each op a new empty tensor, which in a loop is an allocation in each iteration:
//!
//! ```text
//! scf.for .. iter_args(%sum = ..) {                scf.for .. iter_args(%sum = ..) {
//!   %e = tensor.empty()                      =>
//!   %s = linalg.add ins(%sum, %x) outs(%e)           %s = linalg.add ins(%sum, %x) outs(%sum)
//!   scf.yield %s                                     scf.yield %s
//! ```
//!
//! The values stay the same, because the replaced operand is overwritten and has the same size.

use ir_core::bufferize::{Access, Origin};
use ir_core::prelude::*;

use super::erase_unused;
use super::producers::overwrites;
use crate::alias::Models;

/// How many ops are looked at on the way back from one yielded tensor.
const LONGEST_CHAIN: usize = 64;

pub(super) fn keep_in_place(branch: &dyn RegionBranch, models: &Models, ir: &mut Ir) -> Result {
    let (op, mut proposals) = (branch.op(), Vec::new());
    for exit in op.exits(ir) {
        let Some(block) = exit.parent_block(ir) else { continue };
        let is_back = |edge: &RegionEdge| {
            edge.target
                .zip(exit.parent_region(ir))
                .is_some_and(|(to, from)| to.index(ir) <= from.index(ir))
        };
        for edge in branch.edges(ir, exit).into_iter().filter(is_back) {
            for (&next, &phi) in edge.operands(ir, exit).iter().zip(edge.inputs(ir, op)) {
                if phi.ty(ir).is_tensor()
                    && let Some(current) = seen_from(block, phi, branch, ir)
                    && let Some(start) = start(next, current, block, models, ir)?
                {
                    proposals.push((start, current));
                }
            }
        }
    }
    for (start, current) in proposals {
        let old = start.value(ir);
        start.set(ir, current);
        erase_unused(&mut Rewriter::before(ir, op), vec![old]);
    }
    Ok(())
}

/// The argument of `block` that is `phi`, as in the body of an `scf.while`.
fn seen_from(block: Block, phi: Value, branch: &dyn RegionBranch, ir: &Ir) -> Option<Value> {
    if phi.parent_block(ir) == Some(block) {
        return Some(phi);
    }
    let forwarded = phi
        .uses(ir)
        .find(|at| at.op.parent_op(ir) == Some(branch.op()) && at.op.next(ir).is_none())?;
    let edge = branch
        .edges(ir, forwarded.op)
        .into_iter()
        .find(|it| it.target == block.parent_region(ir))?;
    edge.inputs(ir, branch.op()).get(forwarded.index.checked_sub(edge.first_operand)?).copied()
}

/// The earliest empty tensor on the way to `next` that `current` can stand in for.
fn start(
    mut next: Value,
    current: Value,
    block: Block,
    models: &Models,
    ir: &Ir,
) -> Result<Option<Use>> {
    let Some(uses) = models.uses_through_views(current, ir)? else { return Ok(None) };
    let (mut reads, mut found) = (Vec::new(), None);
    for at in uses {
        match models.model(at.op, ir)?.map(|model| model.access(ir, at.index)) {
            Some(Access::SHAPE_ONLY) => {}
            Some(access) if !access.writes() => reads.push((at, access)),
            _ => return Ok(None),
        }
    }
    for _ in 0..LONGEST_CHAIN {
        let Some((model, Origin::InPlace(index))) = models.origin(next, ir)? else { break };
        let (op, access) = (model.op(), model.access(ir, index));
        if op.parent_block(ir) != Some(block) || next.ty(ir) != current.ty(ir) {
            break;
        } else if !overwrites(access) {
            next = op.operands(ir)[index];
            continue;
        }
        let is_elementwise =
            |it: Access| it.has(Access::ELEMENTWISE) && access.has(Access::ELEMENTWISE);
        let is_in_lockstep = |&(at, read): &(Use, Access)| {
            at.op == op && at.value(ir) == current && is_elementwise(read)
        };
        let is_earlier =
            |at: Use| block.ancestor_of(ir, at.op).is_some_and(|it| it.is_before(ir, op));
        let is_dead = reads.iter().all(|read| is_in_lockstep(read) || is_earlier(read.0));
        if !is_dead || models.root(op.operands(ir)[index], ir)? != Some(Origin::Empty) {
            break;
        }
        if current.ty(ir).has_static_shape() || reads.iter().any(is_in_lockstep) {
            found = Some(Use { op, index });
        }
        // An elementwise op takes over the buffer of an input that dies there, so that input may start.
        let dies = |&(at, &input): &(usize, &Value)| {
            input.ty(ir) == current.ty(ir)
                && input != current
                && at != index
                && input.single_use(ir).is_some()
                && is_elementwise(model.access(ir, at))
        };
        let Some((_, &input)) = op.operands(ir).iter().enumerate().find(dies) else { break };
        next = input;
    }
    Ok(found)
}
