//! Ops that have a model, and ops that stay on tensors.

use ir_core::bufferize::{Access, Insertion, Layout, Origin, Slice, View};
use ir_core::prelude::*;

use super::coalescer::{Assignment, Coalescer, Contents};
use super::conflicts::{Conflict, Write};
use super::memory::Memory;
use super::places::{FOREVER, Place, Places};
use super::{Facts, frees, phis};
use crate::alias::may_hold_address;
use crate::one_shot::indices::is_whole;
use crate::one_shot::layouts;
use crate::one_shot::plan::{Form, Treatment};

/// Decides what the current op gets, and adds its tensor results to `results`.
pub(super) fn apply(
    core: &mut Coalescer<'_>,
    memory: &mut Memory,
    model: &dyn Bufferizable,
    results: &mut Vec<(Value, Assignment)>,
) -> Result<Treatment> {
    let (Facts { program, tokens, ir, .. }, step) = (core.facts, core.current());
    let index_of = |operand: usize| program.operands[operand].at.index;
    for operand in step.operands.clone() {
        if !model.accepts(ir, index_of(operand), core.assigned(operand).ty) {
            core.copy_because(operand, None, "the op cannot take a buffer with that layout")?;
        }
    }
    let mut treatment = match &step.insertion {
        Some(insertion) => insert(core, memory, insertion)?,
        None => core.write_operands().map(|()| Treatment::Model)?,
    };
    for operand in step.operands.clone() {
        if program.operands[operand].access.has(Access::FREE) && !frees::consume(core, operand)? {
            treatment = Treatment::Drop(index_of(operand));
        }
        if model.lets_escape(ir, index_of(operand)) {
            core.let_escape(operand)?;
        }
    }
    tokens.lend_operands(core)?;
    for (result, origin) in &step.results {
        let mut assignment = assign_result(core, memory, model, *result, origin)?;
        if step.results.len() == 1
            && !matches!(origin, Origin::View(..) | Origin::OneOf(_))
            && let Some(element) = model.uniform_element(ir)
        {
            assignment.contents = Contents::Uniform(element);
        }
        results.push((*result, assignment));
    }
    Ok(treatment)
}

/// An op that stays on tensors may give views of its operands once it is bufferized too.
pub(super) fn lend_opaque_operands(core: &mut Coalescer<'_>) -> Result {
    let (step, ir) = (core.current(), core.facts.ir);
    let may_keep = |op: Op| {
        op.next(ir).is_none()
            || !op.regions(ir).is_empty()
            || op.result_types(ir).any(may_hold_address)
    };
    for operand in step.operands.clone() {
        if matches!(core.binding(operand).plan.form, Form::Tensor(_)) && may_keep(step.op) {
            core.let_escape(operand)?;
        }
    }
    Ok(())
}

/// The tensor operand at `index` of the current op, in the program.
fn operand_at(core: &Coalescer<'_>, index: usize) -> Result<usize> {
    let missing = || Error::new(format!("has a model that takes its operand {index} for a tensor"));
    core.facts.program.operand(core.current(), index).ok_or_else(missing)
}

fn assign_result(
    core: &mut Coalescer<'_>,
    memory: &mut Memory,
    model: &dyn Bufferizable,
    result: Value,
    origin: &Origin,
) -> Result<Assignment> {
    let (Facts { program, options, ir, .. }, step) = (core.facts, core.current());
    let tensor = result.ty(ir);
    let plain = || {
        let inherited = step.operands.clone().next().map(|it| core.assigned(it).ty.memory_space());
        let space = match model.memory_space(ir).map(Some).or(inherited) {
            Some(space) => space,
            None => options.default_memory_space(tensor)?,
        };
        Layout::Identity.buffer_type(tensor, space)
    };
    Ok(match *origin {
        Origin::Constant => {
            let (ty, place) = (plain()?, core.places.among([Places::CONSTANTS]));
            core.written_now(place, ty)
        }
        Origin::Empty | Origin::Uninitialized => {
            plain().map(|ty| core.allocate(ty, Contents::Undefined))?
        }
        Origin::InPlace(dest) => {
            let dest = core.assigned(operand_at(core, dest)?);
            core.written_now(dest.place, layouts::recast(dest.ty, tensor)?)
        }
        Origin::View(index, ref view) => {
            let (source, shaped) =
                (core.assigned(operand_at(core, index)?), step.op.operands(ir)[index].ty(ir));
            let place = match view {
                View::Whole => source.place,
                View::Reshape => core.places.reshape(source.place, shaped.shape(), result, ir),
                View::Slice(slice) => slice_place(core, source.place, shaped, slice, result).1,
                _ => core.places.opaque_view(source.place, result),
            };
            let Definition::Result(_, position) = result.definition(ir) else {
                bail!("has no such result")
            };
            let is_faithful = *view != View::Unknown || source.contents == Contents::Undefined;
            let contents = if is_faithful { source.contents } else { Contents::Any };
            Assignment { place, ty: model.view_type(ir, position, source.ty)?, contents, ..source }
        }
        Origin::OneOf(ref indices) => {
            let mut choices = Vec::new();
            for operand in indices.clone().filter_map(|index| program.operand(step, index)) {
                phis::make_mergeable(core, operand, choices.first().copied())?;
                choices.push(core.assigned(operand));
            }
            phis::merge(core, &choices)?
        }
        Origin::Buffer { operand, is_restrict, is_writable } => {
            let buffer = step.op.operands(ir)[operand];
            let place = memory.tensor_in(core, buffer, is_restrict, is_writable);
            core.written_now(place, buffer.ty(ir))
        }
        _ => plain().map(|ty| core.allocate(ty, Contents::Any))?,
    })
}

/// The place of a slice of a `tensor` at `whole`, and that of `view`, which may have fewer dimensions.
fn slice_place(
    core: &mut Coalescer<'_>,
    whole: Place,
    tensor: Type,
    slice: &Slice,
    view: Value,
) -> (Place, Place) {
    let ir = core.facts.ir;
    let part = match is_whole(slice, tensor, ir) {
        true => whole,
        false => core.places.slice(whole, core.indices.window(slice, ir)),
    };
    match view.ty(ir).shape().filter(|shape| shape.len() != slice.sizes.len()) {
        Some(reduced) => (part, core.places.drop_dimensions(part, reduced)),
        None => (part, part),
    }
}

const OVERLAPS: &str = "the tensor that it inserts may overlap where it goes";

fn insert(
    core: &mut Coalescer<'_>,
    memory: &mut Memory,
    insertion: &Insertion,
) -> Result<Treatment> {
    let (Facts { program, ir, .. }, step) = (core.facts, core.current());
    let [inserted, target] = [insertion.source, insertion.dest].map(|it| step.op.operands(ir)[it]);
    let (source, dest) =
        (operand_at(core, insertion.source)?, program.operand(step, insertion.dest));
    let whole = match dest {
        Some(dest) => core.write_of(dest, step.results.first().map(|it| it.0)),
        None => Write::to_memory(memory.place_of(core, target)),
    };
    // The source is already in place if it is at `exact`, which is `part` in the source's own shape.
    let (part, exact) = match (&insertion.slice, inserted.ty(ir).shape()) {
        (Some(slice), _) => slice_place(core, whole.place, target.ty(ir), slice, inserted),
        (None, _) if target.ty(ir).rank() == inserted.ty(ir).rank() => (whole.place, whole.place),
        (None, shape) => {
            (whole.place, core.places.drop_dimensions(whole.place, shape.unwrap_or_default()))
        }
    };
    let (write, given) = (Write { place: part, ..whole }, core.assigned(source));
    let is_idle =
        given.place == exact || given.contents == Contents::Undefined && !insertion.is_pinned;
    // An insertion with no result writes to a memref, or to the shared output of a parallel loop.
    let is_movable = |dest: &usize| {
        !step.results.is_empty()
            && (!insertion.is_pinned || core.assigned(*dest).contents == Contents::Undefined)
    };
    match dest.filter(is_movable) {
        _ if is_idle => {}
        Some(dest) => {
            let mut conflict = core.conflict(write);
            if conflict == Some(Conflict::Read(source))
                && core.conflict_but_for(write, Some(source)).is_none()
            {
                core.copy_because(source, None, OVERLAPS)?;
                conflict = core.conflict(write);
            }
            match conflict {
                Some(conflict) => core.avoid(dest, conflict)?,
                None => core.commit(part),
            }
        }
        None => {
            let write = Write { version: FOREVER, ..write };
            if !step.results.is_empty()
                && let Some(why) = core.prohibition(write)
            {
                bail!("cannot write to its destination's own buffer: {why}");
            }
            if core.places.overlap(given.place, part) {
                core.copy_because(source, None, OVERLAPS)?;
            }
            core.force(write);
        }
    }
    if insertion.is_pinned {
        core.places.pin(part, core.now);
    }
    Ok(if is_idle {
        Treatment::Drop(insertion.dest)
    } else {
        Treatment::Insert(inserted.location(ir))
    })
}
