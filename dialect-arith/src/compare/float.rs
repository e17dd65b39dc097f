//! `arith.cmpf`.

use std::cmp::Ordering;

use ir_core::Rounding;
use ir_core::prelude::*;

use crate::cast::{Widening, converted_integer};
use crate::fold::{create_uniform, filled, fold_elementwise, is, pair, uniform};
use crate::{Arith, BoolLike, CmpI, CmpIPredicate, Constant, FastMathFlags, FloatLike, bool_like};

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
    dialect = Arith,
    name = "cmpf",
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    traits(Pure, Elementwise),
    fold = CmpF::folded,
    canonicalize(compare_integer),
)]
pub struct CmpF {
    #[attr]
    predicate: CmpFPredicate,
    #[operand]
    lhs: FloatLike,
    #[operand(same_type = lhs)]
    rhs: FloatLike,
    #[attr(default = FastMathFlags::NONE)]
    fastmath: FastMathFlags,
    #[result(ty = bool_like(lhs))]
    result: BoolLike,
}

impl CmpF {
    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        let predicate = self.predicate(ir);
        if pair(ir, self).into_iter().any(|operand| is(ir, operand, |it: &Float| it.is_nan())) {
            return filled(ir, self.result(ir), predicate.accepts(None).into());
        }
        fold_elementwise(self, ir, |[a, b]: [Float; 2]| {
            Some(Int::from(predicate.accepts(a.compare(b))))
        })
    }

    fn replace_with_answer(self, rw: &mut Rewriter<'_>, answer: bool) -> Option<()> {
        let answer = Constant::materialize(rw, filled(rw, self.result(rw), answer.into())?);
        rw.replace(self, [answer]);
        Some(())
    }
}

/// Compares an integer itself with a constant, instead of the float that it converts to.
///
/// The conversion keeps the order, and is exact below `2^precision`, so only a bound beyond that
/// can be on the other side of a rounded integer.
#[pattern]
fn compare_integer(op: CmpF, rw: &mut Rewriter) -> Option<()> {
    let (widening, integer) = converted_integer(rw, op.lhs(rw))?;
    let bound = uniform::<Float>(rw, op.rhs(rw)).filter(|it| it.format().has_infinity())?;
    let width = integer.ty(rw).element_or_self().bit_width().filter(|&width| width <= 128)?;
    let (signed, format, predicate) =
        (widening == Widening::Sign, bound.format(), op.predicate(rw));
    let accepts = |order| predicate.accepts(Some(order));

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
        return op.replace_with_answer(rw, accepts(order));
    }
    bound.abs().to_unsigned(format.precision())?;

    // An integer that equals the floor of a fraction is less than the fraction.
    let floor = bound.round_to_integral(Rounding::Down);
    let at_floor = floor.compare(bound)?;
    let accepts = |order: Ordering| accepts(order.then(at_floor));
    let Some(predicate) = CmpIPredicate::accepting(signed, accepts) else {
        return op.replace_with_answer(rw, accepts(Ordering::Equal));
    };
    let floor = if signed { floor.to_signed(width) } else { floor.to_unsigned(width) }?;
    let floor = create_uniform(rw, integer.ty(rw), floor)?;
    rw.replace_with(op, CmpI::build(predicate, integer, floor));
    Some(())
}
