//! What a pass has besides the IR: cached analyses, and a place for its report.

use std::any::{Any, TypeId};
use std::fmt::{self, Write};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::statistics::Counts;
use crate::ir::storage::{Ir, Op};

/// Facts about an op and what is in it, which passes share until one of them changes the IR.
pub trait Analysis: Any + Send + Sync {
    /// Works the facts out.
    fn compute(op: Op, ir: &Ir) -> Self;
}

/// The analyses of the op that a pass runs on, and what the pass says about its run.
#[derive(Default)]
pub struct PassState {
    analyses: FxHashMap<(Op, TypeId), Arc<dyn Any + Send + Sync>>,
    preserved: Vec<TypeId>,
    is_unchanged: bool,
    pub(super) report: String,
    pub(super) counts: Counts,
}

impl PassState {
    /// The analysis `A` of `op`, which is computed unless an earlier call left it.
    pub fn analysis<A: Analysis>(&mut self, op: Op, ir: &Ir) -> Arc<A> {
        let entry = self.analyses.entry((op, TypeId::of::<A>()));
        let analysis = entry.or_insert_with(|| Arc::new(A::compute(op, ir))).clone();
        analysis.downcast().expect("an analysis is kept under its own type")
    }

    /// Says that this run leaves `A` true, so that the next pass may have it.
    pub fn preserve<A: Analysis>(&mut self) {
        self.preserved.push(TypeId::of::<A>());
    }

    /// Says that this run changes nothing: all analyses stay, and the IR is not verified again.
    pub fn preserve_all(&mut self) {
        self.is_unchanged = true;
    }

    /// Calls [`preserve_all`](Self::preserve_all) unless the run has `changed` something.
    pub fn preserve_all_unless(&mut self, changed: bool) {
        self.is_unchanged = !changed;
    }

    /// Adds to the text that the pass manager logs, in the order of the ops; `ir-opt` shows it on
    /// standard error.
    pub fn log(&mut self, text: impl fmt::Display) {
        // Only a failing `Display` can fail here.
        let _ = write!(self.report, "{text}");
    }

    /// Adds `amount` to the statistic `name`, which `--mlir-pass-statistics` shows with `summary`.
    pub fn count(&mut self, name: &'static str, summary: &'static str, amount: usize) {
        *self.counts.entry((name, summary)).or_default() += amount;
    }

    /// Drops what the run did not preserve, and tells whether it may have changed the IR.
    pub(super) fn finish_run(&mut self) -> bool {
        let has_changed = !std::mem::take(&mut self.is_unchanged);
        if has_changed {
            self.analyses.retain(|(_, analysis), _| self.preserved.contains(analysis));
        }
        self.preserved.clear();
        has_changed
    }
}
