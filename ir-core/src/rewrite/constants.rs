//! Keeps one of each constant, at the start of the isolated region around it.

use rustc_hash::FxHashMap;

use crate::ir::storage::{Block, InsertPoint, Ir, Op, Rewriter};
use crate::ir::traits::ConstantLike;

/// Merges and hoists the constants among `ops`, which are in `scope` and in the order of the text.
pub(super) fn hoist(scope: Op, ops: &[Op], ir: &mut Ir) {
    let mut known = FxHashMap::default();
    for &op in ops {
        let Some(value) = op.constant(ir) else { continue };
        let (Some(home), &[result]) = (home(scope, op, ir), op.results(ir)) else { continue };
        let first = *known.entry((home, op.def(ir), value, result.ty(ir))).or_insert(result);
        let is_in_place = op.parent_block(ir) == Some(home)
            && op.prev(ir).is_none_or(|previous| previous.has_trait::<ConstantLike>(ir));
        if first != result {
            Rewriter::before(ir, op).replace(op, [first]);
        } else if !is_in_place {
            let start = InsertPoint::start(ir, home);
            Rewriter::before(ir, op).move_op(op, start);
        }
    }
}

/// The block that the constant `op` belongs in.
fn home(scope: Op, mut op: Op, ir: &Ir) -> Option<Block> {
    loop {
        let region = op.parent_region(ir)?;
        op = region.parent_op(ir)?;
        if op == scope || op.may_be_isolated(ir) {
            return region.entry(ir);
        }
    }
}
