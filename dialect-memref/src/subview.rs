//! A view of a part of a buffer.

use ir_core::prelude::*;
use ir_core::{Extent, Sliced, StridedLayoutAttr, dropped_dims, without_dropped};

use crate::constraints::check_same_space;
use crate::{Cast, StridedMemRef};

/// Gives a view of a [`Slice`] of `source`. Its type may leave out dimensions of size one.
#[op(
    dialect = crate::MemRefDialect,
    name = "subview",
    format = "$source `` $part attr-dict `:` type($source) `to` type($result)",
    traits(NoMemoryEffect),
    verify_signature = SubView::verify_result,
    speculatable = |op, ir| op.slice(ir).is_within(op.source_type(ir).shape()),
    evaluate = |op, ir, source: Elements, offsets, sizes, strides| {
        source.slice(&offsets, &sizes, &strides)?.without_dims(&op.dropped_dims(ir).unwrap_or_default())
    },
    canonicalize(SubView::make_static),
)]
pub struct SubView {
    #[operand]
    source: StridedMemRef,
    #[family]
    part: Sliced,
    #[result(view_of = source, same_element = source, print_as = "subview")]
    result: StridedMemRef,
}

#[model]
impl SliceLike for SubView {}

#[model]
impl ResultSizes for SubView {
    fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed> {
        result.ty(ir).sizes_with(self.dynamic_sizes(ir)).get(dim).copied()
    }
}

impl SubView {
    /// Describes a view of the type `ty`, which [`infer_type`](Self::infer_type) gives.
    pub fn of_slice(source: Value, slice: &Slice, ty: MemRefType) -> SubViewBuilder {
        Self::build(source, &slice.offsets, &slice.sizes, &slice.strides, ty)
    }

    /// Creates a view whose type is inferred. `None`, where [`infer_type`](Self::infer_type) gives that.
    pub fn create(
        rw: &mut Rewriter<'_>,
        source: Value,
        slice: &Slice,
        shape: &[i64],
    ) -> Option<Value> {
        let ty = Self::infer_type(source.ty(rw).cast::<MemRefType>()?, slice, shape)?;
        Some(rw.value(Self::of_slice(source, slice, ty)))
    }

    /// The type of a view of `slice`, if `source` is strided and `shape` is [`Slice::shape`], or that
    /// less some sizes of one.
    pub fn infer_type(source: MemRefType, slice: &Slice, shape: &[i64]) -> Option<MemRefType> {
        Self::type_without(source, slice, &dropped_dims(&slice.shape(), shape)?)
    }

    fn type_without(source: MemRefType, slice: &Slice, dropped: &[bool]) -> Option<MemRefType> {
        let [offsets, sizes, strides] = slice.split().map(|list| list.0);
        let (strides, offset) = sliced_layout(source, &offsets, &strides)?;
        let (shape, strides) =
            (without_dropped(&sizes, dropped), without_dropped(&strides, dropped));
        let layout = StridedLayoutAttr::new(&strides, offset).into();
        MemRefType::from_parts(&shape, source.element(), Some(layout), source.memory_space()).ok()
    }

    /// For each dimension of the source, whether the result leaves it out. `None` if the op is invalid.
    pub fn dropped_dims(self, ir: &Ir) -> Option<Vec<bool>> {
        let ([offsets, sizes, strides], result) = (self.static_slice(ir), self.result_type(ir));
        let (strides, _) = sliced_layout(self.source_type(ir), offsets, strides)?;
        // The strides tell which of several dimensions of size one stays.
        let mut kept = result.shape().iter().zip(result.strides_and_offset()?.0).peekable();
        let is_dropped = |dim: (&i64, &i64)| match kept.next_if(|kept| *kept == dim) {
            Some(_) => Some(false),
            None => (*dim.0 == 1).then_some(true),
        };
        let dropped = sizes.iter().zip(&strides).map(is_dropped).collect::<Option<_>>()?;
        kept.next().is_none().then_some(dropped)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (source, result) = (self.source_type(ir), self.result_type(ir));
        self.verify_within(ir, source.shape())?;
        check_same_space(*source, *result)?;
        let [offsets, _, strides] = self.static_slice(ir);
        let offset = sliced_layout(source, offsets, strides).map(|layout| layout.1);
        if offset == result.strides_and_offset().map(|layout| layout.1)
            && self.dropped_dims(ir).is_some()
        {
            return Ok(());
        }
        let slice = self.slice(ir);
        let infer = |shape: &[i64]| Self::infer_type(source, &slice, shape);
        match infer(result.shape()).or_else(|| infer(&slice.shape())) {
            Some(wanted) => bail!("`result` must be {wanted}, found {result}"),
            None => bail!("cannot give {result}"),
        }
    }

    /// Takes up constant operands, and what a cast of the source forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (mut slice, earlier) = (self.slice(rw), self.source(rw).more_static(rw));
        let source = earlier.or(slice.inline_constants(rw).then(|| self.source(rw)))?;
        let whole = source.ty(rw).cast::<MemRefType>().filter(|whole| slice.fits(whole.shape()))?;
        let ty = Self::type_without(whole, &slice, &self.dropped_dims(rw)?)?;
        ty.can_cast_to(self.result_type(rw)).then(|| {
            self.set_source(rw, source);
            self.set_slice(rw, &slice);
            rw.retype(self.result(rw), ty, Cast::create);
        })
    }
}

rules! {
    canonicalize = crate::MemRefDialect;

    whole_subview: SubView(x, ..) { slice, result_type }
        if x.ty(ir).can_cast_to(result_type) && slice.covers(ir, x) => Cast::create(rw, x, result_type);
}

/// The strides and the offset of a slice of `source`.
fn sliced_layout(source: MemRefType, offsets: &[i64], steps: &[i64]) -> Option<(Vec<i64>, i64)> {
    let (strides, offset) = source.strides_and_offset()?;
    let scale = |(&factor, &stride): (&i64, &i64)| Extent(factor) * Extent(stride);
    let offset = Extent(offset) + offsets.iter().zip(strides).map(scale).sum();
    Some((steps.iter().zip(strides).map(|pair| scale(pair).0).collect(), offset.0))
}
