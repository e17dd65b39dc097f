//! Casts between integer types. Folders take `index` to have 64 bits.

use std::cmp::Ordering;

use ir_core::prelude::*;

use super::{FixedWidthLike, KeepsShape, LikeOrMemRef, cast_types, verify_narrows, verify_widens};
use crate::fold::{fold_integers, input_of, is, operands_of, producer};
use crate::{Arith, IntegerOverflowFlags, MulI, MulSIExtended, MulUIExtended, ShRSI, ShRUI};

type IndexCastable = LikeOrMemRef<Or<SignlessInteger, Index>>;

cast_ops! {
    /// Widens an integer with zeros.
    #[op(
        name = "extui",
        verify = verify_widens,
        fold = |op, ir| Widening::Zero.fold(op, ir),
    )]
    pub struct ExtUI(FixedWidthLike => FixedWidthLike);

    /// Widens an integer with copies of its sign bit.
    #[op(
        name = "extsi",
        verify = verify_widens,
        fold = |op, ir| Widening::Sign.fold(op, ir),
        canonicalize(extend_zero_sign),
    )]
    pub struct ExtSI(FixedWidthLike => FixedWidthLike);

    /// Casts an integer to `index` or back, reading it as signed.
    #[op(
        name = "index_cast",
        verify = verify_one_index,
        fold = |op, ir| Widening::Sign.fold(op, ir),
    )]
    pub struct IndexCast(IndexCastable => IndexCastable);

    /// Casts an integer to `index` or back, reading it as unsigned.
    #[op(
        name = "index_castui",
        verify = verify_one_index,
        fold = |op, ir| Widening::Zero.fold(op, ir),
    )]
    pub struct IndexCastUI(IndexCastable => IndexCastable);
}

/// Keeps the low bits of an integer.
#[op(
    dialect = Arith,
    name = "trunci",
    format = "$input (`overflow` `` $overflow_flags^)? attr-dict `:` type($input) `to` type($out)",
    traits(Pure, Elementwise, KeepsShape),
    verify = verify_narrows,
    fold = TruncI::folded,
    canonicalize(resize_once, shift_in_zeros, multiply_extended),
)]
pub struct TruncI {
    #[operand(name = "in")]
    input: FixedWidthLike,
    #[attr(name = "overflowFlags", default = IntegerOverflowFlags::NONE)]
    overflow_flags: IntegerOverflowFlags,
    #[result]
    out: FixedWidthLike,
}

fn verify_one_index(op: impl AsOp, ir: &Ir) -> Result {
    let (from, to) = cast_types(op.op(), ir);
    ensure!(
        from.element_or_self().is_index() != to.element_or_self().is_index(),
        "casts between `index` and an integer, found {from} and {to}"
    );
    Ok(())
}

/// The bits in an element of `value`.
fn width(ir: &Ir, value: Value) -> u32 {
    value.ty(ir).element_or_self().int_width().unwrap_or_default()
}

/// What a cast fills new bits with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Widening {
    Zero,
    Sign,
}

impl Widening {
    /// How `value` was widened, and from what.
    pub(crate) fn of(ir: &Ir, value: Value) -> Option<(Self, Value)> {
        let zero = input_of::<ExtUI>(ir, value).map(|input| (Self::Zero, input));
        zero.or_else(|| Some((Self::Sign, input_of::<ExtSI>(ir, value)?)))
    }

    /// As [`of`](Self::of), for two values that were widened alike from one type.
    pub(crate) fn of_both(ir: &Ir, [a, b]: [Value; 2]) -> Option<(Self, [Value; 2])> {
        let ((first, a), (second, b)) = (Self::of(ir, a)?, Self::of(ir, b)?);
        (first == second && a.ty(ir) == b.ty(ir)).then_some((first, [a, b]))
    }

    pub(crate) fn create(self, rw: &mut Rewriter<'_>, value: Value, ty: Type) -> Value {
        match self {
            Self::Zero => rw.value(ExtUI::build(value, ty)),
            Self::Sign => rw.value(ExtSI::build(value, ty)),
        }
    }

    /// Folds a cast that extends in this way.
    fn fold<T: OpHandle>(self, op: T, ir: &mut Ir) -> Option<Folded> {
        let (input, out) = (op.op().operands(ir)[0], op.op().results(ir)[0]);
        // A cast there and back changes nothing, unless the type between is narrower.
        if let Some(original) = input_of::<T>(ir, input)
            && original.ty(ir) == out.ty(ir)
            && width(ir, input) >= width(ir, out)
        {
            return Some(original.into());
        }
        if let Some((_, original)) = Self::of(ir, input).filter(|&(earlier, _)| earlier == self) {
            op.op().set_operand(ir, 0, original);
            return Some(Folded::InPlace);
        }
        let resize = if self == Self::Sign { Int::resize_signed } else { Int::resize_unsigned };
        fold_integers(op, ir, |[value]| Some(resize(value, width(ir, out)))).map(Folded::from)
    }
}

/// After `extui` the sign bit is zero.
#[pattern]
fn extend_zero_sign(op: ExtSI, rw: &mut Rewriter) -> Option<()> {
    let original = input_of::<ExtUI>(rw, op.input(rw))?;
    rw.replace_with(op, ExtUI::build(original, op.out_type(rw)));
    Some(())
}

impl TruncI {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        let out = self.out(ir);
        match Widening::of(ir, self.input(ir)) {
            Some((_, original)) if original.ty(ir) == out.ty(ir) => Some(original.into()),
            _ => fold_integers(self, ir, |[value]| Some(value.resize_signed(width(ir, out)))),
        }
    }
}

/// Truncating what was just extended or truncated takes one cast. It has no flags, since they would
/// speak of other bits.
#[pattern]
fn resize_once(op: TruncI, rw: &mut Rewriter) -> Option<()> {
    let (input, ty) = (op.input(rw), op.out_type(rw));
    let extended = Widening::of(rw, input);
    let original = extended.map(|(_, original)| original).or(input_of::<TruncI>(rw, input))?;
    let resized = match width(rw, original).cmp(&width(rw, op.out(rw))) {
        Ordering::Greater => rw.value(TruncI::build(original, ty)),
        Ordering::Less => extended?.0.create(rw, original, ty),
        Ordering::Equal => return None,
    };
    rw.replace(op, [resized]);
    Some(())
}

/// Whether a shift by `amount` leaves just the bits that `op` keeps.
fn keeps_high_bits(op: TruncI, ir: &Ir, amount: Value) -> bool {
    let dropped = width(ir, op.input(ir)).abs_diff(width(ir, op.out(ir)));
    is(ir, amount, |amount: &Int| amount.to_u64() == Some(dropped.into()))
}

/// What a shift fills in does not matter if all of that is cut off.
#[pattern]
fn shift_in_zeros(op: TruncI, rw: &mut Rewriter) -> Option<()> {
    let shift =
        producer::<ShRSI>(rw, op.input(rw)).filter(|it| keeps_high_bits(op, rw, it.rhs(rw)))?;
    let shifted = rw.value(ShRUI::build(shift.lhs(rw), shift.rhs(rw)).is_exact(shift.is_exact(rw)));
    rw.replace_with(op, TruncI::build(shifted, op.out_type(rw)));
    Some(())
}

/// The high half of a product that was computed at twice the width.
#[pattern]
fn multiply_extended(op: TruncI, rw: &mut Rewriter) -> Option<()> {
    let [product, amount] = operands_of::<ShRUI>(rw, op.input(rw))?;
    let (widening, [a, b]) = Widening::of_both(rw, operands_of::<MulI>(rw, product)?)?;
    let is_half = a.ty(rw) == op.out_type(rw) && width(rw, product) == 2 * width(rw, a);
    if !is_half || !keeps_high_bits(op, rw, amount) {
        return None;
    }
    let high = match widening {
        Widening::Zero => rw.create(MulUIExtended::build(a, b)).high(rw),
        Widening::Sign => rw.create(MulSIExtended::build(a, b)).high(rw),
    };
    rw.replace(op, [high]);
    Some(())
}
