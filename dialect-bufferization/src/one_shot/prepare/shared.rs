//! Keeps each iteration of a parallel loop to its own part of a shared output.

use ir_core::bufferize::{Access, Origin, View};
use ir_core::prelude::*;

use crate::one_shot::indices::{Indices, is_whole};
use crate::one_shot::scope::Unit;

/// A shared argument has the operand's contents, but other iterations write to its buffer. So any
/// use of it outside the slices that this iteration inserts becomes a use of the operand.
pub(super) fn confine_iterations(model: &dyn Bufferizable, unit: &Unit, ir: &mut Ir) -> Result {
    let op = model.op();
    if op.regions(ir).is_empty() {
        return Ok(());
    }
    for (index, operand) in op.operands(ir).to_vec().into_iter().enumerate() {
        if operand.ty(ir).is_tensor()
            && let Some(shared) = model.shared_argument(ir, index)
        {
            foreign_uses(shared, unit, ir)?.into_iter().for_each(|it| it.set(ir, operand));
        }
    }
    Ok(())
}

fn foreign_uses(shared: Value, unit: &Unit, ir: &Ir) -> Result<Vec<Use>> {
    let mut indices = Indices::default();
    let (mut owned, mut others) = (Vec::new(), Vec::new());
    for at in shared.uses(ir) {
        let Some(model) = unit.models.model(at.op, ir)? else {
            others.push((at, None));
            continue;
        };
        let insertion =
            model.insertion(ir).filter(|it| it.dest == at.index && at.op.results(ir).is_empty());
        if let Some(insertion) = insertion {
            match insertion.slice.filter(|slice| !is_whole(slice, shared.ty(ir), ir)) {
                Some(slice) => owned.push(indices.window(&slice, ir)),
                None => return Ok(Vec::new()),
            }
        } else if model.access(ir, at.index) != Access::SHAPE_ONLY {
            let origin = matches!(at.op.results(ir), [it] if it.ty(ir).is_tensor())
                .then(|| model.origin(ir, 0));
            others.push(match origin {
                Some(Origin::View(_, View::Slice(slice))) => (at, Some(indices.window(&slice, ir))),
                _ => (at, None),
            });
        }
    }
    others.retain(|(_, window)| {
        !window.as_ref().is_some_and(|it| owned.iter().any(|own| own.contains(it)))
    });
    Ok(others.into_iter().map(|(at, _)| at).collect())
}
