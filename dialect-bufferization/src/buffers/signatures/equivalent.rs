//! Results that are always an argument: `--drop-equivalent-buffer-results`, and donated arguments.

use dialect_memref::Cast;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use super::calls::{Called, arguments, functions, rebuild_call};
use crate::RETURNS_ARGUMENT;
use crate::alias::{Aliases, CallResults, Source};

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
        let aliases = Aliases::of(called.function.op(), ir, CallResults::New);
        let types = called.function.signature(ir).results();
        let same = |index| {
            if pick(types[index]) { argument_at(index, &called, &aliases, ir) } else { None }
        };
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

/// Marks each result that is always one of the `donated` arguments of its function, so that
/// deallocation returns it as it is.
pub(crate) fn donate_arguments(op: Op, ir: &mut Ir, donated: &FxHashSet<(Op, usize)>) {
    let donors: FxHashSet<Op> = donated.iter().map(|it| it.0).collect();
    for called in functions(op, ir, |function| donors.contains(&function.op())) {
        let function = &called.function;
        let aliases = Aliases::of(function.op(), ir, CallResults::New);
        let mut returned = FxHashSet::default();
        let attrs = |index: usize| {
            let argument = argument_at(index, &called, &aliases, ir)
                .filter(|&it| donated.contains(&(function.op(), it)) && returned.insert(it));
            let mark = argument
                .map(|it| NamedAttr::new(RETURNS_ARGUMENT, <i64 as AttrKind>::wrap(it as i64)));
            DictionaryAttr::from_iter(function.result_attrs(ir, index).iter().copied().chain(mark))
                .entries()
        };
        let attrs: Vec<_> = (0..function.signature(ir).results().len()).map(attrs).collect();
        function.set_result_attrs(ir, &attrs);
    }
}

/// The argument that the result at `index` always is.
fn argument_at(index: usize, called: &Called, aliases: &Aliases, ir: &Ir) -> Option<usize> {
    let function = &called.function;
    let mut worklist: Vec<Value> = called.returns.iter().map(|op| op.operands(ir)[index]).collect();
    let (mut seen, mut found, mut recursions) = (FxHashSet::default(), None, Vec::new());
    while let Some(value) = worklist.pop() {
        if !seen.insert(value) {
            continue;
        }
        let is_recursion = |op: Op| {
            op.interface::<dyn CallLike>(ir).and_then(|it| it.resolve(ir)) == Some(function.op())
        };
        match (value.definition(ir), aliases.source(value)) {
            (_, Source::OneOf(choices)) => worklist.extend(choices),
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
            worklist.extend(recursions.drain(..).map(|call| arguments(call, ir)[at]));
        }
    }
    let signature = function.signature(ir);
    let (from, to) = (signature.inputs()[found?], signature.results()[index]);
    if from == to || from.can_cast_to(to) { found } else { None }
}
