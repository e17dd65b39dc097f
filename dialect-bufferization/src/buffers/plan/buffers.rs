//! The allocations of a function that can become views, and when each of them lives.

use dialect_memref::Alloc;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alias::{Aliases, CallResults, Classes, freed_by, is_parallel, root_of};
use crate::buffers::footprint::Times;
use crate::buffers::lifetimes::byte_size;

/// No buffer this large is planned, so that offsets cannot overflow.
const LARGEST: u64 = 1 << 40;

/// An allocation of static size.
#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub allocation: Alloc,
    pub size: u64,
    pub start: usize,
    /// Until when it is sure to be allocated, and until when it may be.
    pub sure_end: usize,
    pub end: usize,
    /// The times of the ops directly in the function that are around all of that.
    pub hull: (usize, usize),
    pub is_in_loop: bool,
}

/// Allocations with the frees that may be theirs. They are planned together or not at all.
#[derive(Default)]
pub(super) struct Group {
    pub buffers: Vec<Buffer>,
    pub frees: Vec<Op>,
}

#[derive(Default)]
pub(super) struct Buffers {
    /// Ordered by their first allocations.
    pub temporaries: Vec<Group>,
    /// The allocations that are returned as they are, each with the index of its result.
    pub results: Vec<(Buffer, usize)>,
}

impl Buffers {
    pub fn of(
        body: Region,
        space: Option<Attr>,
        times: &Times,
        given_up: &FxHashSet<Value>,
        ir: &Ir,
    ) -> Self {
        let (mut found, mut frees) = (Self::default(), FxHashMap::<Value, Vec<Op>>::default());
        for &op in &times.ops {
            freed_by(op, ir)
                .into_iter()
                .for_each(|it| frees.entry(root_of(it, ir)).or_default().push(op));
        }
        let returned = body.terminator(ir).filter(|_| body.single_block(ir).is_some());
        let mut results = FxHashMap::default();
        for (index, &value) in returned.iter().flat_map(|op| op.operands(ir)).enumerate() {
            results
                .entry(root_of(value, ir))
                .and_modify(|it| *it = None)
                .or_insert(Some((value, index)));
        }
        let mut merged = Vec::new();
        for buffer in allocations(body, space, times, ir) {
            let (op, value) = (buffer.allocation.op(), buffer.allocation.memref(ir));
            match (frees.get(&value).map(Vec::as_slice), results.get(&value)) {
                (Some(&[free]), None) if op.is_before(ir, free) && is_plain(free, ir) => {
                    let end = times.spans[&free].0;
                    let buffers = vec![buffer.living_until(end, end, body, times, ir)];
                    found.temporaries.push(Group { buffers, frees: vec![free] });
                    frees.remove(&value);
                }
                (None, Some(&Some((returned, index)))) if returned == value => {
                    let last = times.ops.len() - 1;
                    found.results.push((buffer.living_until(last, last, body, times, ir), index));
                }
                _ => merged.push(buffer),
            }
        }
        if !merged.is_empty() && body.single_block(ir).is_some() {
            found.add_merged(merged, frees, given_up, body, times, ir);
        }
        found
    }

    /// Adds the buffers that are freed in another block, or through a phi. Each alias set is one group.
    fn add_merged(
        &mut self,
        mut buffers: Vec<Buffer>,
        frees: FxHashMap<Value, Vec<Op>>,
        given_up: &FxHashSet<Value>,
        body: Region,
        times: &Times,
        ir: &Ir,
    ) {
        let Some(function) = body.parent_op(ir) else { return };
        let aliases = Aliases::of(function, ir, CallResults::New);
        let classes = Classes::of_aliases(&aliases, function, ir);
        // A buffer that goes to a loop's next iteration is allocated again while it lives.
        let loops = times.ops.iter().filter(|op| aliases.loops.contains(op));
        let yielded = loops.flat_map(|op| {
            op.exits(ir).flat_map(|it| it.operands(ir)).map(|&it| (it, times.spans[op].0))
        });
        let carried_by = aliases.propagate(yielded);
        buffers.retain(|it| {
            carried_by.get(&it.allocation.memref(ir)).is_none_or(|&start| start > it.start)
        });

        let mut planned: FxHashSet<Value> =
            buffers.iter().map(|it| it.allocation.memref(ir)).collect();
        planned.extend(self.temporaries.iter().map(|it| it.buffers[0].allocation.memref(ir)));
        let others =
            times.ops.iter().flat_map(|op| op.results(ir)).filter(|it| !planned.contains(it));
        let others = others.filter(|&&it| crate::alias::is_heap(it, ir));
        let returned = body.exits(ir).flat_map(|op| op.operands(ir));
        let mut excluded: FxHashSet<usize> =
            others.chain(returned).chain(given_up).map(|&it| classes.class(it).id).collect();
        let mut groups = FxHashMap::<usize, Group>::default();
        for (value, frees) in frees {
            let id = classes.class(value).id;
            let is_ordered = |op: &Op| {
                op.ancestors(ir)
                    .all(|it| it.regions(ir).iter().all(|it| it.entry(ir) == it.last_block(ir)))
            };
            if !frees.iter().all(|op| is_plain(*op, ir) && is_ordered(op)) {
                excluded.insert(id);
            }
            groups.entry(id).or_default().frees.extend(frees);
        }
        groups.values_mut().for_each(|group| group.frees.sort_by_key(|op| times.spans[op]));
        for buffer in buffers {
            let (value, class) =
                (buffer.allocation.memref(ir), classes.class(buffer.allocation.memref(ir)));
            let Some(group) = groups.get_mut(&class.id) else { continue };
            let later =
                &group.frees[group.frees.partition_point(|op| times.spans[op].0 < buffer.start)..];
            let block_end = value
                .parent_block(ir)
                .and_then(|it| it.last_op(ir))
                .map_or(0, |it| times.spans[&it].1);
            match later.first().zip(later.last()) {
                Some((first, &last)) if !class.is_opaque() => {
                    let ancestors = std::iter::once(last).chain(last.ancestors(ir));
                    let outside =
                        ancestors.take_while(|it| !it.contains(ir, buffer.allocation.op())).last();
                    let (sure_end, end) = (
                        times.spans[first].0.min(block_end),
                        times.spans[&outside.unwrap_or(last)].1,
                    );
                    group.buffers.push(buffer.living_until(sure_end, end, body, times, ir));
                }
                _ => _ = excluded.insert(class.id),
            }
        }
        groups.retain(|id, group| !excluded.contains(id) && !group.buffers.is_empty());
        self.temporaries.extend(groups.into_values());
        self.temporaries.sort_by_key(|group| group.buffers[0].start);
    }

    /// The alignment that suits all of them, and is at least `least`.
    pub fn alignment(&self, least: u64, ir: &Ir) -> u64 {
        let all = self
            .temporaries
            .iter()
            .flat_map(|it| &it.buffers)
            .chain(self.results.iter().map(|it| &it.0));
        let wanted = all.flat_map(|Buffer { allocation, .. }| {
            let element =
                byte_size(MemRefType::new(&[], allocation.memref_type(ir).element()).into());
            [
                allocation.alignment(ir).map(i64::cast_unsigned),
                element.map(|size| 1 << size.trailing_zeros().min(32)),
            ]
        });
        wanted.flatten().fold(least, u64::max).clamp(1, 1 << 32).next_power_of_two()
    }
}

impl Buffer {
    fn living_until(
        self,
        sure_end: usize,
        end: usize,
        body: Region,
        times: &Times,
        ir: &Ir,
    ) -> Self {
        // Among several blocks the order of the text says nothing, so an arena lasts through all of them.
        let outermost = |time: usize| {
            Some(times.spans[&body.single_block(ir)?.ancestor_of(ir, times.ops[time])?])
        };
        let hull = outermost(self.start)
            .zip(outermost(end))
            .map_or((0, times.ops.len() - 1), |it| (it.0.0, it.1.1));
        Self { sure_end, end, hull, ..self }
    }
}

/// Whether `free` does nothing else.
fn is_plain(free: Op, ir: &Ir) -> bool {
    free.results(ir).is_empty() && free.operands(ir).len() == 1
}

/// The allocations of static size in `space`, but for those of which several may run at the same time.
/// Another op than `memref.alloc` that allocates may also give its buffer contents.
fn allocations(body: Region, space: Option<Attr>, times: &Times, ir: &Ir) -> Vec<Buffer> {
    let (mut all, mut skipped_until, mut loop_end) = (Vec::new(), None, None);
    for (start, &op) in times.ops.iter().enumerate() {
        let end = Some(times.spans[&op].1);
        if Some(start) <= skipped_until {
            continue;
        }
        if let Some(allocation) = op.cast::<Alloc>(ir) {
            let ty = allocation.memref_type(ir);
            if let Some(size) =
                byte_size(*ty).filter(|&size| size < LARGEST && ty.memory_space() == space)
            {
                let is_in_loop = Some(start) <= loop_end || body.single_block(ir).is_none();
                all.push(Buffer {
                    allocation,
                    size,
                    start,
                    sure_end: start,
                    end: start,
                    hull: (start, start),
                    is_in_loop,
                });
            }
        } else if !op.implements::<dyn RegionBranch>(ir)
            || is_parallel(op, ir)
            || op.has_trait::<IsolatedFromAbove>(ir)
        {
            skipped_until = end;
        } else if op.implements::<dyn LoopLike>(ir) {
            loop_end = loop_end.max(end);
        }
    }
    all
}
