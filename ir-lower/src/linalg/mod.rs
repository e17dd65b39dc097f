//! Lowers linalg on buffers to loops, and ops on tensors to `linalg.generic`.

mod loops;
mod nest;
mod schedule;
mod softmax;

use dialect_linalg::{Generic, Linalg, Softmax, Structured};
use dialect_scf::Scf;
use ir_core::prelude::*;

use self::loops::Style;
use self::nest::Nest;
use self::schedule::Schedule;

/// Turns the linalg ops on buffers into `scf.for` loops.
#[pass(creates(Linalg, Scf))]
#[non_exhaustive]
pub struct ConvertLinalgToLoops {
    /// Reorders and unrolls the loops for speed, as `--lower-to-llvm` does. The results keep their bits.
    pub optimize: bool,
}

impl Pass for ConvertLinalgToLoops {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let schedule = if self.optimize { Schedule::for_speed } else { Schedule::as_written };
        convert(Style::Sequential, schedule, op, ir, state)
    }
}

/// Turns the linalg ops on buffers into `affine.for` loops, or `scf.for` where a size is no symbol.
#[pass(creates(Linalg, Scf))]
pub struct ConvertLinalgToAffineLoops;

impl Pass for ConvertLinalgToAffineLoops {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert(Style::Affine, Schedule::as_written, op, ir, state)
    }
}

/// Turns the linalg ops on buffers into `scf.parallel` loops, and their reductions into `scf.for`.
#[pass(creates(Linalg, Scf))]
pub struct ConvertLinalgToParallelLoops;

impl Pass for ConvertLinalgToParallelLoops {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert(Style::Parallel, Schedule::as_written, op, ir, state)
    }
}

type Scheduler = fn(&Nest, &Ir) -> Schedule;

fn convert(
    style: Style,
    schedule: Scheduler,
    root: Op,
    ir: &mut Ir,
    state: &mut PassState,
) -> Result {
    let lower = |op, rw: &mut Rewriter<'_>| to_loops(op, rw, style, schedule);
    state
        .preserve_all_unless(root.for_each_scope(ir, &|scope, ir| rewrite_each(scope, ir, lower))?);
    Ok(())
}

/// The step of `--lower-to-llvm`, which chooses each nest's schedule.
pub(crate) fn to_fast_loops(scope: Op, ir: &mut Ir) -> Result<bool> {
    rewrite_each(scope, ir, |op, rw| to_loops(op, rw, Style::Sequential, Schedule::for_speed))
}

fn to_loops(op: Op, rw: &mut Rewriter<'_>, style: Style, schedule: Scheduler) -> Result<bool> {
    if let Some(op) = op.cast::<Softmax>(rw) {
        return softmax::to_loops(op, rw);
    }
    let Some(nest) = Nest::on_buffers(op, rw) else { return Ok(false) };
    let schedule = schedule(&nest, rw);
    loops::create(rw, &nest, &schedule, style);
    rw.erase(op);
    Ok(true)
}

/// Turns each structured op into a `linalg.generic`.
#[pass(creates(Linalg))]
pub struct LinalgGeneralizeNamedOps;

impl Pass for LinalgGeneralizeNamedOps {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        state.preserve_all_unless(
            op.for_each_scope(ir, &|scope, ir| rewrite_each(scope, ir, generalize))?,
        );
        Ok(())
    }
}

fn generalize(op: Op, rw: &mut Rewriter<'_>) -> Result<bool> {
    let Some(nest) = op.interface::<dyn Structured>(rw).filter(|_| !op.is::<Generic>(rw)) else {
        return Ok(false);
    };
    let (maps, loops) = (List::new(nest.indexing_maps(rw)), List::new(nest.iterator_types(rw)));
    let generic = Generic::build(nest.inputs(rw), nest.outputs(rw), maps, loops).create(rw);
    let (body, end) = (nest.body(rw), nest.body(rw).last_op(rw));
    rw.move_block(body, generic.region(rw), None);
    // An op of another dialect has a terminator of its own.
    if let Some(end) = end.filter(|end| !end.is::<dialect_linalg::Yield>(rw)) {
        dialect_linalg::Yield::build(end.operands(rw)).replace(&mut Rewriter::before(rw, end), end);
    }
    rw.replace(op, Vec::from(&generic.results(rw)[..op.results(rw).len()]));
    Ok(true)
}

/// Turns each elementwise op on ranked tensors into a `linalg.generic` that applies it to scalars.
#[pass(creates(Linalg))]
pub struct ConvertElementwiseToLinalg;

impl Pass for ConvertElementwiseToLinalg {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let convert = |op, rw: &mut Rewriter<'_>| match Generic::can_replace(op, rw) {
            true => Generic::replace_elementwise(rw, op).map(|()| true),
            false => Ok(false),
        };
        state.preserve_all_unless(
            op.for_each_scope(ir, &|scope, ir| rewrite_each(scope, ir, convert))?,
        );
        Ok(())
    }
}

/// Calls `rewrite` on the ops in `scope`, inner ones first, and tells whether it changed any.
fn rewrite_each(
    scope: Op,
    ir: &mut Ir,
    rewrite: impl Fn(Op, &mut Rewriter<'_>) -> Result<bool>,
) -> Result<bool> {
    let (mut changed, mut pending) = (false, Vec::new());
    // An op waits until the walk has left it.
    for next in Vec::from_iter(scope.ops_in_scope(ir).map(Some).chain([None])) {
        let parent = next.and_then(|next| next.parent_op(ir));
        while let Some(op) = pending.pop_if(|op: &mut Op| Some(*op) != parent) {
            changed |= rewrite(op, &mut Rewriter::before(ir, op)).map_err(|it| op.blame(ir, it))?;
        }
        pending.extend(next);
    }
    Ok(changed)
}
