//! Lowers polynomials to tensors of their coefficients, in ops that MLIR can run.

use dialect_arith::{self as arith, AddI, Arith, MulI, SubI};
use dialect_scf::{For, Scf};
use dialect_tensor::{Extract, Insert, TensorDialect};
use ir_core::prelude::*;
use ir_core::structural;

use crate::poly::{Add, Constant, Eval, Mul, Poly, PolyType, Scope};

/// Lowers the `poly` dialect to `arith`, `scf` and `tensor`.
#[pass(on = Module, creates(Arith, Scf, TensorDialect))]
pub struct PolyToTensor;

impl Pass for PolyToTensor {
    fn run(&self, module: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut types = TypeConverter::new();
        types.map::<PolyType>(|poly| Some(tensor_type(poly)));

        let mut target = ConversionTarget::new();
        target.illegal_dialect::<Poly>();
        target.unknown_legal_if(|op, ir| {
            types.has_legal_boundary(op, ir) && types.is_legal_op(op, ir)
        });

        let mut conversion = Conversion::new(&types, &target);
        conversion.add(constant).add(add).add(mul).add(eval).add(scope);
        conversion.add_function_patterns().add(structural::convert_region_branch);
        conversion.apply_full(module, ir)
    }
}

fn length(poly: PolyType) -> i64 {
    i64::from(poly.degree()) + 1
}

fn tensor_type(poly: PolyType) -> Type {
    RankedTensorType::new(&[length(poly)], Type::i64()).into()
}

/// A loop from 0 up to `count` that carries one value.
fn fold_range(
    rw: &mut Rewriter,
    count: i64,
    start: Value,
    step: impl FnOnce(&mut Rewriter, Value, Value) -> Value,
) -> Value {
    let range = [0, count, 1].map(|bound| rw.value(arith::Constant::index(bound)));
    For::create(rw, range, &[start], |rw, index, carried| vec![step(rw, index, carried[0])])
        .results(rw)[0]
}

#[pattern]
fn constant(op: Constant, rw: &mut Converter) -> Option<()> {
    let coefficients = Some(op.value(rw).values()).filter(|values| !values.is_empty());
    let ty = tensor_type(op.result_type(rw));
    let elements = DenseElementsAttr::from_i64s(ty, coefficients.unwrap_or(&[0])).ok()?;
    rw.replace_with(op, arith::Constant::try_build(elements.into(), ty)?);
    Some(())
}

#[pattern]
fn add(op: Add, rw: &mut Converter, lhs: Value, rhs: Value) -> Option<()> {
    rw.replace_with(op, AddI::build(lhs, rhs));
    Some(())
}

/// Adds each product of two coefficients to the one at the sum of their places.
#[pattern]
fn mul(op: Mul, rw: &mut Converter, lhs: Value, rhs: Value) -> Option<()> {
    let [rows, columns] = [op.lhs_type(rw), op.rhs_type(rw)].map(length);
    let zeros = arith::Constant::zero(tensor_type(op.product_type(rw)))?;
    let zeros = rw.value(zeros);
    let product = fold_range(rw, rows, zeros, |rw, i, sums| {
        let a = rw.value(Extract::build(lhs, &[i]));
        fold_range(rw, columns, sums, |rw, j, sums| {
            let b = rw.value(Extract::build(rhs, &[j]));
            let (term, place) = (rw.value(MulI::build(a, b)), rw.value(AddI::build(i, j)));
            let old = rw.value(Extract::build(sums, &[place]));
            let new = rw.value(AddI::build(old, term));
            rw.value(Insert::build(new, sums, &[place]))
        })
    });
    rw.replace(op, [product]);
    Some(())
}

/// Horner's rule, from the highest coefficient down.
#[pattern]
fn eval(op: Eval, rw: &mut Converter, poly: Value, point: Value) -> Option<()> {
    let count = length(op.poly_type(rw));
    let last = rw.value(arith::Constant::index(count - 1));
    let zero = rw.value(arith::Constant::int(Type::i64(), 0));
    let value = fold_range(rw, count, zero, |rw, step, sum| {
        let place = rw.value(SubI::build(last, step));
        let coefficient = rw.value(Extract::build(poly, &[place]));
        let scaled = rw.value(MulI::build(sum, point));
        rw.value(AddI::build(scaled, coefficient))
    });
    rw.replace(op, [value]);
    Some(())
}

#[pattern]
fn scope(op: Scope, rw: &mut Rewriter) -> Option<()> {
    if let Some(body) = op.body(rw).entry(rw) {
        rw.inline_block(body, InsertPoint::Before(*op), &[]);
    }
    rw.erase(op);
    Some(())
}
