//! The operators on expressions, which simplify locally as they build.
//!
//! The result is what the IR prints, so the rules and their order are part of the text format: constants and symbols
//! go to the right, and a rule that would overflow does not apply.

use std::ops;

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::{AffineExpr, AffineKind, AffineOperator};
use crate::stack;

impl AffineExpr {
    /// Applies `operator`, simplifying where it can.
    pub fn binary(operator: AffineOperator, lhs: Self, rhs: Self) -> Self {
        if let (Some(a), Some(b)) = (lhs.as_constant(), rhs.as_constant()) {
            let unfolded = || Self::intern(AffineKind::Binary(operator, lhs, rhs));
            return operator.evaluate(a, b).map_or_else(unfolded, Self::constant);
        }
        let simpler = stack::grow(|| match operator {
            Add => simpler_sum(lhs, rhs),
            Mul => simpler_product(lhs, rhs),
            FloorDiv | CeilDiv => simpler_quotient(operator, lhs, rhs.as_constant()?),
            Mod => simpler_remainder(lhs, rhs.as_constant()?),
        });
        simpler.unwrap_or_else(|| {
            let swap = matches!(operator, Add | Mul)
                && rhs.variable_order().is_some_and(|r| Some(r) < lhs.variable_order());
            Self::intern(if swap {
                AffineKind::Binary(operator, rhs, lhs)
            } else {
                AffineKind::Binary(operator, lhs, rhs)
            })
        })
    }

    /// The quotient, rounded down.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(FloorDiv, self, divisor.into())
    }

    /// The quotient, rounded up.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(CeilDiv, self, divisor.into())
    }

    /// Orders dimensions before symbols, and each by position.
    fn variable_order(self) -> Option<(bool, usize)> {
        self.as_dim().map(|dim| (false, dim)).or(self.as_symbol().map(|symbol| (true, symbol)))
    }

    /// The parts of `expr OPERATOR constant`.
    pub(super) fn with_constant(self, operator: AffineOperator) -> Option<(Self, i64)> {
        let (lhs, rhs) = self.operands_of(operator)?;
        Some((lhs, rhs.as_constant()?))
    }

    fn as_scaled(self) -> (Self, i64) {
        self.with_constant(Mul).unwrap_or((self, 1))
    }
}

/// Whether the operands of a sum or product change places.
fn belongs_right(lhs: AffineExpr, rhs: AffineExpr) -> bool {
    lhs.as_constant().is_some() || lhs.is_symbolic() && !rhs.is_symbolic()
}

/// Keeps a single constant outermost in a chain of sums or of products.
fn hoist_constant(
    operator: AffineOperator,
    lhs: AffineExpr,
    rhs: AffineExpr,
) -> Option<AffineExpr> {
    let (inner, constant) = lhs.with_constant(operator)?;
    Some(match rhs.as_constant() {
        Some(other) => {
            AffineExpr::binary(operator, inner, operator.evaluate(constant, other)?.into())
        }
        None => {
            AffineExpr::binary(operator, AffineExpr::binary(operator, inner, rhs), constant.into())
        }
    })
}

fn simpler_sum(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if belongs_right(lhs, rhs) {
        return Some(rhs + lhs);
    }
    if rhs.as_constant() == Some(0) {
        return Some(lhs);
    }
    let ((left, left_scale), (right, right_scale)) = (lhs.as_scaled(), rhs.as_scaled());
    if left == right {
        return Some(left * left_scale.checked_add(right_scale)?);
    }
    hoist_constant(Add, lhs, rhs).or_else(|| sum_as_remainder(lhs, rhs))
}

/// Recognizes `x - (x floordiv q) * q`, also where `x` is the last term of `lhs`.
fn sum_as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let (scaled, scale) = rhs.operands_of(Mul)?;
    if let (Some((quotient, factor)), Some(-1)) = (scaled.operands_of(Mul), scale.as_constant()) {
        return (quotient.operands_of(FloorDiv)? == (lhs, factor)).then(|| lhs % factor);
    }
    let (dividend, divisor) = scaled.operands_of(FloorDiv)?;
    if dividend == lhs
        && divisor.as_constant().is_some_and(|q| q > 0 && scale.as_constant() == Some(-q))
    {
        return Some(lhs % divisor);
    }
    let (rest, last) = lhs.operands_of(Add)?;
    Some(rest + stack::grow(|| simpler_sum(last, rhs))?)
}

fn simpler_product(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    match rhs.as_constant() {
        _ if belongs_right(lhs, rhs) => Some(rhs * lhs),
        _ if !rhs.is_symbolic() => None,
        Some(0) => Some(rhs),
        Some(1) => Some(lhs),
        _ => hoist_constant(Mul, lhs, rhs),
    }
}

fn simpler_quotient(operator: AffineOperator, lhs: AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(lhs);
    }
    if let Some((inner, scale)) = lhs.with_constant(Mul) {
        return (scale.checked_rem(divisor)? == 0).then(|| inner * (scale / divisor));
    }
    let (a, b) = lhs.operands_of(Add).filter(|_| operator == FloorDiv && divisor != 0)?;
    (a.is_multiple_of(divisor) || b.is_multiple_of(divisor))
        .then(|| a.floor_div(divisor) + b.floor_div(divisor))
}

fn simpler_remainder(lhs: AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if modulus < 1 {
        return None;
    }
    match lhs.kind() {
        _ if lhs.is_multiple_of(modulus) => Some(0.into()),
        AffineKind::Binary(Add, a, b) if a.is_multiple_of(modulus) => Some(b % modulus),
        AffineKind::Binary(Add, a, b) if b.is_multiple_of(modulus) => Some(a % modulus),
        AffineKind::Binary(Mod, inner, first) => first
            .as_constant()
            .filter(|first| *first >= 1 && first % modulus == 0)
            .map(|_| inner % modulus),
        _ => None,
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident,)*) => {$(
        impl<Rhs: Into<AffineExpr>> ops::$name<Rhs> for AffineExpr {
            type Output = Self;

            fn $method(self, rhs: Rhs) -> Self {
                Self::binary($operator, self, rhs.into())
            }
        }
    )*};
}

operators!(Add add Add, Mul mul Mul, Rem rem Mod,);

impl ops::Neg for AffineExpr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl<Rhs: Into<AffineExpr>> ops::Sub<Rhs> for AffineExpr {
    type Output = Self;

    fn sub(self, rhs: Rhs) -> Self {
        self + -rhs.into()
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

impl std::iter::Sum for AffineExpr {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::constant(0), ops::Add::add)
    }
}
