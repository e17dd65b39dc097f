//! What `scf.if` and `scf.index_switch` have in common.

use ir_core::prelude::*;

use crate::canonicalize::choice::drop_unused_results;

/// An op that runs the one of its regions that its operand picks, and gives what that yields.
#[family(traits(RecursiveMemoryEffects), canonicalize(drop_unused_results::<Choice>))]
pub struct Choice {
    #[result]
    results: Vec<AnyType>,
}

#[model]
impl RegionBranch for Choice {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        RegionEdge::of_choice(self.op(), ir, from)
    }
}

#[model]
impl Speculation for Choice {
    fn is_speculatable(&self, _: &Ir) -> bool {
        true
    }
}
