//! Which values can have an influence on what a program does.

use super::dataflow::{Backward, Facts};
use crate::ir::storage::{Ir, Op, Value};

/// A value is live if an op with effects uses it, if it decides a branch or is returned to an unknown
/// caller, or if a live value is computed from it. So a value that a loop only carries round is dead.
#[derive(Clone, Debug)]
pub struct Liveness(Facts<bool>);

impl Liveness {
    /// That of the values in `root`.
    pub fn of(root: Op, ir: &Ir) -> Self {
        Self(Needed.solve(root, ir))
    }

    /// Whether anything that the program does may depend on `value`.
    pub fn is_live(&self, value: Value) -> bool {
        self.0.get(value) == Some(&true)
    }
}

struct Needed;

impl Backward for Needed {
    type Fact = bool;

    fn unknown(&self, _: Value, _: &Ir) -> bool {
        true
    }

    fn transfer(&self, op: Op, ir: &Ir, results: &[Option<&bool>]) -> Vec<Option<bool>> {
        let is_needed = results.contains(&Some(&true)) || !op.is_removable(ir);
        vec![is_needed.then_some(true); op.operands(ir).len()]
    }
}
