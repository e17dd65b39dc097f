//! Taking a part of a tensor.

use ir_core::prelude::*;
use ir_core::{Sliced, dropped_dims, without_dropped};

use crate::create::resized_splat;
use crate::{Cast, InsertSlice};

/// Gives a [`Slice`] of `source`. Its type may leave out dimensions of size one.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `` $part attr-dict `:` type($source) `to` type($result)",
    traits(NoMemoryEffect),
    verify_signature = |op, ir| check_slice(op.part(), ir, op.source_type(ir), op.result_type(ir)),
    speculatable = |op, ir| op.slice(ir).is_within(op.source_type(ir).shape()),
    evaluate = |op, ir, source: Elements, offsets, sizes, strides, result| {
        reduced(source.slice(&offsets, &sizes, &strides)?, op.static_sizes(ir), result)
    },
    fold = ExtractSlice::fold_known,
    canonicalize(ExtractSlice::make_static),
)]
pub struct ExtractSlice {
    #[operand]
    source: RankedTensor,
    #[family]
    part: Sliced,
    #[result(view_of = source, same_element = source, print_as = "extracted_slice")]
    result: RankedTensor,
}

#[model]
impl SliceLike for ExtractSlice {}

#[model]
impl ResultSizes for ExtractSlice {
    fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed> {
        result.ty(ir).sizes_with(self.dynamic_sizes(ir)).get(dim).copied()
    }
}

impl ExtractSlice {
    /// Describes a slice of the type `ty`, whose shape is [`Slice::shape`], or that less some sizes of one.
    pub fn of_slice(source: Value, slice: &Slice, ty: RankedTensorType) -> ExtractSliceBuilder {
        Self::build(source, &slice.offsets, &slice.sizes, &slice.strides, ty)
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
        let (slice, source, ty) =
            more_static(self.part(), rw, self.source(rw), self.result_type(rw))?;
        self.set_source(rw, source);
        self.set_slice(rw, &slice);
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

/// Checks that the slice of `op` lies in `whole`, and has the shape of `part`.
pub(crate) fn check_slice(
    op: Sliced,
    ir: &Ir,
    whole: RankedTensorType,
    part: RankedTensorType,
) -> Result {
    op.verify_within(ir, whole.shape())?;
    let sizes = op.static_sizes(ir);
    ensure!(
        sizes == part.shape() || dropped_dims(sizes, part.shape()).is_some(),
        "needs the slice to be {}, or that less sizes of one, found {part}",
        whole.with_shape(sizes)
    );
    Ok(())
}

/// A slice of these static `sizes`, without the dimensions that the type `part` leaves out.
pub(crate) fn reduced(slice: Elements, sizes: &[i64], part: Type) -> Result<Elements> {
    let dropped = dropped_dims(sizes, part.shape().unwrap_or_default());
    slice.without_dims(&dropped.unwrap_or_default())
}

/// The slice of `op`, the tensor `whole` that it is a slice of, and the type of the `part`, if a
/// constant operand or a cast of `whole` makes them more static. Nothing is taken out of bounds.
pub(crate) fn more_static(
    op: Sliced,
    ir: &Ir,
    whole: Value,
    part: RankedTensorType,
) -> Option<(Slice, Value, RankedTensorType)> {
    let earlier = whole.more_static(ir);
    if earlier.is_none() && op.operands(ir).iter().all(|it| it.constant_int(ir).is_none()) {
        return None;
    }
    let (mut slice, whole) = (op.slice(ir), earlier.unwrap_or(whole));
    if !(slice.inline_constants(ir) || earlier.is_some()) || !slice.fits(whole.ty(ir).shape()?) {
        return None;
    }
    let dropped = dropped_dims(op.static_sizes(ir), part.shape())?;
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
