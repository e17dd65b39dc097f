//! Lowers Tally to the standard dialects. `--lower-to-llvm` and `ir-run` find these patterns by linking.

use dialect_arith::{AddF, AddI, Constant, DivF, MulF, MulI, SIToFP, SubF, SubI};
use dialect_scf::For;
use ir_core::prelude::*;

use crate::dialect::{Add, Convert, Div, Literal, Mul, Print, Repeat, Sub};

rules! {
    lower;

    literal: Literal { value } => Constant(value);
    add_whole: Add(x, y) { result_type } if result_type.is_integer() => AddI(x, y);
    add_real: Add(x, y) { result_type } if result_type.is_float() => AddF(x, y);
    subtract_whole: Sub(x, y) { result_type } if result_type.is_integer() => SubI(x, y);
    subtract_real: Sub(x, y) { result_type } if result_type.is_float() => SubF(x, y);
    multiply_whole: Mul(x, y) { result_type } if result_type.is_integer() => MulI(x, y);
    multiply_real: Mul(x, y) { result_type } if result_type.is_float() => MulF(x, y);
    divide: Div(x, y) => DivF(x, y);
    keep: Convert(x) { input_type: ty, result_type: ty } => x;
    make_real: Convert(x) { input_type, result_type } if input_type != result_type => SIToFP(x, _);
}

#[pattern(lower)]
fn print(op: Print, rw: &mut Converter, value: Value) -> Option<()> {
    rw.replace_with(op, dialect_vector::Print::build().source(value));
    Some(())
}

#[pattern(lower)]
fn repeat(op: Repeat, rw: &mut Converter, start: Value) -> Option<()> {
    let body = op.body(rw).entry(rw)?;
    let end = body.terminator(rw)?;
    let range = [0, op.count(rw), 1].map(|bound| rw.value(Constant::index(bound)));
    let new = For::create(rw, range, &[start], |rw, _, state| {
        rw.inline_block(body, rw.point(), state);
        let next = end.operands(rw).to_vec();
        rw.erase(end);
        next
    });
    rw.replace(op, [new.results(rw)[0]]);
    Some(())
}
