//! Slices at places that a tensor of indices gives.

use std::collections::HashSet;

use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::create::resized_splat;

/// Gives a slice of `source` for each row of `indices`, which has an index for each of `gather_dims`.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
              attr-dict `:` functional-type(operands, results)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_slices(op.source_type(ir), op.indices_type(ir), op.gather_dims(ir), op.result_type(ir)),
    evaluate = gather(source, indices, gather_dims, result),
    fold = |op, ir| resized_splat(op.source(ir), op.result(ir).ty(ir), ir),
)]
pub struct Gather {
    #[operand(read)]
    source: RankedTensor,
    #[operand(read)]
    indices: RankedTensor<Or<SignlessInteger, Index>>,
    #[attr]
    gather_dims: Vec<i64>,
    /// Whether no row of `indices` comes twice.
    #[attr]
    unique: Unit,
    #[result(print_as = "gather")]
    result: RankedTensor,
}

/// Gives `dest` with the slices replaced that a [`Gather`] with the same indices would read.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? \
              attr-dict `:` functional-type(operands, results)",
    traits(NoMemoryEffect),
    verify = |op, ir| {
        ensure!(op.unique(ir), "needs `unique`: no row of `indices` may come twice");
        check_slices(op.dest_type(ir), op.indices_type(ir), op.scatter_dims(ir), op.source_type(ir))
    },
    evaluate = scatter(source, dest, indices, scatter_dims),
)]
pub struct Scatter {
    #[operand(read)]
    source: RankedTensor,
    #[operand(read)]
    dest: RankedTensor,
    #[operand(read)]
    indices: RankedTensor<Or<SignlessInteger, Index>>,
    #[attr]
    scatter_dims: Vec<i64>,
    /// That no row of `indices` comes twice, which it must promise.
    #[attr]
    unique: Unit,
    #[result(print_as = "scatter")]
    result: RankedTensor,
}

fn gather(
    source: Elements,
    indices: Elements<i64>,
    dims: &[i64],
    ty: ShapedType,
) -> Result<Elements> {
    let sizes = slices_shape(source.sizes(), &indices, dims, ty.rank().unwrap_or(0))?;
    Elements::from_fn(source.element(), &sizes, |at| {
        source.get(&place(at, &source, &indices, dims)?)
    })
}

fn scatter(
    source: Elements,
    dest: Elements,
    indices: Elements<i64>,
    dims: &[i64],
) -> Result<Elements> {
    let (found, mut written) = (source.sizes(), HashSet::new());
    let wanted = slices_shape(dest.sizes(), &indices, dims, found.len())?;
    ensure!(wanted == found, "needs slices of the sizes {wanted:?}, found {found:?}");
    let result = dest.copy()?;
    for at in source.indices() {
        let place = place(&at, &dest, &indices, dims)?;
        result.set(&place, source.get(&at)?)?;
        ensure!(written.insert(place.clone()), "writes the element at {place:?} twice");
    }
    Ok(result)
}

/// The run-time sizes of the slices, which have this rank.
fn slices_shape(
    whole: &[i64],
    indices: &Elements<i64>,
    dims: &[i64],
    rank: usize,
) -> Result<Vec<i64>> {
    Datum::Shaped(indices.typed()).check_defined("uses as an index")?;
    let rows = indices.sizes().split_last().map_or(&[][..], |it| it.1);
    let [kept, dropped] = slices_shapes(whole, rows, dims);
    Ok(if kept.len() == rank { kept } else { dropped })
}

/// The shapes of the slices where each of `dims` has size one, and where they are left out.
fn slices_shapes(whole: &[i64], rows: &[i64], dims: &[i64]) -> [Vec<i64>; 2] {
    [Some(1), None].map(|indexed| {
        let size =
            |(dim, &size)| if dims.binary_search(&dim).is_ok() { indexed } else { Some(size) };
        rows.iter().copied().chain((0..).zip(whole).filter_map(size)).collect()
    })
}

/// Where in `whole` the element is that the slices have at `index`.
fn place(
    index: &[i64],
    whole: &Elements,
    indices: &Elements<i64>,
    dims: &[i64],
) -> Result<Indices> {
    let (row, inner) = index.split_at(indices.sizes().len() - 1);
    let mut place = Indices::from_slice(inner);
    for (column, &dim) in (0..).zip(dims) {
        let index = indices.get(&[row, &[column]].concat())?;
        match inner.len() == whole.sizes().len() {
            true => place[dim as usize] = index,
            false => place.insert(dim as usize, index),
        }
    }
    Ok(place)
}

/// Checks that `slices` has a slice of `whole` for each row of `indices`. Each of `dims` has size
/// one there, or they are all left out.
fn check_slices(
    whole: RankedTensorType,
    indices: RankedTensorType,
    dims: &[i64],
    slices: RankedTensorType,
) -> Result {
    let is_valid = |dim: &i64| (0..whole.rank() as i64).contains(dim);
    ensure!(
        !dims.is_empty() && dims.iter().all(is_valid) && dims.is_sorted_by(|a, b| a < b),
        "needs some dimensions of {whole} in rising order, found {dims:?}"
    );
    let Some((_, rows)) = indices.shape().split_last().filter(|it| *it.0 == dims.len() as i64)
    else {
        bail!("`indices` must have a last dimension of size {}, found {indices}", dims.len())
    };
    let [kept, dropped] = slices_shapes(whole.shape(), rows, dims).map(|it| whole.with_shape(&it));
    ensure!(
        slices == kept || slices == dropped,
        "needs the slices to be {kept} or {dropped}, found {slices}"
    );
    Ok(())
}
