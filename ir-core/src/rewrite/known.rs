//! Puts the constants that an analysis has found into the program.

use super::constants::hoist;
use crate::data::attrs::Attr;
use crate::ir::context::DialectDef;
use crate::ir::storage::{InsertPoint, Ir, Op, Rewriter, Value};

/// Replaces each value in `root` for which `known` has a constant, and erases the ops that this leaves
/// unused. The constant is made by the dialect of the op that defines the value, or else by the one
/// that `known` names. Returns how many values were replaced.
pub fn replace_with_constants(
    root: Op,
    ir: &mut Ir,
    known: impl Fn(Value, &Ir) -> Option<(&'static DialectDef, Attr)>,
) -> usize {
    let ops: Vec<Op> = root.walk(ir).collect();
    let mut values = Vec::new();
    for &op in &ops {
        values.extend(if op == root || op.constant(ir).is_some() { &[] } else { op.results(ir) });
        let blocks = op.regions(ir).iter().flat_map(|region| region.blocks(ir));
        values.extend(blocks.flat_map(|block| block.arguments(ir)));
    }
    values.retain(|value: &Value| value.is_used(ir));
    let (mut replaced, mut old_uses) = (Vec::new(), Vec::new());
    for value in values {
        let Some((dialect, attr)) = known(value, ir) else { continue };
        let own = value.defining_op(ir).and_then(|op| op.def(ir).dialect());
        let (ty, location) = (value.ty(ir), value.location(ir));
        let mut rw = Rewriter::new(ir, InsertPoint::after_definition(ir, value), location);
        if let Some(new) =
            own.into_iter().chain([dialect]).find_map(|it| rw.constant_of(it, attr, ty))
        {
            old_uses.extend(value.uses(&rw).map(|it| (it, value)));
            rw.replace_uses(value, new);
            replaced.push(value.defining_op(ir));
        }
    }
    if !replaced.is_empty() {
        // A verifier may refuse a constant, such as a step of 0, in code that never runs.
        let is_valid = |op: Op, ir: &Ir| ir.context().capture(|| op.verify(ir)).0.is_ok();
        if !is_valid(root, ir) {
            old_uses.retain(|(it, _)| !is_valid(it.op, ir));
            old_uses.into_iter().for_each(|(it, old)| it.set(ir, old));
        }
        // An op that holds others may never end.
        for &op in replaced.iter().flatten().rev() {
            if !op.is_erased(ir) && op.regions(ir).is_empty() && op.is_dead(ir) {
                Rewriter::before(ir, op).erase(op);
            }
        }
        hoist(root, &root.walk(ir).skip(1).collect::<Vec<_>>(), ir);
    }
    replaced.len()
}
