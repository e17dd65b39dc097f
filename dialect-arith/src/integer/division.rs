//! Quotients and remainders.

use ir_core::eval::is_folding;
use ir_core::prelude::*;

use super::promised;
use crate::{Arith, Binary, Exact, IntegerLike, IntegerOverflowFlags, MulI};

/// An op that is undefined if it divides by zero, or if the quotient overflows.
#[family(family = Binary<IntegerLike>, traits(NoMemoryEffect))]
pub struct Division;

#[model]
impl Speculation for Division {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.rhs(ir).constant_as(ir).is_some_and(|it: Int| !it.is_zero() && !it.is_all_ones())
    }
}

/// What `compute` gives, or else why the division is undefined.
pub fn divide(lhs: &Int, rhs: &Int, compute: fn(&Int, &Int) -> Option<Int>) -> Result<Int> {
    ensure!(!rhs.is_zero(), "divides by zero");
    compute(lhs, rhs).ok_or_else(|| Error::new(format!("overflows in dividing {lhs} by {rhs}")))
}

/// As [`Int::rem_signed`], but `None` where the quotient overflows, on which processors trap. A
/// constant still folds to zero there.
pub fn signed_remainder(lhs: &Int, rhs: &Int) -> Option<Int> {
    let traps = rhs.is_all_ones() && lhs.is_signed_min();
    if traps && !is_folding() { None } else { lhs.rem_signed(rhs) }
}

/// A quotient that is rounded towards zero.
#[family(family = Division, format = "$lhs `,` $rhs $exact attr-dict `:` type($result)")]
pub struct Quotient {
    #[family]
    exact: Exact,
}

fn quotient(
    lhs: Int,
    rhs: Int,
    is_exact: bool,
    compute: fn(&Int, &Int) -> Option<Int>,
) -> Result<Option<Int>> {
    let result = divide(&lhs, &rhs, compute)?;
    let keeps_promise = !is_exact || &result * &rhs == lhs;
    Ok(promised(result, keeps_promise))
}

/// The quotient of unsigned integers, rounded down.
#[op(
    family = Quotient,
    name = "divui",
    evaluate = |lhs: Int, rhs: Int, is_exact| quotient(lhs, rhs, is_exact, Int::div_unsigned),
)]
pub struct DivUI;

/// The quotient of signed integers, rounded towards zero.
#[op(
    family = Quotient,
    name = "divsi",
    evaluate = |lhs: Int, rhs: Int, is_exact| quotient(lhs, rhs, is_exact, Int::div_signed),
)]
pub struct DivSI;

/// The quotient of unsigned integers, rounded up.
#[op(
    family = Division,
    name = "ceildivui",
    evaluate = |lhs: Int, rhs: Int| divide(&lhs, &rhs, Int::ceil_div_unsigned),
)]
pub struct CeilDivUI;

/// The quotient of signed integers, rounded up.
#[op(
    family = Division,
    name = "ceildivsi",
    evaluate = |lhs: Int, rhs: Int| divide(&lhs, &rhs, Int::ceil_div_signed),
)]
pub struct CeilDivSI;

/// The quotient of signed integers, rounded down.
#[op(
    family = Division,
    name = "floordivsi",
    evaluate = |lhs: Int, rhs: Int| divide(&lhs, &rhs, Int::floor_div_signed),
)]
pub struct FloorDivSI;

/// The remainder of unsigned integers.
#[op(
    family = Division,
    name = "remui",
    evaluate = |lhs: Int, rhs: Int| divide(&lhs, &rhs, Int::rem_unsigned),
)]
pub struct RemUI;

/// The remainder of signed integers, which has the sign of `lhs`.
#[op(
    family = Division,
    name = "remsi",
    evaluate = |lhs: Int, rhs: Int| divide(&lhs, &rhs, signed_remainder),
)]
pub struct RemSI;

rules! {
    canonicalize = Arith;

    quotient_by_one: op @ Division(x, 1) if !op.is::<RemUI>(ir) && !op.is::<RemSI>(ir) => x;
    unsigned_remainder_by_one: RemUI(_, 1) => const(0);
    signed_remainder_by_one: RemSI(_, 1) => const(0);
    cancel_unsigned_factor: DivUI(MulI(x, y) { overflow_flags }, y)
        if overflow_flags.contains(IntegerOverflowFlags::NUW) => x;
    cancel_signed_factor: DivSI(MulI(x, y) { overflow_flags }, y)
        if overflow_flags.contains(IntegerOverflowFlags::NSW) => x;
}
