//! Repeats ops that cost less than the copies that sharing their results would.

use ir_core::bufferize::{Access, Origin};
use ir_core::prelude::*;

use crate::one_shot::scope::{Unit, anchor};

/// Whether the op sets all of its one result cheaply, and does nothing else.
pub(super) fn is_repeatable(model: &dyn Bufferizable, ir: &Ir) -> bool {
    matches!(model.op().results(ir), [result] if result.ty(ir).is_tensor())
        && model.is_cheap(ir)
        && matches!(model.origin(ir, 0), Origin::InPlace(dest) if overwrites(model.access(ir, dest)))
        && model.op().is_effect_free(ir)
}

pub(super) fn overwrites(access: Access) -> bool {
    access.has(Access::OVERWRITE) && !access.has(Access::READ.and(Access::WRITE))
}

/// Gives each op that updates the result of `producer` a result of its own.
pub(super) fn repeat_for_writers(producer: Op, unit: &Unit, ir: &mut Ir) -> Result {
    let (result, Some(block)) = (producer.results(ir)[0], producer.parent_block(ir)) else {
        return Ok(());
    };
    let (mut writers, mut readers) = (Vec::new(), Vec::new());
    for at in result.uses(ir) {
        match unit.models.model(at.op, ir)?.map(|model| model.access(ir, at.index)) {
            Some(access) if access.writes() && !overwrites(access) => writers.push(at),
            Some(access) if access.writes() || access == Access::SHAPE_ONLY => {}
            None if unit.models.allows(at.op) && at.op.implements::<dyn LoopLike>(ir) => {
                writers.push(at)
            }
            _ => readers.push(at.op),
        }
    }
    let is_last = |writer: Op| {
        let comes_before =
            |&reader: &Op| block.ancestor_of(ir, reader).is_some_and(|it| it.is_before(ir, writer));
        writer.parent_block(ir) == Some(block) && readers.iter().all(comes_before)
    };
    if !matches!(writers[..], [only] if is_last(only.op)) {
        clone_for(producer, writers, ir);
    }
    Ok(())
}

/// Gives each op that may write to the result of `empty` one of its own, made just before it.
pub(super) fn split_empty(empty: Op, unit: &Unit, ir: &mut Ir) -> Result {
    let mut uses = Vec::new();
    for at in empty.results(ir)[0].uses(ir) {
        let access = unit.models.model(at.op, ir)?.map(|model| model.access(ir, at.index));
        if access.is_none_or(|it| it.writes() || !it.has(Access::READ.and(Access::SHAPE_ONLY))) {
            uses.push(at);
        }
    }
    clone_for(empty, uses, ir);
    Ok(())
}

fn clone_for(op: Op, uses: Vec<Use>, ir: &mut Ir) {
    let had_uses = !uses.is_empty();
    for at in uses.into_iter().rev() {
        let user = anchor(at.op, ir);
        let copy = Rewriter::before(ir, user).clone_op(op, &mut Mapping::new());
        let result = copy.results(ir)[0];
        at.set(ir, result);
    }
    if had_uses && !op.is_used(ir) {
        Rewriter::before(ir, op).erase(op);
    }
}
