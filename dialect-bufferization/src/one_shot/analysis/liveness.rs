//! What the rest of the program needs of each tensor, found backwards from its uses.
//!
//! An operand is *read* if its op looks at its elements, or if they live on in a tensor that is read:
//!
//! ```text
//! %s = tensor.extract_slice %a[0] [4] [1]   // reads %a, but only because %s is read
//! %f = linalg.fill ins(%x) outs(%s)         // does not read %s
//! %v = tensor.extract %s[%i]                // reads %s
//! ```
//!
//! A tensor is live at a position if one of its reads may still come. That is the read's own
//! position, or the end of the outermost loop that repeats the read on the same tensor.

use std::cell::RefCell;
use std::ops::Range;

use ir_core::bufferize::{Access, Origin};
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::program::{Cycle, Nesting, Position, Program, Role, Step};
use crate::one_shot::summary::ResultSource;

const NEVER: Position = Position::MAX;

/// One use of a tensor.
#[derive(Clone, Copy)]
pub(super) struct Read {
    tensor: Value,
    /// In [`Program::operands`].
    pub operand: usize,
    /// The outermost cycle in which it is repeated while the tensor stays the same.
    pub repeated_in: Option<Cycle>,
    /// The last position from which it may still be to come.
    until: Position,
}

/// Some of the uses of each tensor.
#[derive(Default)]
pub(super) struct Uses {
    /// Ordered by tensor, and then by `until`.
    all: Vec<Read>,
    ranges: SideTable<Value, Range<u32>>,
    /// For each tensor that was asked about, the blocks after which one of these uses may come.
    live_out: RefCell<FxHashMap<Value, FxHashSet<Block>>>,
}

impl Uses {
    fn of(program: &Program<'_>, is_listed: impl Fn(usize) -> bool) -> Self {
        let (mut uses, mut nesting) = (Self::default(), Nesting::new(program));
        for (index, operand) in program.operands.iter().enumerate().filter(|it| is_listed(it.0)) {
            let (tensor, position) = (operand.value, program.steps[operand.step].start);
            let repeated_in = nesting.repeating(program.defined_at[tensor], position);
            let until = repeated_in.map_or(position, |cycle| cycle.end);
            uses.all.push(Read { tensor, operand: index, repeated_in, until });
        }
        uses.all.sort_unstable_by_key(|read| (read.tensor, read.until, read.operand));
        let mut start = 0;
        for reads in uses.all.chunk_by(|a, b| a.tensor == b.tensor) {
            uses.ranges[reads[0].tensor] = start..start + reads.len() as u32;
            start += reads.len() as u32;
        }
        uses
    }

    pub fn has_any(&self, tensor: Value) -> bool {
        !self.ranges[tensor].is_empty()
    }

    /// The uses of `tensor` that may come at `position` or later.
    pub fn from(&self, tensor: Value, position: Position) -> &[Read] {
        let Range { start, end } = self.ranges[tensor];
        let all = &self.all[start as usize..end as usize];
        &all[all.partition_point(|read| read.until < position)..]
    }

    /// Whether `read`, which is not before `step`, can happen after that starts with no new definition
    /// of its tensor in between. It cannot if the two are in different arms of a branch.
    pub fn may_follow(&self, read: Read, step: &Step<'_>, program: &Program<'_>, ir: &Ir) -> bool {
        let reader = &program.steps[program.operands[read.operand].step];
        if read.repeated_in.is_some_and(|cycle| cycle.start <= step.start) {
            return true;
        }
        let mut block = step.block;
        while let Some(span) = program.spans[block].filter(|span| span.end < reader.start) {
            let owner = match span.owner {
                Some(owner) if span.region_end < reader.start => &program.steps[owner],
                _ => return self.is_live_out(read.tensor, block, program, ir),
            };
            if reader.start <= owner.end {
                return owner.chains_regions || !matches!(owner.role, Role::Control);
            }
            block = owner.block;
        }
        true
    }

    fn is_live_out(&self, tensor: Value, block: Block, program: &Program<'_>, ir: &Ir) -> bool {
        let mut known = self.live_out.borrow_mut();
        let live_out = known.entry(tensor).or_insert_with(|| {
            let (mut live_in, mut live_out) = (FxHashSet::default(), FxHashSet::default());
            let block_of = |read: &Read| program.steps[program.operands[read.operand].step].block;
            let mut worklist: Vec<Block> = self.from(tensor, 0).iter().map(block_of).collect();
            while let Some(block) = worklist.pop() {
                if Some(block) != tensor.parent_block(ir) && live_in.insert(block) {
                    live_out.extend(block.predecessors(ir));
                    worklist.extend(block.predecessors(ir));
                    let owner = program.spans[block].and_then(|span| span.owner);
                    worklist.extend(owner.map(|owner| program.steps[owner].block));
                }
            }
            live_out
        });
        live_out.contains(&block)
    }
}

/// How a loop would write to the buffer of a tensor that it carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WriteKind {
    None,
    /// It would replace all contents, so any other buffer does as well.
    Overwrite,
    Update,
}

pub(super) struct Liveness {
    /// For each operand, whether its contents are needed.
    pub is_read: Vec<bool>,
    pub reads: Uses,
    /// All uses but for a shape, if the program frees tensors. None may follow the free.
    pub accesses: Uses,
    /// The first write that would be in the tensor's buffer, and the first that keeps contents.
    first_write: SideTable<Value, Position>,
    first_update: SideTable<Value, Position>,
    /// The start of the outermost cycle that hands the tensor's buffer to its next iteration.
    pub carried_by: SideTable<Value, Position>,
}

impl Liveness {
    pub fn of(program: &Program<'_>, ir: &Ir) -> Self {
        let links = Links::of(program, ir);
        let is_read = links.find_reads(program);
        let is_access = |operand: usize| program.operands[operand].access != Access::SHAPE_ONLY;
        let mut liveness = Self {
            reads: Uses::of(program, |operand| is_read[operand]),
            accesses: if program.has_frees {
                Uses::of(program, is_access)
            } else {
                Uses::default()
            },
            is_read,
            first_write: SideTable::with_default(NEVER),
            first_update: SideTable::with_default(NEVER),
            carried_by: SideTable::with_default(NEVER),
        };
        if !program.cycles.is_empty() {
            liveness.find_writes(program, &links);
        }
        liveness
    }

    fn find_writes(&mut self, program: &Program<'_>, links: &Links) {
        for operand in &program.operands {
            let (access, position) = (operand.access, program.steps[operand.step].start);
            if access.writes() || access.has(Access::FREE) {
                links.mark(program, operand.value, &mut self.first_write, position, 0);
            }
            if access.writes() && access.has(Access::READ.and(Access::WRITE)) {
                links.mark(program, operand.value, &mut self.first_update, position, 0);
            }
        }
        // The back edges of outer cycles come last, and must mark first.
        let edges = program.steps.iter().rev().flat_map(|step| &step.edges);
        for edge in edges.filter(|edge| edge.is_back) {
            let Some(span) = edge.target.and_then(|block| program.spans[block]) else { continue };
            for &(operand, _) in &edge.transfers {
                let tensor = program.operands[operand].value;
                links.mark(program, tensor, &mut self.carried_by, span.start, span.start + 1);
            }
        }
    }

    /// Where `cycle` first overwrites the buffer of `phi`, if that is all that it does to it; else 0.
    pub fn first_overwrite(&self, phi: Value, cycle: Cycle) -> Position {
        if self.write_kind(phi, cycle) == WriteKind::Overwrite { self.first_write[phi] } else { 0 }
    }

    /// How `cycle` would write to the buffer of `phi`, an argument of its first block.
    pub fn write_kind(&self, phi: Value, cycle: Cycle) -> WriteKind {
        if self.first_update[phi] <= cycle.end {
            WriteKind::Update
        } else if self.first_write[phi] <= cycle.end {
            WriteKind::Overwrite
        } else {
            WriteKind::None
        }
    }
}

/// That a tensor would be in the buffer of an operand, if no copy were made.
#[derive(Clone, Copy)]
struct Link {
    tensor: Value,
    operand: usize,
    keeps_contents: bool,
}

/// All links, ordered by tensor.
struct Links(Vec<Link>);

impl Links {
    fn of(program: &Program<'_>, ir: &Ir) -> Self {
        let mut links = Vec::new();
        for step in &program.steps {
            let mut link = |tensor: Value, index: usize, keeps: fn(Access) -> bool| {
                if let Some(operand) = program.operand(step, index) {
                    let keeps_contents = keeps(program.operands[operand].access);
                    links.push(Link { tensor, operand, keeps_contents });
                }
            };
            for &(result, ref origin) in &step.results {
                match origin {
                    Origin::InPlace(dest) => link(result, *dest, |it| !it.has(Access::OVERWRITE)),
                    Origin::View(source, _) => link(result, *source, |_| true),
                    Origin::OneOf(sources) => {
                        sources.clone().for_each(|it| link(result, it, |_| true))
                    }
                    _ => {}
                }
            }
            match &step.role {
                Role::Model(model) if step.end > step.start + 1 => {
                    for operand in &program.operands[step.operands.clone()] {
                        if let Some(shared) = model.shared_argument(ir, operand.at.index) {
                            link(shared, operand.at.index, |_| true);
                        }
                    }
                }
                // A callee that returns the contents of an argument has that as read in its summary.
                Role::Call(summary, first) => {
                    for (&result, summary) in step.op.results(ir).iter().zip(&summary.results) {
                        for source in summary.iter().flat_map(|it| &it.sources) {
                            if let ResultSource::Argument(argument) = source {
                                link(result, first + argument, |_| false);
                            }
                        }
                    }
                }
                _ => {}
            }
            for &(operand, tensor) in step.edges.iter().flat_map(|edge| &edge.transfers) {
                links.push(Link { tensor, operand, keeps_contents: true });
            }
        }
        links.sort_by_key(|link| link.tensor);
        Self(links)
    }

    fn from(&self, tensor: Value) -> &[Link] {
        let rest = &self.0[self.0.partition_point(|link| link.tensor < tensor)..];
        &rest[..rest.iter().take_while(|link| link.tensor == tensor).count()]
    }

    fn find_reads(&self, program: &Program<'_>) -> Vec<bool> {
        let mut is_read: Vec<bool> =
            program.operands.iter().map(|operand| operand.access.has(Access::READ)).collect();
        let read = program.operands.iter().zip(&is_read).filter(|it| *it.1);
        let mut worklist: Vec<Value> = read.map(|(operand, _)| operand.value).collect();
        let mut seen = SideTable::<Value, bool>::default();
        while let Some(tensor) = worklist.pop() {
            if !std::mem::replace(&mut seen[tensor], true) {
                for link in self.from(tensor).iter().filter(|link| link.keeps_contents) {
                    is_read[link.operand] = true;
                    worklist.push(program.operands[link.operand].value);
                }
            }
        }
        is_read
    }

    /// Gives `mark` to `tensor` and to the tensors that it comes from, unless they have a mark or are
    /// defined before `floor`.
    fn mark(
        &self,
        program: &Program<'_>,
        tensor: Value,
        marks: &mut SideTable<Value, Position>,
        mark: Position,
        floor: Position,
    ) {
        let mut worklist = SmallVec::<[Value; 8]>::from_slice(&[tensor]);
        while let Some(tensor) = worklist.pop() {
            if marks[tensor] == NEVER && program.defined_at[tensor] >= floor {
                marks[tensor] = mark;
                worklist
                    .extend(self.from(tensor).iter().map(|it| program.operands[it.operand].value));
            }
        }
    }
}
