//! A unit laid out as one list of events, in which each definition comes before its uses.
//!
//! An event's index is its position. A loop of any kind is a range of positions, and two such
//! ranges are nested or apart.

use std::ops::Range;

use ir_core::bufferize::{Access, Insertion, Origin};
use ir_core::prelude::*;
use smallvec::SmallVec;

use crate::one_shot::summary::Summary;

pub(super) type Position = u32;

#[derive(Clone, Copy)]
pub(super) enum Event {
    Block(Block),
    /// The step at this index takes its operands.
    Start(usize),
    /// It gives its results.
    End(usize),
}

/// How an op takes part.
pub(super) enum Role<'a> {
    /// It stays on tensors, if it has any.
    Opaque,
    Model(Box<dyn Bufferizable>),
    /// It hands tensors to blocks or to results.
    Control,
    /// A call, with the index of its first argument.
    Call(&'a Summary, usize),
    Return,
}

/// An op that matters to the analysis.
pub(super) struct Step<'a> {
    pub op: Op,
    pub role: Role<'a>,
    pub block: Block,
    pub start: Position,
    pub end: Position,
    /// Its tensor operands, in [`Program::operands`].
    pub operands: Range<usize>,
    /// The tensor results of a model.
    pub results: SmallVec<[(Value, Origin); 1]>,
    pub insertion: Option<Box<Insertion>>,
    pub edges: Vec<Edge>,
    /// Whether control can go from one of its regions to another.
    pub chains_regions: bool,
}

/// A use of a tensor.
pub(super) struct Operand {
    pub at: Use,
    pub value: Value,
    pub step: usize,
    pub access: Access,
    /// Whether it stays a tensor.
    pub is_opaque: bool,
    /// The result that is computed in its buffer.
    pub updated: Option<Value>,
}

/// A way that control can go, with the tensors that it takes along.
pub(super) struct Edge {
    /// `None` where an op with regions ends.
    pub target: Option<Block>,
    pub is_back: bool,
    /// Each operand, in [`Program::operands`], with the phi that it flows into.
    pub transfers: Vec<(usize, Value)>,
}

/// Positions that may be passed more than once. The first is that of a block.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub start: Position,
    pub end: Position,
    /// Whether passes may overlap in time, or hand tensors on in unknown ways.
    pub is_parallel: bool,
}

/// Where a block is.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: Position,
    pub end: Position,
    pub region_end: Position,
    /// The step of the op that it is in, unless that is the unit.
    pub owner: Option<usize>,
}

#[derive(Default)]
pub(super) struct Program<'a> {
    pub events: Vec<Event>,
    pub steps: Vec<Step<'a>>,
    pub operands: Vec<Operand>,
    /// Ordered by their starts, which differ.
    pub cycles: Vec<Cycle>,
    pub spans: SideTable<Block, Option<Span>>,
    pub defined_at: SideTable<Value, Position>,
    pub step_of: SideTable<Op, Option<u32>>,
    /// Whether a tensor is in one of the program's memrefs, or is put into one.
    pub uses_memory: bool,
    /// Whether it has writes that cannot go to a copy.
    pub has_forced_writes: bool,
    /// Whether an op frees the buffer of a tensor.
    pub has_frees: bool,
}

impl Program<'_> {
    /// The cycle whose first block is `block`.
    pub fn cycle_at(&self, block: Block) -> Option<Cycle> {
        let start = self.spans[block]?.start;
        self.cycles.binary_search_by_key(&start, |cycle| cycle.start).ok().map(|at| self.cycles[at])
    }

    /// The cycle whose first block `edge` leads to.
    pub fn cycle_of(&self, edge: &Edge) -> Option<Cycle> {
        self.cycle_at(edge.target?)
    }

    /// The step of `op`, if it has one.
    pub fn step(&self, op: Op) -> Option<&Step<'_>> {
        Some(&self.steps[self.step_of[op]? as usize])
    }

    /// Where the operand at `index` of the op of `step` is in [`operands`](Self::operands).
    pub fn operand(&self, step: &Step<'_>, index: usize) -> Option<usize> {
        let found =
            self.operands[step.operands.clone()].binary_search_by_key(&index, |it| it.at.index);
        found.ok().map(|at| step.operands.start + at)
    }

    /// Merges cycles with one start, and widens those that end within a later one.
    pub fn nest_cycles(&mut self) {
        self.cycles.sort_by_key(|cycle| cycle.start);
        self.cycles.dedup_by(|later, first| {
            let is_same = later.start == first.start;
            if is_same {
                first.end = first.end.max(later.end);
                first.is_parallel |= later.is_parallel;
            }
            is_same
        });
        let mut outermost: Vec<Cycle> = Vec::new();
        for cycle in self.cycles.iter_mut().rev() {
            while let Some(inner) = outermost.pop_if(|inner| inner.start <= cycle.end) {
                cycle.end = cycle.end.max(inner.end);
            }
            outermost.push(*cycle);
        }
    }
}

/// Follows the nesting of a program's cycles, for positions that do not decrease.
pub(super) struct Nesting<'a> {
    ahead: &'a [Cycle],
    open: Vec<Cycle>,
}

impl<'a> Nesting<'a> {
    pub fn new(program: &'a Program<'_>) -> Self {
        Self { ahead: &program.cycles, open: Vec::new() }
    }

    /// The outermost cycle that repeats the use at `position` of a value that is `defined` outside it.
    pub fn repeating(&mut self, defined: Position, position: Position) -> Option<Cycle> {
        while let [cycle, rest @ ..] = self.ahead
            && cycle.start <= position
        {
            while self.open.pop_if(|outer| outer.end < cycle.start).is_some() {}
            self.open.push(*cycle);
            self.ahead = rest;
        }
        while self.open.pop_if(|cycle| cycle.end < position).is_some() {}
        self.open.get(self.open.partition_point(|cycle| cycle.start <= defined)).copied()
    }
}
