//! The least and greatest value that each integer can have.

use ir_macros::interface;

use super::dataflow::{Facts, Forward, Lattice};
use crate::eval::{Datum, evaluate_constants};
use crate::ir::control::LoopLike;
use crate::ir::op::Mixed;
use crate::ir::storage::{Ir, Op, Value};
use crate::number::Int;

/// The least and the greatest of some numbers.
pub type Interval = [i128; 2];

/// Bounds on an integer of up to 64 bits, read both as signed and as unsigned. An `index` has 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntRange {
    width: u32,
    signed: Interval,
    unsigned: Interval,
}

impl IntRange {
    /// All integers of `width` bits, which is from 1 to 64.
    pub fn full(width: u32) -> Self {
        let half = 1 << (width - 1);
        Self { width, signed: [-half, half - 1], unsigned: [0, 2 * half - 1] }
    }

    /// The low `width` bits of the numbers from `least` to `most`.
    pub fn wrapping(width: u32, [least, most]: Interval) -> Self {
        let within = |[min, max]: Interval| {
            let start = least.wrapping_sub(min).rem_euclid(1 << width) + min;
            let end = most.checked_sub(least).and_then(|length| length.checked_add(start));
            end.filter(|end| (start..=max).contains(end)).map_or([min, max], |end| [start, end])
        };
        let full = Self::full(width);
        Self { width, signed: within(full.signed), unsigned: within(full.unsigned) }
    }

    /// The low `width` bits of what `compute` gives for numbers from `a` and `b`. With either one
    /// fixed, it must be monotonic in the other. Where it gives `None`, nothing is known.
    pub fn of_corners(
        width: u32,
        [a, b]: [Interval; 2],
        compute: impl Fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let corners = [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])];
        let hull = corners.into_iter().try_fold([i128::MAX, i128::MIN], |[least, most], (a, b)| {
            compute(a, b).map(|it| [least.min(it), most.max(it)])
        });
        hull.map_or(Self::full(width), |hull| Self::wrapping(width, hull))
    }

    /// How many bits the integer has.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Its bounds as a signed number.
    pub fn signed(self) -> Interval {
        self.signed
    }

    /// Its bounds as an unsigned number.
    pub fn unsigned(self) -> Interval {
        self.unsigned
    }

    /// The one integer in it, if it has no other.
    pub fn single(self) -> Option<Int> {
        let [least, _] = [self.signed, self.unsigned].into_iter().find(|it| it[0] == it[1])?;
        Some(Int::from_i128(self.width, least))
    }

    /// What is known of an integer that is in both.
    #[must_use]
    pub fn meet(self, other: Self) -> Self {
        // They are disjoint only for poison, which may be taken for anything.
        let both = |a: Interval, b: Interval| {
            Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|it| it[0] <= it[1]).unwrap_or(a)
        };
        self.combine(other, both)
    }

    fn combine(self, other: Self, by: impl Fn(Interval, Interval) -> Interval) -> Self {
        let (signed, unsigned) = (by(self.signed, other.signed), by(self.unsigned, other.unsigned));
        Self { signed, unsigned, ..self }
    }
}

impl Lattice for IntRange {
    fn join(&self, other: &Self) -> Self {
        self.combine(*other, |a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// A bound that moves goes all the way.
    fn widen(&self, other: &Self) -> Self {
        let joined = self.join(other);
        let moved = self.combine(joined, |old, new| {
            [
                if new[0] < old[0] { i128::MIN } else { old[0] },
                if new[1] > old[1] { i128::MAX } else { old[1] },
            ]
        });
        moved.meet(Self::full(self.width))
    }
}

/// An op that can bound its one result. It is asked only if that and all its integer operands are
/// scalars of up to 64 bits. An op with `evaluate` needs no model to be followed on constants.
#[interface]
pub trait InferRange {
    /// The range of its result, where `of` gives that of an integer operand.
    fn range(&self, ir: &Ir, of: &dyn Fn(Value) -> IntRange) -> IntRange;
}

/// The range of each integer in an op.
#[derive(Clone, Debug)]
pub struct IntRanges(Facts<Option<IntRange>>);

impl IntRanges {
    /// Those of the values in `root`.
    pub fn of(root: Op, ir: &Ir) -> Self {
        Self(Bounding.solve(root, ir))
    }

    /// `None` if `value` is no scalar integer of up to 64 bits, or is never computed.
    pub fn get(&self, value: Value) -> Option<IntRange> {
        *self.0.get(value)?
    }
}

/// `None` is the fact for all values of other types.
impl Lattice for Option<IntRange> {
    fn join(&self, other: &Self) -> Self {
        self.zip(*other).map(|(a, b)| a.join(&b))
    }

    fn widen(&self, other: &Self) -> Self {
        self.zip(*other).map(|(a, b)| a.widen(&b))
    }
}

fn exactly(int: &Int) -> Option<IntRange> {
    Some(IntRange::wrapping(int.width(), [int.to_i64()?.into(); 2]))
}

struct Bounding;

impl Forward for Bounding {
    type Fact = Option<IntRange>;

    fn unknown(&self, value: Value, ir: &Ir) -> Self::Fact {
        value.ty(ir).int_width().filter(|width| (1..=64).contains(width)).map(IntRange::full)
    }

    fn transfer(&self, op: Op, ir: &Ir, operands: &[&Self::Fact]) -> Vec<Self::Fact> {
        let range = || {
            let &[result] = op.results(ir) else { return None };
            self.unknown(result, ir).filter(|_| !op.is_bound_to_parent(ir))?;
            let constants = operands.iter().map(|range| (**range)?.single().map(Datum::Int));
            let constant = match constants.collect::<Option<Vec<_>>>() {
                Some(none) if none.is_empty() => result.constant_datum(ir),
                Some(all) => evaluate_constants(op, ir, &all).and_then(|mut it| it.pop()),
                None => None,
            };
            if let Some(Datum::Int(int)) = constant {
                return exactly(&int);
            }
            let ranges = || op.operands(ir).iter().zip(operands);
            if ranges().any(|(it, range)| range.is_none() && it.ty(ir).int_width().is_some()) {
                return None;
            }
            let of = |value: Value| {
                let range = ranges().find(|it| *it.0 == value).and_then(|it| **it.1);
                range.expect("a model of `InferRange` asks only about its op's integer operands")
            };
            Some(op.interface::<dyn InferRange>(ir)?.range(ir, &of))
        };
        Vec::from_iter(range().map(Some))
    }

    fn produced(&self, value: Value, ir: &Ir, facts: &Facts<Self::Fact>) -> Self::Fact {
        let full = self.unknown(value, ir)?;
        let counted = || {
            let model = value.parent_block(ir)?.parent_op(ir)?.interface::<dyn LoopLike>(ir)?;
            let bounds = model.bounds(ir).into_iter().find(|it| it.variable == value)?;
            let view = if model.is_unsigned(ir) { IntRange::unsigned } else { IntRange::signed };
            let interval = |bound: Mixed| match bound {
                Mixed::Value(value) => facts.get(value)?.map(view),
                Mixed::Attr(_) => Some([bound.constant_int(ir)?.into(); 2]),
            };
            let ([first, _], [_, end]) = (interval(bounds.lower)?, interval(bounds.upper)?);
            let [least_step, step] = interval(bounds.step)?;
            let may_wrap = least_step < 1 || end - 1 + step > view(full)[1];
            (!may_wrap).then(|| IntRange::wrapping(full.width, [first, first.max(end - 1)]))
        };
        counted().or(Some(full))
    }

    fn as_constant(&self, range: &Self::Fact) -> Option<Int> {
        (*range)?.single()
    }
}
