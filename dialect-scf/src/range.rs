//! The values that an induction variable takes.

use dialect_arith::{AddI, IntegerOverflowFlags};
use ir_core::LoopBounds;
use ir_core::prelude::*;

/// Pairs each variable with its lower bound, upper bound and step.
pub(crate) fn grid(variables: &[Value], [lower, upper, step]: [Vec<Mixed>; 3]) -> Vec<LoopBounds> {
    let rows = variables.iter().zip(lower).zip(upper).zip(step);
    rows.map(|(((&variable, lower), upper), step)| LoopBounds { variable, lower, upper, step })
        .collect()
}

/// How many values `[lower, upper, step]` has, if that is known.
pub(crate) fn trip_count(
    ir: &Ir,
    [lower, upper, step]: [Mixed; 3],
    is_unsigned: bool,
) -> Option<u128> {
    let number = |bound: Mixed| {
        let value = bound.constant(ir)?.cast::<IntegerAttr>()?.value();
        if is_unsigned { value.to_u128()?.try_into().ok() } else { value.to_i128() }
    };
    let added = || {
        let sum = upper.as_value()?.defined_by::<AddI>(ir)?;
        let no_wrap =
            if is_unsigned { IntegerOverflowFlags::NUW } else { IntegerOverflowFlags::NSW };
        let is_offset = sum.overflow_flags(ir).contains(no_wrap) && lower == sum.lhs(ir).into();
        is_offset.then(|| number(sum.rhs(ir).into()))?
    };
    let length = match (number(lower), number(upper)) {
        _ if lower == upper => 0,
        (Some(lower), Some(upper)) => upper.checked_sub(lower)?,
        _ => added()?,
    };
    match length {
        ..=0 => Some(0),
        _ => Some(
            length.unsigned_abs().div_ceil(number(step).filter(|&step| step > 0)?.unsigned_abs()),
        ),
    }
}

/// For each variable of a parallel loop, whether it has just one value; `None` if one has none.
pub(crate) fn single_valued(ir: &Ir, bounds: &[LoopBounds]) -> Option<Vec<bool>> {
    let counts = bounds.iter().map(|it| trip_count(ir, [it.lower, it.upper, it.step], false));
    counts.map(|count| (count != Some(0)).then_some(count == Some(1))).collect()
}

/// Whether the step is known to be positive, and not to take the variable past the end of its type.
pub(crate) fn always_ends(ir: &Ir, bounds: &LoopBounds, is_unsigned: bool) -> bool {
    let number = |bound: Mixed| Some(bound.constant(ir)?.cast::<IntegerAttr>()?.value());
    let is_less = order(is_unsigned);
    let Some(step) = number(bounds.step).filter(|it| is_less(&Int::zero(it.width()), it)) else {
        return false;
    };
    step.is_one() || number(bounds.upper).is_some_and(|upper| is_less(&upper, &(&upper + &step)))
}

/// The `<` of a loop's bounds.
pub(crate) fn order(is_unsigned: bool) -> impl Fn(&Int, &Int) -> bool {
    move |a, b| if is_unsigned { a.cmp_unsigned(b) } else { a.cmp_signed(b) }.is_lt()
}
