//! Ops that give the same bits another type.

use ir_core::Extent;
use ir_core::prelude::*;
use ir_core::traits::ShapeCast;

use crate::{Empty, ExtractSlice, Pad};

/// Adds or forgets static facts about a rank or sizes. The new facts must hold.
#[op(
    dialect = crate::TensorDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(ShapeCast),
    fold = |op, ir| op.fold_shape_cast(ir),
    canonicalize(Cast::refine_producer),
)]
pub struct Cast {
    #[operand]
    source: Tensor,
    #[result(view_of = source, same_shape = source, same_element = source, print_as = "cast")]
    dest: Tensor,
}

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
        } else {
            (producer.is::<Pad>(rw) && source.single_use(rw).is_some())
                .then(|| source.set_type(rw, ty))?;
            source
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
    traits(Pure),
    verify = Bitcast::verify_widths,
    fold = Bitcast::fold_chain,
)]
pub struct Bitcast {
    #[operand(read)]
    source: Tensor<Or<AnyInteger, AnyFloat>>,
    #[result(same_shape = source)]
    dest: Tensor<Or<AnyInteger, AnyFloat>>,
}

impl Bitcast {
    fn verify_widths(self, ir: &Ir) -> Result {
        let (source, dest) = (self.source_type(ir).element(), self.dest_type(ir).element());
        ensure!(
            source.bit_width() == dest.bit_width(),
            "needs elements of one width, found {source} and {dest}"
        );
        Ok(())
    }

    fn fold_chain(self, ir: &mut Ir) -> Option<Folded> {
        let ty = self.dest_type(ir);
        if self.source_type(ir) == ty {
            return Some(self.source(ir).into());
        }
        let earlier = self.source(ir).defined_by::<Self>(ir).filter(|&it| it != self)?.source(ir);
        earlier.ty(ir).has_compatible_shape(ty).then(|| self.set_source(ir, earlier))?;
        Some(Folded::InPlace)
    }
}
