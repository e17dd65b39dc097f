//! `--drop-equivalent-buffer-results`.

use dialect_memref::Cast;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use super::calls::{Called, arguments, functions, rebuild_call};
use crate::flow::{CallResults, Flow};

/// Drops each result of a private function that is always one of its arguments.
#[pass(creates(dialect_memref::MemRefDialect))]
pub struct DropEquivalentBufferResults;

impl Pass for DropEquivalentBufferResults {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        drop_equivalent_results(op, ir, |_| true);
        Ok(())
    }
}

/// Does what [`DropEquivalentBufferResults`] does, to the results whose types `pick` accepts.
pub(crate) fn drop_equivalent_results(op: Op, ir: &mut Ir, pick: fn(Type) -> bool) {
    let is_candidate = |function: &dyn FunctionLike| {
        !function.op().is_public(ir) && function.signature(ir).results().iter().any(|&ty| pick(ty))
    };
    for called in functions(op, ir, is_candidate) {
        let flow = Flow::of(called.function.body_region(ir), ir, CallResults::New);
        let types = called.function.signature(ir).results();
        let same = |index| pick(types[index]).then(|| argument_at(index, &called, &flow, ir))?;
        let same: Vec<Option<usize>> = (0..types.len()).map(same).collect();
        if same.iter().all(Option::is_none) {
            continue;
        }
        called.drop_results(&same, ir);
        for &call in &called.calls {
            let (arguments, rw) = (arguments(call, ir), &mut Rewriter::before(ir, call));
            let cast = |(same, &ty): (&Option<usize>, &Type)| {
                Some(Cast::create(rw, arguments[(*same)?], ty))
            };
            let substitutes: Vec<_> = same.iter().zip(types).map(cast).collect();
            rebuild_call(call, &[], &substitutes, ir);
        }
    }
}

/// The argument that the result at `index` always is.
fn argument_at(index: usize, called: &Called, flow: &Flow, ir: &Ir) -> Option<usize> {
    let function = &called.function;
    let mut pending: Vec<Value> = called.returns.iter().map(|op| op.operands(ir)[index]).collect();
    let (mut seen, mut found, mut recursions) = (FxHashSet::default(), None, Vec::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        let is_recursion = |op: Op| {
            op.interface::<dyn CallLike>(ir).and_then(|it| it.resolve(ir)) == Some(function.op())
        };
        match (value.definition(ir), flow.choices(value)) {
            (_, Some(choices)) => pending.extend(choices),
            (Definition::Argument(block, at), _)
                if Some(block) == function.body_region(ir).entry(ir) =>
            {
                if *found.get_or_insert(at) != at {
                    return None;
                }
            }
            (Definition::Result(op, at), _) if at == index && is_recursion(op) => {
                recursions.push(op)
            }
            _ => return None,
        }
        // By induction, the function's own calls give back what they take in that place.
        if let Some(at) = found {
            pending.extend(recursions.drain(..).map(|call| arguments(call, ir)[at]));
        }
    }
    let signature = function.signature(ir);
    let (from, to) = (signature.inputs()[found?], signature.results()[index]);
    found.filter(|_| from == to || from.can_cast_to(to))
}
