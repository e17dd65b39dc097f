//! Slices at places that a tensor of indices gives.

use ir_core::prelude::*;

use crate::create::resized_splat;

/// Gives a slice of `source` for each row of `indices`, which has an index for each of `gather_dims`.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? \
              attr-dict `:` functional-type(operands, results)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_slices(op.source_type(ir), op.indices_type(ir), op.gather_dims(ir), op.result_type(ir)),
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
    let [kept, dropped] = [Some(1), None].map(|indexed| {
        let size =
            |(dim, &size)| if dims.binary_search(&dim).is_ok() { indexed } else { Some(size) };
        let sizes = (0..).zip(whole.shape()).filter_map(size);
        whole.with_shape(&rows.iter().copied().chain(sizes).collect::<Vec<_>>())
    });
    ensure!(
        slices == kept || slices == dropped,
        "needs the slices to be {kept} or {dropped}, found {slices}"
    );
    Ok(())
}
