//! Bounds on the results of integer ops, and the pass that uses them.
//!
//! A result that is poison or undefined may be given any range, so flags and zero divisors need no care.

use ir_core::analysis::dataflow::Lattice;
use ir_core::analysis::{InferRange, IntRange, IntRanges, Interval};
use ir_core::prelude::*;
use ir_core::replace_with_constants;

use crate::*;

/// Replaces each integer that its range shows to be one number, such as the result of a comparison,
/// and each remainder that changes nothing.
#[pass]
pub struct IntRangeOptimizations;

impl Pass for IntRangeOptimizations {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        ir.context().load::<Arith>()?;
        let ranges = IntRanges::of(op, ir);
        let is_idle = |remainder: &Division| {
            let view =
                if remainder.is::<RemSI>(ir) { IntRange::signed } else { IntRange::unsigned };
            let [x, y] = [remainder.lhs(ir), remainder.rhs(ir)].map(|it| ranges.get(it).map(view));
            (remainder.is::<RemSI>(ir) || remainder.is::<RemUI>(ir))
                && x.zip(y).is_some_and(|(x, y)| 0 <= x[0] && x[1] < y[0])
        };
        let idle: Vec<_> = op.walk(ir).filter_map(|it| it.cast(ir)).filter(is_idle).collect();
        for remainder in idle {
            let dividend = remainder.lhs(ir);
            Rewriter::before(ir, remainder).replace(remainder, [dividend]);
        }
        replace_with_constants(op, ir, |value, ir| {
            let (ty, int) = (value.ty(ir), ranges.get(value)?.single()?);
            Some((Arith::DEF, IntegerAttr::from_int(ty, int).into()))
        });
        Ok(())
    }
}

type Compute = fn(i128, i128) -> Option<i128>;

fn signed([a, b]: [IntRange; 2], compute: Compute) -> IntRange {
    IntRange::of_corners(a.width(), [a.signed(), b.signed()], compute)
}

fn unsigned([a, b]: [IntRange; 2], compute: Compute) -> IntRange {
    IntRange::of_corners(a.width(), [a.unsigned(), b.unsigned()], compute)
}

/// For an op that gives the same bits however its operands are read.
fn either(operands: [IntRange; 2], compute: Compute) -> IntRange {
    signed(operands, compute).meet(unsigned(operands, compute))
}

/// `amount` as the distance of a shift, which a larger one would make poison.
fn distance(amount: IntRange) -> Interval {
    amount.unsigned().map(|it| it.min(i128::from(amount.width()) - 1))
}

/// The least number of the form 2ⁿ - 1 that is no less than `most`.
fn all_bits_up_to(most: i128) -> i128 {
    (most as u128 + 1).next_power_of_two() as i128 - 1
}

/// A quotient is monotonic only while the divisor keeps its sign.
fn signed_quotient([a, b]: [IntRange; 2], compute: Compute) -> IntRange {
    let by = |divisors| IntRange::of_corners(a.width(), [a.signed(), divisors], compute);
    match b.signed() {
        [least, most] if least < 0 && most > 0 => by([least, -1]).join(&by([1, most])),
        [least, most] if least < 0 => by([least, most.min(-1)]),
        [least, most] => by([least.max(1), most.max(1)]),
    }
}

fn floor_quotient(a: i128, b: i128) -> Option<i128> {
    (a * b.signum()).checked_div_euclid(b.abs())
}

fn ceil_quotient(a: i128, b: i128) -> Option<i128> {
    Some(-floor_quotient(-a, b)?)
}

#[model]
impl InferRange for Binary {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let both @ [a, b] = [of(self.lhs(ir)), of(self.rhs(ir))];
        let (width, [_, most_a], [_, most_b]) = (a.width(), a.unsigned(), b.unsigned());
        let between = |least, most| IntRange::wrapping(width, [least, most]);
        let shifted = |bits, by: Compute| IntRange::of_corners(width, [bits, distance(b)], by);
        let scale: Compute = |bits, amount| bits.checked_mul(1 << amount);
        match self.op() {
            op if op.is::<AddI>(ir) => either(both, i128::checked_add),
            op if op.is::<SubI>(ir) => either(both, i128::checked_sub),
            op if op.is::<MulI>(ir) => either(both, i128::checked_mul),
            op if op.is::<MaxSI>(ir) => signed(both, |a, b| Some(a.max(b))),
            op if op.is::<MinSI>(ir) => signed(both, |a, b| Some(a.min(b))),
            op if op.is::<MaxUI>(ir) => unsigned(both, |a, b| Some(a.max(b))),
            op if op.is::<MinUI>(ir) => unsigned(both, |a, b| Some(a.min(b))),
            op if op.is::<AndI>(ir) => between(0, most_a.min(most_b)),
            op if op.is::<OrI>(ir) => {
                between(a.unsigned()[0].max(b.unsigned()[0]), all_bits_up_to(most_a | most_b))
            }
            op if op.is::<XOrI>(ir) => between(0, all_bits_up_to(most_a | most_b)),
            op if op.is::<ShLI>(ir) => {
                shifted(a.signed(), scale).meet(shifted(a.unsigned(), scale))
            }
            op if op.is::<ShRSI>(ir) => shifted(a.signed(), |bits, amount| Some(bits >> amount)),
            op if op.is::<ShRUI>(ir) => shifted(a.unsigned(), |bits, amount| Some(bits >> amount)),
            op if op.is::<DivUI>(ir) => unsigned(both, |a, b| Some(a / b.max(1))),
            op if op.is::<CeilDivUI>(ir) => unsigned(both, |a, b| ceil_quotient(a, b.max(1))),
            op if op.is::<DivSI>(ir) => signed_quotient(both, i128::checked_div),
            op if op.is::<FloorDivSI>(ir) => signed_quotient(both, floor_quotient),
            op if op.is::<CeilDivSI>(ir) => signed_quotient(both, ceil_quotient),
            op if op.is::<RemUI>(ir) => between(0, most_a.min((most_b - 1).max(0))),
            op if op.is::<RemSI>(ir) => {
                let ([least, most], [low, high]) = (a.signed(), b.signed());
                let limit = (low.abs().max(high.abs()) - 1).max(0);
                between(least.clamp(-limit, 0), most.clamp(0, limit))
            }
            _ => IntRange::full(width),
        }
    }
}

impl CmpIPredicate {
    /// The range of its answer for integers from these ranges.
    pub fn range(self, a: IntRange, b: IntRange) -> IntRange {
        let by = |view: fn(IntRange) -> Interval| {
            let ([a, b], mut answers) = ([view(a), view(b)], [1, 0]);
            let (least, most) = (a[0].cmp(&b[1]), a[1].cmp(&b[0]));
            for order in [least, std::cmp::Ordering::Equal.clamp(least, most), most] {
                let answer = i128::from(self.accepts(order));
                answers = [answers[0].min(answer), answers[1].max(answer)];
            }
            IntRange::wrapping(1, answers)
        };
        match self {
            _ if self.is_equality() => by(IntRange::signed).meet(by(IntRange::unsigned)),
            _ if self.is_signed() => by(IntRange::signed),
            _ => by(IntRange::unsigned),
        }
    }
}

#[model]
impl InferRange for CmpI {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        self.predicate(ir).range(of(self.lhs(ir)), of(self.rhs(ir)))
    }
}

#[model]
impl InferRange for Select {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let (yes, no) = (of(self.true_value(ir)), of(self.false_value(ir)));
        match of(self.condition(ir)).single() {
            Some(condition) if condition.is_zero() => no,
            Some(_) => yes,
            None => yes.join(&no),
        }
    }
}

#[model]
impl InferRange for Cast {
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange {
        let width = self.out_type(ir).int_width().unwrap_or(64);
        if self.input_type(ir).is_float() {
            return IntRange::full(width);
        }
        let input = of(self.input(ir));
        let [signed, unsigned] =
            [input.signed(), input.unsigned()].map(|it| IntRange::wrapping(width, it));
        if width <= input.width() {
            signed.meet(unsigned)
        } else if self.is::<ExtSI>(ir) || self.is::<IndexCast>(ir) {
            signed
        } else {
            unsigned
        }
    }
}
