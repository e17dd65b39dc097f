//! The interned integer set.

use super::{AffineExpr, AffineMap};
use crate::intern::{Interned, Interner};

/// The points that meet a list of constraints: `(d0)[s0] : (d0 >= 0, s0 - d0 == 0)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntegerSet(Interned<Storage>);

#[derive(PartialEq, Eq, Hash)]
struct Storage {
    map: AffineMap,
    is_equality: Box<[bool]>,
}

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    /// What is compared with zero.
    pub expr: AffineExpr,
    /// Whether it must be zero, rather than not negative.
    pub is_equality: bool,
}

impl AffineConstraint {
    /// `expr == 0`.
    pub fn zero(expr: AffineExpr) -> Self {
        Self { expr, is_equality: true }
    }

    /// `expr >= 0`.
    pub fn non_negative(expr: AffineExpr) -> Self {
        Self { expr, is_equality: false }
    }

    /// Whether the constraint holds, if its expression is a number.
    pub fn as_constant(self) -> Option<bool> {
        self.expr.as_constant().map(|value| self.accepts(value))
    }

    /// Whether the constraint holds where its expression has this value.
    pub fn accepts(self, value: i64) -> bool {
        value == 0 || value > 0 && !self.is_equality
    }
}

impl IntegerSet {
    /// The set with these constraints. With none it holds every point, and has the constraint `0 == 0`.
    ///
    /// # Panics
    /// If a constraint uses a dimension or symbol beyond the counts.
    #[track_caller]
    pub fn new(dim_count: usize, symbol_count: usize, constraints: &[AffineConstraint]) -> Self {
        if constraints.is_empty() {
            return Self::new(dim_count, symbol_count, &[AffineConstraint::zero(0.into())]);
        }
        let (exprs, is_equality): (Vec<_>, Vec<_>) =
            constraints.iter().map(|it| (it.expr, it.is_equality)).unzip();
        Self::intern(AffineMap::new(dim_count, symbol_count, &exprs), is_equality.into())
    }

    fn intern(map: AffineMap, is_equality: Box<[bool]>) -> Self {
        static SETS: Interner<Storage> = Interner::new();
        Self(SETS.intern(Storage { map, is_equality }))
    }

    /// The set with no point, whose constraint is `1 == 0`.
    pub fn empty(dim_count: usize, symbol_count: usize) -> Self {
        Self::new(dim_count, symbol_count, &[AffineConstraint::zero(1.into())])
    }

    /// The number of dimensions.
    pub fn dim_count(self) -> usize {
        self.to_map().dim_count()
    }

    /// The number of symbols.
    pub fn symbol_count(self) -> usize {
        self.to_map().symbol_count()
    }

    /// The number of dimensions and symbols.
    pub fn input_count(self) -> usize {
        self.to_map().input_count()
    }

    /// The constraints, of which there is at least one.
    pub fn constraints(self) -> impl ExactSizeIterator<Item = AffineConstraint> {
        let pairs = self.to_map().results().iter().zip(&self.0.get().is_equality);
        pairs.map(|(&expr, &is_equality)| AffineConstraint { expr, is_equality })
    }

    /// The map onto the expressions of the constraints, through which the algebra of maps applies to sets.
    pub fn to_map(self) -> AffineMap {
        self.0.map
    }

    /// The set that compares the results of `map` as this one compares its own expressions.
    ///
    /// # Panics
    /// Unless `map` has one result for each constraint.
    #[track_caller]
    pub fn with_map(self, map: AffineMap) -> Self {
        assert_eq!(map.result_count(), self.0.is_equality.len(), "`{map}` does not fit `{self}`");
        Self::intern(map, self.0.is_equality.clone())
    }

    /// Whether the point is in the set, if every constraint [can be evaluated](AffineMap::evaluate) there.
    pub fn contains(self, inputs: &[i64]) -> Option<bool> {
        let values = self.to_map().evaluate(inputs)?;
        Some(self.constraints().zip(values).all(|(constraint, value)| constraint.accepts(value)))
    }
}
