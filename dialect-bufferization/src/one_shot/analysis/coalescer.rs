//! The state that all parts of the analysis share: where each tensor is, and what the current op gets.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::places::{FOREVER, Place, Places, Provenance};
use super::program::{Cycle, Operand, Position, Step};
use super::{Corrections, Facts};
use crate::CopyReason;
use crate::one_shot::indices::Indices;
use crate::one_shot::layouts;
use crate::one_shot::plan::{Action, Form, OperandPlan, Plan, Substitute, Treatment};

/// After this many walks every write goes to a copy. Places then no longer depend on corrections, so
/// the walks end soon.
const MOST_OPTIMISTIC_WALKS: usize = 8;

/// Where a tensor is, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub place: Place,
    /// The type of its buffer.
    pub ty: Type,
    pub contents: Contents,
    /// The earliest position at which its contents may have been put there.
    pub version: Position,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Any,
    Undefined,
    /// This scalar everywhere.
    Uniform(Mixed),
}

/// What the current op gets for a tensor operand.
pub(super) struct Binding {
    pub assignment: Assignment,
    pub plan: OperandPlan,
}

/// An operand whose buffer is in use up to a position, by a loop or a token that no list of live
/// tensors has.
pub(super) struct Hold {
    pub operand: usize,
    pub place: Place,
    pub until: Position,
}

pub(super) struct Coalescer<'a> {
    pub facts: Facts<'a>,
    pub corrections: &'a mut Corrections,
    pub plan: Plan,
    pub places: Places,
    pub indices: Indices,
    assignments: SideTable<Value, Option<Assignment>>,
    bridges: FxHashMap<Value, Assignment>,
    pub holds: Vec<Hold>,
    pub copies_every_write: bool,

    pub now: Position,
    /// The cycles around `now`, each with the start of the innermost parallel one that it is, or is in.
    pub cycles: Vec<(Cycle, Position)>,
    /// The index of the current step, and its tensor operands.
    pub step: usize,
    bindings: Vec<Binding>,
}

/// Tensors.
impl<'a> Coalescer<'a> {
    pub fn new(facts: Facts<'a>, corrections: &'a mut Corrections) -> Self {
        Self {
            copies_every_write: facts.unit.skips_analysis(facts.options, facts.ir)
                || corrections.walks >= MOST_OPTIMISTIC_WALKS,
            facts,
            corrections,
            plan: Plan::default(),
            places: Places::new(),
            indices: Indices::default(),
            assignments: SideTable::default(),
            bridges: FxHashMap::default(),
            holds: Vec::new(),
            now: 0,
            cycles: Vec::new(),
            step: 0,
            bindings: Vec::new(),
        }
    }

    pub fn assignment(&self, tensor: Value) -> Option<Assignment> {
        self.assignments[tensor]
    }

    /// A tensor at `place` whose contents are unknown, and new.
    pub fn written_now(&self, place: Place, ty: Type) -> Assignment {
        Assignment { place, ty, contents: Contents::Any, version: self.now }
    }

    /// A tensor in a buffer that is allocated now.
    pub fn allocate(&mut self, ty: Type, contents: Contents) -> Assignment {
        let place = self.places.add_buffer(Provenance::Local, true, self.now);
        Assignment { contents, ..self.written_now(place, ty) }
    }

    /// Records where `tensor` is. It can be used from `point` on.
    pub fn define(&mut self, tensor: Value, assignment: Assignment, point: InsertPoint) {
        let Facts { liveness, program, .. } = self.facts;
        (self.assignments[tensor], self.plan.types[tensor]) =
            (Some(assignment), Some(assignment.ty));
        let is_live = liveness.reads.has_any(tensor) && assignment.contents != Contents::Undefined;
        if is_live || program.has_frees {
            for base in self.places.bases(assignment.place) {
                let buffer = self.places.buffer(base);
                if buffer.provenance != Provenance::Constant {
                    buffer.live.extend(is_live.then_some(tensor));
                    buffer.residents.extend(program.has_frees.then_some(tensor));
                }
            }
        }
        if is_live && !self.corrections.snapshots.is_empty() {
            self.plan_snapshot(tensor, point);
        }
    }

    /// Plans one copy of `tensor` for those of its reads that an earlier walk found to need one.
    fn plan_snapshot(&mut self, tensor: Value, point: InsertPoint) {
        let Facts { liveness, program, .. } = self.facts;
        let snapshots = &self.corrections.snapshots;
        let reads = liveness.reads.from(tensor, 0).iter();
        let reads = reads.filter_map(|read| Some((read.operand, snapshots.get(&read.operand)?)));
        if let Some((_, reason)) = reads.clone().next() {
            let uses = reads.map(|(operand, _)| program.operands[operand].at).collect();
            self.plan.actions.push(Action::Snapshot {
                point,
                uses,
                reason: Box::new(reason.clone()),
            });
        }
    }

    /// A tensor in a buffer of which nothing is known but that it does not change.
    fn read_only(&mut self, tensor: Value, ty: Type) -> Assignment {
        let version = self.facts.program.defined_at[tensor];
        let place = self.places.add_buffer(Provenance::Unknown, false, version);
        Assignment { place, ty, contents: Contents::Any, version }
    }

    /// The buffer through which a tensor whose definition stays is read: that of its `to_buffer`.
    fn bridge(&mut self, value: Value) -> Result<Assignment> {
        if let Some(&assignment) = self.bridges.get(&value) {
            return Ok(assignment);
        }
        let (options, tensor) = (self.facts.options, value.ty(self.facts.ir));
        let ty =
            options.unknown_layout.buffer_type(tensor, options.default_memory_space(tensor)?)?;
        let assignment = self.read_only(value, ty);
        self.plan.types[value] = Some(ty);
        self.bridges.insert(value, assignment);
        Ok(assignment)
    }
}

/// The operands of the current op. Each is named by its index in the program.
impl<'a> Coalescer<'a> {
    pub fn current(&self) -> &'a Step<'a> {
        &self.facts.program.steps[self.step]
    }

    /// Makes the step at `index` the current one, and gives it the buffers that its operands are in.
    pub fn bind_operands(&mut self, index: usize) -> Result {
        debug_assert!(self.bindings.is_empty(), "the last step was recorded");
        self.step = index;
        for operand in self.current().operands.clone() {
            let binding = self.bind(operand)?;
            self.bindings.push(binding);
            if self.corrections.evicted.contains(&operand) {
                let why = "the program writes to the tensor's buffer while it is in use";
                self.copy_because(operand, None, why)?;
            }
        }
        Ok(())
    }

    fn bind(&mut self, operand: usize) -> Result<Binding> {
        let Facts { program, ir, .. } = self.facts;
        let Operand { at, value, is_opaque, .. } = program.operands[operand];
        let (tensor, is_defined) = (value.ty(ir), program.defined_at[value] < self.now);
        ensure!(is_defined, "uses a tensor before its definition, so it cannot be bufferized");
        let (mut assignment, stays) = match self.assignments[value] {
            Some(it) => (Assignment { place: self.places.resolve(it.place), ..it }, false),
            None if is_opaque => (self.read_only(value, tensor), true),
            None => (self.bridge(value)?, true),
        };
        let form = match is_opaque {
            true if stays => Form::Unchanged,
            true => Form::Tensor(tensor),
            false => Form::Buffer,
        };
        if self.corrections.snapshots.contains_key(&operand) {
            let copy = self.read_only(value, layouts::plain(assignment.ty)?);
            assignment = Assignment { contents: assignment.contents, ..copy };
        }
        Ok(Binding { assignment, plan: OperandPlan { index: at.index, substitute: None, form } })
    }

    /// Puts what was decided for the current op into the plan.
    pub fn record(&mut self, treatment: Treatment) {
        if !self.bindings.is_empty() || !matches!(treatment, Treatment::Keep) {
            let (op, operands) =
                (self.current().op, self.bindings.drain(..).map(|it| it.plan).collect());
            self.plan.actions.push(Action::Op { op, operands, treatment });
        }
    }

    pub fn binding(&self, operand: usize) -> &Binding {
        &self.bindings[operand - self.current().operands.start]
    }

    pub fn binding_mut(&mut self, operand: usize) -> &mut Binding {
        let first = self.current().operands.start;
        &mut self.bindings[operand - first]
    }

    pub fn assigned(&self, operand: usize) -> Assignment {
        self.binding(operand).assignment
    }

    /// Whether the op gets another buffer than the operand's own.
    pub fn is_substituted(&self, operand: usize) -> bool {
        self.binding(operand).plan.substitute.is_some()
    }

    pub fn substitute(&mut self, operand: usize, substitute: Substitute, assignment: Assignment) {
        let binding = self.binding_mut(operand);
        (binding.assignment, binding.plan.substitute) = (assignment, Some(Box::new(substitute)));
    }

    /// Gives the op a new buffer for an operand, with the contents if they are needed.
    pub fn copy(
        &mut self,
        operand: usize,
        ty: Option<Type>,
        reason: impl FnOnce(Location) -> CopyReason,
    ) -> Result {
        let (Facts { liveness, options, ir, .. }, old) = (self.facts, self.assigned(operand));
        let ty = ty.map_or_else(|| layouts::plain(old.ty), Ok)?;
        let substitute = match old.contents {
            Contents::Undefined => Substitute::Fresh(ty),
            _ if !liveness.is_read[operand] => Substitute::Fresh(ty),
            Contents::Uniform(element)
                if options.builders.fill.is_some() && ty.rank().is_some() =>
            {
                Substitute::Filled(ty, element)
            }
            _ => Substitute::Copy(ty, reason(self.current().op.location(ir))),
        };
        let assignment = self.allocate(ty, old.contents);
        self.substitute(operand, substitute, assignment);
        Ok(())
    }

    /// Copies an operand for a reason that involves no other op.
    pub fn copy_because(&mut self, operand: usize, ty: Option<Type>, why: &str) -> Result {
        let definition = self.facts.program.operands[operand].value.location(self.facts.ir);
        self.copy(operand, ty, |write| CopyReason::new(why, write).defined_at(definition))
    }

    /// Notes that a write that cannot move must not reach the operand's buffer up to `until`.
    pub fn hold(&mut self, operand: usize, until: Position) {
        if self.facts.program.has_forced_writes {
            self.holds.push(Hold { operand, place: self.assigned(operand).place, until });
        }
    }

    /// Keeps an operand's buffer from being written up to `until`, because code that the analysis does
    /// not follow goes on reading it.
    pub fn lend(&mut self, operand: usize, until: Position) -> Result {
        // A write that came earlier in a loop comes again while the loan lasts.
        let outlived = self.cycles.iter().map(|it| it.0).filter(|cycle| cycle.end <= until);
        let is_rewritten =
            self.places.bases(self.assigned(operand).place).into_iter().any(|base| {
                let buffer = self.places.buffer(base);
                outlived
                    .clone()
                    .any(|it| buffer.created < it.start && buffer.last_write >= Some(it.start))
            });
        if is_rewritten {
            let why = "it is still in use when the next iteration writes to its buffer";
            self.copy_because(operand, None, why)?;
        }
        for base in self.places.bases(self.assigned(operand).place) {
            let buffer = self.places.buffer(base);
            buffer.lent_until = buffer.lent_until.max(Some(until));
        }
        Ok(())
    }

    /// Lends an operand's buffer for the rest of the program.
    pub fn let_escape(&mut self, operand: usize) -> Result {
        self.lend(operand, FOREVER)
    }
}
