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

/// Puts the second value of each pair in the place of the first, which is a result or an argument of
/// `op`, and stops carrying those.
fn replace_carried(rw: &mut Rewriter, op: impl AsOp, pairs: Vec<(Value, Value)>) -> Option<()> {
    pairs.iter().for_each(|&(old, new)| rw.replace_uses(old, new));
    remove_carried(rw, op, pairs.into_iter().map(|(old, _)| old).collect())
}

fn remove_carried(rw: &mut Rewriter, op: impl AsOp, values: Vec<Value>) -> Option<()> {
    (!values.is_empty()).then(|| _ = rw.remove_carried_values(op, &values))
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
