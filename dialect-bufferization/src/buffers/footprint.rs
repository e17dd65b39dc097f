//! How much heap memory a function has allocated at each of its ops.
//!
//! *Time* counts the ops in the order of the text. An allocation raises the level and a free lowers it.
//! Each arm of a branch starts from the level before the branch, and a loop is gone through once.

use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::FxHashMap;

use super::flags::AbsentBuffers;
use super::lifetimes::dense_size;
use crate::alias::{Source, freed_by, root_of};

/// An amount of memory.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Level {
    pub bytes: u128,
    /// How many buffers of unknown size come on top.
    pub unknown: u32,
}

impl Level {
    pub const UNKNOWN: Self = Self { bytes: 0, unknown: 1 };

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(other.bytes),
            unknown: self.unknown.saturating_add(other.unknown),
        }
    }

    fn minus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(other.bytes),
            unknown: self.unknown.saturating_sub(other.unknown),
        }
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self { bytes: self.bytes.max(other.bytes), unknown: self.unknown.max(other.unknown) }
    }
}

/// The ops of a function by time.
pub(crate) struct Times {
    pub ops: Vec<Op>,
    /// When each op starts, and when the last op in it does.
    pub spans: FxHashMap<Op, (usize, usize)>,
}

impl Times {
    pub fn of(body: Region, ir: &Ir) -> Self {
        let (mut ops, mut walk) = (Vec::new(), body.walk(ir));
        while let Some(op) = walk.next() {
            ops.push(op);
            if op.implements::<dyn FunctionLike>(ir) {
                walk.skip_regions();
            }
        }
        let mut spans: FxHashMap<_, _> = (0..).zip(&ops).map(|(at, &op)| (op, (at, at))).collect();
        for op in ops.iter().rev() {
            let end = spans[op].1;
            if let Some(outer) = op.parent_op(ir).and_then(|it| spans.get_mut(&it)) {
                outer.1 = outer.1.max(end);
            }
        }
        Self { ops, spans }
    }

    /// Until when `user` needs `value`: to the end of the outermost op that holds just the user.
    pub fn end_of_use(&self, value: Value, user: Op, ir: &Ir) -> usize {
        let holder = value.parent_region(ir).and_then(|region| region.ancestor_of(ir, user));
        self.spans.get(&holder.unwrap_or(user)).map_or(0, |span| span.1)
    }
}

/// What a [`Footprint`] counts.
pub(crate) struct Scale<'a> {
    /// Whether buffers of this type count.
    pub counts: &'a dyn Fn(Type) -> bool,
    /// Sizes are rounded up to this.
    pub alignment: u64,
    /// The highest level in a call of this function, its results included.
    pub peak_of: &'a dyn Fn(Op) -> Level,
}

impl Scale<'_> {
    fn size(&self, buffer: Value, ir: &Ir) -> Level {
        match buffer.ty(ir) {
            ty if !ty.is_memref() || !(self.counts)(ty) => Level::default(),
            ty => dense_size(ty).map_or(Level::UNKNOWN, |size| Level {
                bytes: u128::from(size).next_multiple_of(self.alignment.into()),
                unknown: 0,
            }),
        }
    }
}

pub(crate) struct Footprint {
    /// By time.
    pub levels: Vec<Level>,
    /// By time. It is 0 where the level is exact. Levels in one other *phase* are short of the truth by
    /// the same amount, so they can still be compared with each other.
    phases: Vec<u32>,
}

impl Footprint {
    pub fn of(body: Region, times: &Times, scale: &Scale<'_>, ir: &Ir) -> Self {
        let footprint = Self {
            levels: vec![Level::default(); times.ops.len()],
            phases: vec![0; times.ops.len()],
        };
        let absent = AbsentBuffers::of(&times.ops, |buffer| scale.size(buffer, ir), ir);
        let mut walk = Walk { footprint, absent, times, scale, ir, phase: 0 };
        walk.region(body, Level::default());
        walk.footprint
    }

    /// By time, how many more bytes could be allocated without a new peak.
    pub fn slack(&self) -> Vec<i128> {
        let mut peaks = FxHashMap::from_iter([(0, self.peak().bytes)]);
        let levels = self.levels.iter().zip(&self.phases);
        for (level, &phase) in levels.clone() {
            peaks
                .entry(phase)
                .and_modify(|peak| *peak = level.bytes.max(*peak))
                .or_insert(level.bytes);
        }
        levels
            .map(|(level, phase)| (peaks[phase] - level.bytes).try_into().unwrap_or(i128::MAX))
            .collect()
    }

    pub fn peak(&self) -> Level {
        self.levels.iter().copied().fold(Level::default(), Level::max)
    }
}

struct Walk<'a> {
    footprint: Footprint,
    absent: AbsentBuffers,
    times: &'a Times,
    scale: &'a Scale<'a>,
    ir: &'a Ir,
    phase: u32,
}

impl Walk<'_> {
    /// Returns the level at the region's end.
    fn region(&mut self, region: Region, entry: Level) -> Level {
        let (mut starts, mut exit) = (FxHashMap::default(), None);
        for block in region.reverse_post_order(self.ir) {
            let start = starts.get(&block).copied().unwrap_or(entry);
            let level = block.ops(self.ir).fold(start, |level, op| self.op(op, level));
            let Some(end) = block.last_op(self.ir) else { continue };
            for &next in end.successors(self.ir) {
                let start: &mut Level = starts.entry(next).or_default();
                *start = start.max(level.plus(self.absent.on_edge(end, next)));
            }
            if end.successors(self.ir).is_empty() {
                exit = Some(level.plus(self.absent.after(end)).max(exit.unwrap_or_default()));
            }
        }
        exit.unwrap_or(entry)
    }

    fn op(&mut self, op: Op, before: Level) -> Level {
        let (ir, Some(&(time, end))) = (self.ir, self.times.spans.get(&op)) else { return before };
        let mut allocated = Level::default();
        for (index, &result) in
            op.results(ir).iter().enumerate().filter(|it| it.1.ty(ir).is_memref())
        {
            if matches!(Source::of_result(op, index, ir), Source::Heap | Source::Call) {
                allocated = allocated.plus(self.scale.size(result, ir));
            }
        }
        let callee = op.interface::<dyn CallLike>(ir).map(|call| call.resolve(ir));
        let own = callee
            .map_or(allocated, |it| it.map_or(Level::UNKNOWN, self.scale.peak_of).max(allocated));
        self.phase += u32::from(own.unknown > 0);
        self.footprint.levels[time] = before.plus(own);
        self.footprint.phases[time] = if before.plus(own).unknown > 0 { self.phase } else { 0 };
        self.phase += u32::from(own.unknown > allocated.unknown);

        let mut level = before.plus(allocated);
        for buffer in freed_by(op, ir).into_iter().map(|it| root_of(it, ir)) {
            let size = self.scale.size(buffer, ir);
            self.phase += size.unknown;
            level = level.minus(size);
        }
        if end == time {
            return level;
        }
        if op.implements::<dyn LoopLike>(ir) {
            let entry = level.plus(self.absent.after(op));
            // The regions of a loop run in turn, and the first decides when it ends.
            let run = |level: &mut Level, &region: &Region| {
                *level = stack::grow(|| self.region(region, *level));
                Some(*level)
            };
            let exits: Vec<Level> = op.regions(ir).iter().scan(entry, run).collect();
            return exits[0];
        }
        let exits: Vec<Level> =
            op.regions(ir).iter().map(|&it| stack::grow(|| self.region(it, level))).collect();
        // An op that only frees, under a condition, is taken to run its first region.
        match exits.iter().any(|it| it.max(level) != level) {
            true => exits.into_iter().fold(Level::default(), Level::max),
            false => exits[0],
        }
    }
}
