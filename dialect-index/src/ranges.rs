//! Bounds on the results of `index` ops. They are claimed only for numbers that 32 bits hold too.

use dialect_arith::CmpIPredicate;
use ir_core::analysis::{InferRange, IntRange};
use ir_core::prelude::*;

use crate::*;

/// Whether it is read the same at either width, as signed and as unsigned.
fn is_small(range: IntRange) -> bool {
    range.signed().iter().all(|bound| (0..1 << 31).contains(bound))
}

#[model]
impl InferRange for Binary {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let (a, b, full) = (of(self.lhs(ir)), of(self.rhs(ir)), IntRange::full(64));
        let by = |compute: fn(i128, i128) -> Option<i128>| {
            IntRange::of_corners(64, [a.signed(), b.signed()], compute)
        };
        let range = match self.op() {
            op if op.is::<Add>(ir) => by(i128::checked_add),
            op if op.is::<Sub>(ir) => by(i128::checked_sub),
            op if op.is::<Mul>(ir) => by(i128::checked_mul),
            op if op.is::<MaxS>(ir) || op.is::<MaxU>(ir) => by(|a, b| Some(a.max(b))),
            op if op.is::<MinS>(ir) || op.is::<MinU>(ir) => by(|a, b| Some(a.min(b))),
            op if op.is::<DivS>(ir) || op.is::<DivU>(ir) => by(|a, b| Some(a / b.max(1))),
            op if op.is::<RemS>(ir) || op.is::<RemU>(ir) => {
                IntRange::wrapping(64, [0, a.signed()[1].min(b.signed()[1] - 1)])
            }
            _ => full,
        };
        if [a, b, range].into_iter().all(is_small) { range } else { full }
    }
}

#[model]
impl InferRange for Cmp {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let (a, b) = (of(self.lhs(ir)), of(self.rhs(ir)));
        let answer = CmpIPredicate::from(self.pred(ir)).range(a, b);
        if is_small(a) && is_small(b) { answer } else { IntRange::full(1) }
    }
}

#[model]
impl InferRange for Cast {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let (input, width) = (of(self.input(ir)), self.output_type(ir).int_width().unwrap_or(64));
        let bounds = if self.is::<CastS>(ir) { input.signed() } else { input.unsigned() };
        let is_portable = 0 <= bounds[0] && bounds[1] < 1 << 31;
        if is_portable { IntRange::wrapping(width, bounds) } else { IntRange::full(width) }
    }
}
