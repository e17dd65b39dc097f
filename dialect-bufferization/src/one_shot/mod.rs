//! One-shot bufferization. Each function goes through three steps, all on several threads:
//!
//! 1. [`prepare`] rewrites tensor ops into tensor ops, so that results are computed where they end
//!    up. It keeps the program's meaning whatever is decided later.
//! 2. [`analysis`] decides, callees first, which writes are in place and what type each buffer has.
//! 3. [`rewrite`] carries that out, and decides nothing.
//!
//! None of them names an op of any dialect.

mod analysis;
mod indices;
pub(crate) mod layouts;
mod pass;
mod plan;
mod prepare;
mod rewrite;
mod scope;
mod summary;

use ir_core::bufferize::{Options, State};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use self::analysis::Setting;
pub use self::pass::OneShotBufferize;
use self::plan::Plan;
use self::scope::{Functions, Unit};
pub use self::summary::{ArgumentSummary, ResultSource, ResultSummary, Summaries, Summary};
use crate::call_graph::{self, Component};

/// How often recursive functions are analysed before the worst is assumed of them.
const MOST_RECURSION_ROUNDS: usize = 12;

/// Turns the tensors in `root` into buffers, and returns the state as it is afterwards.
///
/// Nothing is freed. After an error the IR may be half changed.
pub fn one_shot_bufferize(root: Op, ir: &mut Ir, options: &Options) -> Result<State> {
    options.load_dialects(ir.context())?;
    let mut state = State::new(options)?;
    let roots = Unit::roots(root, ir);
    let units = for_each_unit(ir, &roots, |index, ir| prepare::prepare(roots[index], ir, options))?;
    let functions = bounded_functions(root, &units, ir, options);
    let plans = analyse(&units, &functions, ir, options, state.get_or_create())?;

    let edits = for_each_unit(ir, &roots, |index, ir| {
        let unit = roots[index];
        let edits =
            plans[index].as_ref().map(|plan| rewrite::rewrite(unit, plan, ir, options, &state));
        if let Some(summary) = state.get::<Summaries>().and_then(|all| all.get(unit))
            && let Some(function) = unit.interface::<dyn FunctionLike>(ir)
        {
            summary.apply(&*function, ir);
        }
        edits.transpose()
    })?;
    edits.into_iter().flatten().flatten().try_for_each(|edit| edit(ir, &mut state))?;
    Ok(state)
}

/// Makes the ops in `root` that start from an empty tensor compute their results in the slices that
/// those are inserted into. [`one_shot_bufferize`] does this, and more, by itself.
pub(crate) fn eliminate_empty_tensors(root: Op, ir: &mut Ir) -> Result {
    let roots = Unit::roots(root, ir);
    for_each_unit(ir, &roots, |index, ir| prepare::eliminate_empty_tensors(roots[index], ir))
        .map(drop)
}

/// Runs `work` with the index of each of `roots`: on threads, except for modules.
fn for_each_unit<R: Send>(
    ir: &mut Ir,
    roots: &[Op],
    work: impl Fn(usize, &mut Ir) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let work = |index: usize, ir: &mut Ir| {
        work(index, ir).map_err(|error| error.or_at(roots[index].location(ir)))
    };
    let is_lent = |index: usize, ir: &Ir| index > 0 && !roots[index].has_trait::<SymbolTable>(ir);
    let lent: Vec<Op> =
        (0..roots.len()).filter(|&index| is_lent(index, ir)).map(|index| roots[index]).collect();
    let indices: FxHashMap<Op, usize> = roots.iter().copied().zip(0..).collect();
    let mut done = ir.for_each_isolated(&lent, |op, ir| work(indices[&op], ir)).into_iter();
    let mut result = |index| {
        is_lent(index, ir).then(|| done.next()).flatten().unwrap_or_else(|| work(index, ir))
    };
    (0..roots.len()).map(&mut result).collect()
}

/// The functions whose callers can all be changed along with them.
fn bounded_functions(root: Op, units: &[Unit], ir: &Ir, options: &Options) -> Functions {
    let has_tensors = |function: Box<dyn FunctionLike>| {
        let signature = function.signature(ir);
        signature.inputs().iter().chain(signature.results()).any(|ty| ty.is_tensor())
    };
    let is_bounded = |op: Op| {
        options.function_boundaries
            && op != root
            && op.interface::<dyn FunctionLike>(ir).is_some_and(has_tensors)
            && options.filter.allows(op, ir)
    };
    let mut functions: Functions =
        units.iter().map(|unit| unit.op).zip(0..).filter(|it| is_bounded(it.0)).collect();
    units
        .iter()
        .flat_map(|unit| &unit.referenced)
        .for_each(|function| _ = functions.remove(function));
    functions
}

fn analyse(
    units: &[Unit],
    functions: &Functions,
    ir: &Ir,
    options: &Options,
    summaries: &mut Summaries,
) -> Result<Vec<Option<Plan>>> {
    let callees =
        |unit: &Unit| unit.callees.iter().filter_map(|it| functions.get(it).copied()).collect();
    let mut plans: Vec<Option<Plan>> = units.iter().map(|_| None).collect();
    for round in call_graph::rounds(&units.iter().map(callees).collect::<Vec<_>>()) {
        let done = ir.context().parallel_map(round, |component| {
            let mut setting = Setting { options, known: summaries, assumed: Summaries::default() };
            let plans = analyse_component(&component, units, functions, ir, &mut setting)?;
            Ok((component.members, plans, setting.assumed))
        });
        for (members, found, assumed) in done.into_iter().collect::<Result<Vec<_>>>()? {
            members.into_iter().zip(found).for_each(|(member, plan)| plans[member] = plan);
            summaries.0.extend(assumed.0);
        }
    }
    Ok(plans)
}

/// Leaves the members' summaries in `setting`. Those of recursive functions start from nothing, and
/// grow until the functions do no more than is assumed of them.
fn analyse_component(
    component: &Component,
    units: &[Unit],
    functions: &Functions,
    ir: &Ir,
    setting: &mut Setting<'_>,
) -> Result<Vec<Option<Plan>>> {
    let members = || component.members.iter().map(|&member| &units[member]);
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
                || !unit.has_tensors && !functions.contains_key(&unit.op)
            {
                plans.push(None);
                continue;
            }
            let (plan, summary) = analysis::analyse(unit, ir, setting, component.is_recursive)?;
            plans.push(Some(plan));
            match (setting.assumed.0.get_mut(&unit.op), summary) {
                (Some(assumed), Some(found)) if component.is_recursive => {
                    grew |= assumed.absorb(&found)
                }
                (Some(assumed), Some(found)) => *assumed = found,
                _ => {}
            }
        }
        if !grew || round == MOST_RECURSION_ROUNDS {
            return Ok(plans);
        }
    }
    unreachable!("the rounds are counted without end")
}
