//! Decides which writes are in place, as a register allocator coalesces.
//!
//! [`lay_out`] numbers the unit's ops, and [`demand`] finds backwards where each tensor is read.
//! The [`Analysis`] then goes forwards once, keeping for each buffer the tensors in it that are
//! still to be read. A write is in place if it hits none of them ([`writes`]). Loops need no fixed
//! point, because a carried tensor that is written owns its buffer ([`cycles`]).
//!
//! Every search has a bound, past which the answer is a copy.

mod calls;
mod cycles;
mod demand;
mod lay_out;
mod memory;
mod merges;
mod ops;
mod places;
mod program;
mod writes;

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::cycles::OpenCycle;
use self::demand::Demand;
use self::places::{Place, Places, Provenance};
use self::program::{Event, Position, Program, Role, Step};
use super::indices::Indices;
use super::layouts;
use super::plan::{Action, Form, Plan, Substitute, Supply, Treatment};
use super::scope::Unit;
use super::summary::{Summaries, Summary};
use crate::CopyReason;

/// How often a unit is analysed before all tensors that loops carry get the widest layout.
const MOST_LAYOUT_ATTEMPTS: usize = 3;

/// What the analysis of a unit is told.
pub(super) struct Setting<'a> {
    pub options: &'a Options,
    pub known: &'a Summaries,
    /// The summaries of the functions that are being analysed.
    pub assumed: Summaries,
}

impl Setting<'_> {
    pub fn summary(&self, function: Op) -> Option<&Summary> {
        self.assumed.get(function).or_else(|| self.known.get(function))
    }
}

/// The plan for `unit` and, if its signature is bufferized, its summary.
pub(super) fn analyse(
    unit: &Unit,
    ir: &Ir,
    setting: &Setting<'_>,
    is_recursive: bool,
) -> Result<(Plan, Option<Summary>)> {
    let program = lay_out::lay_out(unit, ir, setting)?;
    let mut demand = Demand::of(&program, ir);
    let mut lessons = Lessons::default();
    loop {
        let mut analysis = Analysis::new(unit, ir, setting, &program, &mut demand, &mut lessons);
        analysis.has_fixed_results |= is_recursive;
        analysis.run()?;
        if !analysis.must_repeat {
            let summary = analysis.summarize();
            return Ok((analysis.plan, summary));
        }
        lessons.attempts += 1;
    }
}

/// What an attempt found out too late, for the next one.
#[derive(Default)]
struct Lessons {
    attempts: usize,
    /// The arguments of cycles that need the widest layout.
    widened: FxHashSet<Value>,
    /// The operands that read a copy made at the tensor's definition, because a write that cannot
    /// move comes before them.
    saved: FxHashMap<usize, CopyReason>,
    /// The operands that go into a loop as copies, because such a write is in that loop.
    evicted: FxHashSet<usize>,
}

/// What is known of a tensor, or of what an op gets for it.
#[derive(Clone, Copy)]
struct Held {
    place: Place,
    ty: Type,
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Any,
    Undefined,
    /// This scalar everywhere.
    Uniform(Mixed),
}

/// A tensor operand of the current op.
struct Given {
    held: Held,
    supply: Supply,
}

struct Analysis<'a> {
    ir: &'a Ir,
    options: &'a Options,
    unit: &'a Unit,
    /// The unit's own summary, as far as its signature gives it.
    signature: Option<&'a Summary>,
    program: &'a Program<'a>,
    demand: &'a mut Demand,
    lessons: &'a mut Lessons,
    must_repeat: bool,
    copies_every_write: bool,
    has_fixed_results: bool,

    plan: Plan,
    places: Places,
    indices: Indices,
    held: SideTable<Value, Option<Held>>,
    constants: Place,
    memory: memory::Memory,
    /// What has been handed to each argument or result so far.
    incoming: FxHashMap<Value, SmallVec<[Held; 2]>>,
    /// The arguments of cycles that could not have the buffers that they start in.
    declined: FxHashSet<Value>,
    open: Vec<OpenCycle>,
    /// The buffers of the unit's arguments.
    arguments: Vec<Option<(Value, Place)>>,
    /// For each result of the unit, what is returned for it.
    returned: Vec<Vec<Held>>,

    now: Position,
    /// The index of the current step, and its tensor operands.
    step: usize,
    given: Vec<Given>,
    /// The in-place results of the steps that have not ended.
    pending: Vec<(Value, Held)>,
}

impl<'a> Analysis<'a> {
    fn new(
        unit: &'a Unit,
        ir: &'a Ir,
        setting: &'a Setting<'a>,
        program: &'a Program<'a>,
        demand: &'a mut Demand,
        lessons: &'a mut Lessons,
    ) -> Self {
        let (options, mut places) = (setting.options, Places::default());
        Self {
            ir,
            options,
            unit,
            signature: setting.summary(unit.op),
            program,
            demand,
            lessons,
            must_repeat: false,
            copies_every_write: unit.skips_analysis(options, ir),
            has_fixed_results: !super::summary::infers_results(options),
            plan: Plan::default(),
            constants: places.add_buffer(Provenance::Constant, false, 0),
            places,
            indices: Indices::default(),
            held: SideTable::default(),
            memory: memory::Memory::default(),
            incoming: FxHashMap::default(),
            declined: FxHashSet::default(),
            open: Vec::new(),
            arguments: Vec::new(),
            returned: Vec::new(),
            now: 0,
            step: 0,
            given: Vec::new(),
            pending: Vec::new(),
        }
    }

    fn run(&mut self) -> Result {
        let (program, ir) = (self.program, self.ir);
        for (now, &event) in (0..).zip(&program.events) {
            self.now = now;
            let (outcome, op) = match event {
                Event::Block(block) => (self.enter(block), block.parent_op(ir)),
                Event::Start(step) => (self.start(step), Some(program.steps[step].op)),
                Event::End(step) => (self.end(&program.steps[step]), Some(program.steps[step].op)),
            };
            outcome.map_err(|error| op.unwrap_or(self.unit.op).blame(ir, error))?;
            self.close_cycles();
        }
        self.fix_result_types()
    }

    fn start(&mut self, index: usize) -> Result {
        let step = &self.program.steps[index];
        self.step = index;
        self.given.clear();
        for operand in step.operands.clone() {
            let given = self.take(operand)?;
            self.given.push(given);
            if self.lessons.evicted.contains(&operand) {
                self.move_out_because(
                    operand,
                    None,
                    "the program writes to the tensor's buffer in the loop",
                )?;
            }
        }
        self.write_to_memory(step);
        let treatment = match &step.role {
            Role::Opaque => Treatment::Keep,
            Role::Model(model) => self.model(step, &**model)?,
            Role::Control => self.hand_over(step).map(|()| Treatment::Keep)?,
            Role::Call(summary, first) => self.call(step, summary, *first)?,
            Role::Return => self.leave().map(|()| Treatment::Keep)?,
        };
        self.release_opaque_operands(step);
        if !self.given.is_empty() || !matches!(treatment, Treatment::Keep) {
            let operands = self.given.drain(..).map(|given| given.supply).collect();
            self.plan.actions.push(Action::Op { op: step.op, operands, treatment });
        }
        Ok(())
    }

    fn end(&mut self, step: &Step<'_>) -> Result {
        let point = InsertPoint::after(self.ir, step.op);
        let is_own = |(value, _): &mut (Value, Held)| value.defining_op(self.ir) == Some(step.op);
        let mut results = SmallVec::<[_; 2]>::new();
        results.extend(std::iter::from_fn(|| self.pending.pop_if(is_own)));
        results.into_iter().rev().for_each(|(value, held)| self.define(value, held, point));
        self.merge_all(step.op.results(self.ir), point)
    }

    /// What the current op has for the operand at `operand` before any decision.
    fn take(&mut self, operand: usize) -> Result<Given> {
        let program::Operand { at, value, is_opaque, .. } = self.program.operands[operand];
        let is_defined = self.program.defined_at[value] < self.now;
        ensure!(is_defined, "uses a tensor before its definition, so it cannot be bufferized");
        let form = if is_opaque { Form::Tensor(value.ty(self.ir)) } else { Form::Buffer };
        let mut held = match self.held[value] {
            Some(held) => Held { place: self.places.resolve(held.place), ..held },
            None if is_opaque => {
                Held { place: self.constants, ty: value.ty(self.ir), contents: Contents::Any }
            }
            None => self.bridge(value)?,
        };
        if self.lessons.saved.contains_key(&operand) {
            let place =
                self.places.add_buffer(Provenance::Unknown, false, self.program.defined_at[value]);
            held = Held { place, ty: layouts::plain(held.ty)?, ..held };
        }
        Ok(Given { held, supply: Supply { index: at.index, substitute: None, form } })
    }

    /// The buffer through which a tensor that stays is read.
    fn bridge(&mut self, value: Value) -> Result<Held> {
        let tensor = value.ty(self.ir);
        let ty = self
            .options
            .unknown_layout
            .buffer_type(tensor, self.options.default_memory_space(tensor)?)?;
        let place =
            self.places.add_buffer(Provenance::Unknown, false, self.program.defined_at[value]);
        let held = Held { place, ty, contents: Contents::Any };
        (self.held[value], self.plan.types[value]) = (Some(held), Some(ty));
        Ok(held)
    }

    /// Records where `value` is. It can be used from `point` on.
    fn define(&mut self, value: Value, held: Held, point: InsertPoint) {
        (self.held[value], self.plan.types[value]) = (Some(held), Some(held.ty));
        if self.demand.is_needed(value) && held.contents != Contents::Undefined {
            for home in self.places.homes(held.place) {
                let buffer = self.places.buffer(home);
                if buffer.provenance != Provenance::Constant {
                    buffer.occupants.push(value);
                }
            }
            self.save(value, point);
        }
    }

    /// A new buffer that is allocated now.
    fn allocate(&mut self, ty: Type, contents: Contents) -> Held {
        Held { place: self.places.add_buffer(Provenance::Local, true, self.now), ty, contents }
    }

    /// Where the current op's operand at `operand` in the program is in [`given`](Self::given).
    fn slot(&self, operand: usize) -> usize {
        operand - self.program.steps[self.step].operands.start
    }

    /// Gives the current op a new buffer for an operand, with the contents if it needs them.
    fn move_out(
        &mut self,
        operand: usize,
        ty: Option<Type>,
        reason: impl FnOnce(Location) -> CopyReason,
    ) -> Result {
        let slot = self.slot(operand);
        let old = self.given[slot].held;
        let ty = ty.map_or_else(|| layouts::plain(old.ty), Ok)?;
        let substitute = match old.contents {
            Contents::Undefined => Substitute::Fresh(ty),
            _ if !self.demand.is_read[operand] => Substitute::Fresh(ty),
            Contents::Uniform(element)
                if self.options.builders.fill.is_some() && ty.rank().is_some() =>
            {
                Substitute::Filled(ty, element)
            }
            _ => {
                Substitute::Copy(ty, reason(self.program.operands[operand].at.op.location(self.ir)))
            }
        };
        self.given[slot].held = self.allocate(ty, old.contents);
        self.given[slot].supply.substitute = Some(Box::new(substitute));
        Ok(())
    }

    /// Copies an operand for a reason that involves no other op.
    fn move_out_because(&mut self, operand: usize, ty: Option<Type>, why: &str) -> Result {
        let definition = self.program.operands[operand].value.location(self.ir);
        self.move_out(operand, ty, |write| CopyReason::new(why, write).defined_at(definition))
    }
}
