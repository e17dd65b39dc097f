//! `--plan-memory`: temporaries become views of an arena.
//!
//! [`buffers`] finds what can be planned and when it lives. [`arenas`] chooses arenas and offsets, so
//! that the function's peak does not rise. [`emit`] changes the function, and makes the arena of a
//! private function an argument, which its callers then plan as a temporary of their own.

mod arenas;
mod buffers;
mod emit;

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::arenas::{Layout, Planner};
use self::buffers::Buffers;
use super::deallocate::{Unfreed, add_frees, load_dialects};
use super::footprint::{Footprint, Level, Scale, Times};
use super::placement::given_up_to_calls;
use super::rotate::Rotation;
use super::signatures::{Called, functions};
use crate::alias::{freed_by, is_heap};

/// Packs the temporaries of static size into an arena, and reports its size in a remark.
#[pass]
#[non_exhaustive]
pub struct PlanMemory {
    /// The least alignment of the arena and of each buffer in it, in bytes.
    #[option(default = 64)]
    pub alignment: u64,
    /// Makes the arena of a public function its last argument, for targets that have no heap.
    pub arena_argument: bool,
}

impl Pass for PlanMemory {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut options = Options::linked();
        (options.alignment, options.arena_argument) = (Some(self.alignment), self.arena_argument);
        plan_memory(op, ir, &options)
    }
}

/// Does what [`PlanMemory`] does, with the allocations, frees and alignment of `options`. Lifetimes
/// are read from the frees, so the program is [deallocated](crate::deallocate) first.
pub fn plan_memory(op: Op, ir: &mut Ir, options: &Options) -> Result {
    let alignment = options.alignment.unwrap_or(1);
    ensure!(
        alignment.is_power_of_two() && alignment <= 1 << 32,
        "the alignment must be a power of two up to 2^32, found {alignment}"
    );
    ensure!(
        !options.arena_argument || !op.implements::<dyn FunctionLike>(ir),
        "`arena-argument` changes calls, so it must run on the module"
    );
    let has_frees = op.walk(ir).any(|op| !freed_by(op, ir).is_empty());
    add_frees(op, ir, options, if has_frees { Unfreed::Ignore } else { Unfreed::Warn })?;
    let given_up = given_up_to_calls(op, ir).into_iter().map(|at| at.value(ir)).collect();
    let mut module = Planning { options, given_up, peaks: FxHashMap::default() };
    for called in functions(op, ir, |_| true) {
        module.plan(&*called.function, Some(&called), ir)?;
    }
    let others = op.walk(ir).filter_map(|op| op.interface::<dyn FunctionLike>(ir));
    for function in others.filter(|it| !module.peaks.contains_key(&it.op())).collect::<Vec<_>>() {
        module.plan(&*function, None, ir)?;
    }
    Ok(())
}

struct Planning<'a> {
    options: &'a Options,
    /// The buffers that a callee may free or store.
    given_up: FxHashSet<Value>,
    /// For each function that is planned, its peak in each memory space in which it allocates.
    peaks: FxHashMap<Op, Vec<(Option<Attr>, Level)>>,
}

impl Planning<'_> {
    /// `called` has the function's calls, if it has no other users.
    fn plan(
        &mut self,
        function: &dyn FunctionLike,
        called: Option<&Called>,
        ir: &mut Ir,
    ) -> Result {
        if function.is_declaration(ir) {
            return Ok(());
        }
        let (op, body) = (function.op(), function.body_region(ir));
        let spaces = self.spaces(body, ir);
        spaces.iter().for_each(|&space| self.rotate(body, space, ir));
        let times = Times::of(body, ir);
        let is_forced = self.options.arena_argument;
        let may_export =
            called.is_some_and(|it| is_forced || !op.is_public(ir) && !it.calls.is_empty());
        let plan = |&space: &Option<Attr>| {
            let buffers = Buffers::of(body, space, &times, &self.given_up, ir);
            let alignment = buffers.alignment(self.options.alignment.unwrap_or(1), ir);
            let footprint = self.footprint(body, &times, space, alignment, ir);
            let planner = Planner::new(&buffers, footprint.slack(), alignment);
            let arenas =
                if is_forced { planner.one_arena() } else { planner.within_peak(may_export) };
            Layout { space, alignment, buffers, arenas }
        };
        let layouts: Vec<Layout> = spaces.iter().map(plan).collect();
        let exported = called.filter(|_| may_export);
        emit::apply(function, exported, &layouts, &times, self.options, ir)
            .map_err(|it| it.or_at(op.location(ir)))?;
        if is_forced {
            warn_of_allocations(body, ir);
        }
        let (times, alignment) = (Times::of(body, ir), self.options.alignment.unwrap_or(1));
        let peak = |space| (space, self.footprint(body, &times, space, alignment, ir).peak());
        self.peaks.insert(op, spaces.into_iter().map(peak).collect());
        Ok(())
    }

    /// Makes loops swap the buffers that they carry, where the function has room for the spare one.
    fn rotate(&self, body: Region, space: Option<Attr>, ir: &mut Ir) {
        let loops = body.walk(ir).filter(|op| op.implements::<dyn LoopLike>(ir));
        let bodies = loops.filter_map(|op| op.regions(ir).last()?.single_block(ir));
        let mut rotations: Vec<Rotation> =
            bodies.flat_map(|block| Rotation::all_in(block, ir)).collect();
        rotations.retain(|it| it.allocation.memref_type(ir).memory_space() == space);
        if !rotations.is_empty() && !self.options.arena_argument {
            let (times, alignment) = (Times::of(body, ir), self.options.alignment.unwrap_or(1));
            let mut slack = self.footprint(body, &times, space, alignment, ir).slack();
            rotations.retain(|it| {
                let Some((start, end)) = it.release.parent_op(ir).map(|op| times.spans[&op]) else {
                    return false;
                };
                let outside = (start..times.spans[&it.allocation.op()].0)
                    .chain(times.spans[&it.release].1 + 1..=end);
                let fits = outside.clone().all(|time| slack[time] >= it.size.into());
                if fits {
                    outside.for_each(|time| slack[time] -= i128::from(it.size));
                }
                fits
            });
        }
        rotations.into_iter().for_each(|it| it.apply(ir));
    }

    /// The memory spaces in which `body` or its callees allocate.
    fn spaces(&self, body: Region, ir: &Ir) -> Vec<Option<Attr>> {
        let mut spaces = vec![None];
        for op in body.walk(ir) {
            let own = op.result_types(ir).filter(|ty| ty.is_memref()).map(Type::memory_space);
            let callee = op
                .interface::<dyn CallLike>(ir)
                .and_then(|call| self.peaks.get(&call.resolve(ir)?));
            for space in own.chain(callee.into_iter().flatten().map(|it| it.0)) {
                if !spaces.contains(&space) {
                    spaces.push(space);
                }
            }
        }
        spaces
    }

    fn footprint(
        &self,
        body: Region,
        times: &Times,
        space: Option<Attr>,
        alignment: u64,
        ir: &Ir,
    ) -> Footprint {
        let peak_of = |callee: Op| match self.peaks.get(&callee) {
            Some(peaks) => {
                peaks.iter().find(|it| it.0 == space).map_or(Level::default(), |it| it.1)
            }
            // An external function is taken to allocate nothing but its results.
            None if callee.regions(ir).iter().all(|region| region.is_empty(ir)) => Level::default(),
            None => Level::UNKNOWN,
        };
        let scale =
            Scale { counts: &|ty| ty.memory_space() == space, alignment, peak_of: &peak_of };
        Footprint::of(body, times, &scale, ir)
    }
}

fn warn_of_allocations(body: Region, ir: &Ir) {
    for op in body.walk(ir).filter(|op| op.results(ir).iter().any(|&it| is_heap(it, ir))) {
        let message = "this buffer stays on the heap: the arena takes none that has a dynamic size, is \
                       returned, is carried by a loop, or is allocated in a parallel loop";
        ir.context().emit(Diagnostic::warning(message).at(op.location(ir)));
    }
}
