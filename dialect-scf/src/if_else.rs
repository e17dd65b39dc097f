//! `scf.if`.

use ir_core::Conditional;
use ir_core::directives::ParenTypes;
use ir_core::prelude::*;

use crate::canonicalize::if_else;
use crate::{Choice, Scf, Yield, block_of, run_once, terminator_of};

/// Runs one of two regions, and gives what that one yields.
#[op(
    dialect = Scf,
    format = "$condition (`->` custom<ParenTypes>(type($results))^)? $then_region \
              (`else` $else_region^)? attr-dict",
    verify = |op, ir| {
        let is_complete = op.results(ir).is_empty() || op.else_block(ir).is_some();
        ensure!(is_complete, "has results, so needs an `else` region");
        Ok(())
    },
    canonicalize(
        if_else::inline_if_constant,
        if_else::swap_if_negated,
        if_else::drop_empty_else,
        if_else::select_outside_values,
        if_else::propagate_condition,
        if_else::merge_with_next,
        if_else::merge_nested,
    ),
)]
pub struct If {
    #[operand]
    condition: I1,
    #[family]
    choice: Choice,
    #[region(name = "thenRegion", single_block, no_arguments, implicit_terminator = Yield)]
    then_region: Region,
    /// It may be empty if there are no results.
    #[region(name = "elseRegion", single_block, no_arguments, implicit_terminator = Yield)]
    else_region: Option<Region>,
}

impl If {
    /// Creates one with results of these types, which each of the two functions returns.
    pub fn create(
        rw: &mut Rewriter,
        condition: Value,
        types: &[Type],
        then: impl FnOnce(&mut Rewriter) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Rewriter) -> Vec<Value>,
    ) -> Self {
        let op = rw.create(Self::build(condition, types));
        Yield::fill(rw, op.then_region(rw), |rw, _| then(rw));
        Yield::fill(rw, op.else_region(rw), |rw, _| otherwise(rw));
        op
    }

    /// Creates one with no results and no `else`.
    pub fn create_then(
        rw: &mut Rewriter,
        condition: Value,
        then: impl FnOnce(&mut Rewriter),
    ) -> Self {
        let op = rw.create(Self::build(condition, &[]));
        Yield::fill(rw, op.then_region(rw), |rw, _| {
            then(rw);
            Vec::new()
        });
        op
    }

    /// The block that runs if the condition holds.
    pub fn then_block(self, ir: &Ir) -> Block {
        block_of(self.then_region(ir), ir)
    }

    /// The block that runs otherwise.
    pub fn else_block(self, ir: &Ir) -> Option<Block> {
        self.else_region(ir).entry(ir)
    }

    /// The op that ends the `then` block.
    pub fn then_yield(self, ir: &Ir) -> Yield {
        terminator_of(self.then_region(ir), ir)
    }

    /// The op that ends the `else` block.
    pub fn else_yield(self, ir: &Ir) -> Option<Yield> {
        self.else_region(ir).terminator(ir)?.cast(ir)
    }
}

#[model]
impl Conditional for If {}

#[model]
impl Execute for If {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let holds = machine.get(self.condition(ir))?;
        run_once(machine, if holds { self.then_region(ir) } else { self.else_region(ir) })
    }
}
