//! Whether a write can be in place, and what is done if it cannot.

use std::ops::ControlFlow;

use ir_core::bufferize::{Access, Origin, View};
use ir_core::prelude::*;
use smallvec::SmallVec;

use super::demand::Read;
use super::places::{Buffer, FOREVER, Place, Provenance};
use super::program::Position;
use super::{Analysis, Contents, Held};
use crate::CopyReason;
use crate::one_shot::layouts;
use crate::one_shot::plan::Substitute;

/// How many harmless tensors and reads one write is compared with.
const MOST_COMPARISONS: usize = 256;
/// How many insertions in a row are followed to see whether one replaces a part.
const MOST_INSERTIONS: usize = 64;

/// A write that the current op makes.
#[derive(Clone, Copy)]
pub(super) struct Write {
    /// The operand that it writes to, if that is a tensor.
    pub operand: Option<usize>,
    pub place: Place,
    /// The tensor that it makes.
    pub result: Option<Value>,
}

/// What keeps a write out of a buffer.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// This operand would be read afterwards.
    Read(usize),
    Other(&'static str),
}

impl Analysis<'_> {
    /// Makes the current op write to `place` in an operand, or else gives it another buffer.
    pub(super) fn write(&mut self, operand: usize, place: Place) -> Result {
        let write = Write {
            operand: Some(operand),
            place,
            result: self.program.operands[operand].successor,
        };
        if self.is_shape_only(operand) && self.reuse_input(operand, write)? {
            return Ok(());
        }
        match self.obstacle(write) {
            None => self.claim(place),
            Some(_) if self.reuse_input(operand, write)? => {}
            Some(obstacle) => self.avoid(operand, obstacle)?,
        }
        Ok(())
    }

    /// Moves a written operand out of the way of `obstacle`.
    pub(super) fn avoid(&mut self, operand: usize, obstacle: Obstacle) -> Result {
        let (program, ir) = (self.program, self.ir);
        match obstacle {
            Obstacle::Other(why) => self.move_out_because(operand, None, why)?,
            Obstacle::Read(read) => {
                let read = &program.operands[read];
                let why = match read.step == self.step {
                    true => "the op also reads what it would overwrite",
                    false => "the write would change a tensor that is read later",
                };
                self.move_out(operand, None, |write| {
                    CopyReason::new(why, write)
                        .defined_at(read.value.location(ir))
                        .read_at(read.at.op.location(ir))
                })?;
            }
        }
        self.claim(self.given[self.slot(operand)].held.place);
        Ok(())
    }

    /// Records that the current op writes to `place`.
    pub(super) fn claim(&mut self, place: Place) {
        for home in self.places.homes(place) {
            let buffer = self.places.buffer(home);
            if buffer.last_write.replace(self.now) != Some(self.now) {
                buffer.claims.clear();
            }
            buffer.claims.push(place);
        }
    }

    /// Whether the operand is an empty tensor that nothing else uses, and so needs no buffer yet.
    fn is_shape_only(&self, operand: usize) -> bool {
        let (program, value) = (self.program, self.program.operands[operand].value);
        let step = value.defining_op(self.ir).and_then(|op| program.step_of[op]);
        step.is_some_and(|step| {
            matches!(program.steps[step as usize].results[..], [(_, Origin::Empty)])
        }) && value.single_use(self.ir).is_some()
    }

    /// Lets an elementwise op write over an input that dies here, and tells whether it has one.
    fn reuse_input(&mut self, dest: usize, write: Write) -> Result<bool> {
        let program = self.program;
        let access = program.operands[dest].access;
        if !access.has(Access::ELEMENTWISE)
            || !access.has(Access::OVERWRITE)
            || self.demand.is_read[dest]
        {
            return Ok(false);
        }
        let wanted = layouts::plain(self.given[self.slot(dest)].held.ty)?;
        let mut candidates = SmallVec::<[(Position, usize, Place); 4]>::new();
        for input in (program.steps[self.step].operands.start..dest).take(MOST_COMPARISONS) {
            let (access, given) = (program.operands[input].access, &self.given[self.slot(input)]);
            let Held { place, ty, .. } = given.held;
            let fits = access.has(Access::ELEMENTWISE)
                && !access.writes()
                && given.supply.substitute.is_none()
                && ty == wanted;
            if fits && let Some(created) = self.temporary_since(place) {
                candidates.push((created, input, place));
            }
        }
        // The oldest buffer goes on, as in `x += f(x)`. One long lifetime and many short ones pack
        // better than a chain of lifetimes that overlap.
        candidates.sort_unstable();
        for (_, input, place) in candidates {
            if self.obstacle(Write { place, ..write }).is_none() {
                let (slot, index) = (self.slot(dest), program.operands[input].at.index);
                self.given[slot].held = Held { place, ty: wanted, contents: Contents::Any };
                self.given[slot].supply.substitute = Some(Box::new(Substitute::Operand(index)));
                self.claim(place);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// When `place` was allocated, if it is all of a buffer that no caller sees. A write to any other
    /// may cost a copy elsewhere.
    fn temporary_since(&mut self, place: Place) -> Option<Position> {
        let homes = self.places.is_unsliced(place).then(|| self.places.homes(place))?;
        homes.into_iter().try_fold(self.now, |since, home| {
            let Buffer { provenance, created, .. } = *self.places.buffer(home);
            let is_temporary = matches!(provenance, Provenance::Local | Provenance::Head);
            (is_temporary && self.places.is_unsliced(home)).then_some(since.min(created))
        })
    }

    pub(super) fn obstacle(&mut self, write: Write) -> Option<Obstacle> {
        if self.copies_every_write {
            return Some(Obstacle::Other("every write was asked to go to a copy"));
        }
        if let Some(why) = self.prohibition(write) {
            return Some(Obstacle::Other(why));
        }
        self.each_conflict(write, MOST_COMPARISONS, |read| ControlFlow::Break(Obstacle::Read(read)))
    }

    /// Whether `operand` alone stands in the way of `write`.
    pub(super) fn is_only_conflict(&mut self, write: Write, operand: usize) -> bool {
        let other = |read| {
            if read == operand {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(Obstacle::Read(read))
            }
        };
        self.each_conflict(write, MOST_COMPARISONS, other).is_none()
    }

    /// Why the place must not be written, whatever is in it.
    pub(super) fn prohibition(&mut self, write: Write) -> Option<&'static str> {
        let (now, parallel_since) =
            (self.now, self.open.last().map_or(0, |cycle| cycle.parallel_since));
        let carried_by =
            write.result.map(|result| self.demand.carried_by[result]).filter(|&start| start <= now);
        for home in self.places.homes(write.place) {
            let buffer = self.places.buffer(home);
            let claims = if buffer.last_write == Some(now) {
                buffer.claims.clone()
            } else {
                Default::default()
            };
            let Buffer { provenance, is_writable, created, frozen_until, .. } = *buffer;
            return Some(match provenance {
                Provenance::Constant => {
                    "the tensor may be a constant, or in a buffer that is not writable"
                }
                Provenance::Unknown => "the tensor's buffer is not known to be writable",
                _ if !is_writable => "the tensor's buffer is not writable",
                _ if created < parallel_since => {
                    "iterations that may run at the same time would share the buffer"
                }
                _ if frozen_until == Some(FOREVER) => {
                    "the buffer was handed to code that may still use it"
                }
                _ if frozen_until >= Some(now) => "a loop carries a tensor in the same buffer",
                _ if carried_by.is_some_and(|start| created < start) => {
                    "the result goes to a loop's next iteration, which would write the same buffer"
                }
                _ if claims.len() > MOST_COMPARISONS
                    || claims.into_iter().any(|it| self.places.overlap(it, write.place)) =>
                {
                    "the op writes to the same buffer through another operand"
                }
                _ => continue,
            });
        }
        None
    }

    /// Calls `visit` with each operand that would be read after `write` has changed it.
    pub(super) fn each_conflict(
        &mut self,
        write: Write,
        mut budget: usize,
        mut visit: impl FnMut(usize) -> ControlFlow<Obstacle>,
    ) -> Option<Obstacle> {
        let crowded = Some(Obstacle::Other("too many tensors share the buffer to tell them apart"));
        for home in self.places.homes(write.place) {
            let mut next = self.places.buffer(home).occupants.len();
            while let Some(index) = next.checked_sub(1) {
                next = index;
                let occupant = self.places.buffer(home).occupants[index];
                let reads = self.demand.reads_from(occupant, self.now);
                let Some(Held { place, .. }) = self.held[occupant].filter(|_| !reads.is_empty())
                else {
                    self.places.buffer(home).occupants.swap_remove(index);
                    continue;
                };
                let place = self.places.resolve(place);
                let reads = if self.places.overlap(write.place, place) { reads } else { 0..0 };
                for read in reads.map(Some).chain([None]) {
                    let Some(rest) = budget.checked_sub(1) else { return crowded };
                    budget = rest;
                    let Some(read) = read.map(|read| self.demand.read(read)) else { break };
                    if self.is_hit(read, place, write)
                        && let ControlFlow::Break(obstacle) = visit(read.operand)
                    {
                        return Some(obstacle);
                    }
                }
            }
        }
        None
    }

    /// Whether `read`, of a tensor at `place`, would see `write`.
    fn is_hit(&mut self, read: Read, place: Place, write: Write) -> bool {
        let program = self.program;
        let operand = &program.operands[read.operand];
        if self.lessons.saved.contains_key(&read.operand) {
            return false;
        }
        if operand.step == self.step && read.repeated_in.is_none() {
            let is_elementwise = |at: usize| program.operands[at].access.has(Access::ELEMENTWISE);
            let keeps_pace = place == write.place
                && is_elementwise(read.operand)
                && write.operand.is_some_and(is_elementwise);
            let is_moved = self.given[self.slot(read.operand)].supply.substitute.is_some();
            let is_own = Some(read.operand) == write.operand
                && self.given[self.slot(read.operand)].held.place == place;
            return !(is_own || is_moved || keeps_pace);
        }
        self.demand.may_follow(read, self.step, program, self.ir)
            && self.reads_part(read, place, write.place)
    }

    /// Whether `read` needs any of `written`. A slice needs only its part of a tensor, and an
    /// insertion only the rest.
    fn reads_part(&mut self, read: Read, place: Place, written: Place) -> bool {
        let (program, ir) = (self.program, self.ir);
        let operand = &program.operands[read.operand];
        let part_of = |this: &mut Self, slice| {
            let window = this.indices.window(slice, ir);
            (read.repeated_in.is_none() || !window.varies())
                .then(|| this.places.slice(place, window))
        };
        let mut step = &program.steps[operand.step];
        if let [(_, Origin::View(source, View::Slice(slice)))] = &step.results[..]
            && *source == operand.at.index
        {
            return part_of(self, slice).is_none_or(|part| self.places.overlap(part, written));
        }
        let mut at = operand.at;
        for _ in 0..MOST_INSERTIONS {
            let insertion = step.insertion.as_ref().filter(|insertion| insertion.dest == at.index);
            let Some(slice) = insertion.and_then(|insertion| insertion.slice.as_ref()) else {
                break;
            };
            if part_of(self, slice).is_some_and(|part| self.places.is_within(written, part)) {
                return false;
            }
            let next = step.results.first().and_then(|(result, _)| result.single_use(ir));
            let next =
                next.and_then(|at| Some((at, &program.steps[program.step_of[at.op]? as usize])));
            let Some(next) = next.filter(|(_, next)| next.block == step.block) else { break };
            (at, step) = next;
        }
        true
    }
}
