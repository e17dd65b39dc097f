//! Much of what is checked of an op depends only on its kind, types and properties, and a program
//! has few such signatures. To compare an op with one that has passed costs a fraction of checking it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::data::diagnostic::Result;
use crate::ir::storage::{Ir, Op, OpView, Value};

const MOST_SLOTS: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Precedents {
    /// For each hash of a signature, the last op that has passed. Its length is a power of two.
    slots: Vec<Option<Op>>,
    misses: usize,
}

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
        if self.misses >= self.slots.len() / 2 && self.slots.len() < MOST_SLOTS {
            self.grow();
        }
        let mask = self.slots.len() - 1;
        let slot = &mut self.slots[hasher.finish() as usize & mask];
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
            self.misses += 1;
        }
        Ok(())
    }

    /// Each op then stands at all the places that its hash may now lead to.
    #[cold]
    fn grow(&mut self) {
        self.slots = if self.slots.is_empty() { vec![None; 32] } else { self.slots.repeat(4) };
    }
}
