//! Analyses the units, callees first, on all threads.
//!
//! Functions that do not call each other are analysed at the same time. A long chain of calls has
//! none such, so it is cut into stretches, and each starts from a guess at the summaries that it
//! waits for. What rested on a wrong guess is analysed again, so the plans are those of one thread.

use ir_core::analysis::{CallGraph, Component};
use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use super::analysis::{self, Setting};
use super::check;
use super::plan::Plan;
use super::scope::{Functions, Unit};
use super::summary::{Summaries, Summary};

/// How often recursive functions are analysed before the worst is assumed of them.
const MOST_RECURSION_ROUNDS: usize = 12;
/// The fewest components that are worth a guess.
const SHORTEST_STRETCH: usize = 32;

type Plans = Vec<Option<Plan>>;

/// Gives the plan of each unit that needs one, and adds to `summaries`.
pub(super) fn analyse(
    units: &[Unit],
    functions: &Functions,
    ir: &Ir,
    options: &Options,
    summaries: &mut Summaries,
) -> Result<Plans> {
    let ops = units.iter().map(|unit| unit.op).collect();
    let callees = |index: usize, _| units[index].callees.iter().copied();
    let graph = CallGraph::new(ops, callees);
    let (rounds, schedule) = (graph.rounds(), Schedule { units, functions, ir, options });
    // One round is one batch anyway, and counting the cores reads files.
    let threads = if rounds.len() > 1 { ir.context().thread_count() } else { 1 };
    let mut plans: Plans = units.iter().map(|_| None).collect();
    for batch in rounds.chunk_by(|a, b| a.len() < threads && b.len() < threads) {
        let mut components: Vec<&Component> = batch.concat();
        // Else a file of one function would start a thread for its module.
        components.retain(|component| schedule.members(component).any(|it| schedule.has_work(it)));
        let length = match batch {
            [_] => 1,
            // Several for each thread, since some take longer.
            _ => components.len().div_ceil(4 * threads).max(SHORTEST_STRETCH),
        };
        let stretches: Vec<_> = components.chunks(length).collect();
        let attempts =
            ir.context().parallel_map(stretches.clone(), |it| schedule.attempt(it, summaries));
        for (stretch, attempt) in stretches.into_iter().zip(attempts) {
            schedule.adopt(stretch, attempt, summaries, &mut plans)?;
        }
    }
    Ok(plans)
}

struct Schedule<'a> {
    units: &'a [Unit],
    functions: &'a Functions,
    ir: &'a Ir,
    options: &'a Options,
}

/// What a thread made of a stretch.
struct Attempt {
    guessed: Vec<Op>,
    /// The guesses, and what followed from them.
    summaries: Summaries,
    /// For each component up to the first that failed.
    plans: Vec<Plans>,
}

impl Schedule<'_> {
    fn members(&self, component: &Component) -> impl Iterator<Item = &Unit> {
        component.members.iter().map(|&member| &self.units[member])
    }

    fn has_work(&self, unit: &Unit) -> bool {
        unit.has_tensors || self.functions.contains_key(&unit.op)
    }

    fn callees(&self, component: &Component) -> impl Iterator<Item = Op> {
        let callees = self.members(component).flat_map(|unit| &unit.callees);
        callees.copied().filter(|callee| self.functions.contains_key(callee))
    }

    fn attempt(&self, stretch: &[&Component], known: &Summaries) -> Attempt {
        let mut setting = Setting { options: self.options, known, assumed: Summaries::default() };
        let mut guessed = Vec::new();
        let analyse = |component: &&Component| {
            for callee in self.callees(component) {
                if setting.summary(callee).is_none() {
                    let function = callee.interface::<dyn FunctionLike>(self.ir)?;
                    let guess = Summary::usual(&*function, self.ir, self.options).ok()?;
                    setting.assumed.0.insert(callee, guess);
                    guessed.push(callee);
                }
            }
            let (plans, diagnostics) =
                self.ir.context().capture(|| self.analyse(component, &mut setting));
            plans.ok().filter(|_| diagnostics.is_empty())
        };
        let plans = stretch.iter().map_while(analyse).collect();
        Attempt { guessed, summaries: setting.assumed, plans }
    }

    /// Keeps what is right of an attempt, and does the rest.
    fn adopt(
        &self,
        stretch: &[&Component],
        Attempt { guessed, summaries: mut assumed, plans: attempted }: Attempt,
        known: &mut Summaries,
        plans: &mut Plans,
    ) -> Result {
        // One that is not known by now is recursive, and its guess was never used.
        let is_wrong = |function: Op, known: &Summaries, assumed: &Summaries| {
            known.get(function).is_some_and(|it| Some(it) != assumed.get(function))
        };
        let mut wrong: FxHashSet<Op> =
            guessed.into_iter().filter(|&it| is_wrong(it, known, &assumed)).collect();
        let mut attempted = attempted.into_iter();
        for component in stretch {
            let ops = || self.members(component).map(|unit| unit.op);
            let is_founded =
                wrong.is_empty() || !self.callees(component).any(|it| wrong.contains(&it));
            let found = match attempted.next().filter(|_| is_founded) {
                Some(found) => {
                    known.0.extend(ops().filter_map(|op| assumed.0.remove_entry(&op)));
                    found
                }
                None => {
                    let mut setting =
                        Setting { options: self.options, known, assumed: Summaries::default() };
                    let found = self.analyse(component, &mut setting)?;
                    let Setting { assumed: Summaries(new), .. } = setting;
                    known.0.extend(new);
                    wrong.extend(ops().filter(|&op| is_wrong(op, known, &assumed)));
                    found
                }
            };
            component.members.iter().zip(found).for_each(|(&member, plan)| plans[member] = plan);
        }
        Ok(())
    }

    /// Leaves the members' summaries in `setting`. Those of recursive functions start from nothing, and
    /// grow until the functions do no more than is assumed of them.
    fn analyse(&self, component: &Component, setting: &mut Setting<'_>) -> Result<Plans> {
        let (functions, ir, members) = (self.functions, self.ir, || self.members(component));
        let bounded = members().filter(|unit| functions.contains_key(&unit.op));
        let bounded: Vec<_> =
            bounded.filter_map(|unit| unit.op.interface::<dyn FunctionLike>(ir)).collect();
        for round in 0.. {
            for function in &bounded {
                let assumes_worst = round == MOST_RECURSION_ROUNDS || function.is_declaration(ir);
                if round == 0 || assumes_worst {
                    let summary = Summary::least(&**function, ir, setting.options);
                    let mut summary = summary.map_err(|error| function.op().blame(ir, error))?;
                    if assumes_worst {
                        summary.assume_worst(&**function, ir);
                    }
                    setting.assumed.0.insert(function.op(), summary);
                }
            }
            let (mut plans, mut grew) = (Vec::new(), false);
            for unit in members() {
                if unit.op.regions(ir).iter().all(|region| region.is_empty(ir))
                    || !self.has_work(unit)
                {
                    plans.push(None);
                    continue;
                }
                let (plan, summary) = analysis::analyse(unit, ir, setting, component.is_cyclic)?;
                plans.push(Some(plan));
                match (setting.assumed.0.get_mut(&unit.op), summary) {
                    (Some(assumed), Some(found)) if component.is_cyclic => {
                        grew |= assumed.absorb(&found)
                    }
                    (Some(assumed), Some(found)) => *assumed = found,
                    _ => {}
                }
            }
            if !grew || round == MOST_RECURSION_ROUNDS {
                if setting.options.check_plans {
                    for (unit, plan) in members().zip(&plans) {
                        let Some(plan) = plan else { continue };
                        check::replay(unit, plan, |it| setting.summary(it), setting.options, ir)?;
                    }
                }
                return Ok(plans);
            }
        }
        unreachable!("the rounds are counted without end")
    }
}
