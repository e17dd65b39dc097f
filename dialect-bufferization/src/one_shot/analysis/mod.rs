//! Decides which writes are in place, as a register allocator coalesces.
//!
//! A tensor is a value, so an op that updates one defines another. The update may reuse the old
//! tensor's buffer only if no tensor in that buffer is read afterwards:
//!
//! ```text
//! %b = tensor.insert %x into %a[%i]    // gets a copy, because %a is read below
//! %c = tensor.insert %y into %b[%j]    // in place, because this is the last use of %b
//! %v = tensor.extract %a[%i]
//! ```
//!
//! [`linearize`] numbers the unit's ops, and [`liveness`] finds where each tensor is read. The
//! [`Analysis`] then walks the ops in order. It assigns each tensor a [place](places), and lists for
//! each buffer the tensors in it that are still to be read. Every tensor is entered in the lists of
//! all the buffers that it may be in, and every write is compared with the lists of all the buffers
//! that it may change ([`conflicts`]). So no write in place reaches a tensor that is read later.
//! Loops need no fixed point, because a loop owns the buffer of each carried tensor that it writes
//! ([`loops`]).
//!
//! Some writes cannot move, such as a store to a memref. If one of them hits a live tensor, the copy
//! belongs at that tensor's definition, which the walk has passed. The walk notes that among the
//! [`Corrections`], and is then repeated.
//!
//! Every search has a bound, past which the answer is a copy.

mod calls;
mod coalescer;
mod conflicts;
mod frees;
mod linearize;
mod liveness;
mod loops;
mod memory;
mod models;
mod phis;
mod places;
mod program;
mod tokens;

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::calls::Boundary;
use self::coalescer::{Assignment, Coalescer};
use self::liveness::Liveness;
use self::loops::Loops;
use self::memory::Memory;
use self::phis::Phis;
use self::program::{Event, Program, Role, Step};
use self::tokens::Tokens;
use super::plan::{Form, Plan, Treatment};
use super::scope::Unit;
use super::summary::{Summaries, Summary};
use crate::CopyReason;
use crate::alias::Classes;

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

/// What holds for every walk over a unit.
#[derive(Clone, Copy)]
struct Facts<'a> {
    ir: &'a Ir,
    options: &'a Options,
    unit: &'a Unit,
    program: &'a Program<'a>,
    liveness: &'a Liveness,
    tokens: &'a Tokens,
    /// The alias sets of the memrefs, if a tensor is in one.
    classes: Option<&'a Classes>,
}

/// What a walk found out too late, for the next one. The sets only grow, so the walks end.
#[derive(Default)]
struct Corrections {
    /// How many walks have ended.
    walks: usize,
    /// Whether the current walk has added anything, so that its plan does not count.
    is_changed: bool,
    /// The loop-carried tensors that need the widest layout.
    widened: FxHashSet<Value>,
    /// The operands that read a copy made at the tensor's definition.
    snapshots: FxHashMap<usize, CopyReason>,
    /// The operands that a loop or a token gets as copies, because their memory is written meanwhile.
    evicted: FxHashSet<usize>,
    /// Whether a `dealloc_tensor` is carried out only if it frees its buffer on every path.
    needs_certain_frees: bool,
}

/// The plan for `unit` and, if its signature is bufferized, its summary.
pub(super) fn analyse(
    unit: &Unit,
    ir: &Ir,
    setting: &Setting<'_>,
    is_recursive: bool,
) -> Result<(Plan, Option<Summary>)> {
    let program = &linearize::linearize(unit, ir, setting)?;
    let (liveness, tokens) = (&Liveness::of(program, ir), &Tokens::of(unit, program, ir));
    let classes = program.uses_memory.then(|| Classes::of(unit.op, ir));
    let (options, classes) = (setting.options, classes.as_ref());
    let facts = Facts { ir, options, unit, program, liveness, tokens, classes };
    let mut corrections = Corrections::default();
    loop {
        let mut analysis = Analysis {
            core: Coalescer::new(facts, &mut corrections),
            boundary: Boundary::new(setting.summary(unit.op), options, is_recursive),
            phis: Phis::default(),
            loops: Loops::default(),
            memory: Memory::default(),
            results: Vec::new(),
        };
        analysis.walk()?;
        let Analysis { mut core, boundary, .. } = analysis;
        if !core.corrections.is_changed {
            let summary = boundary.finish(&mut core)?;
            return Ok((core.plan, summary));
        }
        (corrections.walks, corrections.is_changed) = (corrections.walks + 1, false);
    }
}

/// One walk over a unit.
struct Analysis<'a> {
    core: Coalescer<'a>,
    boundary: Boundary<'a>,
    phis: Phis,
    loops: Loops,
    memory: Memory,
    /// The results of the ops that have started and not ended, innermost last.
    results: Vec<(Value, Assignment)>,
}

impl Analysis<'_> {
    fn walk(&mut self) -> Result {
        let Facts { program, ir, unit, .. } = self.core.facts;
        for (now, &event) in (0..).zip(&program.events) {
            self.core.now = now;
            let (outcome, op) = match event {
                Event::Block(block) => (self.enter(block), block.parent_op(ir)),
                Event::Start(step) => (self.start(step), Some(program.steps[step].op)),
                Event::End(step) => (self.end(&program.steps[step]), Some(program.steps[step].op)),
            };
            outcome.map_err(|error| op.unwrap_or(unit.op).blame(ir, error))?;
            self.loops.close(&mut self.core);
        }
        debug_assert!(self.results.is_empty() && self.core.cycles.is_empty());
        Ok(())
    }

    fn enter(&mut self, block: Block) -> Result {
        let (ir, core) = (self.core.facts.ir, &mut self.core);
        let point = InsertPoint::start(ir, block);
        if core.now == 0 {
            self.boundary.define_arguments(core, block, point);
        }
        match core.facts.program.cycle_at(block) {
            Some(cycle) => self.loops.open(core, &mut self.phis, cycle, block, point),
            None => self.phis.define(core, block.arguments(ir), point),
        }
    }

    fn start(&mut self, index: usize) -> Result {
        let core = &mut self.core;
        let step = &core.facts.program.steps[index];
        core.bind_operands(index)?;
        self.memory.note_writes(core, step);
        let treatment = match &step.role {
            Role::Opaque => Treatment::Keep,
            Role::Model(model) => {
                let treatment = models::apply(core, &mut self.memory, &**model, &mut self.results)?;
                self.phis.share_outputs(core, &**model);
                treatment
            }
            Role::Control => self.branch(step).map(|()| Treatment::Keep)?,
            Role::Call(summary, first) => {
                calls::call(core, &mut self.memory, summary, *first, &mut self.results)?
            }
            Role::Return => self.boundary.leave(core).map(|()| Treatment::Keep)?,
        };
        models::lend_opaque_operands(&mut self.core)?;
        self.core.record(treatment);
        Ok(())
    }

    fn end(&mut self, step: &Step<'_>) -> Result {
        let ir = self.core.facts.ir;
        let point = InsertPoint::after(ir, step.op);
        let outer = self.results.iter().rposition(|it| it.0.defining_op(ir) != Some(step.op));
        for (value, assignment) in self.results.drain(outer.map_or(0, |last| last + 1)..) {
            self.core.define(value, assignment, point);
        }
        self.phis.define(&mut self.core, step.op.results(ir), point)
    }

    /// Hands the operands of a branch, or of an op or terminator with edges, to their phis.
    fn branch(&mut self, step: &Step<'_>) -> Result {
        let (program, core) = (self.core.facts.program, &mut self.core);
        for &(operand, phi) in step.edges.iter().flat_map(|edge| &edge.transfers) {
            core.binding_mut(operand).plan.form = Form::Like(phi);
            let first = self.phis.first_choice(core, phi);
            phis::make_mergeable(core, operand, first)?;
        }
        // An operand may go along several edges, so all its copies are decided before any is followed.
        for edge in &step.edges {
            match program.cycle_of(edge) {
                Some(cycle) if edge.is_back => self.loops.follow_back_edge(core, cycle, edge)?,
                Some(cycle) => self.loops.enter(core, cycle, edge)?,
                None => {}
            }
        }
        for edge in step.edges.iter().filter(|edge| !edge.is_back) {
            for &(operand, phi) in &edge.transfers {
                self.phis.add_choice(phi, core.assigned(operand));
                if let Some(cycle) = program.cycle_of(edge) {
                    core.hold(operand, cycle.end);
                }
            }
        }
        Ok(())
    }
}
