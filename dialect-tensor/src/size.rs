//! Questions about the shape of a tensor.

use dialect_arith::{Constant, IndexCast};
use ir_core::prelude::*;
use ir_core::{DimLike, Measure, NonZeroRank};

use crate::{Extract, Reshape};

/// Gives the size of one dimension, which must exist.
#[op(
    dialect = crate::TensorDialect,
    format = "attr-dict $source `,` $index `:` type($source)",
    traits(NoMemoryEffect),
    fold = |op, ir| op.fold_size(ir),
    canonicalize(Dim::extract_from_shape),
)]
pub struct Dim {
    #[operand(shape_only)]
    source: NonZeroRank<Tensor>,
    #[operand]
    index: Index,
    #[result(exact, print_as = "dim")]
    result: Index,
}

impl Dim {
    fn extract_from_shape(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (shape, index) = (self.source(rw).defined_by::<Reshape>(rw)?.shape(rw), self.index(rw));
        let mut size = rw.value(Extract::build(shape, &[index]));
        if !size.ty(rw).is_index() {
            size = rw.value(IndexCast::build(size, Type::index()));
        }
        rw.replace(self, [size]);
        Some(())
    }
}

#[model]
impl DimLike for Dim {}

impl Measure for Dim {
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value {
        let index = rw.value(Constant::index(dim as i64));
        rw.value(Self::build(source, index))
    }
}

/// Gives the number of dimensions.
#[op(
    dialect = crate::TensorDialect,
    format = "$tensor attr-dict `:` type($tensor)",
    traits(Pure),
    fold = |op, ir| Some(Mixed::index(op.tensor_type(ir).rank()? as i64)),
)]
pub struct Rank {
    #[operand(shape_only)]
    tensor: Tensor,
    #[result(exact, print_as = "rank")]
    result: Index,
}
