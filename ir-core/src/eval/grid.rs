//! The iterations of loops over indices.

use super::{Datum, Indices, indices};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::number::Int;

/// The values that a nest of loops gives its induction variables, in order. Each goes from its `lower`
/// up to, but not including, its `upper`.
///
/// It is an error if a step is not positive, or takes a variable past the greatest index. As in a nest of
/// loops, that does not count from the first empty range on.
pub fn grid_points(
    lower: &[i64],
    upper: &[i64],
    steps: &[i64],
) -> Result<impl Iterator<Item = Vec<Datum>> + use<>> {
    let mut counts = Indices::from_elem(0, steps.len());
    let ranges = lower.iter().zip(upper).take_while(|(lower, upper)| lower < upper);
    for (count, ((&lower, &upper), &step)) in counts.iter_mut().zip(ranges.zip(steps)) {
        ensure!(step > 0, "needs a positive step, found {step}");
        let trips = upper.abs_diff(lower).div_ceil(step.unsigned_abs());
        let end = i128::from(lower) + i128::from(trips) * i128::from(step);
        ensure!(end <= i64::MAX.into(), "overflows its induction variable");
        // The limit on steps ends a loop long before that.
        *count = trips.try_into().unwrap_or(i64::MAX);
    }
    let (lower, steps) = (Indices::from_slice(lower), Indices::from_slice(steps));
    Ok(indices(&counts).map(move |trips| {
        let value = |dim: usize| lower[dim].wrapping_add(trips[dim].wrapping_mul(steps[dim]));
        (0..trips.len()).map(|dim| Datum::Int(Int::new(64, value(dim)))).collect()
    }))
}
