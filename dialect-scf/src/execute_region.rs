//! `scf.execute_region`.

use ir_core::directives::ResultTypes;
use ir_core::prelude::*;

use crate::canonicalize::choice;
use crate::{Scf, Yield, run_once};

/// Runs its region once, and gives what it yields. It lets several blocks stand where only one may.
#[op(
    dialect = Scf,
    format = "(`->` custom<ResultTypes>(type($results))^)? (`no_inline` $no_inline^)? $region attr-dict",
    traits(RecursiveMemoryEffects),
    canonicalize(choice::inline_region, choice::forward_outside_values::<ExecuteRegion>),
)]
pub struct ExecuteRegion {
    /// Whether canonicalization leaves the region where it is.
    #[attr]
    no_inline: Unit,
    #[result]
    results: Vec<AnyType>,
    #[region(no_arguments)]
    region: Region,
}

impl ExecuteRegion {
    /// Creates one with a single block and results of these types, which `body` returns.
    pub fn create(
        rw: &mut Rewriter,
        types: &[Type],
        body: impl FnOnce(&mut Rewriter) -> Vec<Value>,
    ) -> Self {
        let op = rw.create(Self::build(types));
        Yield::fill(rw, op.region(rw), |rw, _| body(rw));
        op
    }
}

#[model]
impl RegionBranch for ExecuteRegion {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        match from == self.op() {
            true => vec![RegionEdge::enter(self.region(ir))],
            false if from.has_trait::<ReturnLike>(ir) => vec![RegionEdge::exit()],
            false => Vec::new(),
        }
    }
}

#[model]
impl Speculation for ExecuteRegion {
    /// Branches may form a loop.
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.region(ir).single_block(ir).is_some()
    }
}

#[model]
impl Execute for ExecuteRegion {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        run_once(machine, self.region(machine.ir()))
    }
}
