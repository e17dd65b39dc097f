//! Whether two ops compute the same, and a hash that agrees with that.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::Ir;
use crate::ir::storage::{Block, Mapping, Op, Region, Value};
use crate::ir::traits::Commutative;
use crate::stack;

/// How many of the ops in an op count for its hash, so that nesting does not multiply the cost.
const HASHED_OPS: usize = 32;

impl Op {
    /// Whether both ops have the same kind, attributes, operands and result types, and regions that
    /// differ only in their own values and blocks. Locations do not count, nor does the order of the
    /// two operands of a commutative op.
    pub fn is_equivalent(self, ir: &Ir, other: Op) -> bool {
        ops_match(self, other, ir, &mut Mapping::new())
    }

    /// A hash of all but its regions that is equal for [equivalent](Self::is_equivalent) ops.
    pub(crate) fn shallow_hash(self, ir: &Ir) -> u64 {
        let mut hasher = FxHasher::default();
        hash_op(self, ir, &mut hasher, |_| true);
        hasher.finish()
    }

    /// Such a hash of its regions.
    pub(crate) fn regions_hash(self, ir: &Ir) -> u64 {
        let (mut hasher, mut own) = (FxHasher::default(), SmallVec::<[Option<Block>; 8]>::new());
        for op in self.walk(ir).skip(1).take(HASHED_OPS) {
            if own.last() != Some(&op.parent_block(ir)) {
                own.push(op.parent_block(ir));
            }
            let is_outer = |it: Value| !own.contains(&it.parent_block(ir));
            hash_op(op, ir, &mut hasher, is_outer);
        }
        hasher.finish()
    }
}

#[inline]
fn hash_op(op: Op, ir: &Ir, hasher: &mut FxHasher, counts: impl Fn(Value) -> bool) {
    let view = op.view(ir);
    (view.def(), view.slots(), view.discardable()).hash(hasher);
    op.result_types(ir).for_each(|ty| ty.hash(hasher));
    let key = |&value: &Value| counts(value).then_some(value);
    match view.operands() {
        [a, b] if view.layout().has_trait::<Commutative>() => {
            (key(a).min(key(b)), key(a).max(key(b))).hash(hasher)
        }
        operands => operands.iter().for_each(|value| key(value).hash(hasher)),
    }
}

fn ops_match(a: Op, b: Op, ir: &Ir, mapping: &mut Mapping) -> bool {
    let operands = || a.operands(ir).iter().map(|&value| mapping.value(value));
    let theirs = || b.operands(ir).iter().copied();
    let may_swap = || theirs().len() == 2 && a.has_trait::<Commutative>(ir);
    let successors = a.successors(ir).iter().map(|&block| mapping.block(block));
    a.has_same_properties(ir, b)
        && a.discardable(ir) == b.discardable(ir)
        && a.result_types(ir).eq(b.result_types(ir))
        && (operands().eq(theirs()) || (may_swap() && operands().rev().eq(theirs())))
        && successors.eq(b.successors(ir).iter().copied())
        && a.regions(ir).len() == b.regions(ir).len()
        && (a.regions(ir).iter().zip(b.regions(ir)))
            .all(|(&a, &b)| stack::grow(|| regions_match(a, b, ir, mapping)))
}

fn regions_match(a: Region, b: Region, ir: &Ir, mapping: &mut Mapping) -> bool {
    if a.blocks(ir).count() != b.blocks(ir).count() {
        return false;
    }
    // A use may come before its definition, so all definitions are paired first.
    for (a, b) in a.blocks(ir).zip(b.blocks(ir)) {
        if !a.argument_types(ir).eq(b.argument_types(ir)) || a.ops(ir).count() != b.ops(ir).count()
        {
            return false;
        }
        mapping.insert_block(a, b);
        mapping.insert_all(a.arguments(ir), b.arguments(ir));
        a.ops(ir)
            .zip(b.ops(ir))
            .for_each(|(a, b)| mapping.insert_all(a.results(ir), b.results(ir)));
    }
    a.ops(ir).zip(b.ops(ir)).all(|(a, b)| ops_match(a, b, ir, mapping))
}
