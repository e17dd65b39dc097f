//! One-shot bufferization. Each function goes through these steps, all on several threads:
//!
//! 1. [`prepare`] rewrites tensor ops into tensor ops, so that results are computed where they end
//!    up. It keeps the program's meaning whatever is decided later.
//! 2. [`analysis`] decides, callees first, which writes are in place and what type each buffer has.
//! 3. [`check`] replays that [`plan`], if the options ask for it.
//! 4. [`rewrite`] carries the plan out, and decides nothing.
//!
//! They know the ops that they meet only through interfaces.

mod analysis;
mod check;
mod empty_tensors;
mod indices;
pub(crate) mod layouts;
mod pass;
mod plan;
mod prepare;
mod rewrite;
mod schedule;
mod scope;
mod summary;

use std::sync::Mutex;

use ir_core::bufferize::{Options, State};
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

pub use self::empty_tensors::{EliminateEmptyTensors, EmptyTensorToAllocTensor};
pub use self::pass::OneShotBufferize;
use self::scope::{Functions, Unit};
pub use self::summary::{ArgumentSummary, ResultSource, ResultSummary, Summaries, Summary};

ir_core::bufferization_state!(Summaries::default());

/// Turns the tensors in `root` into buffers, and returns the state as it is afterwards.
///
/// Nothing is freed. After an error the IR may be half changed.
pub fn one_shot_bufferize(root: Op, ir: &mut Ir, options: &Options) -> Result<State> {
    options.load_dialects(ir.context())?;
    let mut state = State::new(options)?;
    let roots = Unit::roots(root, ir);
    let units = for_each_unit(ir, &roots, |index, ir| prepare::prepare(roots[index], ir, options))?;
    let functions = bounded_functions(root, &units, ir, options);
    let plans = schedule::analyse(&units, &functions, ir, options, state.get_or_create())?;

    // Each thread takes its plans, so that it frees them too.
    let plans: Vec<_> = plans.into_iter().map(Mutex::new).collect();
    let edits = for_each_unit(ir, &roots, |index, ir| {
        let (unit, plan) = (roots[index], plans[index].lock().ok().and_then(|mut it| it.take()));
        let edits = plan.map(|plan| rewrite::rewrite(unit, &plan, ir, options, &state));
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

/// Only the first step of [`one_shot_bufferize`], for tests of that step.
#[doc(hidden)]
pub fn prepare_tensors(root: Op, ir: &mut Ir, options: &Options) -> Result {
    options.load_dialects(ir.context())?;
    let roots = Unit::roots(root, ir);
    for_each_unit(ir, &roots, |index, ir| prepare::prepare(roots[index], ir, options)).map(drop)
}

/// Makes the ops in `root` that start from an empty tensor compute their results in the slices that
/// those are inserted into. [`one_shot_bufferize`] does this, and more, by itself.
fn eliminate_empty_tensors(root: Op, ir: &mut Ir) -> Result {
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
