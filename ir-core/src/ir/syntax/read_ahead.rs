//! Reads the functions of a large module on several threads.
//!
//! Where one starts is guessed from the text: a line that starts as the next op's does. From each
//! guess a fork reads on for as long as the ops need nothing of what is before them. Its ops count
//! only if the parser then arrives at that very place. All else, errors included, is read in order,
//! so the result is that of one parser.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use super::OpParser;
use crate::data::diagnostic::Result;
use crate::data::text::Progress;
use crate::intern::lock;
use crate::ir::builtin::Module;
use crate::ir::op::OpHandle;
use crate::ir::storage::{Ir, Op};

/// How many bytes are read first, in which most files name all their dialects; and the least that
/// is worth a fork.
const LEAST_BYTES: usize = 16 << 10;
const MOST_FORKS: usize = 256;
/// How many modules of one file are read ahead. Guesses go past a module's end, so each may cost as
/// much as the whole file.
pub(super) const MOST_ATTEMPTS: u8 = 2;

/// What has been read ahead in the body of one module.
pub(super) struct ReadAhead {
    /// The position from which it is worth trying.
    trigger: usize,
    runs: VecDeque<Run>,
}

/// The ops that one fork has read.
struct Run {
    start: usize,
    progress: Progress,
    ir: Ir,
    ops: Vec<Op>,
}

impl ReadAhead {
    /// For ops that start at `position`. Only those of a module are read ahead.
    pub fn new(position: usize, is_module: bool) -> Self {
        let trigger = if is_module { position + LEAST_BYTES } else { usize::MAX };
        Self { trigger, runs: VecDeque::new() }
    }
}

impl<'s> OpParser<'s> {
    /// Takes one op, or several that have been read ahead.
    #[inline]
    pub(super) fn next_ops(&mut self, ahead: &mut ReadAhead) -> Result {
        let is_due = self.position() >= ahead.trigger || !ahead.runs.is_empty();
        if is_due && self.take_run(ahead) { Ok(()) } else { self.op() }
    }

    fn take_run(&mut self, ahead: &mut ReadAhead) -> bool {
        if !self.scopes.is_empty() {
            return false;
        }
        if std::mem::replace(&mut ahead.trigger, usize::MAX) != usize::MAX && self.attempts > 0 {
            self.attempts -= 1;
            ahead.runs = self.read_ahead();
        }
        let position = self.position();
        while ahead.runs.pop_front_if(|run| run.start < position).is_some() {}
        let run = ahead.runs.pop_front_if(|run| run.start == position);
        let Some(Run { progress, mut ir, ops, .. }) = run else { return false };
        ops.into_iter().for_each(|op| self.ir.adopt(&mut ir, op, self.block));
        self.catch_up(progress);
        true
    }

    fn read_ahead(&self) -> VecDeque<Run> {
        let (position, length) = (self.position(), self.source.len());
        let stride = ((length - position) / MOST_FORKS).max(LEAST_BYTES);
        let Some(ranges) = self.guess_ranges(stride) else { return VecDeque::new() };
        // To find a range and its line takes a pass over the text, so it is left until a thread is free.
        let scout = self.fork_at(position..position);
        let forks = Mutex::new(ranges.map(move |range| (scout.fork_at(range.clone()), range)));
        let (context, depth, dialect) = (self.context(), self.region_depth, self.default_dialect);
        // Each fork knows the spellings that this parser knows, and takes over the tables that an
        // earlier one has grown.
        let (ir, seen, known_ops) = (&self.ir, &self.seen, &self.known_ops);
        let turns = vec![(); (length - position).div_ceil(stride)];
        let runs = context.parallel_map_with(turns, Default::default, |spare, ()| {
            let (text, range) = lock(&forks).next()?;
            let mut fork = OpParser::new(text, ir.sibling());
            (fork.seen, fork.known_ops) = (seen.clone(), known_ops.clone());
            (fork.scratch, fork.scopes) = std::mem::take(spare);
            (fork.region_depth, fork.default_dialect, fork.attempts) = (depth, dialect, 0);
            let (read, diagnostics) = context.capture(|| fork.read_alone(range.end));
            fork.scopes.clear();
            *spare = (fork.scratch, fork.scopes);
            let (ops, progress) = read.filter(|_| diagnostics.is_empty())?;
            Some(Run { start: range.start, progress, ir: fork.ir, ops })
        });
        let mut runs: Vec<Run> = runs.into_iter().flatten().collect();
        runs.sort_by_key(|run| run.start);
        runs.into()
    }

    /// Divides the rest of the text, at least `stride` apart, where a line has the indentation and the
    /// first word of the next op. `None` if no line has.
    fn guess_ranges(&self, stride: usize) -> Option<impl Iterator<Item = Range<usize>> + use<'s>> {
        let (bytes, position) = (self.source.as_bytes(), self.position());
        let indent = bytes[..position].iter().rev().take_while(|it| b" \t".contains(it)).count();
        let word = bytes[position..].iter().take(64).position(|it| b" \t(".contains(it))?;
        let line_break = (position - indent).checked_sub(1).filter(|&at| bytes[at] == b'\n')?;
        let finder = memchr::memmem::Finder::new(&bytes[line_break..=position + word]);
        let next = move |start: usize| {
            Some(start + stride + finder.find(bytes.get(start + stride..)?)? + 1 + indent)
        };
        Some(std::iter::successors(
            Some(position..next(position)?),
            move |&Range { end, .. }| {
                (end < bytes.len()).then(|| end..next(end).unwrap_or(bytes.len()))
            },
        ))
    }

    /// Takes the ops that start before `end`, for as long as they need nothing around them.
    fn read_alone(&mut self, end: usize) -> Option<(Vec<Op>, Progress)> {
        let (mut ops, mut progress) = (Vec::new(), None);
        while self.position() < end && self.op().is_ok() {
            let op = Module::from_op(self.ir.root()).body(&self.ir).last_op(&self.ir)?;
            let is_alone = op.stands_alone(&self.ir)
                && op.prev(&self.ir) == ops.last().copied()
                && self.scopes.is_empty();
            let Some(reached) = self.progress().filter(|_| is_alone) else { break };
            ops.push(op);
            progress = Some(reached);
        }
        Some((ops, progress?))
    }
}
