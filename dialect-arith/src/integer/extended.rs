//! Sums and products that keep the bits which do not fit.

use dialect_ub::{Poison, Strict};
use ir_core::prelude::*;

use crate::{AddI, Arith, BoolLike, IntegerLike, MulI};

/// The wrapped sum of two unsigned integers, and whether it wrapped.
#[op(
    family = Strict,
    dialect = Arith,
    name = "addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    traits(Pure, Commutative),
    evaluate = |lhs: Int, rhs: Int| (&lhs + &rhs, lhs.cmp_unsigned(&!rhs).is_gt()),
)]
pub struct AddUIExtended {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(same_type = lhs, print_as = "sum")]
    sum: IntegerLike,
    #[result(print_as = "overflow")]
    overflow: BoolLike,
}

/// An op that gives both halves of a product.
#[family(
    family = Strict,
    dialect = Arith,
    format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
    traits(Pure, Commutative),
)]
pub struct FullProduct {
    #[operand]
    lhs: IntegerLike,
    #[operand(same_type = lhs)]
    rhs: IntegerLike,
    #[result(same_type = lhs, print_as = "low")]
    low: IntegerLike,
    #[result(same_type = lhs, print_as = "high")]
    high: IntegerLike,
}

/// Both halves of the product of two signed integers.
#[op(
    family = FullProduct,
    name = "mulsi_extended",
    evaluate = |lhs: Int, rhs: Int| (&lhs * &rhs, lhs.mul_high_signed(&rhs)),
)]
pub struct MulSIExtended;

/// Both halves of the product of two unsigned integers.
#[op(
    family = FullProduct,
    name = "mului_extended",
    evaluate = |lhs: Int, rhs: Int| (&lhs * &rhs, lhs.mul_high_unsigned(&rhs)),
)]
pub struct MulUIExtended;

rules! {
    canonicalize = Arith;

    full_sum_with_zero: AddUIExtended(x, 0) { overflow_type } => [x, const(false, overflow_type)];
    full_product_with_zero: FullProduct(_, zero @ 0) => [zero, zero];
    full_product_with_one: MulUIExtended(x, 1) => [x, const(0)];

    // Poison stands in for the result that is not used, and is erased as dead code.
    unused_overflow: AddUIExtended(x, y) { overflow, overflow_type } if !overflow.is_used(ir)
        => [AddI(x, y), Poison(overflow_type)];
    unused_high_half: FullProduct(x, y) { high } if !high.is_used(ir) => [MulI(x, y), Poison(_)];
}
