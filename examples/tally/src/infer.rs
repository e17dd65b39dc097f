//! Finds which numbers are real. All others are whole.

use dialect_func::{Call, Function};
use ir_core::analysis::dataflow::Forward;
use ir_core::prelude::*;

use crate::dialect::{Binary, Convert, Div, Repeat, Yield};

struct Realness;

impl Forward for Realness {
    /// Whether the value is real.
    type Fact = bool;

    fn unknown(&self, _: Value, _: &Ir) -> bool {
        true
    }

    fn transfer(&self, op: Op, ir: &Ir, operands: &[&bool]) -> Vec<bool> {
        let is_real = op.is::<Div>(ir) || op.result_types(ir).any(Type::is_float);
        vec![is_real || operands.contains(&&true)]
    }
}

/// Gives each value the type `i64` or `f64`, and converts a whole number where it meets a real one.
#[pass(on = Module)]
struct InferTypes;

impl Pass for InferTypes {
    fn run(&self, module: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let facts = Realness.solve(module, ir);
        let ops: Vec<Op> = module.walk(ir).collect();
        for &op in &ops {
            let arguments = op.regions(ir).iter().flat_map(|region| region.arguments(ir));
            for value in arguments.chain(op.results(ir)).copied().collect::<Vec<_>>() {
                value.set_type(
                    ir,
                    if facts.get(value) == Some(&true) { Type::f64() } else { Type::i64() },
                );
            }
            if let Some(function) = op.parent_op(ir).and_then(|it| it.cast::<Function>(ir))
                && op.has_trait::<ReturnLike>(ir)
            {
                let inputs: Vec<Type> =
                    function.body(ir).arguments(ir).iter().map(|it| it.ty(ir)).collect();
                let results: Vec<Type> = op.operand_types(ir).collect();
                function.set_function_type(ir, FunctionType::new(&inputs, &results));
            }
        }
        for op in ops {
            for (index, ty) in operand_types(op, ir).into_iter().enumerate() {
                let (operand, mut rw) = (op.operands(ir)[index], Rewriter::before(ir, op));
                let converted = rw.value(Convert::build(operand, ty));
                op.set_operand(ir, index, converted);
            }
        }
        Ok(())
    }
}

/// The types that `op` needs its operands to have.
fn operand_types(op: Op, ir: &Ir) -> Vec<Type> {
    if op.is::<Binary>(ir) || op.is::<Repeat>(ir) {
        vec![op.results(ir)[0].ty(ir); op.operands(ir).len()]
    } else if op.is::<Yield>(ir) {
        op.parent_op(ir).map_or(Vec::new(), |repeat| repeat.result_types(ir).collect())
    } else {
        let callee = op.cast::<Call>(ir).and_then(|call| call.resolve(ir)?.cast::<Function>(ir));
        callee.map_or(Vec::new(), |callee| callee.function_type(ir).inputs().to_vec())
    }
}
