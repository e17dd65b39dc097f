//! Which elements a transfer touches.

use ir_core::prelude::*;

use crate::constraint::{Dim, dims_of, vector_of};

#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub base: Type,
    pub vector: VectorType,
    pub map: AffineMap,
    pub indices: &'a [Value],
    pub mask: Option<Value>,
    pub in_bounds: List<bool>,
    pub is_in_mask_op: bool,
}

/// The map that the text leaves out: the vector lies along the last dimensions of `base`.
pub(super) fn default_map(base: Type, vector: VectorType) -> Option<AffineMap> {
    let rank = base.rank()?;
    let count = vector.rank().checked_sub(base.element_or_self().rank().unwrap_or(0))?;
    (count <= rank).then(|| AffineMap::minor_identity(rank, count))
}

/// A mask has the vector's dimensions, without the repeated ones, in the order of the base's.
pub(super) fn mask_type(vector: VectorType, map: AffineMap) -> Result<Type> {
    ensure!(
        map.result_count() == vector.rank(),
        "a mask needs a map with a result for each dimension"
    );
    let dims = map.results().iter().zip(dims_of(vector));
    let mut dims: Vec<_> = dims.filter_map(|(result, dim)| Some((result.as_dim()?, dim))).collect();
    dims.sort_unstable();
    if dims.is_empty() {
        dims.push((0, (1, false)));
    }
    vector_of(dims.into_iter().map(|(_, dim)| dim), Type::i1()).map(Type::from)
}

/// The number of bits in a scalar, or in the last dimension of a vector.
fn row_bits(ty: Type) -> i128 {
    let length = ty.shape().and_then(<[i64]>::last).copied().unwrap_or(1);
    i128::from(ty.element_or_self().bit_width().unwrap_or(64)) * i128::from(length)
}

impl Access<'_> {
    pub fn verify(self, ir: &Ir) -> Result {
        let Self { base, vector, map, .. } = self;
        let element = base.element_or_self();
        let is_whole = row_bits(*vector).checked_rem(row_bits(element)) == Some(0);
        ensure!(is_whole, "a row of {vector} is no whole number of elements of {base}");
        let count = vector.rank().checked_sub(element.rank().unwrap_or(0));
        let fits = count == Some(map.result_count()) && base.rank() == Some(map.dim_count());
        ensure!(
            fits && map.symbol_count() == 0,
            "`permutation_map` does not take {base} to {vector}: {map}"
        );
        let found = self.in_bounds.len();
        ensure!(
            found == map.result_count(),
            "`in_bounds` needs {} entries, found {found}",
            map.result_count()
        );
        if let Some(mask) = self.mask {
            ensure!(!element.is_vector(), "takes no mask for {base}, whose elements are vectors");
            let (expected, found) = (mask_type(vector, map)?, mask.ty(ir));
            ensure!(found == expected, "`mask` must be {expected}, found {found}");
        }
        Ok(())
    }

    /// For each dimension of the vector that is not repeated: its size, and where it starts and
    /// must end in the base, if those are constant.
    fn ranges(self, ir: &Ir) -> impl Iterator<Item = Option<(i64, Option<i64>, i64)>> {
        let shape = self.base.shape().unwrap_or_default();
        self.map.results().iter().zip(self.vector.dims()).map(move |(result, (size, scalable))| {
            let dim = result.as_dim()?;
            Some((size, self.indices[dim].constant_int(ir).filter(|_| !scalable), shape[dim]))
        })
    }

    pub fn proven_in_bounds(self, ir: &Ir) -> List<bool> {
        let fits = |(size, start, end): (i64, Option<i64>, i64)| {
            end != DYNAMIC && start.is_some_and(|start| start >= 0 && size <= end - start)
        };
        let known = self.ranges(ir).zip(self.in_bounds.iter());
        let known: Vec<_> =
            known.map(|(range, known)| range.map(|it| known || fits(it)).ok_or(known)).collect();
        let all_fit = !known.contains(&Ok(false));
        List::new(known.into_iter().map(|it| it.unwrap_or_else(|known| known || all_fit)))
    }

    fn is_unmasked(self) -> bool {
        self.mask.is_none() && !self.is_in_mask_op
    }

    fn is_whole(self) -> bool {
        self.is_unmasked() && self.in_bounds.iter().all(|known| known)
    }

    /// Whether both touch the same block, and all of it.
    pub fn is_same_whole_block(self, other: Self) -> bool {
        self.is_whole()
            && other.is_whole()
            && (self.vector, self.map, self.indices) == (other.vector, other.map, other.indices)
    }

    /// The dimension of the vector that runs along `dim` of the base.
    fn along(self, dim: usize) -> Option<(usize, Dim)> {
        let at = self.map.results().iter().position(|result| result.as_dim() == Some(dim))?;
        Some((at, self.vector.dims().nth(at)?))
    }

    /// Whether it has just the scalars of `base`, each in a lane of its own.
    fn is_of_scalars(self) -> bool {
        self.vector.element() == self.base.element_or_self()
    }

    /// Whether constant indices show that the two blocks have no element in common.
    pub fn is_apart(self, other: Self, ir: &Ir) -> bool {
        let range = |it: Self, dim: usize| {
            let (size, scalable) = it.along(dim).map_or((1, false), |(_, dim)| dim);
            let start = it.indices[dim].constant_int(ir).filter(|_| !scalable)?;
            Some(start..start.checked_add(size)?)
        };
        let mut ranges =
            (0..self.indices.len()).filter_map(|dim| range(self, dim).zip(range(other, dim)));
        self.is_of_scalars()
            && other.is_of_scalars()
            && ranges.any(|(a, b)| a.end <= b.start || b.end <= a.start)
    }

    /// If this reads just the block that `write` has set: the permutation that gives its vector from
    /// the written one, once that has a leading dimension for each that this repeats.
    pub fn order_in(self, write: Self) -> Option<Vec<i64>> {
        let size = |it: Self, dim| it.along(dim).map(|(_, size)| size);
        let is_same_block = [self, write].iter().all(|it| it.is_whole() && it.is_of_scalars())
            && self.indices == write.indices
            && (0..self.indices.len()).all(|dim| size(self, dim) == size(write, dim));
        if !is_same_block {
            return None;
        }
        let mut added = 0..self.vector.rank() - write.vector.rank();
        let source = |result: &AffineExpr| match result.as_dim() {
            Some(dim) => Some((added.end + write.along(dim)?.0) as i64),
            None => added.next().map(|it| it as i64),
        };
        self.map.results().iter().map(source).collect()
    }

    pub fn covers_base(self, ir: &Ir) -> bool {
        self.is_unmasked()
            && self.map.is_permutation()
            && self.is_of_scalars()
            && self.ranges(ir).all(|range| {
                range.is_some_and(|(size, start, end)| start == Some(0) && size == end)
            })
    }
}
