//! The interned expression, with what can be asked of it and substituted in it.
//!
//! Each node caches the facts that building asks for, so that building takes constant time however deep the operands.

use super::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::intern::{FirstFew, Interned, Interner};
use crate::stack;

/// An integer expression over dimensions `d0, d1, ..` and symbols `s0, s1, ..`.
///
/// The operators `+ - * %` take expressions or `i64`s, and simplify as they build.
///
/// ```
/// use ir_core::AffineExpr;
///
/// let (d0, s0) = (AffineExpr::dim(0), AffineExpr::symbol(0));
/// assert_eq!((s0 + 2 + d0 * 8).floor_div(4).to_string(), "d0 * 2 + (s0 + 2) floordiv 4");
/// assert_eq!((d0 * 8 + s0).floor_div(4).to_string(), "d0 * 2 + s0 floordiv 4");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr(Interned<Node>);

/// The outermost level of an [`AffineExpr`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineKind {
    /// A number.
    Constant(i64),
    /// The dimension at a position.
    Dim(usize),
    /// The symbol at a position.
    Symbol(usize),
    /// An operator with its left and right operands.
    Binary(AffineOperator, AffineExpr, AffineExpr),
}

/// A binary operator. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`, whose result is never negative.
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

impl AffineOperator {
    /// The result, unless it overflows, the divisor is zero or the modulus is not positive.
    pub fn evaluate(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Add => lhs.checked_add(rhs),
            Mul => lhs.checked_mul(rhs),
            Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            FloorDiv => {
                Some(lhs.checked_div(rhs)? - i64::from(lhs % rhs != 0 && (lhs < 0) != (rhs < 0)))
            }
            CeilDiv => {
                Some(lhs.checked_div(rhs)? + i64::from(lhs % rhs != 0 && (lhs < 0) == (rhs < 0)))
            }
        }
    }
}

struct Node {
    kind: AffineKind,
    /// One more than the highest position of a dimension, or zero.
    dim_bound: usize,
    symbol_bound: usize,
    size: usize,
    divisor: u64,
    is_pure: bool,
}

impl Node {
    fn new(kind: AffineKind) -> Self {
        let leaf = Self { kind, dim_bound: 0, symbol_bound: 0, size: 1, divisor: 1, is_pure: true };
        let (operator, lhs, rhs) = match kind {
            AffineKind::Constant(value) => return Self { divisor: value.unsigned_abs(), ..leaf },
            AffineKind::Dim(position) => return Self { dim_bound: position + 1, ..leaf },
            AffineKind::Symbol(position) => return Self { symbol_bound: position + 1, ..leaf },
            AffineKind::Binary(operator, lhs, rhs) => (operator, lhs, rhs),
        };
        let (a, b, constant) = (lhs.0, rhs.0, rhs.as_constant());
        let divisor = match operator {
            Add | Mod => gcd(a.divisor, b.divisor),
            Mul => a.divisor.checked_mul(b.divisor).unwrap_or(a.divisor),
            FloorDiv | CeilDiv => match constant {
                Some(constant) if constant != 0 && lhs.is_multiple_of(constant) => {
                    a.divisor / b.divisor
                }
                _ => 1,
            },
        };
        Self {
            kind,
            dim_bound: a.dim_bound.max(b.dim_bound),
            symbol_bound: a.symbol_bound.max(b.symbol_bound),
            size: a.size.saturating_add(b.size).saturating_add(1),
            divisor,
            is_pure: a.is_pure && b.is_pure && (operator == Add || constant.is_some()),
        }
    }
}

pub(super) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl AffineExpr {
    pub(super) fn intern(kind: AffineKind) -> Self {
        static NODES: Interner<Node> = Interner::new();
        Self(NODES.intern_by(
            kind,
            |kind, node| node.kind == *kind,
            |kind| Box::leak(Box::new(Node::new(kind))),
        ))
    }

    /// A number.
    pub fn constant(value: i64) -> Self {
        Self::intern(AffineKind::Constant(value))
    }

    /// The dimension at `position`.
    pub fn dim(position: usize) -> Self {
        static FIRST: FirstFew<AffineExpr, 8> = FirstFew::new();
        FIRST.get(position, || Self::intern(AffineKind::Dim(position)))
    }

    /// The symbol at `position`.
    pub fn symbol(position: usize) -> Self {
        Self::intern(AffineKind::Symbol(position))
    }

    /// The outermost level.
    pub fn kind(self) -> AffineKind {
        self.0.kind
    }

    /// The value, if this is a number.
    pub fn as_constant(self) -> Option<i64> {
        if let AffineKind::Constant(value) = self.kind() { Some(value) } else { None }
    }

    /// The position, if this is a dimension.
    pub fn as_dim(self) -> Option<usize> {
        if let AffineKind::Dim(position) = self.kind() { Some(position) } else { None }
    }

    /// The position, if this is a symbol.
    pub fn as_symbol(self) -> Option<usize> {
        if let AffineKind::Symbol(position) = self.kind() { Some(position) } else { None }
    }

    /// The left and right operands, if the outermost operator is `operator`.
    pub fn operands_of(self, operator: AffineOperator) -> Option<(Self, Self)> {
        match self.kind() {
            AffineKind::Binary(outermost, lhs, rhs) if outermost == operator => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// Whether no dimension occurs.
    pub fn is_symbolic(self) -> bool {
        self.0.dim_bound == 0
    }

    /// Whether every product, quotient and remainder is by a constant.
    pub fn is_pure_affine(self) -> bool {
        self.0.is_pure
    }

    /// How many dimensions and symbols a map needs to hold this expression.
    pub fn input_counts(self) -> (usize, usize) {
        (self.0.dim_bound, self.0.symbol_bound)
    }

    /// The number of operators and leaves as printed, to which the time of a traversal is proportional.
    /// Repeated composition can double it at each step, so code that composes in a loop should bound it.
    pub fn size(self) -> usize {
        self.0.size
    }

    /// A number that divides every value of the expression; zero for the constant zero.
    pub fn known_divisor(self) -> u64 {
        self.0.divisor
    }

    /// Whether every value is known to be a multiple of `factor`.
    pub fn is_multiple_of(self, factor: i64) -> bool {
        self.0.divisor.is_multiple_of(factor.unsigned_abs())
    }

    /// Every subexpression, from left to right, each before its operands.
    pub fn walk(self) -> impl Iterator<Item = Self> {
        let mut pending = smallvec::SmallVec::<[Self; 8]>::from_slice(&[self]);
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            if let AffineKind::Binary(_, lhs, rhs) = expr.kind() {
                pending.extend([rhs, lhs]);
            }
            Some(expr)
        })
    }

    /// Whether the dimension at `position` occurs.
    pub fn uses_dim(self, position: usize) -> bool {
        position < self.0.dim_bound && self.walk().any(|expr| expr.as_dim() == Some(position))
    }

    /// Whether the symbol at `position` occurs.
    pub fn uses_symbol(self, position: usize) -> bool {
        position < self.0.symbol_bound && self.walk().any(|expr| expr.as_symbol() == Some(position))
    }

    /// Rebuilds the expression, with each outermost subexpression that `replacement` maps replaced.
    pub fn replace_with(self, replacement: &mut impl FnMut(Self) -> Option<Self>) -> Self {
        replacement(self).unwrap_or_else(|| match self.kind() {
            AffineKind::Binary(operator, lhs, rhs) => stack::grow(|| {
                let new = (lhs.replace_with(replacement), rhs.replace_with(replacement));
                if new == (lhs, rhs) { self } else { Self::binary(operator, new.0, new.1) }
            }),
            _ => self,
        })
    }

    /// Substitutes `dims[i]` for `di` and `symbols[i]` for `si`. Those beyond the slices stay.
    pub fn replace(self, dims: &[Self], symbols: &[Self]) -> Self {
        self.replace_with(&mut |expr| match expr.kind() {
            AffineKind::Dim(position) => dims.get(position).copied(),
            AffineKind::Symbol(position) => symbols.get(position).copied(),
            _ => None,
        })
    }

    /// Adds to the position of every dimension and symbol.
    pub fn shift(self, dims: usize, symbols: usize) -> Self {
        self.replace_with(&mut |expr| match expr.kind() {
            AffineKind::Dim(position) => Some(Self::dim(position + dims)),
            AffineKind::Symbol(position) => Some(Self::symbol(position + symbols)),
            _ => None,
        })
    }

    /// The value at a point, unless an input is missing or [an operator fails](AffineOperator::evaluate).
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(value),
            AffineKind::Dim(position) => dims.get(position).copied(),
            AffineKind::Symbol(position) => symbols.get(position).copied(),
            AffineKind::Binary(operator, lhs, rhs) => stack::grow(|| {
                operator.evaluate(lhs.evaluate(dims, symbols)?, rhs.evaluate(dims, symbols)?)
            }),
        }
    }
}
