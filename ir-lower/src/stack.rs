//! Keeps the stack from growing with each round of a loop that has a `memref.alloca`.
//!
//! A buffer that cannot outlive its round needs no memory of its own in the next. If its size is known,
//! it moves to the start of the function. If not, the block around it saves and restores the stack.

use dialect_llvm::intr::{StackRestore, StackSave};
use dialect_memref::{Alloca, ExtractAlignedPointerAsIndex, Store};
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::types::pointer;

/// Runs while the loops of `function` are still structured.
pub(crate) fn bound_stack(function: Op, ir: &mut Ir) -> Result<bool> {
    let Some(entry) = function.regions(ir).first().and_then(|body| body.entry(ir)) else {
        return Ok(false);
    };
    let allocas = function.ops_in_scope(ir).filter_map(|op| op.cast::<Alloca>(ir));
    let repeated = allocas.filter(|&alloca| may_repeat(*alloca, entry, ir));
    let (escaping, local): (Vec<_>, Vec<_>) = repeated.partition(|&alloca| escapes(alloca, ir));
    let mut saved = FxHashSet::default();
    for &alloca in &local {
        if alloca.operands(ir).is_empty() {
            let start = InsertPoint::start(ir, entry);
            Rewriter::before(ir, alloca).move_op(alloca, start);
        } else if let Some(block) = alloca.parent_region(ir).and_then(|it| it.single_block(ir))
            && let Some(end) = block.terminator(ir)
            && escaping.is_empty()
            && !end.operand_types(ir).any(|ty| ty.is::<UnrankedMemRefType>())
            && saved.insert(block)
        {
            let top = Rewriter::before(ir, alloca).value(StackSave::build(pointer()));
            Rewriter::before(ir, end).create(StackRestore::build(top));
        }
    }
    Ok(!local.is_empty())
}

fn may_repeat(op: Op, entry: Block, ir: &Ir) -> bool {
    let is_loop = |it: Op| it.implements::<dyn LoopLike>(ir);
    entry.ancestor_of(ir, op).is_none() || op.ancestors(ir).any(is_loop)
}

/// Whether the buffer may still be in use when `alloca` runs again.
fn escapes(alloca: Alloca, ir: &Ir) -> bool {
    let is_scope = |op: &Op| op.has_trait::<AutomaticAllocationScope>(ir);
    let is_bound = |op: &Op| is_scope(op) || op.implements::<dyn LoopLike>(ir);
    let bound = alloca.ancestors(ir).find(is_bound);
    // Then no one may keep its address, so only what the function itself hands on counts.
    let ends_with_round =
        bound.is_some_and(|op| is_scope(&op) && !op.implements::<dyn FunctionLike>(ir));

    let (mut aliases, mut seen) = (vec![alloca.memref(ir)], FxHashSet::default());
    while let Some(alias) = aliases.pop() {
        for user in alias.users(ir).filter(|&user| seen.insert(user)) {
            let takes_address =
                user.implements::<dyn CallLike>(ir) || user.is::<ExtractAlignedPointerAsIndex>(ir);
            if user.def(ir).may_be_terminator()
                || !user.regions(ir).is_empty()
                || user.cast::<Store>(ir).is_some_and(|store| store.value(ir).ty(ir).is_memref())
                || takes_address && !ends_with_round
            {
                return true;
            }
            aliases.extend(user.results(ir).iter().filter(|result| result.ty(ir).is_memref()));
        }
    }
    false
}
