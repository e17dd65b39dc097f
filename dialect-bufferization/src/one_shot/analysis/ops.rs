//! Ops that have a model, and ops that stay on tensors.

use ir_core::bufferize::{Insertion, Layout, Origin, Slice, View};
use ir_core::prelude::*;

use super::places::{FOREVER, Place, Provenance};
use super::program::Step;
use super::writes::{Obstacle, Write};
use super::{Analysis, Contents, Held};
use crate::one_shot::indices::is_whole;
use crate::one_shot::layouts;
use crate::one_shot::plan::{Form, Treatment};

impl Analysis<'_> {
    pub(super) fn model(&mut self, step: &Step<'_>, model: &dyn Bufferizable) -> Result<Treatment> {
        let (program, ir) = (self.program, self.ir);
        for operand in step.operands.clone() {
            let (index, ty) =
                (program.operands[operand].at.index, self.given[self.slot(operand)].held.ty);
            if !model.accepts(ir, index, ty) {
                self.move_out_because(
                    operand,
                    None,
                    "the op cannot take a buffer with that layout",
                )?;
            }
        }
        let mut treatment = Treatment::Model;
        match &step.insertion {
            Some(insertion) => treatment = self.insert(step, insertion)?,
            None => self.write_operands(step)?,
        }
        for operand in
            step.operands.clone().filter(|&it| model.lets_escape(ir, program.operands[it].at.index))
        {
            self.freeze(self.given[self.slot(operand)].held.place, FOREVER);
        }
        for (result, origin) in &step.results {
            let mut held = self.result(step, model, *result, origin)?;
            let is_made_here = !matches!(origin, Origin::View(..) | Origin::OneOf(_));
            if let Some(element) =
                model.uniform_element(ir).filter(|_| is_made_here && step.results.len() == 1)
            {
                held.contents = Contents::Uniform(element);
            }
            self.pending.push((*result, held));
        }
        for operand in step.operands.clone().filter(|_| step.end > step.start + 1) {
            if let Some(shared) = model.shared_argument(ir, program.operands[operand].at.index) {
                let held = Held { contents: Contents::Any, ..self.given[self.slot(operand)].held };
                self.incoming.entry(shared).or_default().push(held);
                self.carry(operand, step.end);
            }
        }
        Ok(treatment)
    }

    pub(super) fn write_operands(&mut self, step: &Step<'_>) -> Result {
        let program = self.program;
        for operand in step.operands.clone().filter(|&it| program.operands[it].access.writes()) {
            let given = &self.given[self.slot(operand)];
            if given.supply.substitute.is_none() {
                self.write(operand, given.held.place)?;
            }
        }
        Ok(())
    }

    pub(super) fn freeze(&mut self, place: Place, until: super::Position) {
        for home in self.places.homes(place) {
            let buffer = self.places.buffer(home);
            buffer.frozen_until = buffer.frozen_until.max(Some(until));
        }
    }

    /// An op that stays may give views of its operands once it is bufferized too.
    pub(super) fn release_opaque_operands(&mut self, step: &Step<'_>) {
        let (op, ir) = (step.op, self.ir);
        for slot in 0..self.given.len() {
            if matches!(self.given[slot].supply.form, Form::Tensor(_))
                && (op.next(ir).is_none()
                    || !op.regions(ir).is_empty()
                    || op.result_types(ir).any(Type::is_tensor))
            {
                self.freeze(self.given[slot].held.place, FOREVER);
            }
        }
    }

    /// The tensor operand at `index` of the current op, in the program.
    fn operand_at(&self, step: &Step<'_>, index: usize) -> Result<usize> {
        let missing =
            || Error::new(format!("has a model that takes its operand {index} for a tensor"));
        self.program.operand(step, index).ok_or_else(missing)
    }

    fn held_at(&self, step: &Step<'_>, index: usize) -> Result<Held> {
        Ok(self.given[self.slot(self.operand_at(step, index)?)].held)
    }

    fn result(
        &mut self,
        step: &Step<'_>,
        model: &dyn Bufferizable,
        result: Value,
        origin: &Origin,
    ) -> Result<Held> {
        let (ir, tensor) = (self.ir, result.ty(self.ir));
        let plain = || {
            let inherited = self.given.first().map(|given| given.held.ty.memory_space());
            let space = match model.memory_space(ir).map(Some).or(inherited) {
                Some(space) => space,
                None => self.options.default_memory_space(tensor)?,
            };
            Layout::Identity.buffer_type(tensor, space)
        };
        Ok(match origin {
            Origin::Constant => Held {
                ty: plain()?,
                place: self.places.among([self.constants]),
                contents: Contents::Any,
            },
            Origin::Empty | Origin::Uninitialized => {
                plain().map(|ty| self.allocate(ty, Contents::Undefined))?
            }
            Origin::InPlace(dest) => {
                let dest = self.held_at(step, *dest)?;
                Held { ty: layouts::recast(dest.ty, tensor)?, contents: Contents::Any, ..dest }
            }
            Origin::View(index, view) => {
                let (source, shaped) =
                    (self.held_at(step, *index)?, step.op.operands(ir)[*index].ty(ir));
                let place = match view {
                    View::Whole => source.place,
                    View::Reshape => self.places.reshape(source.place, shaped.shape(), result, ir),
                    View::Slice(slice) => self.slice_place(source.place, shaped, slice, result).1,
                    _ => self.places.other_view(source.place, result),
                };
                let Definition::Result(_, position) = result.definition(ir) else {
                    bail!("has no such result")
                };
                let is_faithful = *view != View::Unknown || source.contents == Contents::Undefined;
                let contents = if is_faithful { source.contents } else { Contents::Any };
                Held { place, ty: model.view_type(ir, position, source.ty)?, contents }
            }
            Origin::OneOf(indices) => {
                let operands: Vec<usize> =
                    indices.clone().filter_map(|it| self.program.operand(step, it)).collect();
                let mut choices = Vec::new();
                for operand in operands {
                    self.make_mergeable(operand, choices.first().copied())?;
                    choices.push(self.given[self.slot(operand)].held);
                }
                self.merge(&choices)?
            }
            &Origin::Buffer { operand, is_restrict, is_writable } => {
                let buffer = step.op.operands(ir)[operand];
                let place = self.tensor_in_memory(buffer, is_restrict, is_writable);
                Held { place, ty: buffer.ty(ir), contents: Contents::Any }
            }
            _ => plain().map(|ty| self.allocate(ty, Contents::Any))?,
        })
    }

    /// The place of a slice of a `tensor` at `whole`, and that of `view`, which may have fewer
    /// dimensions.
    fn slice_place(
        &mut self,
        whole: Place,
        tensor: Type,
        slice: &Slice,
        view: Value,
    ) -> (Place, Place) {
        let ir = self.ir;
        let part = match is_whole(slice, tensor, ir) {
            true => whole,
            false => self.places.slice(whole, self.indices.window(slice, ir)),
        };
        match view.ty(ir).shape().filter(|shape| shape.len() != slice.sizes.len()) {
            Some(reduced) => (part, self.places.drop_dimensions(part, reduced)),
            None => (part, part),
        }
    }

    fn insert(&mut self, step: &Step<'_>, insertion: &Insertion) -> Result<Treatment> {
        let operands = step.op.operands(self.ir);
        let source = self.operand_at(step, insertion.source)?;
        let dest = self.program.operand(step, insertion.dest);
        let whole = match dest {
            Some(dest) => self.given[self.slot(dest)].held.place,
            None => self.place_of_memory(operands[insertion.dest]),
        };
        let (shaped, inserted) = (operands[insertion.dest].ty(self.ir), operands[insertion.source]);
        let (part, exact) = match &insertion.slice {
            Some(slice) => self.slice_place(whole, shaped, slice, inserted),
            None if shaped.rank() == inserted.ty(self.ir).rank() => (whole, whole),
            None => (
                whole,
                self.places
                    .drop_dimensions(whole, inserted.ty(self.ir).shape().unwrap_or_default()),
            ),
        };
        let held = self.given[self.slot(source)].held;
        if held.place == exact || held.contents == Contents::Undefined && !insertion.is_pinned {
            return Ok(Treatment::Drop(insertion.dest));
        }

        let write =
            Write { operand: dest, place: part, result: step.results.first().map(|it| it.0) };
        let copies = Treatment::Insert(inserted.location(self.ir));
        let overlaps = "the tensor that it inserts may overlap where it goes";
        if dest.is_some() && step.results.is_empty() {
            // Another insertion of this iteration may be the first to write to a shared output.
            let homes = self.places.homes(held.place);
            if homes
                .into_iter()
                .any(|home| self.places.buffer(home).provenance == Provenance::Shared)
            {
                self.move_out_because(source, None, overlaps)?;
            }
            return Ok(copies);
        }
        match dest {
            Some(dest)
                if !insertion.is_pinned
                    || self.given[self.slot(dest)].held.contents == Contents::Undefined =>
            {
                let mut obstacle = self.obstacle(write);
                if matches!(obstacle, Some(Obstacle::Read(read)) if read == source)
                    && self.is_only_conflict(write, source)
                {
                    self.move_out_because(source, None, overlaps)?;
                    obstacle = self.obstacle(write);
                }
                match obstacle {
                    Some(obstacle) => self.avoid(dest, obstacle)?,
                    None => self.claim(part),
                }
            }
            _ => {
                if let Some(why) = self.prohibition(write).filter(|_| dest.is_some()) {
                    bail!("cannot write to its destination's own buffer: {why}");
                }
                if self.places.overlap(held.place, part) {
                    self.move_out_because(source, None, overlaps)?;
                }
                self.write_regardless(write);
            }
        }
        Ok(copies)
    }
}
