//! What the bounds and steps of `affine.for` loops tell about expressions of their variables.

use ir_core::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator, stack};

use crate::{AffineValueMap, For};

/// An expression and what is known of its values.
#[derive(Clone, Copy)]
struct Known {
    expr: AffineExpr,
    /// The least and the greatest.
    range: Option<(i64, i64)>,
    /// The expression over iteration numbers instead of variables, whose divisors take in the steps.
    stepped: AffineExpr,
}

impl Known {
    fn plain(expr: AffineExpr) -> Self {
        Self { expr, range: expr.as_constant().map(|value| (value, value)), stepped: expr }
    }

    fn of(expr: AffineExpr, map: &AffineValueMap, ir: &Ir) -> Self {
        Self::with_terms(expr, map, ir).0
    }

    /// With a sum come its two terms.
    fn with_terms(expr: AffineExpr, map: &AffineValueMap, ir: &Ir) -> (Self, Option<[Self; 2]>) {
        let AffineKind::Binary(operator, lhs, rhs) = expr.kind() else {
            let variable = map.leaf(expr).and_then(Mixed::as_value);
            return (
                variable.and_then(|it| Self::variable(expr, it, ir)).unwrap_or(Self::plain(expr)),
                None,
            );
        };
        let ((lhs, terms), rhs) =
            stack::grow(|| (Self::with_terms(lhs, map, ir), Self::of(rhs, map, ir)));
        let divisor = rhs.expr.as_constant().filter(|&it| it > 0 && !matches!(operator, Add | Mul));
        let simpler = divisor.and_then(|divisor| lhs.divided(operator, divisor, terms));
        (
            simpler.unwrap_or_else(|| lhs.combine(operator, rhs)),
            (operator == Add).then_some([lhs, rhs]),
        )
    }

    fn variable(expr: AffineExpr, value: Value, ir: &Ir) -> Option<Self> {
        let owner = For::of_variable(value, ir)?;
        let (lower, step) = (owner.lower_bound_map(ir).as_constant()?, owner.step(ir));
        let last = |count: u64| {
            i64::try_from(count.checked_sub(1)?).ok()?.checked_mul(step)?.checked_add(lower)
        };
        let range = owner.trip_count(ir).and_then(last).map(|last| (lower, last));
        (step > 0).then(|| Self { expr, range, stepped: expr * step + lower })
    }

    fn combine(self, operator: AffineOperator, rhs: Self) -> Self {
        let constant = rhs.expr.as_constant();
        let range = || {
            if operator == Mod {
                return Some((0, constant.filter(|&it| it > 0)? - 1));
            }
            let (left, right) =
                (self.range?, rhs.range.filter(|_| operator == Add || constant.is_some())?);
            let (a, b) = (operator.evaluate(left.0, right.0)?, operator.evaluate(left.1, right.1)?);
            Some((a.min(b), a.max(b)))
        };
        Self {
            expr: AffineExpr::binary(operator, self.expr, rhs.expr),
            range: range(),
            stepped: AffineExpr::binary(operator, self.stepped, rhs.stepped),
        }
    }

    /// A simpler form of the quotient or remainder by a positive `divisor`.
    fn divided(
        self,
        operator: AffineOperator,
        divisor: i64,
        terms: Option<[Self; 2]>,
    ) -> Option<Self> {
        let by = Self::plain(divisor.into());
        match operator {
            Mod if self.is_below(divisor.unsigned_abs()) => return Some(self),
            Mod if self.stepped.is_multiple_of(divisor) => return Some(Self::plain(0.into())),
            FloorDiv | CeilDiv => match self.combine(operator, by).range {
                Some((least, greatest)) if least == greatest => {
                    return Some(Self::plain(least.into()));
                }
                _ => {}
            },
            _ => {}
        }
        let [a, b] = terms?;
        let is_split =
            |(tile, offset): &(Self, Self)| offset.is_below(tile.stepped.known_divisor());
        let (tile, offset) = [(a, b), (b, a)].into_iter().find(is_split)?;
        let size = tile.stepped.known_divisor();
        match operator {
            FloorDiv if divisor.unsigned_abs().is_multiple_of(size) => {
                Some(tile.combine(FloorDiv, by))
            }
            Mod if tile.stepped.is_multiple_of(divisor) => {
                offset.divided(Mod, divisor, None).or(Some(offset.combine(Mod, by)))
            }
            _ => None,
        }
    }

    fn is_below(self, limit: u64) -> bool {
        self.range.is_some_and(|(least, greatest)| least >= 0 && greatest.unsigned_abs() < limit)
    }
}

/// The map without the divisions and remainders whose outcome the loops decide.
pub(crate) fn simplify_divisions(map: &AffineValueMap, ir: &Ir) -> AffineMap {
    if map.operands().iter().all(|&operand| For::of_variable(operand, ir).is_none()) {
        return map.map();
    }
    map.map().with_results(map.map().results().iter().map(|&it| Known::of(it, map, ir).expr))
}

/// The least and the greatest value of `expr`, an expression over the operands of `map`.
pub(crate) fn range(expr: AffineExpr, map: &AffineValueMap, ir: &Ir) -> Option<(i64, i64)> {
    Known::of(expr, map, ir).range
}
