//! Vectors at run time. An op hands their elements on as they are, so poison stays in its own lane.

use ir_core::eval::Data;
use ir_core::prelude::*;

/// A vector, or a scalar as a vector of rank 0.
pub(crate) struct Tile(pub Elements);

impl Data for Tile {
    fn from_datum(datum: &Datum, ty: Type) -> Option<Self> {
        let scalar = || Elements::splat(ty, &[], datum.clone()).ok();
        Elements::from_datum(datum, ty).or_else(scalar).map(Self)
    }

    fn into_datum(self, ty: Type) -> Result<Datum> {
        match ty.shape() {
            Some(shape) => self.0.reshape(shape)?.into_datum(ty),
            None => self.0.reshape(&[])?.get(&[]),
        }
    }
}

/// The vector of type `ty` that has `lane(index)` at each index.
pub(crate) fn vector(
    ty: VectorType,
    lane: impl FnMut(&[i64]) -> Result<Datum>,
) -> Result<Elements> {
    Elements::from_fn(ty.element(), ty.shape(), lane)
}

/// The block of `whole` that has `sizes` in the last dimensions, and starts at `offsets` in the
/// first ones. The caller sees to it that it is inside.
pub(crate) fn block(
    whole: &Elements,
    offsets: impl IntoIterator<Item = i64>,
    sizes: &[i64],
) -> Result<Elements> {
    let strides = whole.strides();
    let skipped: i64 = offsets.into_iter().zip(strides).map(|(at, stride)| at * stride).sum();
    whole.with_layout(whole.offset() + skipped, sizes, &strides[strides.len() - sizes.len()..])
}

/// A copy of `whole` with `part` as the [`block`] at `offsets`.
pub(crate) fn with_block(
    whole: &Elements,
    offsets: impl IntoIterator<Item = i64>,
    part: &Elements,
) -> Result<Elements> {
    let copy = whole.copy()?;
    block(&copy, offsets, part.sizes())?.copy_from(part).map(|()| copy)
}

/// A lane of a mask or of indices, which must not be poison.
pub(crate) fn defined<T: Data>(lanes: &Elements, index: &[i64]) -> Result<T> {
    lanes.get(index)?.check_defined("depends on")?;
    lanes.typed().get(index)
}

/// Whether there is no mask, or it is set at `index`.
pub(crate) fn is_set(mask: Option<&Elements>, index: &[i64]) -> Result<bool> {
    mask.map_or(Ok(true), |mask| defined(mask, index))
}

/// The lanes of `set` where `mask` is set, and elsewhere those of `rest`.
pub(crate) fn select(mask: &Elements, set: &Elements, rest: &Elements) -> Result<Elements> {
    let pick = |lane: &[i64]| if defined(mask, lane)? { set.get(lane) } else { rest.get(lane) };
    Elements::from_fn(set.element(), set.sizes(), pick)
}
