//! Maps that only select and reorder dimensions, as indexing maps and transfers use.

use super::{AffineExpr, AffineMap};
use crate::intern::FirstFew;

impl AffineMap {
    /// `(d0, .., dn) -> (d0, .., dn)`.
    pub fn identity(dim_count: usize) -> Self {
        static FIRST: FirstFew<AffineMap, 8> = FirstFew::new();
        FIRST.get(dim_count, || Self::minor_identity(dim_count, dim_count))
    }

    /// The map onto the last `result_count` dimensions, or onto all if there are fewer.
    pub fn minor_identity(dim_count: usize, result_count: usize) -> Self {
        Self::projection(dim_count, dim_count.saturating_sub(result_count)..dim_count)
    }

    /// The map whose results are the given dimensions.
    ///
    /// # Panics
    /// If one is not below `dim_count`.
    pub fn projection(dim_count: usize, dims: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dim_count, 0, &dims.into_iter().map(AffineExpr::dim).collect::<Vec<_>>())
    }

    /// The map whose result `i` is dimension `order[i]`, if `order` is a permutation.
    pub fn permutation(order: &[i64]) -> Option<Self> {
        let position = |&dim: &i64| usize::try_from(dim).ok().filter(|&dim| dim < order.len());
        let dims: Vec<usize> = order.iter().map(position).collect::<Option<_>>()?;
        Some(Self::projection(order.len(), dims)).filter(|map| map.is_permutation())
    }

    /// Whether each result is the dimension at its position. Unused symbols do not matter.
    pub fn is_identity(self) -> bool {
        self.dim_count() == self.result_count()
            && self.results().iter().zip(0..).all(|(r, i)| r.as_dim() == Some(i))
    }

    /// Whether the results are the last dimensions, in order.
    pub fn is_minor_identity(self) -> bool {
        self.minor_identity_broadcasts().is_some_and(|broadcasts| broadcasts.is_empty())
            && self.symbol_count() == 0
    }

    /// The positions of the results that are 0, if the map is a minor identity but for those.
    pub fn minor_identity_broadcasts(self) -> Option<Vec<usize>> {
        let skipped = self.dim_count().checked_sub(self.result_count())?;
        let others = self
            .results()
            .iter()
            .enumerate()
            .filter(|(i, result)| result.as_dim() != Some(skipped + i));
        others.map(|(i, result)| (result.as_constant() == Some(0)).then_some(i)).collect()
    }

    /// Whether the results are all the dimensions, each once.
    pub fn is_permutation(self) -> bool {
        self.dim_count() == self.result_count() && self.is_projected_permutation()
    }

    /// Whether the results are distinct dimensions, and there are no symbols.
    #[inline]
    pub fn is_projected_permutation(self) -> bool {
        *self.0.is_projected_permutation.get_or_init(|| self.selects_distinct_dims(false))
    }

    /// As [`is_projected_permutation`](Self::is_projected_permutation), but results may also be 0.
    pub fn is_projected_permutation_with_zeros(self) -> bool {
        self.selects_distinct_dims(true)
    }

    fn selects_distinct_dims(self, allow_zeros: bool) -> bool {
        let mut seen = smallvec::SmallVec::<[bool; 16]>::from_elem(false, self.dim_count());
        let is_new = |result: &AffineExpr| match result.as_dim() {
            Some(dim) => !std::mem::replace(&mut seen[dim], true),
            None => allow_zeros && result.as_constant() == Some(0),
        };
        self.symbol_count() == 0
            && self.result_count() <= self.dim_count()
            && self.results().iter().all(is_new)
    }

    /// The dimension that each result is, if all are plain dimensions.
    pub fn result_dims(self) -> Option<Vec<usize>> {
        self.results().iter().map(|result| result.as_dim()).collect()
    }

    /// For each dimension, the first result that is just that dimension.
    pub fn dim_positions(self) -> Vec<Option<usize>> {
        let mut positions = vec![None; self.dim_count()];
        for (position, result) in self.results().iter().enumerate() {
            if let Some(dim) = result.as_dim() {
                positions[dim].get_or_insert(position);
            }
        }
        positions
    }

    /// The map from the results back to the dimensions, if each dimension is a result on its own.
    pub fn inverse_permutation(self) -> Option<Self> {
        let positions: Vec<usize> = self.dim_positions().into_iter().collect::<Option<_>>()?;
        Some(Self::projection(self.result_count(), positions))
    }

    /// The map from the results back to the dimensions, with 0 for a dimension that is no result.
    pub fn inverse_with_zeros(self) -> Self {
        let source =
            |position: Option<usize>| position.map_or(AffineExpr::constant(0), AffineExpr::dim);
        Self::new(
            self.result_count(),
            0,
            &self.dim_positions().into_iter().map(source).collect::<Vec<_>>(),
        )
    }
}
