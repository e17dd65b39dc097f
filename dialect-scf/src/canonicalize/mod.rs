//! The canonicalization patterns.
//!
//! A pattern deals with all the values that an op carries at once, so that it takes linear time. It
//! edits operands, arguments and terminators in place, and makes a new op only for other results.

mod carried;
pub(crate) mod choice;
pub(crate) mod for_loop;
pub(crate) mod forall;
pub(crate) mod if_else;
pub(crate) mod parallel;
pub(crate) mod while_loop;

use ir_core::prelude::*;

/// Some positions in a list, at least one.
struct Picked(Vec<bool>);

impl Picked {
    fn new(flags: impl IntoIterator<Item = bool>) -> Option<Self> {
        let flags = Vec::from_iter(flags);
        flags.contains(&true).then_some(Self(flags))
    }

    /// The items at the other positions.
    fn others<T: Copy>(&self, items: &[T]) -> Vec<T> {
        items.iter().zip(&self.0).filter(|it| !it.1).map(|it| *it.0).collect()
    }

    fn erase_operands(&self, ir: &mut Ir, op: Op, field: OperandField) {
        let kept = self.others(field.values(op, ir));
        field.set(op, ir, &kept);
    }

    /// The list starts at argument `first`.
    fn erase_arguments(&self, ir: &mut Ir, block: Block, first: usize) {
        block.erase_arguments(ir, |index| {
            index.checked_sub(first).and_then(|it| self.0.get(it)) == Some(&true)
        });
    }

    /// Replaces `op` with one that lacks these results, which have no uses.
    fn erase_results(&self, rw: &mut Rewriter, op: Op) {
        let kept = self.others(op.results(rw));
        let new = with_results(rw, op, crate::types_of(&kept, rw));
        for (index, old) in kept.into_iter().enumerate() {
            rw.replace_uses(old, new.results(rw)[index]);
        }
        rw.erase(op);
    }
}

/// Creates an op like `op` but for its result types, which takes over the regions.
fn with_results(rw: &mut Rewriter, op: Op, types: Vec<Type>) -> Op {
    let new = rw.create(OpState::like(op, rw).results(types));
    for (from, to) in op.regions(rw).to_vec().into_iter().zip(new.regions(rw).to_vec()) {
        rw.move_blocks(from, to, None);
    }
    new
}

/// Whether the block has nothing but its terminator.
fn only_ends(block: Block, ir: &Ir) -> bool {
    block.first_op(ir) == block.last_op(ir)
}

/// The op of kind `T` that is all there is before the terminator of `block`.
fn only_op<T: OpHandle>(block: Block, ir: &Ir) -> Option<T> {
    block.first_op(ir).filter(|op| op.next(ir) == block.last_op(ir))?.cast(ir)
}

/// What a tensor was before a cast forgot something about its type.
fn before_cast(value: Value, ir: &Ir) -> Option<Value> {
    value
        .more_static(ir)
        .filter(|source| source.ty(ir).is_tensor() && source.ty(ir) != value.ty(ir))
}
