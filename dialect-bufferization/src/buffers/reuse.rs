//! Saves allocations where that costs no peak memory: a dead buffer stands in for the next one of
//! its type, and one that a loop allocates each time is allocated before it. If the loop carries that
//! buffer, it is [rotated](super::rotate).

use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::FxHashMap;

use super::lifetimes::{Temporary, byte_size};
use super::rotate::Rotation;
use crate::alias::{freed_by, is_heap};

/// A buffer this small costs no more than the alignment of another.
const NEGLIGIBLE: u64 = 64;

pub(crate) fn reuse(body: Region, ir: &mut Ir) {
    for block in body.blocks(ir).collect::<Vec<_>>() {
        reuse_in(block, ir);
    }
}

/// Returns whether the block may still allocate.
fn reuse_in(block: Block, ir: &mut Ir) -> bool {
    let mut hidden = Vec::new();
    for op in block.ops(ir).filter(|op| !op.regions(ir).is_empty()).collect::<Vec<_>>() {
        let inner: Vec<Block> =
            op.regions(ir).iter().flat_map(|region| region.blocks(ir)).collect();
        if inner.iter().fold(false, |any, &it| stack::grow(|| reuse_in(it, ir)) | any) {
            // A rotation replaces the op, but not its blocks.
            hidden.extend(inner[0].parent_op(ir));
        }
    }
    sink_allocations(block, ir);
    let rotations = Rotation::all_in(block, ir);
    let mut usage = Usage::of(block, ir, &hidden, &rotations);
    let temporaries = usage.merge_temporaries(ir);
    let hoisted = usage.rotate(ir) + usage.hoist(block, temporaries, ir);
    hoisted < usage.allocations
}

/// Moves each allocation down to its first use.
fn sink_allocations(block: Block, ir: &mut Ir) {
    for op in block.ops(ir).filter(|op| op.is::<dialect_memref::Alloc>(ir)).collect::<Vec<_>>() {
        let users = op.results(ir)[0].users(ir).filter_map(|user| block.ancestor_of(ir, user));
        if let Some(first) = users.reduce(|a, b| if a.is_before(ir, b) { a } else { b }) {
            Rewriter::before(ir, op).move_op(op, InsertPoint::Before(first));
        }
    }
}

/// A temporary, with the moments of its allocation and its free.
#[derive(Clone, Copy)]
struct Span {
    temporary: Temporary,
    start: usize,
    end: usize,
    size: u64,
}

/// How much memory a block has allocated at each *moment*: each op that may allocate.
struct Usage {
    /// How many more bytes could be live without a new peak.
    slack: Slack,
    moments: usize,
    spans: Vec<Span>,
    /// Each with the moments of its allocation and its free.
    rotations: Vec<(Rotation, usize, usize)>,
    /// How many of the moments' ops are left.
    allocations: usize,
}

impl Usage {
    /// `hidden` are the ops whose regions allocate, in order.
    fn of(block: Block, ir: &Ir, mut hidden: &[Op], rotations: &[Rotation]) -> Self {
        let mut live = rotations.iter().fold(0u64, |sum, it| sum.saturating_add(it.size));
        let (mut levels, mut is_exact) = (Vec::new(), true);
        let (mut starts, mut spans) = (FxHashMap::<Value, (usize, u64)>::default(), Vec::new());
        let releases: FxHashMap<Op, Rotation> =
            rotations.iter().map(|it| (it.release, *it)).collect();
        let mut rotations = Vec::new();
        for op in block.ops(ir) {
            if let Some(&rotation) = releases.get(&op) {
                live = live.saturating_sub(rotation.size);
                rotations.push((rotation, starts[&rotation.allocation.memref(ir)].0, levels.len()));
                continue;
            }
            let is_opaque = hidden.first() == Some(&op) || op.implements::<dyn CallLike>(ir);
            hidden = hidden.strip_prefix(&[op]).unwrap_or(hidden);
            let results = op.results(ir).iter().filter(|it| it.ty(ir).is_memref());
            for &buffer in results.filter(|&&it| is_heap(it, ir)) {
                let size = byte_size(buffer.ty(ir));
                is_exact &= size.is_some();
                live = live.saturating_add(size.unwrap_or(0));
                starts.insert(buffer, (levels.len(), size.unwrap_or(1)));
                levels.push(Some(live));
            }
            if is_opaque {
                is_exact &= !op.result_types(ir).any(Type::is_memref);
                levels.push(None);
            }
            for buffer in freed_by(op, ir) {
                let Some(&(start, size)) = starts.get(&buffer) else {
                    is_exact = false;
                    continue;
                };
                live = live.saturating_sub(size);
                let span =
                    |temporary| Span { temporary, start, end: levels.len(), size: size.max(1) };
                spans.extend(Temporary::freed_by(op, ir).map(span));
            }
        }
        // Where a size is unknown so is the peak, and any moment may be it.
        let peak = levels.iter().flatten().copied().max().unwrap_or(0);
        let slack =
            levels.iter().map(|level| level.filter(|_| is_exact).map_or(0, |level| peak - level));
        Self {
            slack: Slack::new(slack.collect()),
            moments: levels.len(),
            spans,
            rotations,
            allocations: levels.len(),
        }
    }

    /// Lets each temporary take over the last dead one like it, and returns those that are left.
    fn merge_temporaries(&mut self, ir: &mut Ir) -> Vec<Span> {
        let mut events: Vec<(usize, bool, usize)> = Vec::new();
        for (index, span) in self.spans.iter().enumerate() {
            events.extend([(span.start, true, index), (span.end, false, index)]);
        }
        events.sort_unstable();
        let mut spans: Vec<Option<Span>> = self.spans.iter().copied().map(Some).collect();
        let mut dead: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (_, is_start, index) in events {
            let Some(span) = spans[index] else { continue };
            let op = span.temporary.allocation;
            let kind = (
                span.temporary.buffer.ty(ir),
                op.operands(ir).to_vec(),
                op.properties(ir),
                op.discardable_attrs(ir),
            );
            let like = dead.entry(kind).or_default();
            if !is_start {
                like.push(index);
            } else if let Some((last, earlier)) =
                like.pop().and_then(|last| Some((last, spans[last]?)))
            {
                if !self.slack.take(earlier.end..span.start, span.size) {
                    // The others have been dead for longer still.
                    like.clear();
                    continue;
                }
                let mut rw = Rewriter::before(ir, op);
                rw.erase(earlier.temporary.free);
                rw.replace(op, earlier.temporary.buffer);
                let temporary = Temporary { free: span.temporary.free, ..earlier.temporary };
                (spans[last], spans[index]) =
                    (None, Some(Span { temporary, start: earlier.start, ..span }));
                self.allocations -= 1;
            }
        }
        spans.into_iter().flatten().collect()
    }

    /// Takes room for a buffer at the moments outside `start..end`, if there is that much.
    fn widen(&mut self, start: usize, end: usize, size: u64) -> bool {
        let outside = [0..start, end..self.moments];
        let fits = outside.iter().all(|it| self.slack.least(it.clone()) >= size);
        if fits {
            outside.into_iter().for_each(|it| _ = self.slack.take(it, size));
        }
        fits
    }

    /// Rotates the carried buffers, and returns how many.
    fn rotate(&mut self, ir: &mut Ir) -> usize {
        let mut rotated = 0;
        for (rotation, start, end) in std::mem::take(&mut self.rotations) {
            if rotation.size <= NEGLIGIBLE || self.widen(start, end, rotation.size) {
                rotation.apply(ir);
                rotated += 1;
            }
        }
        rotated
    }

    /// Moves temporaries out of the loop whose body `block` is, and returns how many.
    fn hoist(&mut self, block: Block, spans: Vec<Span>, ir: &mut Ir) -> usize {
        let model = block.parent_op(ir).and_then(|op| op.interface::<dyn LoopLike>(ir));
        let region = block.parent_region(ir).filter(|region| region.single_block(ir).is_some());
        let Some((repeated, region)) =
            model.filter(|it| !it.is_parallel(ir)).map(|it| it.op()).zip(region)
        else {
            return 0;
        };
        let mut hoisted = 0;
        for Span { temporary, start, end, size } in spans {
            let is_invariant =
                !temporary.allocation.operands(ir).iter().any(|&it| region.defines(ir, it));
            if is_invariant && self.widen(start, end, size) {
                let after = InsertPoint::after(ir, repeated);
                let mut rw = Rewriter::before(ir, repeated);
                rw.move_op(temporary.allocation, InsertPoint::Before(repeated));
                rw.move_op(temporary.free, after);
                hoisted += 1;
            }
        }
        hoisted
    }
}

/// A list of amounts, in which the least of a range is found, and a range is lowered, in logarithmic time.
struct Slack {
    len: usize,
    /// A binary tree. Each node has the least amount under it, and what was taken from all of those.
    nodes: Vec<(u64, u64)>,
}

impl Slack {
    fn new(amounts: Vec<u64>) -> Self {
        let len = amounts.len().next_power_of_two();
        let mut nodes = vec![(u64::MAX, 0); 2 * len];
        amounts.into_iter().enumerate().for_each(|(at, amount)| nodes[len + at].0 = amount);
        (1..len).rev().for_each(|at| nodes[at].0 = nodes[2 * at].0.min(nodes[2 * at + 1].0));
        Self { len, nodes }
    }

    fn least(&mut self, range: std::ops::Range<usize>) -> u64 {
        self.lower(1, 0, self.len, &range, 0)
    }

    /// Takes `amount` from each entry in `range`, if each has that much.
    fn take(&mut self, range: std::ops::Range<usize>, amount: u64) -> bool {
        let fits = self.least(range.clone()) >= amount;
        if fits {
            self.lower(1, 0, self.len, &range, amount);
        }
        fits
    }

    /// Returns the least entry of `range` under `node`, afterwards.
    fn lower(
        &mut self,
        node: usize,
        start: usize,
        end: usize,
        range: &std::ops::Range<usize>,
        amount: u64,
    ) -> u64 {
        if range.is_empty() || range.end <= start || end <= range.start {
            return u64::MAX;
        }
        let (least, taken) = self.nodes[node];
        if range.start <= start && end <= range.end {
            self.nodes[node] = (least - amount, taken + amount);
            return least - amount;
        }
        let middle = start.midpoint(end);
        let left = self.lower(2 * node, start, middle, range, amount);
        let right = self.lower(2 * node + 1, middle, end, range, amount);
        self.nodes[node].0 = self.nodes[2 * node].0.min(self.nodes[2 * node + 1].0) - taken;
        left.min(right) - taken
    }
}
