//! `--convert-math-to-libm`.

use dialect_arith::{Arith, ExtF, TruncF};
use dialect_func::{Call, Func, Function};
use dialect_math::*;
use dialect_vector::{FromElements, ToElements, VectorDialect};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::convert;
use crate::external::{call_external, declare, enclosing_table};

/// Turns the ops of the math dialect into calls of C's math library.
#[pass(on = Module, creates(Arith, Func, VectorDialect))]
pub struct ConvertMathToLibm;

impl Pass for ConvertMathToLibm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let mut patterns = without_intrinsic();
        patterns.extend([
            call::<AbsF>("fabs"),
            call::<Acos>("acos"),
            call::<Asin>("asin"),
            call::<Atan>("atan"),
            call::<Atan2>("atan2"),
            call::<Ceil>("ceil"),
            call::<Cos>("cos"),
            call::<Cosh>("cosh"),
            call::<Exp>("exp"),
            call::<Exp2>("exp2"),
            call::<ExpM1>("expm1"),
            call::<Floor>("floor"),
            call::<Fma>("fma"),
            call::<Log>("log"),
            call::<Log10>("log10"),
            call::<Log1p>("log1p"),
            call::<Log2>("log2"),
            call::<PowF>("pow"),
            call::<Round>("round"),
            call::<RoundEven>("roundeven"),
            call::<Sin>("sin"),
            call::<Sinh>("sinh"),
            call::<Sqrt>("sqrt"),
            call::<Tan>("tan"),
            call::<Tanh>("tanh"),
            call::<Trunc>("trunc"),
        ]);
        convert::rewrite(patterns, op, ir, state)
    }
}

/// The patterns for the ops that `--convert-math-to-llvm` leaves.
pub(crate) fn without_intrinsic() -> Vec<ConversionPattern> {
    vec![
        call::<Acosh>("acosh"),
        call::<Asinh>("asinh"),
        call::<Atanh>("atanh"),
        call::<Cbrt>("cbrt"),
        call::<Erf>("erf"),
        call::<Erfc>("erfc"),
    ]
}

/// Replaces a `T` with the function that is called `name` for doubles.
fn call<T: OpHandle>(name: &'static str) -> ConversionPattern {
    ConversionPattern::new(name, move |op: T, rw| call_for_each(op.op(), rw, name))
}

fn call_for_each(op: Op, rw: &mut Rewriter<'_>, name: &str) -> Option<()> {
    let (operands, ty) = (op.operands(rw).to_vec(), op.results(rw)[0].ty(rw));
    let has_function =
        ty.element_or_self() == Type::f64() || ty.element_or_self().bit_width() <= Some(32);
    let is_fixed = ty.cast::<VectorType>().map_or(!ty.is_shaped(), |it| !it.is_scalable());
    rw.require(has_function && is_fixed, format_args!("C has no `{name}` for {ty}"))?;
    let result = if ty.is_vector() {
        let lanes: Vec<Vec<Value>> = operands
            .iter()
            .map(|&it| rw.create(ToElements::build(it)).elements(rw).to_vec())
            .collect();
        let arguments = |lane: usize| Vec::from_iter(lanes.iter().map(|operand| operand[lane]));
        let results: Vec<_> =
            (0..lanes[0].len()).map(|it| call_once(rw, name, &arguments(it))).collect();
        rw.value(FromElements::build(&results, ty))
    } else {
        call_once(rw, name, &operands)
    };
    rw.replace(op, [result]);
    Some(())
}

fn call_once(rw: &mut Rewriter<'_>, name: &str, arguments: &[Value]) -> Value {
    let ty = arguments[0].ty(rw);
    if ty.bit_width() < Some(32) {
        let wide: Vec<_> =
            arguments.iter().map(|&it| rw.value(ExtF::build(it, Type::f32()))).collect();
        return TruncF::build(call_once(rw, name, &wide), ty).value(rw);
    }
    let name = StringAttr::new(if ty == Type::f32() { format!("{name}f") } else { name.into() });
    if enclosing_table(rw).symbol(rw, name).is_some_and(|it| it.is::<dialect_llvm::Function>(rw)) {
        return call_external(rw, name.as_str(), arguments, Some(ty)).expect("it has a result");
    }
    let signature = FunctionType::new(&vec![ty; arguments.len()], &[ty]);
    declare(rw, name, move |rw| {
        rw.create(Function::build(name, signature).sym_visibility(StringAttr::new("private")));
    });
    rw.value(Call::build(name, arguments, &[ty]))
}
