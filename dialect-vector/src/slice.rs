//! Reads and replaces a block of a vector.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::{Lanes, Scalable, VectorDialect};

/// The block at `offsets` with `sizes` in the leading dimensions. All strides are 1.
#[op(
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    fold = ExtractStridedSlice::simplify,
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

impl ExtractStridedSlice {
    fn simplify(self, ir: &mut Ir) -> Option<Mixed> {
        let (source, ty) = (self.source(ir), self.result_type(ir));
        let (whole, offsets) = (self.source_type(ir), self.offsets(ir));
        let constant = source.constant_of::<DenseElementsAttr>(ir)?;
        constant.gather(ty, positions(whole, offsets, ty)).map(Mixed::from)
    }
}

/// The row-major positions in `whole` of the elements of a `block` that starts at `offsets`. These
/// are for the leading dimensions, and the block has the trailing ones.
fn positions(
    whole: VectorType,
    offsets: List<i64>,
    block: VectorType,
) -> impl Iterator<Item = usize> {
    (0..block.element_count().unwrap_or(0)).map(move |mut rest| {
        let (mut sizes, mut position, mut stride) = (block.shape().iter().rev(), 0, 1);
        for (dim, whole_size) in whole.shape().iter().enumerate().rev() {
            let size = sizes.next().unwrap_or(&1);
            position += (offsets.get(dim).unwrap_or(0) + rest % size) * stride;
            (rest, stride) = (rest / size, stride * whole_size);
        }
        position as usize
    })
}

/// A copy of `dest` with another block at `offsets`. All strides are 1.
#[op(
    dialect = VectorDialect,
    format = "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)",
    traits(Pure),
    verify = InsertStridedSlice::verify_block,
    fold = InsertStridedSlice::simplify,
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

/// The most elements that a constant is spelled out to, to put a block into it.
const MAX_FOLDED_ELEMENTS: usize = 256;

impl InsertStridedSlice {
    fn simplify(self, ir: &mut Ir) -> Option<Mixed> {
        let (block, dest, ty) = (self.value_to_store(ir), self.dest(ir), self.dest_type(ir));
        let [new, old] = [block, dest].map(|value| value.constant_of::<DenseElementsAttr>(ir));
        let (new, old) = (new?, old?);
        if new.is_splat() && new.splat_value() == old.splat_value() {
            return Some(dest.into());
        }
        if old.len() > MAX_FOLDED_ELEMENTS || ty.is_scalable() {
            return None;
        }
        let mut elements: Vec<Attr> = old.iter().collect();
        let places = positions(ty, self.offsets(ir), self.value_to_store_type(ir));
        places.zip(new.iter()).for_each(|(at, element)| elements[at] = element);
        DenseElementsAttr::try_new(ty, &elements).ok().map(Mixed::from)
    }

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
