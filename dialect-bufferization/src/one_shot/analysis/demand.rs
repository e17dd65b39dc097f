//! What the rest of the program wants of each tensor, found backwards from its uses.

use std::ops::Range;

use ir_core::bufferize::{Access, Origin};
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{Cycle, Position, Program, Role};
use crate::one_shot::summary::ResultSource;

const NEVER: Position = Position::MAX;

/// One use that needs a tensor's contents.
#[derive(Clone, Copy)]
pub(super) struct Read {
    value: Value,
    /// In [`Program::operands`].
    pub operand: usize,
    /// The outermost cycle in which it is repeated while the tensor stays the same.
    pub repeated_in: Option<Cycle>,
    /// The last position from which it may still be to come.
    pub until: Position,
}

/// How much a tensor's buffer is wanted for writing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    No,
    /// Its contents would be replaced, so that any other buffer does as well.
    Overwrite,
    Update,
}

/// That a tensor may be in the buffer of an operand.
#[derive(Clone, Copy)]
struct Link {
    value: Value,
    operand: usize,
    keeps_contents: bool,
}

pub(super) struct Demand {
    /// For each operand, whether its contents are needed.
    pub is_read: Vec<bool>,
    /// Ordered by tensor, and then by `until`.
    reads: Vec<Read>,
    read_ranges: SideTable<Value, Range<u32>>,
    /// The first write that would be in the tensor's buffer, and the first that keeps contents.
    first_write: SideTable<Value, Position>,
    first_update: SideTable<Value, Position>,
    /// The start of the outermost cycle that hands the tensor's buffer to its next pass.
    pub carried_by: SideTable<Value, Position>,
    live_out: FxHashMap<Value, FxHashSet<Block>>,
}

impl Demand {
    pub fn of(program: &Program<'_>, ir: &Ir) -> Self {
        let links = Links::of(program, ir);
        let mut demand = Self {
            is_read: program.operands.iter().map(|it| it.access.has(Access::READ)).collect(),
            reads: Vec::new(),
            read_ranges: SideTable::default(),
            first_write: SideTable::with_default(NEVER),
            first_update: SideTable::with_default(NEVER),
            carried_by: SideTable::with_default(NEVER),
            live_out: FxHashMap::default(),
        };
        demand.find_reads(program, &links);
        demand.list_reads(program);
        if !program.cycles.is_empty() {
            demand.find_writes(program, &links);
        }
        demand
    }

    fn find_reads(&mut self, program: &Program<'_>, links: &Links) {
        let read = program.operands.iter().zip(&self.is_read).filter(|it| *it.1);
        let mut pending: Vec<Value> = read.map(|(operand, _)| operand.value).collect();
        let mut seen = SideTable::<Value, bool>::default();
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut seen[value], true) {
                for link in links.from(value).iter().filter(|link| link.keeps_contents) {
                    self.is_read[link.operand] = true;
                    pending.push(program.operands[link.operand].value);
                }
            }
        }
    }

    fn list_reads(&mut self, program: &Program<'_>) {
        let (mut open, mut cycles) =
            (Vec::<Cycle>::new(), program.cycles.iter().copied().peekable());
        for (index, operand) in program.operands.iter().enumerate().filter(|it| self.is_read[it.0])
        {
            let position = program.steps[operand.step].start;
            while let Some(cycle) = cycles.next_if(|cycle| cycle.start <= position) {
                while open.pop_if(|outer| outer.end < cycle.start).is_some() {}
                open.push(cycle);
            }
            while open.pop_if(|cycle| cycle.end < position).is_some() {}
            let older =
                open.partition_point(|cycle| cycle.start <= program.defined_at[operand.value]);
            let repeated_in = open.get(older).copied();
            let until = repeated_in.map_or(position, |cycle| cycle.end);
            self.reads.push(Read { value: operand.value, operand: index, repeated_in, until });
        }
        self.reads.sort_unstable_by_key(|read| (read.value, read.until, read.operand));
        let mut start = 0;
        for reads in self.reads.chunk_by(|a, b| a.value == b.value) {
            self.read_ranges[reads[0].value] = start..start + reads.len() as u32;
            start += reads.len() as u32;
        }
    }

    fn find_writes(&mut self, program: &Program<'_>, links: &Links) {
        for operand in program.operands.iter().filter(|operand| operand.access.writes()) {
            let position = program.steps[operand.step].start;
            links.mark(program, operand.value, &mut self.first_write, position, 0);
            if operand.access.has(Access::READ.and(Access::WRITE)) {
                links.mark(program, operand.value, &mut self.first_update, position, 0);
            }
        }
        for edge in
            program.steps.iter().rev().flat_map(|step| &step.edges).filter(|edge| edge.is_back)
        {
            let Some(span) = edge.target.and_then(|block| program.spans[block]) else { continue };
            for &(operand, _) in &edge.handovers {
                let value = program.operands[operand].value;
                links.mark(program, value, &mut self.carried_by, span.start, span.start + 1);
            }
        }
    }

    /// Where the reads of `value` that may come at `position` or later are, for [`read`](Self::read).
    pub fn reads_from(&self, value: Value, position: Position) -> Range<usize> {
        let Range { start, end } = self.read_ranges[value];
        let (start, end) = (start as usize, end as usize);
        start + self.reads[start..end].partition_point(|read| read.until < position)..end
    }

    pub fn read(&self, index: usize) -> Read {
        self.reads[index]
    }

    pub fn is_needed(&self, value: Value) -> bool {
        !self.read_ranges[value].is_empty()
    }

    /// How much the buffer of `head`, an argument of the first block of `cycle`, is wanted in it.
    pub fn want(&self, head: Value, cycle: Cycle) -> Want {
        match (self.first_update[head] <= cycle.end, self.first_write[head] <= cycle.end) {
            (true, _) => Want::Update,
            (false, true) => Want::Overwrite,
            (false, false) => Want::No,
        }
    }

    /// Whether `read` can happen after the step at `step` starts, with no new definition of its
    /// tensor in between.
    pub fn may_follow(&mut self, read: Read, step: usize, program: &Program<'_>, ir: &Ir) -> bool {
        let (step, reader) =
            (&program.steps[step], &program.steps[program.operands[read.operand].step]);
        if read.repeated_in.is_some_and(|cycle| cycle.start <= step.start) {
            return true;
        }
        let mut block = step.block;
        while let Some(span) = program.spans[block].filter(|span| span.end < reader.start) {
            let Some(owner) = span
                .owner
                .map(|owner| &program.steps[owner])
                .filter(|_| span.region_end < reader.start)
            else {
                return self.is_live_out(read.value, block, program, ir);
            };
            if reader.start <= owner.end {
                return owner.chains_regions || !matches!(owner.role, Role::Control);
            }
            block = owner.block;
        }
        true
    }

    fn is_live_out(&mut self, value: Value, block: Block, program: &Program<'_>, ir: &Ir) -> bool {
        let reads = &self.reads[self.reads_from(value, 0)];
        let live_out = self.live_out.entry(value).or_insert_with(|| {
            let home = value.parent_block(ir);
            let (mut live_in, mut live_out) = (FxHashSet::default(), FxHashSet::default());
            let mut pending: Vec<Block> = reads
                .iter()
                .map(|read| program.steps[program.operands[read.operand].step].block)
                .collect();
            while let Some(block) = pending.pop() {
                if Some(block) != home && live_in.insert(block) {
                    live_out.extend(block.predecessors(ir));
                    pending.extend(block.predecessors(ir));
                    pending.extend(
                        program.spans[block]
                            .and_then(|span| Some(program.steps[span.owner?].block)),
                    );
                }
            }
            live_out
        });
        live_out.contains(&block)
    }
}

/// All links, ordered by tensor.
struct Links(Vec<Link>);

impl Links {
    fn of(program: &Program<'_>, ir: &Ir) -> Self {
        let mut links = Vec::new();
        for step in &program.steps {
            let mut link = |value: Value, index: usize, keeps: fn(Access) -> bool| {
                links.extend(program.operand(step, index).map(|operand| Link {
                    value,
                    operand,
                    keeps_contents: keeps(program.operands[operand].access),
                }));
            };
            for (result, origin) in &step.results {
                match origin {
                    Origin::InPlace(dest) => {
                        link(*result, *dest, |access| !access.has(Access::OVERWRITE))
                    }
                    Origin::View(source, _) => link(*result, *source, |_| true),
                    Origin::OneOf(sources) => {
                        sources.clone().for_each(|source| link(*result, source, |_| true))
                    }
                    _ => {}
                }
            }
            match &step.role {
                Role::Model(model) if step.end > step.start + 1 => {
                    for index in
                        program.operands[step.operands.clone()].iter().map(|it| it.at.index)
                    {
                        model
                            .shared_argument(ir, index)
                            .into_iter()
                            .for_each(|it| link(it, index, |_| true));
                    }
                }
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
            let handovers = step.edges.iter().flat_map(|edge| &edge.handovers);
            links.extend(handovers.map(|&(operand, value)| Link {
                value,
                operand,
                keeps_contents: true,
            }));
        }
        links.sort_by_key(|link| link.value);
        Self(links)
    }

    fn from(&self, value: Value) -> &[Link] {
        let rest = &self.0[self.0.partition_point(|link| link.value < value)..];
        &rest[..rest.iter().take_while(|link| link.value == value).count()]
    }

    /// Gives `mark` to `value` and to the tensors that it comes from, unless they have a mark or are
    /// defined before `floor`.
    fn mark(
        &self,
        program: &Program<'_>,
        value: Value,
        marks: &mut SideTable<Value, Position>,
        mark: Position,
        floor: Position,
    ) {
        let mut pending = smallvec::SmallVec::<[Value; 8]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            if marks[value] == NEVER && program.defined_at[value] >= floor {
                marks[value] = mark;
                pending.extend(
                    self.from(value).iter().map(|link| program.operands[link.operand].value),
                );
            }
        }
    }
}
