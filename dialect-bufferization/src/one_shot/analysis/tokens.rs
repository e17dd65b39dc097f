//! Asynchronous ops: a token that is a view of a tensor keeps that tensor's buffer in use.
//!
//! ```text
//! %t = net.send %a               // %t is declared `view_of = input`
//! %u = net.after %t              // stands for %t
//! %b = tensor.insert %x into %a  // gets a copy
//! net.wait %u                    // the loan ends here
//! ```

use std::cmp::Reverse;

use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use super::Facts;
use super::coalescer::Coalescer;
use super::places::{FOREVER, Provenance};
use super::program::{Nesting, Position, Program};
use crate::alias::{Aliases, CallResults, is_token};
use crate::one_shot::scope::{Unit, token_views};

/// For each token, the last position before the last use of anything that it may become.
#[derive(Default)]
pub(super) struct Tokens(FxHashMap<Value, Position>);

impl Tokens {
    pub fn of(unit: &Unit, program: &Program<'_>, ir: &Ir) -> Self {
        if !unit.has_tokens {
            return Self::default();
        }
        let aliases = Aliases::of(unit.op, ir, CallResults::Any);
        let mut ends: Vec<_> = aliases.escaped.iter().map(|&value| (value, FOREVER)).collect();
        let mut nesting = Nesting::new(program);
        for step in &program.steps {
            let back_edges = step.edges.iter().filter(|edge| edge.is_back);
            let next_iteration =
                back_edges.filter_map(|edge| program.cycle_of(edge)).map(|it| it.end).max();
            let is_last = step.op.next(ir).is_none() && step.op.def(ir).may_be_terminator();
            let leaves = is_last && step.edges.is_empty();
            for &token in step.op.operands(ir).iter().filter(|it| is_token(it.ty(ir))) {
                let repeated =
                    nesting.repeating(program.defined_at[token], step.start).map(|it| it.end);
                // The op that uses a token last may itself write, but not the ops in it.
                let own = if step.end == step.start + 1 { step.start - 1 } else { step.end };
                let until = repeated.max(next_iteration).map_or(own, |end| end.max(own));
                ends.push((token, if leaves { FOREVER } else { until }));
            }
        }
        ends.sort_by_key(|it| Reverse(it.1));
        Self(aliases.propagate_through(ends, |value| is_token(value.ty(ir))))
    }

    /// Lends the buffers that the tokens of the current op are views of.
    pub fn lend_operands(&self, core: &mut Coalescer<'_>) -> Result {
        let (Facts { program, unit, ir, .. }, step) = (core.facts, core.current());
        if !unit.has_tokens {
            return Ok(());
        }
        for (token, viewed) in token_views(step.op, ir) {
            // Nothing waits for a token that is not used, so its op may never end.
            let until = self.0.get(&token).copied().unwrap_or(FOREVER);
            let outlives_iteration =
                until == FOREVER || core.cycles.last().is_some_and(|it| it.0.end <= until);
            for operand in viewed.filter_map(|index| program.operand(step, index)) {
                let is_foreign =
                    core.places.bases(core.assigned(operand).place).into_iter().any(|base| {
                        matches!(
                            core.places.buffer(base).provenance,
                            Provenance::Memory | Provenance::Shared
                        )
                    });
                if outlives_iteration && is_foreign {
                    core.copy_because(
                        operand,
                        None,
                        "its memory may be written before the op ends",
                    )?;
                }
                core.lend(operand, until)?;
                core.hold(operand, until);
            }
        }
        Ok(())
    }
}
