//! Quotients and remainders. Dividing by zero is undefined, and so is a quotient that overflows.

use ir_core::prelude::*;

use crate::fold::{filled, fold_binary, fold_integers, is, other, pair, producer, unsigned};
use crate::{Arith, IntegerLike, IntegerOverflowFlags, MulI};

truncating_ops! {
    /// The quotient of unsigned integers, rounded down.
    #[op(name = "divui", traits(NoMemoryEffect, Elementwise), fold = |op, ir| {
        cancel_factor(op, ir, IntegerOverflowFlags::NUW)
            .or_else(|| fold_binary(op, ir, Int::is_one, |a, b| unsigned(a)?.div_unsigned(b)))
    })]
    pub struct DivUI;

    /// The quotient of signed integers, rounded towards zero.
    #[op(name = "divsi", traits(NoMemoryEffect, Elementwise), fold = |op, ir| {
        cancel_factor(op, ir, IntegerOverflowFlags::NSW)
            .or_else(|| fold_binary(op, ir, Int::is_one, Int::div_signed))
    })]
    pub struct DivSI;
}

integer_ops! {
    /// The quotient of unsigned integers, rounded up.
    #[op(
        name = "ceildivui",
        traits(NoMemoryEffect, Elementwise),
        fold = |op, ir| fold_binary(op, ir, Int::is_one, |a, b| unsigned(a)?.ceil_div_unsigned(b)),
    )]
    pub struct CeilDivUI;

    /// The quotient of signed integers, rounded up.
    #[op(
        name = "ceildivsi",
        traits(NoMemoryEffect, Elementwise),
        fold = |op, ir| fold_binary(op, ir, Int::is_one, Int::ceil_div_signed),
    )]
    pub struct CeilDivSI;

    /// The quotient of signed integers, rounded down.
    #[op(
        name = "floordivsi",
        traits(NoMemoryEffect, Elementwise),
        fold = |op, ir| fold_binary(op, ir, Int::is_one, Int::floor_div_signed),
    )]
    pub struct FloorDivSI;

    /// The remainder of unsigned integers.
    #[op(
        name = "remui",
        traits(NoMemoryEffect, Elementwise),
        fold = |op, ir| fold_remainder(op, ir, |a, b| unsigned(a)?.rem_unsigned(b)),
    )]
    pub struct RemUI;

    /// The remainder of signed integers, which has the sign of `lhs`.
    #[op(
        name = "remsi",
        traits(NoMemoryEffect, Elementwise),
        fold = |op, ir| fold_remainder(op, ir, Int::rem_signed),
    )]
    pub struct RemSI;
}

/// `(a * b) / b` is `a`, if the product has the flag that rules out its overflow.
fn cancel_factor(op: impl AsOp, ir: &Ir, flag: IntegerOverflowFlags) -> Option<Mixed> {
    let [dividend, divisor] = pair(ir, op);
    let product =
        producer::<MulI>(ir, dividend).filter(|it| it.overflow_flags(ir).contains(flag))?;
    other(pair(ir, product), divisor).map(Mixed::from)
}

fn fold_remainder(op: impl AsOp, ir: &Ir, compute: fn(&Int, &Int) -> Option<Int>) -> Option<Mixed> {
    let [dividend, divisor] = pair(ir, op.op());
    if is(ir, divisor, Int::is_one) {
        return filled(ir, dividend, 0);
    }
    fold_integers(op, ir, |[a, b]| compute(a, b))
}
