//! Whether an op is as its kind declares depends only on its kind, types and properties, and a
//! program has few such signatures. To compare an op with one that has passed costs a quarter of
//! checking it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::data::diagnostic::Result;
use crate::ir::storage::{Ir, Op, OpView, Value};

const SLOTS: usize = 512;

/// For each hash of a signature, the last op that has passed.
#[derive(Default)]
pub(super) struct Precedents(Vec<Option<Op>>);

impl Precedents {
    /// Runs `check` on `op`, unless it has passed for an op with the same signature.
    pub fn check(&mut self, op: Op, ir: &Ir, check: fn(Op, &Ir) -> Result) -> Result {
        let view = op.view(ir);
        let (operands, results, slots) = (view.operands(), view.results(), view.slots());
        let mut hasher = FxHasher::default();
        view.def().hash(&mut hasher);
        slots.iter().flatten().for_each(|attr| attr.hash(&mut hasher));
        for values in [operands, results] {
            values.iter().for_each(|&value| view.ty(value).hash(&mut hasher));
        }
        self.0.resize(SLOTS, None);
        let slot = &mut self.0[hasher.finish() as usize % SLOTS];
        let is_same = |other: OpView<'_>| {
            let same_types = |own: &[Value], its: &[Value]| {
                own.len() == its.len()
                    && own.iter().zip(its).all(|(&a, &b)| view.ty(a) == other.ty(b))
            };
            view.def() == other.def()
                && slots.iter().zip(other.slots()).all(|(a, b)| a == b)
                && same_types(operands, other.operands())
                && same_types(results, other.results())
        };
        if !slot.is_some_and(|other| is_same(other.view(ir))) {
            check(op, ir)?;
            *slot = Some(op);
        }
        Ok(())
    }
}
