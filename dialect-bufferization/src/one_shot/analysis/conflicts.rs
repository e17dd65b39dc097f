//! Whether a write can be in place, and what is done if it cannot.
//!
//! A write conflicts with each later read of a tensor that it overlaps. Three kinds of read are spared:
//! that of the written operand itself, an elementwise read of the very same place, and a read that
//! needs only another part of its tensor.

use ir_core::bufferize::{Access, Origin, View};
use ir_core::prelude::*;
use smallvec::SmallVec;

use super::Facts;
use super::coalescer::{Assignment, Coalescer};
use super::liveness::Read;
use super::places::{Buffer, FOREVER, Place, Provenance};
use super::program::Position;
use crate::CopyReason;
use crate::one_shot::layouts;
use crate::one_shot::plan::Substitute;

/// How many harmless tensors and reads one write is compared with.
pub(super) const MOST_COMPARISONS: usize = 256;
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
    /// The [version](Assignment::version) of the tensor that it updates.
    pub version: Position,
}

impl Write {
    /// A write to a memref.
    pub fn to_memory(place: Place) -> Self {
        Self { operand: None, place, result: None, version: FOREVER }
    }
}

/// What keeps a write out of a buffer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conflict {
    /// This operand would be read afterwards.
    Read(usize),
    Other(&'static str),
}

/// Writes that may go to a copy.
impl Coalescer<'_> {
    /// The write of all of an operand, by which the current op makes `result`.
    pub fn write_of(&self, operand: usize, result: Option<Value>) -> Write {
        let Assignment { place, version, .. } = self.assigned(operand);
        Write { operand: Some(operand), place, result, version }
    }

    /// Lets the current op write to each operand that it declares to, or else gives it another buffer.
    pub fn write_operands(&mut self) -> Result {
        for operand in self.current().operands.clone() {
            let declared = &self.facts.program.operands[operand];
            if !declared.access.writes() || self.is_substituted(operand) {
                continue;
            }
            let write = self.write_of(operand, declared.updated);
            if self.is_unallocated(operand) && self.reuse_input(operand, write)? {
                continue;
            }
            match self.conflict(write) {
                None => self.commit(write.place),
                Some(_) if self.reuse_input(operand, write)? => {}
                Some(conflict) => self.avoid(operand, conflict)?,
            }
        }
        Ok(())
    }

    /// Moves a written operand out of the way of `conflict`.
    pub fn avoid(&mut self, operand: usize, conflict: Conflict) -> Result {
        let Facts { program, ir, .. } = self.facts;
        match conflict {
            Conflict::Other(why) => self.copy_because(operand, None, why)?,
            Conflict::Read(read) => {
                let read = &program.operands[read];
                let why = match read.step == self.step {
                    true => "the op also reads what it would overwrite",
                    false => "the write would change a tensor that is read later",
                };
                self.copy(operand, None, |write| {
                    let reason = CopyReason::new(why, write).defined_at(read.value.location(ir));
                    reason.read_at(read.at.op.location(ir))
                })?;
            }
        }
        self.commit(self.assigned(operand).place);
        Ok(())
    }

    /// Records that the current op writes to `place`.
    pub fn commit(&mut self, place: Place) {
        for base in self.places.bases(place) {
            let buffer = self.places.buffer(base);
            if buffer.last_write.replace(self.now) != Some(self.now) {
                buffer.last_written.clear();
            }
            buffer.last_written.push(place);
        }
    }

    /// Whether the operand is an empty tensor that nothing else uses, and so needs no buffer yet.
    fn is_unallocated(&self, operand: usize) -> bool {
        let Facts { program, ir, .. } = self.facts;
        let tensor = program.operands[operand].value;
        let step = tensor.defining_op(ir).and_then(|op| program.step(op));
        step.is_some_and(|step| matches!(step.results[..], [(_, Origin::Empty)]))
            && tensor.single_use(ir).is_some()
    }

    /// Lets an elementwise op write over an input that dies here, and tells whether it has one.
    fn reuse_input(&mut self, dest: usize, write: Write) -> Result<bool> {
        let Facts { program, liveness, .. } = self.facts;
        let access = program.operands[dest].access;
        if !access.has(Access::ELEMENTWISE)
            || !access.has(Access::OVERWRITE)
            || liveness.is_read[dest]
        {
            return Ok(false);
        }
        let wanted = layouts::plain(self.assigned(dest).ty)?;
        let mut candidates = SmallVec::<[(Position, usize); 4]>::new();
        for input in (self.current().operands.start..dest).take(MOST_COMPARISONS) {
            let (access, Assignment { place, ty, .. }) =
                (program.operands[input].access, self.assigned(input));
            let fits = access.has(Access::ELEMENTWISE) && !access.writes() && ty == wanted;
            if fits
                && !self.is_substituted(input)
                && let Some(created) = self.temporary_since(place)
            {
                candidates.push((created, input));
            }
        }
        // The oldest buffer goes on, as in `x += f(x)`. One long lifetime and many short ones pack
        // better than a chain of lifetimes that overlap.
        candidates.sort_unstable();
        for (_, input) in candidates {
            let Assignment { place, version, .. } = self.assigned(input);
            if self.conflict(Write { place, version, ..write }).is_none() {
                let substitute = Substitute::Operand(program.operands[input].at.index);
                self.substitute(dest, substitute, self.written_now(place, wanted));
                self.commit(place);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// When `place` was allocated, if it is all of a buffer that no caller sees and that no later op is
    /// meant to write. A write to any other may cost a copy elsewhere.
    fn temporary_since(&mut self, place: Place) -> Option<Position> {
        let mut since = self.now;
        for base in self.places.bases(place) {
            let Buffer { provenance, created, reserved_until, .. } = *self.places.buffer(base);
            let is_temporary = matches!(provenance, Provenance::Local | Provenance::Phi);
            if !is_temporary || reserved_until > self.now || !self.places.is_unsliced(base) {
                return None;
            }
            since = since.min(created);
        }
        self.places.is_unsliced(place).then_some(since)
    }

    pub fn conflict(&mut self, write: Write) -> Option<Conflict> {
        self.conflict_but_for(write, None)
    }

    /// What stands in the way of `write`, other than the read of the operand `spared`.
    pub fn conflict_but_for(&mut self, write: Write, spared: Option<usize>) -> Option<Conflict> {
        if self.copies_every_write {
            return Some(Conflict::Other("every write was asked to go to a copy"));
        } else if let Some(why) = self.prohibition(write) {
            return Some(Conflict::Other(why));
        }
        let (reads, mut comparisons) = (&self.facts.liveness.reads, 0);
        for base in self.places.bases(write.place) {
            for index in (0..self.places.buffer(base).live.len()).rev() {
                let tensor = self.places.buffer(base).live[index];
                let mut later = reads.from(tensor, self.now);
                if later.is_empty() {
                    self.places.buffer(base).live.swap_remove(index);
                    continue;
                }
                let place = self.place_of(tensor);
                if !self.places.overlap(write.place, place) {
                    later = &[];
                }
                for &read in later.iter().take(MOST_COMPARISONS) {
                    if Some(read.operand) != spared && self.is_hit(read, place, write) {
                        return Some(Conflict::Read(read.operand));
                    }
                }
                comparisons += later.len() + 1;
                if comparisons > MOST_COMPARISONS {
                    return Some(Conflict::Other(
                        "too many tensors share the buffer to tell them apart",
                    ));
                }
            }
        }
        None
    }

    /// Why the place must not be written, whatever is in it.
    pub fn prohibition(&mut self, write: Write) -> Option<&'static str> {
        let (now, parallel_since) = (self.now, self.cycles.last().map_or(0, |it| it.1));
        let carried_by = write.result.map_or(FOREVER, |it| self.facts.liveness.carried_by[it]);
        for base in self.places.bases(write.place) {
            let buffer = self.places.buffer(base);
            let Buffer { provenance, is_writable, created, carried_until, lent_until, .. } =
                *buffer;
            let mut written = SmallVec::<[Place; 2]>::new();
            if buffer.last_write == Some(now) {
                written.extend_from_slice(&buffer.last_written);
            }
            let newer_pins = buffer.pins.iter().filter(|pin| pin.1 > write.version);
            let pinned: SmallVec<[Place; 2]> = newer_pins.map(|pin| pin.0).collect();
            let mut overlaps = |places: &[Place]| {
                places.len() > MOST_COMPARISONS
                    || places.iter().any(|&it| self.places.overlap(it, write.place))
            };
            return Some(match provenance {
                Provenance::Constant => {
                    "the tensor may be a constant, or in a buffer that is not writable"
                }
                Provenance::Unknown => "the tensor's buffer is not known to be writable",
                _ if !is_writable => "the tensor's buffer is not writable",
                _ if created < parallel_since => {
                    "iterations that may run at the same time would share the buffer"
                }
                _ if lent_until == Some(FOREVER) => {
                    "the buffer was handed to code that may still use it"
                }
                _ if lent_until >= Some(now) && write.version != FOREVER => {
                    "a token still refers to the buffer"
                }
                _ if carried_until >= Some(now) => "a loop carries a tensor in the same buffer",
                _ if carried_by <= now && created < carried_by => {
                    "the result goes to a loop's next iteration, which would write the same buffer"
                }
                _ if overlaps(&written) => {
                    "the op writes to the same buffer through another operand"
                }
                _ if overlaps(&pinned) => {
                    "the buffer holds a tensor that the program has put there"
                }
                _ => continue,
            });
        }
        None
    }
}

/// Writes that must go where the program says.
impl Coalescer<'_> {
    /// Makes a write in place. The reads that would see it read a snapshot instead, from the next walk on.
    pub fn force(&mut self, write: Write) {
        let Facts { program, liveness, ir, .. } = self.facts;
        let mut comparisons = 0;
        for base in self.places.bases(write.place) {
            let mut live = std::mem::take(&mut self.places.buffer(base).live);
            live.retain(|&tensor| {
                let (place, mut is_still_live) = (self.place_of(tensor), false);
                let overlaps = self.places.overlap(write.place, place);
                for &read in liveness.reads.from(tensor, self.now) {
                    if self.corrections.snapshots.contains_key(&read.operand) {
                        continue;
                    }
                    let operand = &program.operands[read.operand];
                    let is_crowded = comparisons > MOST_COMPARISONS && operand.step != self.step;
                    if !(is_crowded || overlaps && self.is_hit(read, place, write)) {
                        (comparisons, is_still_live) = (comparisons + 1, true);
                        continue;
                    }
                    let why = "the program writes to the tensor's buffer before it is read";
                    let reason = CopyReason::new(why, self.current().op.location(ir));
                    let reason =
                        reason.defined_at(tensor.location(ir)).read_at(operand.at.op.location(ir));
                    self.corrections.snapshots.insert(read.operand, reason);
                    self.corrections.is_changed = true;
                }
                is_still_live
            });
            self.places.buffer(base).live = live;
        }
        self.holds.retain(|hold| {
            let is_hit = hold.until >= self.now && self.places.overlap(hold.place, write.place);
            self.corrections.is_changed |= is_hit && self.corrections.evicted.insert(hold.operand);
            hold.until >= self.now && !is_hit
        });
        self.commit(write.place);
    }
}

/// Reads.
impl Coalescer<'_> {
    pub fn place_of(&mut self, tensor: Value) -> Place {
        let assignment = self.assignment(tensor).expect("a tensor in a buffer has a place");
        self.places.resolve(assignment.place)
    }

    /// Whether `read`, of a tensor at `place`, would see `write`.
    fn is_hit(&mut self, read: Read, place: Place, write: Write) -> bool {
        let Facts { program, liveness, ir, .. } = self.facts;
        if self.corrections.snapshots.contains_key(&read.operand) {
            return false;
        }
        if program.operands[read.operand].step == self.step && read.repeated_in.is_none() {
            let is_elementwise = |at: usize| program.operands[at].access.has(Access::ELEMENTWISE);
            let is_in_lockstep = place == write.place
                && is_elementwise(read.operand)
                && write.operand.is_some_and(is_elementwise);
            let is_written =
                Some(read.operand) == write.operand && self.assigned(read.operand).place == place;
            return !(is_written || is_in_lockstep || self.is_substituted(read.operand));
        }
        liveness.reads.may_follow(read, self.current(), program, ir)
            && self.needs_part(read, place, write.place)
    }

    /// Whether `read` needs any of `written`. A slice needs only its part of a tensor, and an
    /// insertion only the rest.
    fn needs_part(&mut self, read: Read, place: Place, written: Place) -> bool {
        let Facts { program, ir, .. } = self.facts;
        let operand = &program.operands[read.operand];
        // A slice that moves from one iteration to the next may be anywhere.
        let part_of = |this: &mut Self, slice| {
            let window = this.indices.window(slice, ir);
            (read.repeated_in.is_none() || !window.varies())
                .then(|| this.places.slice(place, window))
        };
        let (mut at, mut step) = (operand.at, &program.steps[operand.step]);
        if let [(_, Origin::View(source, View::Slice(slice)))] = &step.results[..]
            && *source == at.index
        {
            return part_of(self, slice).is_none_or(|part| self.places.overlap(part, written));
        }
        for _ in 0..MOST_INSERTIONS {
            let insertion = step.insertion.as_ref().filter(|insertion| insertion.dest == at.index);
            let Some(slice) = insertion.and_then(|insertion| insertion.slice.as_ref()) else {
                break;
            };
            if part_of(self, slice).is_some_and(|part| self.places.is_within(written, part)) {
                return false;
            }
            let Some(next_use) = step.results.first().and_then(|it| it.0.single_use(ir)) else {
                break;
            };
            match program.step(next_use.op) {
                Some(next) if next.block == step.block => (at, step) = (next_use, next),
                _ => break,
            }
        }
        true
    }
}
