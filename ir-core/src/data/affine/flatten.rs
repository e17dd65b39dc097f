//! Global simplification: an expression is flattened into a sum of scaled terms, and rebuilt from that.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::expr::gcd;
use super::{AffineExpr, AffineKind, AffineOperator};
use crate::stack;

/// What a coefficient scales, in the order that sums are rebuilt in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(usize),
    Symbol(usize),
    /// A quotient or a product of variables, numbered as first met.
    Opaque(usize),
    One,
}

/// No coefficient is zero.
#[derive(Clone, Default)]
struct Linear(BTreeMap<Term, i64>);

impl Linear {
    fn of(term: Term, coefficient: i64) -> Self {
        Self((coefficient != 0).then_some((term, coefficient)).into_iter().collect())
    }

    fn as_constant(&self) -> Option<i64> {
        self.0.iter().next().map_or(Some(0), |(&term, &value)| (term == Term::One).then_some(value))
    }

    fn plus(mut self, other: Self) -> Option<Self> {
        if self.0.len() < other.0.len() {
            return other.plus(self);
        }
        for (term, coefficient) in other.0 {
            let sum = self.0.remove(&term).unwrap_or(0).checked_add(coefficient)?;
            self.0.extend((sum != 0).then_some((term, sum)));
        }
        Some(self)
    }

    fn times(self, factor: i64) -> Option<Self> {
        let terms = self.0.into_iter().filter(|_| factor != 0);
        terms
            .map(|(term, value)| Some((term, value.checked_mul(factor)?)))
            .collect::<Option<_>>()
            .map(Self)
    }

    /// The fraction `self / divisor` in lowest terms. The divisor is positive.
    fn reduced(mut self, divisor: i64) -> (Self, i64) {
        let common =
            self.0.values().fold(divisor as u64, |common, value| gcd(common, value.unsigned_abs()))
                as i64;
        self.0.values_mut().for_each(|value| *value /= common);
        (self, divisor / common)
    }
}

/// Flattening gives up, with `None`, on overflow, on a divisor that is not positive, and on terms that grow too large.
struct Flattener {
    opaque: Vec<AffineExpr>,
    numbers: FxHashMap<AffineExpr, usize>,
    /// A remainder names its dividend twice, so nested ones double in size.
    size_limit: usize,
}

impl Flattener {
    fn flatten(&mut self, expr: AffineExpr) -> Option<Linear> {
        match expr.kind() {
            AffineKind::Constant(value) => Some(Linear::of(Term::One, value)),
            AffineKind::Dim(position) => Some(Linear::of(Term::Dim(position), 1)),
            AffineKind::Symbol(position) => Some(Linear::of(Term::Symbol(position), 1)),
            AffineKind::Binary(operator, lhs, rhs) => stack::grow(|| {
                let (lhs, rhs) = (self.flatten(lhs)?, self.flatten(rhs)?);
                self.combine(operator, lhs, rhs)
            }),
        }
    }

    fn combine(&mut self, operator: AffineOperator, lhs: Linear, rhs: Linear) -> Option<Linear> {
        match (operator, rhs.as_constant()) {
            (Add, _) => lhs.plus(rhs),
            (Mul, Some(factor)) => lhs.times(factor),
            (Mul, None) if lhs.as_constant().is_some() => self.combine(Mul, rhs, lhs),
            (_, None) => {
                let (lhs, rhs) = (self.rebuild(&lhs), self.rebuild(&rhs));
                match exact_quotient(lhs, rhs) {
                    Some(_) if operator == Mod => Some(Linear::default()),
                    Some(quotient) if operator != Mul => self.flatten(quotient),
                    _ => self.opaque(AffineExpr::binary(operator, lhs, rhs)),
                }
            }
            (_, Some(..=0)) => None,
            (FloorDiv | CeilDiv, Some(divisor)) => self.quotient(operator, lhs, divisor),
            (Mod, Some(modulus)) => {
                self.quotient(FloorDiv, lhs.clone(), modulus)?.times(-modulus)?.plus(lhs)
            }
        }
    }

    fn quotient(
        &mut self,
        operator: AffineOperator,
        dividend: Linear,
        divisor: i64,
    ) -> Option<Linear> {
        match dividend.reduced(divisor) {
            (dividend, 1) => Some(dividend),
            (dividend, divisor) => {
                self.opaque(AffineExpr::binary(operator, self.rebuild(&dividend), divisor.into()))
            }
        }
    }

    fn opaque(&mut self, expr: AffineExpr) -> Option<Linear> {
        if let Some(value) = expr.as_constant() {
            return Some(Linear::of(Term::One, value));
        }
        let number = *self.numbers.entry(expr).or_insert_with(|| {
            self.opaque.push(expr);
            self.opaque.len() - 1
        });
        (expr.size() <= self.size_limit).then(|| Linear::of(Term::Opaque(number), 1))
    }

    fn rebuild(&self, linear: &Linear) -> AffineExpr {
        let scaled = |(&term, &coefficient): (&Term, &i64)| match term {
            Term::Dim(position) => AffineExpr::dim(position) * coefficient,
            Term::Symbol(position) => AffineExpr::symbol(position) * coefficient,
            Term::Opaque(number) => self.opaque[number] * coefficient,
            Term::One => coefficient.into(),
        };
        linear.0.iter().map(scaled).sum()
    }
}

/// `dividend / divisor`, if every term has the divisor as a factor.
fn exact_quotient(dividend: AffineExpr, divisor: AffineExpr) -> Option<AffineExpr> {
    let divide = |expr| stack::grow(|| exact_quotient(expr, divisor));
    match dividend.kind() {
        _ if dividend == divisor => Some(1.into()),
        AffineKind::Constant(0) => Some(dividend),
        AffineKind::Binary(Add, a, b) => Some(divide(a)? + divide(b)?),
        AffineKind::Binary(Mul, a, b) => divide(a).map(|a| a * b).or_else(|| Some(a * divide(b)?)),
        _ => None,
    }
}

impl AffineExpr {
    /// An equal expression with like terms combined: dimensions, then symbols, other terms and the constant.
    pub fn simplify(self) -> Self {
        let size_limit = self.size().saturating_mul(8).saturating_add(256);
        let mut flattener =
            Flattener { opaque: Vec::new(), numbers: FxHashMap::default(), size_limit };
        flattener.flatten(self).map_or(self, |linear| flattener.rebuild(&linear))
    }

    /// The coefficient of each of `dim_count` dimensions, and the rest, all free of dimensions: for a layout, its
    /// strides and its offset. `None` if a dimension is under a division or multiplies another.
    pub fn linear_coefficients(self, dim_count: usize) -> Option<(Vec<Self>, Self)> {
        let (mut coefficients, mut rest) = (vec![Self::constant(0); dim_count], Self::constant(0));
        let mut pending = vec![(self.simplify(), Self::constant(1))];
        while let Some((expr, scale)) = pending.pop() {
            match expr.kind() {
                _ if expr.is_symbolic() => rest = rest + expr * scale,
                AffineKind::Dim(position) if position < dim_count => {
                    coefficients[position] = coefficients[position] + scale;
                }
                AffineKind::Binary(Add, lhs, rhs) => pending.extend([(rhs, scale), (lhs, scale)]),
                AffineKind::Binary(Mul, lhs, rhs) if rhs.is_symbolic() => {
                    pending.push((lhs, scale * rhs))
                }
                _ => return None,
            }
        }
        Some((coefficients.into_iter().map(Self::simplify).collect(), rest.simplify()))
    }
}
