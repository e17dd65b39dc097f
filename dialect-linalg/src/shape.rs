//! Rules about shapes that several verifiers share.

use ir_core::prelude::*;

use crate::structured::looped_shape;

pub(crate) fn same_shapes(what: &str, values: &[Value], ir: &Ir) -> Result {
    for pair in values.windows(2) {
        let (left, right) = (pair[0].ty(ir), pair[1].ty(ir));
        ensure!(
            left.shape() == right.shape(),
            "its {what} must have one shape, found {left} and {right}"
        );
    }
    Ok(())
}

/// The identity of `rank` dimensions, without the results `dropped`.
pub(crate) fn all_dims_but(rank: usize, dropped: &[i64]) -> AffineMap {
    AffineMap::projection(rank, (0..rank).filter(|&dim| !dropped.contains(&(dim as i64))))
}

/// Checks that `dims` are distinct dimensions of a shape of this rank.
pub(crate) fn verify_distinct_dims(name: &str, dims: &[i64], rank: usize) -> Result {
    let mut seen = smallvec::SmallVec::<[bool; 16]>::from_elem(false, rank);
    for &dim in dims {
        let Some(seen) = usize::try_from(dim).ok().and_then(|dim| seen.get_mut(dim)) else {
            bail!("`{name}` must hold dimensions of a shape of rank {rank}, found {dim}");
        };
        ensure!(!std::mem::replace(seen, true), "`{name}` holds {dim} twice");
    }
    Ok(())
}

/// Checks that the field `name` has the shape `whole` without the dimensions `dropped`.
pub(crate) fn verify_dropped_dims(whole: &[i64], dropped: &[i64], name: &str, ty: Type) -> Result {
    verify_distinct_dims("dimensions", dropped, whole.len())?;
    let kept = (0..).zip(whole).filter(|(dim, _)| !dropped.contains(dim)).map(|(_, &size)| size);
    verify_shape(name, ty, kept)
}

/// Checks that the field `name` has exactly the shape `expected`.
pub(crate) fn verify_shape(
    name: &str,
    ty: Type,
    expected: impl Iterator<Item = i64> + Clone,
) -> Result {
    ensure!(
        expected.clone().eq(looped_shape(ty).iter().copied()),
        "`{name}` must have the shape {}, found {ty}",
        display_shape(expected)
    );
    Ok(())
}

fn display_shape(sizes: impl Iterator<Item = i64>) -> String {
    let size = |size| if size == DYNAMIC { "?".into() } else { i64::to_string(&size) };
    format!("[{}]", sizes.map(size).collect::<Vec<_>>().join(", "))
}

/// Checks that the field `name` has the shape `expected`, wherever both sizes are static.
pub(crate) fn verify_compatible_shape(name: &str, ty: Type, expected: &[i64]) -> Result {
    let fits = |(&found, &size): (&i64, &i64)| found == size || found == DYNAMIC || size == DYNAMIC;
    ensure!(
        ty.shape().is_none_or(|it| it.len() == expected.len() && it.iter().zip(expected).all(fits)),
        "`{name}` must fit the shape {}, found {ty}",
        display_shape(expected.iter().copied())
    );
    Ok(())
}
