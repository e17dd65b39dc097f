//! Taking a part of a tensor.

use ir_core::prelude::*;
use ir_core::{SliceFields, dropped_dims, without_dropped};

use crate::create::resized_splat;
use crate::{Cast, InsertSlice};

/// Gives a [`Slice`] of `source`. Its type may leave out dimensions of size one.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `` custom<DynamicIndexList>($offsets, $static_offsets) \
              custom<DynamicIndexList>($sizes, $static_sizes) \
              custom<DynamicIndexList>($strides, $static_strides) \
              attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = |op, ir| check_slice(&op, ir, op.source_type(ir), op.result_type(ir)),
    fold = ExtractSlice::fold_known,
    canonicalize(ExtractSlice::make_static),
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

    /// Creates the same op for `ty`, which refines its type, unless that is out of bounds.
    pub(crate) fn refined(self, rw: &mut Rewriter<'_>, ty: RankedTensorType) -> Option<Value> {
        let (source, mut slice) = (self.source(rw), self.slice(rw));
        refine_sizes(&mut slice, self.result_type(rw), ty);
        slice
            .fits(self.source_type(rw).shape())
            .then(|| rw.value(Self::of_slice(source, &slice, ty)))
    }

    fn fold_known(self, ir: &mut Ir) -> Option<Mixed> {
        let (source, ty) = (self.source(ir), self.result(ir).ty(ir));
        if let Some(splat) = resized_splat(source, ty, ir) {
            return Some(splat.into());
        }
        if source.ty(ir) == ty && self.slice(ir).covers(ir, source) {
            return Some(source.into());
        }
        let insert =
            source.defined_by::<InsertSlice>(ir).filter(|it| it.source(ir).ty(ir) == ty)?;
        insert.slice(ir).is_same(ir, &self.slice(ir)).then(|| insert.source(ir).into())
    }

    /// Takes up constant operands, and what a cast of the source forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (slice, source, ty) = more_static(&self, rw, self.source(rw), self.result_type(rw))?;
        self.set_source(rw, source);
        self.set_slice(rw, &slice);
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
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

/// The slice of `op`, the tensor `whole` that it is a slice of, and the type of the `part`, if a
/// constant operand or a cast of `whole` makes them more static. Nothing is taken out of bounds.
pub(crate) fn more_static(
    op: &impl SliceLike,
    ir: &Ir,
    whole: Value,
    part: RankedTensorType,
) -> Option<(Slice, Value, RankedTensorType)> {
    let (mut slice, earlier) = (op.slice(ir), whole.more_static(ir));
    (slice.inline_constants(ir) || earlier.is_some()).then_some(())?;
    let whole = earlier.unwrap_or(whole);
    slice.fits(whole.ty(ir).shape()?).then_some(())?;
    let dropped = dropped_dims(op.static_slice(ir)[1], part.shape())?;
    let part = part.with_shape(&without_dropped(&slice.shape(), &dropped));
    Some((slice, whole, part))
}

/// Changes the sizes of a slice whose part has the type `old` to those of `new`, which refines it.
pub(crate) fn refine_sizes(slice: &mut Slice, old: RankedTensorType, new: RankedTensorType) {
    let dynamic = slice.sizes.iter_mut().filter(|size| size.as_value().is_some());
    for (size, dim) in dynamic.zip(old.dynamic_dims()) {
        *size = new.static_size(dim).map_or(*size, Mixed::index);
    }
}
