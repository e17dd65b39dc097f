//! Whether two buffers overlap, as far as the views that lead to them show.

use std::ops::Range;

use dialect_memref::{Cast, CollapseShape, ExpandShape, Global, SubView, View};
use ir_core::prelude::*;

use super::source::{Source, root_of};
use crate::buffers::lifetimes::byte_size;

/// What is known of the elements that two buffers, one of which is written, have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    /// There are none.
    Never,
    /// Nothing shows, as for two arguments of a function.
    Unknown,
    /// Both are views of one buffer, and are not known to be apart.
    Likely,
}

impl Overlap {
    /// The overlap of two memrefs that one op can use.
    pub fn of(left: Value, right: Value, ir: &Ir) -> Self {
        let [a, b] = [left, right].map(|buffer| root_of(buffer, ir));
        let is_constant = |it: Op| it.cast::<Global>(ir).is_some_and(|it| it.constant(ir));
        match (source(a, ir), source(b, ir)) {
            _ if are_apart_in_bytes(left, right, ir) => Self::Never,
            _ if a == b => Self::Likely,
            (Source::Global(a), Source::Global(b)) if a == b => Self::Likely,
            (Source::Global(_), Source::Global(_)) => Self::Never,
            (Source::Global(it), _) | (_, Source::Global(it)) if is_constant(it) => Self::Never,
            (Source::Heap | Source::Stack, other) | (other, Source::Heap | Source::Stack) => {
                match other {
                    Source::Heap | Source::Stack | Source::Global(_) | Source::Argument => {
                        Self::Never
                    }
                    _ => Self::Unknown,
                }
            }
            _ => Self::Unknown,
        }
    }
}

fn source(root: Value, ir: &Ir) -> Source {
    let is_function = |op: Op| op.implements::<dyn FunctionLike>(ir);
    match root.definition(ir) {
        Definition::Result(op, index) => Source::of_result(op, index, ir),
        Definition::Argument(block, _)
            if block.is_entry(ir) && block.parent_op(ir).is_some_and(is_function) =>
        {
            Source::Argument
        }
        Definition::Argument(..) => Source::Unknown,
    }
}

/// Whether they lie in different parts of one arena, as the buffers of a memory plan do.
fn are_apart_in_bytes(left: Value, right: Value, ir: &Ir) -> bool {
    let parts = part_of_arena(left, ir).zip(part_of_arena(right, ir));
    parts.is_some_and(|((a, x), (b, y))| a == b && (x.end <= y.start || y.end <= x.start))
}

fn part_of_arena(buffer: Value, ir: &Ir) -> Option<(Value, Range<u64>)> {
    const MOST_VIEWS: usize = 16;
    let stays_within = |op: &Op| {
        op.is::<SubView>(ir)
            || op.is::<Cast>(ir)
            || op.is::<ExpandShape>(ir)
            || op.is::<CollapseShape>(ir)
    };
    let whole = |part: &Value| Some(part.defining_op(ir).filter(stays_within)?.operands(ir)[0]);
    let mut views = std::iter::successors(Some(buffer), whole).take(MOST_VIEWS);
    let view = views.find_map(|it| it.defined_by::<View>(ir))?;
    let start = u64::try_from(view.byte_shift(ir).constant_int(ir)?).ok()?;
    Some((view.source(ir), start..start.checked_add(byte_size(view.result(ir).ty(ir))?)?))
}
