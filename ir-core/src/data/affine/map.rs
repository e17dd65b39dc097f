//! The interned affine map, with composition, substitution and evaluation.

use std::sync::OnceLock;

use super::{AffineExpr, AffineKind};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::intern::{Interned, Interner};

/// A list of expressions over the same dimensions and symbols: `(d0, d1)[s0] -> (d1, d0 + s0)`.
///
/// Its *inputs* are its dimensions, followed by its symbols.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineMap(pub(super) Interned<Storage>);

pub(super) struct Storage {
    counts: (usize, usize),
    results: Box<[AffineExpr]>,
    pub is_projected_permutation: OnceLock<bool>,
    simplified: OnceLock<AffineMap>,
}

impl AffineMap {
    /// The map with these results.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) fails.
    #[track_caller]
    pub fn new(dim_count: usize, symbol_count: usize, results: &[AffineExpr]) -> Self {
        Self::try_new(dim_count, symbol_count, results).expect("invalid affine map")
    }

    /// The map with these results, unless one uses a dimension or symbol beyond the counts.
    pub fn try_new(dim_count: usize, symbol_count: usize, results: &[AffineExpr]) -> Result<Self> {
        static MAPS: Interner<Storage> = Interner::new();
        for result in results {
            let (dims, symbols) = result.input_counts();
            ensure!(
                dims <= dim_count && symbols <= symbol_count,
                "`{result}` needs more than {dim_count} dimensions and {symbol_count} symbols"
            );
        }
        let counts = (dim_count, symbol_count);
        Ok(Self(MAPS.intern_by(
            (counts, results),
            |_, old| old.counts == counts && *old.results == *results,
            |_| {
                Box::leak(Box::new(Storage {
                    counts,
                    results: results.into(),
                    is_projected_permutation: OnceLock::new(),
                    simplified: OnceLock::new(),
                }))
            },
        )))
    }

    /// The map with these results and just enough dimensions and symbols.
    pub fn from_results(results: &[AffineExpr]) -> Self {
        let counts = results.iter().map(|result| result.input_counts());
        let (dims, symbols) =
            counts.fold((0, 0), |most, counts| (counts.0.max(most.0), counts.1.max(most.1)));
        Self::new(dims, symbols, results)
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, &[value.into()])
    }

    /// The results of all `maps` in one map. They share their dimensions, and each keeps its own symbols.
    pub fn concat(maps: &[Self]) -> Self {
        let (mut dim_count, mut symbol_count, mut results) = (0, 0, Vec::new());
        for map in maps {
            results.extend(map.results().iter().map(|result| result.shift(0, symbol_count)));
            dim_count = map.dim_count().max(dim_count);
            symbol_count += map.symbol_count();
        }
        Self::new(dim_count, symbol_count, &results)
    }

    /// The number of dimensions.
    pub fn dim_count(self) -> usize {
        self.0.counts.0
    }

    /// The number of symbols.
    pub fn symbol_count(self) -> usize {
        self.0.counts.1
    }

    /// The number of dimensions and symbols.
    pub fn input_count(self) -> usize {
        self.dim_count() + self.symbol_count()
    }

    /// The number of results.
    pub fn result_count(self) -> usize {
        self.results().len()
    }

    /// The results.
    pub fn results(self) -> &'static [AffineExpr] {
        &self.0.get().results
    }

    /// The value of the only result, if it is a number.
    pub fn as_constant(self) -> Option<i64> {
        if let [result] = self.results() { result.as_constant() } else { None }
    }

    /// The map with the same inputs and other results.
    ///
    /// # Panics
    /// If a result uses other inputs.
    #[track_caller]
    pub fn with_results(self, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self::new(self.dim_count(), self.symbol_count(), &results.into_iter().collect::<Vec<_>>())
    }

    /// The map with each result [simplified](AffineExpr::simplify).
    pub fn simplify(self) -> Self {
        let simplify = || self.with_results(self.results().iter().map(|result| result.simplify()));
        *self.0.simplified.get_or_init(simplify)
    }

    /// The map with [substituted](AffineExpr::replace) results, over new counts of dimensions and symbols.
    ///
    /// # Panics
    /// If a result then uses inputs beyond those counts.
    #[track_caller]
    pub fn replace(
        self,
        dims: &[AffineExpr],
        symbols: &[AffineExpr],
        dim_count: usize,
        symbol_count: usize,
    ) -> Self {
        let results: Vec<_> =
            self.results().iter().map(|result| result.replace(dims, symbols)).collect();
        Self::new(dim_count, symbol_count, &results)
    }

    /// `self` applied to the results of `inner`. The symbols of `self` come first, then those of `inner`.
    ///
    /// # Panics
    /// Unless `inner` has one result for each dimension of `self`.
    #[track_caller]
    pub fn compose(self, inner: Self) -> Self {
        assert_eq!(
            self.dim_count(),
            inner.result_count(),
            "cannot apply `{self}` to the results of `{inner}`"
        );
        let dims: Vec<_> =
            inner.results().iter().map(|result| result.shift(0, self.symbol_count())).collect();
        self.replace(&dims, &[], inner.dim_count(), self.symbol_count() + inner.symbol_count())
    }

    /// The results for these inputs, if there is one for each input and every result [has a value](AffineExpr::evaluate).
    pub fn evaluate(self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) =
            (inputs.len() == self.input_count()).then(|| inputs.split_at(self.dim_count()))?;
        self.results().iter().map(|result| result.evaluate(dims, symbols)).collect()
    }

    /// For each input, whether a result uses it.
    pub fn used_inputs(self) -> Vec<bool> {
        let mut used = vec![false; self.input_count()];
        for expr in self.results().iter().flat_map(|result| result.walk()) {
            match expr.kind() {
                AffineKind::Dim(position) => used[position] = true,
                AffineKind::Symbol(position) => used[self.dim_count() + position] = true,
                _ => {}
            }
        }
        used
    }

    /// The map over the inputs whose position `keep` accepts, renumbered. The others become zero.
    pub fn retain_inputs(self, mut keep: impl FnMut(usize) -> bool) -> Self {
        let mut renumber = |positions: std::ops::Range<usize>, make: fn(usize) -> AffineExpr| {
            let mut count = 0;
            let replacement = |position| {
                let kept = keep(position);
                count += usize::from(kept);
                if kept { make(count - 1) } else { 0.into() }
            };
            (positions.map(replacement).collect::<Vec<_>>(), count)
        };
        let (dims, dim_count) = renumber(0..self.dim_count(), AffineExpr::dim);
        let (symbols, symbol_count) =
            renumber(self.dim_count()..self.input_count(), AffineExpr::symbol);
        self.replace(&dims, &symbols, dim_count, symbol_count)
    }

    /// The map without the dimensions that no result uses.
    pub fn without_unused_dims(self) -> Self {
        let used = self.used_inputs();
        self.retain_inputs(|position| used[position] || position >= self.dim_count())
    }
}
