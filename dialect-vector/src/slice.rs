//! Reads and replaces a block of a vector.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::tile::{block, with_block};
use crate::view::repeated;
use crate::{Lanes, Rearrangement, Scalable, VectorDialect};

/// The block at `offsets` with `sizes` in the leading dimensions. All strides are 1.
#[op(
    family = Rearrangement,
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    evaluate = |source: Elements, offsets, result: VectorType| block(&source, offsets.iter(), result.shape()),
)]
pub struct ExtractStridedSlice {
    #[operand]
    source: Lanes,
    #[attr]
    offsets: Array<i64>,
    #[attr]
    sizes: Array<i64>,
    #[attr]
    strides: Array<i64>,
    #[result(ty = sliced(source, offsets, sizes, strides))]
    result: Lanes,
}

fn sliced(
    source: VectorType,
    offsets: List<i64>,
    sizes: List<i64>,
    strides: List<i64>,
) -> Result<VectorType> {
    let (count, mut dims) = (offsets.len(), dims_of(source));
    ensure!(
        sizes.len() == count && count <= dims.len(),
        "needs as many sizes as offsets, at most {}",
        dims.len()
    );
    check_strides(strides, count)?;
    for ((offset, size), dim) in offsets.iter().zip(sizes.iter()).zip(&mut dims) {
        check_range(offset, (size, dim.1), *dim)?;
        dim.0 = size;
    }
    vector_of(dims, source.element())
}

fn check_strides(strides: List<i64>, count: usize) -> Result {
    let are_unit = strides.len() == count && strides.iter().all(|stride| stride == 1);
    ensure!(are_unit, "`strides` must be {count} ones, found {}", strides.as_array());
    Ok(())
}

fn check_range(offset: i64, part: (i64, bool), whole: (i64, bool)) -> Result {
    let (size, limit) = (part.0, whole.0);
    ensure!(
        offset >= 0 && size > 0 && size <= limit - offset,
        "{size} elements from {offset} on do not fit in {limit}"
    );
    ensure!(part == whole || !(part.1 || whole.1), "takes a scalable dimension only as a whole");
    Ok(())
}

/// A copy of `dest` with another block at `offsets`. All strides are 1.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)",
    traits(Pure),
    verify = InsertStridedSlice::verify_block,
    evaluate = |value_to_store: Elements, dest: Elements, offsets| with_block(&dest, offsets.iter(), &value_to_store),
)]
pub struct InsertStridedSlice {
    #[operand(same_element = dest)]
    value_to_store: Lanes,
    #[operand]
    dest: Lanes,
    #[attr]
    offsets: Array<i64>,
    #[attr]
    strides: Array<i64>,
    #[result(same_type = dest)]
    result: Lanes,
}

impl InsertStridedSlice {
    fn verify_block(self, ir: &Ir) -> Result {
        let (block, dest) = (self.value_to_store_type(ir), self.dest_type(ir));
        ensure!(
            block.rank() <= dest.rank(),
            "cannot put {block} into {dest}, which has a lower rank"
        );
        ensure!(self.offsets(ir).len() == dest.rank(), "needs {} offsets for {dest}", dest.rank());
        check_strides(self.strides(ir), block.rank())?;
        let leading = dest
            .dims()
            .take(dest.rank() - block.rank())
            .map(|(size, _)| ((1, false), (size, false)));
        let trailing = block.dims().zip(dest.dims().skip(dest.rank() - block.rank()));
        let mut ranges = self.offsets(ir).iter().zip(leading.chain(trailing));
        ranges.try_for_each(|(offset, (part, whole))| check_range(offset, part, whole))
    }
}

/// Whether two lists of offsets are the same, where those that are missing are 0.
fn same_offsets(all: List<i64>, leading: List<i64>) -> bool {
    all.iter().zip(leading.iter().chain(std::iter::repeat(0))).all(|(a, b)| a == b)
}

rules! {
    canonicalize = VectorDialect;

    extract_whole_slice: ExtractStridedSlice(x) { result_type } if x.ty(ir) == *result_type => x;
    insert_whole_slice: InsertStridedSlice(x, dest) if x.ty(ir) == dest.ty(ir) => x;
    insert_same_slice: InsertStridedSlice(x, dest) if repeated(x, ir)? == repeated(dest, ir)? => dest;
    extract_inserted_slice:
        ExtractStridedSlice(InsertStridedSlice(x, _) { offsets: at }) { offsets, result_type }
        if x.ty(ir) == *result_type && same_offsets(at, offsets) => x;
    insert_extracted_slice: InsertStridedSlice(ExtractStridedSlice(x) { offsets: from }, x) { offsets }
        if same_offsets(offsets, from) => x;
}

/// The part of a scalable vector that starts at `pos`, a multiple of the part's length.
#[op(
    dialect = VectorDialect,
    name = "scalable.extract",
    format = "$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
    traits(Pure),
    verify = |op, ir| check_aligned(op.pos(ir), op.result_type(ir)),
    evaluate = |source: Elements, pos, result: VectorType| {
        fits(pos, result.shape(), &source).then(|| block(&source, [pos], result.shape())).transpose()
    },
)]
pub struct ScalableExtract {
    #[operand]
    source: Scalable<Rank<Vector, 1>>,
    #[attr]
    pos: i64,
    #[result(same_element = source)]
    result: Rank<Vector, 1>,
}

/// A copy of a scalable vector with another part at `pos`, a multiple of the part's length.
#[op(
    dialect = VectorDialect,
    name = "scalable.insert",
    format = "$value_to_store `,` $dest `[` $pos `]` attr-dict `:` type($value_to_store) `into` type($dest)",
    traits(Pure),
    verify = |op, ir| check_aligned(op.pos(ir), op.value_to_store_type(ir)),
    evaluate = |value_to_store: Elements, dest: Elements, pos| {
        fits(pos, value_to_store.sizes(), &dest).then(|| with_block(&dest, [pos], &value_to_store)).transpose()
    },
)]
pub struct ScalableInsert {
    #[operand(same_element = dest)]
    value_to_store: Rank<Vector, 1>,
    #[operand]
    dest: Scalable<Rank<Vector, 1>>,
    #[attr]
    pos: i64,
    #[result(same_type = dest)]
    result: Scalable<Rank<Vector, 1>>,
}

fn check_aligned(pos: i64, part: VectorType) -> Result {
    let is_aligned = pos.cast_unsigned().is_multiple_of(part.shape()[0].cast_unsigned());
    ensure!(is_aligned, "`pos` must be a multiple of the length of {part}, found {pos}");
    Ok(())
}

/// Whether a part of these sizes at `pos` is inside `whole`. If not, the result is poison.
fn fits(pos: i64, part: &[i64], whole: &Elements) -> bool {
    (0..=whole.sizes()[0] - part[0]).contains(&pos)
}
