//! Tensors in the program's own memrefs, and writes that must go where the program says.

use std::ops::ControlFlow;

use ir_core::EffectKind;
use ir_core::descriptor::Storage;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Analysis;
use super::places::{Place, Provenance};
use super::program::{Position, Step};
use super::writes::Write;
use crate::CopyReason;
use crate::one_shot::plan::Action;

#[derive(Default)]
pub(super) struct Memory {
    /// The buffer of each memref that is no view.
    roots: FxHashMap<Value, Place>,
    /// Holds the tensors, not `restrict`, whose memrefs may alias memrefs of other roots.
    aliased: Option<Place>,
    /// The operands that went into a loop, each with its place and the loop's end. In the loop they
    /// are in stand-ins, where a write to a memref would not find them.
    carried: Vec<(usize, Place, Position)>,
}

/// The memref that `buffer` is a view of, and whether that is a new allocation.
fn root_of(mut buffer: Value, ir: &Ir) -> (Value, bool) {
    // Outside a function, views may form a cycle.
    const MOST_VIEWS: usize = 256;
    for _ in 0..MOST_VIEWS {
        let Definition::Result(op, index) = buffer.definition(ir) else { break };
        match ResultField::holding(op, ir, index).map(|(_, field)| field.storage) {
            Some(Storage::Alloc) => return (buffer, true),
            Some(Storage::ViewOf(source)) if matches!(source.values(op, ir), [it] if it.ty(ir).is_memref()) =>
            {
                buffer = source.single(op, ir);
            }
            _ => break,
        }
    }
    (buffer, false)
}

impl Analysis<'_> {
    pub(super) fn place_of_memory(&mut self, buffer: Value) -> Place {
        let (root, places) = (root_of(buffer, self.ir).0, &mut self.places);
        let place = *self
            .memory
            .roots
            .entry(root)
            .or_insert_with(|| places.add_buffer(Provenance::Memory, true, 0));
        if root == buffer { place } else { places.other_view(place, buffer) }
    }

    /// The place of a tensor that is made from `buffer` now.
    pub(super) fn tensor_in_memory(
        &mut self,
        buffer: Value,
        is_restrict: bool,
        is_writable: bool,
    ) -> Place {
        let place = self.place_of_memory(buffer);
        if is_restrict && is_writable {
            for home in self.places.homes(place) {
                self.places.buffer(home).created = self.now;
            }
            return place;
        }
        let places = &mut self.places;
        let aliased = (!is_restrict && !root_of(buffer, self.ir).1).then(|| {
            *self
                .memory
                .aliased
                .get_or_insert_with(|| places.add_buffer(Provenance::Memory, true, 0))
        });
        places.among([place, self.constants].into_iter().chain(aliased))
    }

    /// Takes note of the memrefs that the current op may change.
    pub(super) fn write_to_memory(&mut self, step: &Step<'_>) {
        let (op, ir) = (step.op, self.ir);
        if self.memory.roots.is_empty() || !op.operand_types(ir).any(Type::is_memref) {
            return;
        }
        let changed: Vec<Value> = match op.own_effects(ir) {
            Some(effects) => {
                let changes = effects
                    .iter()
                    .filter(|it| matches!(it.kind, EffectKind::Write | EffectKind::Free));
                changes.filter_map(|effect| effect.on).collect()
            }
            None => op.operands(ir).iter().copied().filter(|it| it.ty(ir).is_memref()).collect(),
        };
        for buffer in changed {
            let own = step.insertion.is_none().then(|| self.place_of_memory(buffer));
            let aliased = self.memory.aliased.filter(|_| !root_of(buffer, ir).1);
            for place in own.into_iter().chain(aliased) {
                self.write_regardless(Write { operand: None, place, result: None });
            }
        }
    }

    /// Makes a write in place. What would see it reads a copy instead, from the next attempt on.
    pub(super) fn write_regardless(&mut self, write: Write) {
        let mut hit = Vec::new();
        self.each_conflict(write, usize::MAX, |read| {
            hit.push(read);
            ControlFlow::Continue(())
        });
        let (program, ir) = (self.program, self.ir);
        for read in hit {
            let (why, operand) = (
                "the program writes to the tensor's buffer before it is read",
                &program.operands[read],
            );
            let reason = CopyReason::new(why, program.steps[self.step].op.location(ir));
            let reason =
                reason.defined_at(operand.value.location(ir)).read_at(operand.at.op.location(ir));
            self.lessons.saved.insert(read, reason);
            self.must_repeat = true;
        }
        self.memory.carried.retain(|&(.., end)| end >= self.now);
        for &(operand, place, _) in &self.memory.carried {
            if self.places.overlap(place, write.place) {
                self.must_repeat |= self.lessons.evicted.insert(operand);
            }
        }
        self.claim(write.place);
    }

    /// Takes note that a loop that ends at `end` carries an operand of the current op.
    pub(super) fn carry(&mut self, operand: usize, end: Position) {
        if !self.memory.roots.is_empty() {
            self.memory.carried.push((operand, self.given[self.slot(operand)].held.place, end));
        }
    }

    /// Plans the copy of `value`, at `point`, for those of its reads that need one.
    pub(super) fn save(&mut self, value: Value, point: InsertPoint) {
        if self.lessons.saved.is_empty() {
            return;
        }
        let reads = self.demand.reads_from(value, 0).map(|read| self.demand.read(read).operand);
        let saved: Vec<usize> =
            reads.filter(|read| self.lessons.saved.contains_key(read)).collect();
        if let Some(first) = saved.first() {
            let reason = Box::new(self.lessons.saved[first].clone());
            let uses = saved.iter().map(|&read| self.program.operands[read].at).collect();
            self.plan.actions.push(Action::Snapshot { point, uses, reason });
        }
    }
}
