//! Taking a part of a tensor.

use ir_core::prelude::*;

/// Gives a [`Slice`] of `source`. Its type may leave out dimensions of size one.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `` custom<DynamicIndexList>($offsets, $static_offsets) \
              custom<DynamicIndexList>($sizes, $static_sizes) \
              custom<DynamicIndexList>($strides, $static_strides) \
              attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = |op, ir| check_slice(&op, ir, op.source_type(ir), op.result_type(ir)),
)]
pub struct ExtractSlice {
    #[operand]
    source: RankedTensor,
    #[operand]
    offsets: Vec<Index>,
    #[operand]
    sizes: Vec<Index>,
    #[operand]
    strides: Vec<Index>,
    #[attr]
    static_offsets: Vec<i64>,
    #[attr]
    static_sizes: Vec<i64>,
    #[attr]
    static_strides: Vec<i64>,
    #[result(view_of = source, same_element = source, print_as = "extracted_slice")]
    result: RankedTensor,
}

#[model]
impl SliceLike for ExtractSlice {
    fn slice_fields(&self) -> SliceFields {
        SliceFields::starting_at(Self::OFFSETS, Self::STATIC_OFFSETS)
    }
}

impl ExtractSlice {
    /// Describes a slice of the type `ty`, whose shape is [`Slice::shape`], or that less some sizes of one.
    pub fn of_slice(source: Value, slice: &Slice, ty: RankedTensorType) -> ExtractSliceBuilder {
        let [offsets, sizes, strides] = slice.split();
        Self::build(source, &offsets.1, &sizes.1, &strides.1, &offsets.0, &sizes.0, &strides.0, ty)
    }
}

/// Checks that the slice of `op` lies in `whole`, and has the shape of `part`.
pub(crate) fn check_slice(
    op: &impl SliceLike,
    ir: &Ir,
    whole: RankedTensorType,
    part: RankedTensorType,
) -> Result {
    op.verify_within(ir, whole.shape())?;
    let [_, sizes, _] = op.static_slice(ir);
    ensure!(
        sizes == part.shape() || dropped_dims(sizes, part.shape()).is_some(),
        "needs the slice to be {}, or that less sizes of one, found {part}",
        whole.with_shape(sizes)
    );
    Ok(())
}
