//! Ops that give the same bits another type.

use ir_core::prelude::*;
use ir_core::{Extent, ShapeCasting};

use crate::{Empty, ExtractSlice, Pad, TensorDialect};

/// Adds or forgets static facts about a rank or sizes. The new facts must hold.
#[op(dialect = TensorDialect, family = ShapeCasting<Tensor>, canonicalize(Cast::refine_producer))]
pub struct Cast;

impl Cast {
    /// `value` with the type `ty`: itself, or a new cast of it.
    pub fn create(rw: &mut Rewriter<'_>, value: Value, ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        if value.ty(rw) == ty { value } else { rw.value(Self::build(value, ty)) }
    }

    /// An op that can give the more static type by itself needs no cast.
    fn refine_producer(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (source, ty) = (self.source(rw), self.dest_type(rw).cast::<RankedTensorType>()?);
        let producer = source.defining_op(rw).filter(|_| ty.refines(source.ty(rw)))?;
        let refined = if let Some(empty) = producer.cast::<Empty>(rw) {
            empty.refined(rw, ty)
        } else if let Some(slice) = producer.cast::<ExtractSlice>(rw) {
            slice.refined(rw, ty)?
        } else if producer.is::<Pad>(rw) && source.single_use(rw).is_some() {
            source.set_type(rw, ty);
            source
        } else {
            return None;
        };
        rw.replace(self, [refined]);
        Some(())
    }
}

/// `ty` with the static sizes of `shape` too, unless they contradict it.
pub(crate) fn merge_shape(ty: RankedTensorType, shape: &[i64]) -> Option<RankedTensorType> {
    let merge = |(&old, &new): (&i64, &i64)| match Extent(new).known() {
        Some(size) => (size >= 0 && Extent(size).refines(Extent(old))).then_some(size),
        None => Some(old),
    };
    Some(ty.with_shape(&ty.shape().iter().zip(shape).map(merge).collect::<Option<Vec<_>>>()?))
}

/// Takes the bits of each element for a number of another type of the same width.
#[op(
    dialect = crate::TensorDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(NoMemoryEffect),
    verify = |op, ir| {
        let (from, to) = (op.source_type(ir).element(), op.dest_type(ir).element());
        ensure!(from.bit_width() == to.bit_width(), "needs elements of one width, found {from} and {to}");
        Ok(())
    },
    speculatable = |op, ir| op.source_type(ir).shape() == op.dest_type(ir).shape(),
    evaluate = |source: Elements, dest: ShapedType| {
        source.reinterpret::<Datum>(0, dest.element(), &[])?.with_layout(0, source.sizes(), source.strides())
    },
)]
pub struct Bitcast {
    #[operand(read)]
    source: Tensor<Or<AnyInteger, AnyFloat>>,
    #[result(same_shape = source)]
    dest: Tensor<Or<AnyInteger, AnyFloat>>,
}

rules! {
    canonicalize = TensorDialect;

    idle_bitcast: Bitcast(x) { dest_type } if x.ty(ir) == *dest_type => x;
    merge_bitcasts: Bitcast(Bitcast(x)) { dest_type } if x.ty(ir).has_compatible_shape(dest_type)
        => Bitcast(x, _);
}
