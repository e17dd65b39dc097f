//! `arith.cmpf`.

use std::cmp::Ordering;

use dialect_ub::Strict;
use ir_core::Rounding;
use ir_core::prelude::*;

use crate::{Arith, BoolLike, CmpI, CmpIPredicate, Constant, FastMath, FloatLike};
use crate::{IntegerToFloat, SIToFP, bool_like};

/// What a [`CmpF`] asks. Two floats are unordered if either is a NaN.
#[attribute(integer = I64)]
pub enum CmpFPredicate {
    /// Never.
    False,
    /// Ordered and equal.
    Oeq,
    /// Ordered and greater.
    Ogt,
    /// Ordered and greater or equal.
    Oge,
    /// Ordered and less.
    Olt,
    /// Ordered and less or equal.
    Ole,
    /// Ordered and not equal.
    One,
    /// Ordered.
    Ord,
    /// Unordered or equal.
    Ueq,
    /// Unordered or greater.
    Ugt,
    /// Unordered or greater or equal.
    Uge,
    /// Unordered or less.
    Ult,
    /// Unordered or less or equal.
    Ule,
    /// Unordered or not equal.
    Une,
    /// Unordered.
    Uno,
    /// Always.
    True,
}

impl CmpFPredicate {
    /// Whether it holds for operands that compare as `order`, which is `None` if they are unordered.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        use CmpFPredicate::*;
        let Some(order) = order else {
            return matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
        };
        match self {
            False | Uno => false,
            Oeq | Ueq => order.is_eq(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            One | Une => order.is_ne(),
            Ord | True => true,
        }
    }
}

/// Compares two floats.
#[op(
    family = Strict,
    dialect = Arith,
    name = "cmpf",
    format = "$predicate `,` $lhs `,` $rhs $flags attr-dict `:` type($lhs)",
    traits(Pure),
    evaluate = |predicate, lhs: Float, rhs: Float| predicate.accepts(lhs.compare(rhs)),
    canonicalize(compare_integer),
)]
pub struct CmpF {
    #[attr]
    predicate: CmpFPredicate,
    #[operand]
    lhs: FloatLike,
    #[operand(same_type = lhs)]
    rhs: FloatLike,
    #[family]
    flags: FastMath,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}

rules! {
    canonicalize = Arith;

    compare_nan: CmpF(x, y) { predicate }
        if [x, y].iter().any(|it| it.constant_as(ir).is_some_and(Float::is_nan))
        => const(predicate.accepts(None));
}

/// Compares an integer itself with a constant, instead of the float that it converts to.
///
/// The conversion keeps the order, and is exact below `2^precision`, so only a bound beyond that
/// can be on the other side of a rounded integer.
#[pattern]
fn compare_integer(op: CmpF, rw: &mut Rewriter) -> Option<()> {
    let cast = op.lhs(rw).defined_by::<IntegerToFloat>(rw)?;
    let bound = op.rhs(rw).constant_as::<Float>(rw).filter(|it| it.format().has_infinity())?;
    let width = cast.input_type(rw).element_or_self().bit_width().filter(|&width| width <= 128)?;
    let (signed, format, predicate) = (cast.is::<SIToFP>(rw), bound.format(), op.predicate(rw));
    let accepts = |order| predicate.accepts(Some(order));
    let answer = |rw: &mut Rewriter, answer: bool| {
        rw.replace_with(op, Constant::filled(op.result_type(rw), answer.into())?);
        Some(())
    };

    let mode = Rounding::NearestEven;
    let [least, greatest] = match signed {
        true => [Int::signed_min, Int::signed_max]
            .map(|end| Float::from_signed(format, &end(width), mode)),
        false => {
            [Int::zero, Int::all_ones].map(|end| Float::from_unsigned(format, &end(width), mode))
        }
    };
    let order = least.compare(bound)?;
    if greatest.compare(bound)? == order {
        return answer(rw, accepts(order));
    }
    bound.abs().to_unsigned(format.precision())?;

    // An integer that equals the floor of a fraction is less than the fraction.
    let floor = bound.round_to_integral(Rounding::Down);
    let at_floor = floor.compare(bound)?;
    let accepts = |order: Ordering| accepts(order.then(at_floor));
    let Some(predicate) = CmpIPredicate::accepting(signed, accepts) else {
        return answer(rw, accepts(Ordering::Equal));
    };
    let floor = if signed { floor.to_signed(width) } else { floor.to_unsigned(width) }?;
    let floor = Constant::build(Attr::filled(cast.input_type(rw), floor)?).value(rw);
    CmpI::build(predicate, cast.input(rw), floor).replace(rw, op);
    Some(())
}
