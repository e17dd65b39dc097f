//! `affine.if`.

use ir_core::prelude::*;
use ir_core::{AffineConstraint, directives::ResultTypes};

use crate::identifier::verify_inputs;
use crate::meaning::{is_total, point};
use crate::syntax::MapOperands;
use crate::{Affine, AffineValueMap, Yield};

/// Runs its first region if its operands are a point of a set, and else its second. It gives what
/// that region yields.
#[op(
    dialect = Affine,
    format = "$condition `` custom<MapOperands>($operands, ref($condition)) \
              (`->` custom<ResultTypes>(type($results))^)? $then_region (`else` $else_region^)? attr-dict",
    traits(RecursiveMemoryEffects),
    speculatable = |op, ir| is_total(op.condition(ir).to_map()),
    verify = |op, ir| verify_inputs(op.op(), ir, "its set", op.condition(ir).to_map(), op.operands(ir)),
    canonicalize(If::simplify_set, If::inline_if_decided, If::drop_empty_else),
)]
pub struct If {
    #[operand]
    operands: Vec<Index>,
    #[attr]
    condition: IntegerSet,
    #[result]
    results: Vec<AnyType>,
    #[region(name = "thenRegion", single_block, no_arguments, implicit_terminator = Yield)]
    then_region: Region,
    /// It may be empty if there are no results.
    #[region(name = "elseRegion", single_block, no_arguments, implicit_terminator = Yield)]
    else_region: Option<Region>,
}

impl If {
    fn simplify_set(self, rw: &mut Rewriter) -> Option<()> {
        let set = self.condition(rw);
        let old = AffineValueMap::new(set.to_map(), self.operands(rw));
        let new = Some(old.clone().simplified(rw)).filter(|new| *new != old)?;
        self.set_condition(rw, set.with_map(new.map()));
        self.set_operands(rw, new.operands());
        Some(())
    }

    fn inline_if_decided(self, rw: &mut Rewriter) -> Option<()> {
        let verdicts = || self.condition(rw).constraints().map(AffineConstraint::as_constant);
        let region = match verdicts().any(|it| it == Some(false)) {
            true => self.else_region(rw),
            false => verdicts().all(|it| it == Some(true)).then(|| self.then_region(rw))?,
        };
        rw.replace_with_region(self, region, &[]);
        Some(())
    }

    fn drop_empty_else(self, rw: &mut Rewriter) -> Option<()> {
        let block = self.else_region(rw).entry(rw).filter(|_| self.results(rw).is_empty())?;
        (block.first_op(rw) == block.last_op(rw)).then(|| rw.erase_block(block))
    }
}

#[model]
impl RegionBranch for If {
    fn edges(&self, ir: &Ir, from: Op) -> Vec<RegionEdge> {
        RegionEdge::of_choice(self.op(), ir, from)
    }
}

#[model]
impl Execute for If {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let set = self.condition(ir);
        let values = point(set.to_map(), &machine.get_all(self.operands(ir))?)?;
        let holds = set.constraints().zip(values).all(|(it, value)| it.accepts(value));
        let region = if holds { self.then_region(ir) } else { self.else_region(ir) };
        let results = machine.run(region, Vec::new())?;
        machine.set_results(results)
    }
}
