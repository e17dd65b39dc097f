//! Functions of integers.

use dialect_arith::{Binary, IntegerLike};
use dialect_ub::Strict;
use ir_core::prelude::*;

use crate::Math;

/// An op that gives an integer for one of the same type.
#[family(family = Strict, dialect = Math, format = "$operand attr-dict `:` type($result)", traits(Pure))]
pub struct IntegerUnary {
    #[operand]
    operand: IntegerLike,
    #[result(same_type = operand)]
    result: IntegerLike,
}

/// The magnitude of a signed integer. The least one stays as it is.
#[op(family = IntegerUnary, name = "absi", evaluate = |operand: Int| operand.abs())]
pub struct AbsI;

/// The number of zeros above the highest set bit.
#[op(family = IntegerUnary, name = "ctlz", evaluate = |operand: Int| operand.leading_zeros())]
pub struct CountLeadingZeros;

/// The number of zeros below the lowest set bit.
#[op(family = IntegerUnary, name = "cttz", evaluate = |operand: Int| operand.trailing_zeros())]
pub struct CountTrailingZeros;

/// The number of set bits.
#[op(family = IntegerUnary, name = "ctpop", evaluate = |operand: Int| operand.count_ones())]
pub struct CtPop;

/// A signed integer to a signed power. The result wraps, and a fraction is rounded towards zero.
/// A negative power of zero is undefined.
#[op(family = Binary<IntegerLike>, dialect = Math, name = "ipowi", traits(NoMemoryEffect), evaluate = power)]
pub struct IPowI;

#[model]
impl Speculation for IPowI {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.lhs(ir).constant_as(ir).is_some_and(|base: Int| !base.is_zero())
            || self.rhs(ir).constant_as(ir).is_some_and(|exponent: Int| !exponent.is_negative())
    }
}

/// A power takes a product for each bit, so its time grows with the cube of the width.
const MAX_POWER_WIDTH: u32 = 1024;

fn power(base: Int, exponent: Int) -> Result<Int> {
    let width = base.width();
    ensure!(width <= MAX_POWER_WIDTH, "is computed for at most {MAX_POWER_WIDTH} bits");
    let is_set = |bit| exponent.shift_right_signed(bit).resize_signed(1).is_negative();
    if exponent.is_negative() {
        ensure!(!base.is_zero(), "divides by zero");
        // Only 1 and -1 have a reciprocal that is not rounded to zero, and each is its own.
        let reciprocal = if base.abs().is_one() { base } else { Int::zero(width) };
        return Ok(if is_set(0) { reciprocal } else { reciprocal.abs() });
    }
    Ok((0..width - exponent.leading_zeros()).rev().fold(Int::one(width), |power, bit| {
        let square = &power * &power;
        if is_set(bit) { &square * &base } else { square }
    }))
}
