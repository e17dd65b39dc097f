//! Sums and differences.

use ir_core::prelude::*;

use super::{skip_neutral, wrapping};
use crate::{Arith, MulI, Wrapping};

/// The sum of two integers.
#[op(
    family = Wrapping,
    name = "addi",
    traits(Commutative),
    evaluate = |lhs: Int, rhs: Int, overflow_flags| wrapping(lhs, rhs, overflow_flags, |a, b| a + b),
    fold = |op, ir| skip_neutral(op, ir, 0),
)]
pub struct AddI;

/// The difference of two integers.
#[op(
    family = Wrapping,
    name = "subi",
    evaluate = |lhs: Int, rhs: Int, overflow_flags| wrapping(lhs, rhs, overflow_flags, |a, b| a - b),
    fold = |op, ir| skip_neutral(op, ir, 0),
)]
pub struct SubI;

// The new ops have no overflow flags: a regrouped sum can overflow where the first did not.
rules! {
    canonicalize = Arith;

    add_subtrahend: AddI(SubI(x, y), y) => x;
    add_negation: AddI(x, MulI(y, -1)) => SubI(x, y);
    subtract_itself: SubI(x, x) => const(0);
    subtract_addend: SubI(AddI(x, y), y) => x;
    subtract_difference: SubI(x, SubI(x, y)) => y;
    subtract_minuend: SubI(SubI(x, y), x) => SubI(const(0), y);

    add_to_sum: AddI(AddI(x, const(a: Int)), const(b: Int)) => AddI(x, const(a + b));
    add_to_difference: AddI(SubI(x, const(a: Int)), const(b: Int)) => AddI(x, const(b - a));
    add_to_negation: AddI(SubI(const(a: Int), x), const(b: Int)) => SubI(const(a + b), x);
    take_from_sum: SubI(AddI(x, const(a: Int)), const(b: Int)) => AddI(x, const(a - b));
    take_from_difference: SubI(SubI(x, const(a: Int)), const(b: Int)) => SubI(x, const(a + b));
    take_from_negation: SubI(SubI(const(a: Int), x), const(b: Int)) => SubI(const(a - b), x);
    take_sum: SubI(const(a: Int), AddI(x, const(b: Int))) => SubI(const(a - b), x);
    take_difference: SubI(const(a: Int), SubI(x, const(b: Int))) => SubI(const(a + b), x);
    take_negation: SubI(const(a: Int), SubI(const(b: Int), x)) => AddI(x, const(a - b));
}

/// The sum of two indices, which needs no op if one is zero or both are constants.
pub fn add_indices(rw: &mut Rewriter<'_>, a: Mixed, b: Mixed) -> Mixed {
    match (a.constant_int(rw), b.constant_int(rw)) {
        (Some(a), Some(b)) => crate::Constant::mixed_index(rw, a.wrapping_add(b)),
        (Some(0), _) => b,
        (_, Some(0)) => a,
        _ => {
            let [a, b] = [a, b].map(|index| crate::Constant::materialize(rw, index));
            rw.value(AddI::build(a, b)).into()
        }
    }
}
