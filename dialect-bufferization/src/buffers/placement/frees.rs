//! `--optimize-allocation-liveness`.

use ir_core::prelude::*;

use super::reach::given_up_to_calls;
use crate::alias::{Aliases, CallResults};
use crate::buffers::for_each_function;
use crate::buffers::lifetimes::Temporary;

/// Moves a free up to the last use of its buffer, if one block has both the allocation and the free.
///
/// Deallocation puts its frees there already, so this is for those that the program has itself.
#[pass]
pub struct OptimizeAllocationLiveness;

impl Pass for OptimizeAllocationLiveness {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let given_up = given_up_to_calls(op, ir);
        for_each_function(op, ir, |body, ir| {
            let aliases = Aliases::of_body(body, ir, CallResults::Any);
            let (mut temporaries, mut uses) = (Vec::new(), Vec::new());
            let mut unknown_uses = aliases.escaped.clone();
            for op in body.walk(ir) {
                if let Some(temporary) = Temporary::freed_by(op, ir) {
                    temporaries.push(temporary);
                    continue;
                }
                for (index, &value) in op.operands(ir).iter().enumerate() {
                    match given_up.contains(&Use { op, index }) {
                        true => unknown_uses.push(value),
                        false => uses.push((value, Some(op))),
                    }
                }
            }
            let unknown_uses = unknown_uses.into_iter().map(|value| (value, None));
            let last_uses = aliases.propagate(unknown_uses.chain(uses.into_iter().rev()));
            for Temporary { buffer, allocation, free } in temporaries {
                let last = last_uses.get(&buffer).copied().unwrap_or(Some(allocation));
                if let Some((last, block)) = last.zip(free.parent_block(ir))
                    && let Some(last) =
                        block.ancestor_of(ir, last).filter(|it| it.is_before(ir, free))
                {
                    let point = InsertPoint::after(ir, last);
                    Rewriter::before(ir, free).move_op(free, point);
                }
            }
            Ok(())
        })
    }
}
