//! Questions about the shape of a tensor.

use dialect_arith::{Constant, IndexCast};
use ir_core::prelude::*;
use ir_core::{Dimension, NonZeroRank};

use crate::{Extract, Reshape};

/// Gives the size of one dimension, which must exist.
#[op(dialect = crate::TensorDialect, family = Dimension<NonZeroRank<Tensor>>)]
pub struct Dim;

rules! {
    canonicalize = crate::TensorDialect;

    dim_of_reshape: Dim(Reshape(_, shape), dim) if shape.ty(ir).element_or_self().is_index()
        => Extract(shape, [dim]);
    dim_of_reshape_to_integers: Dim(Reshape(_, shape), dim) if !shape.ty(ir).element_or_self().is_index()
        => IndexCast(Extract(shape, [dim]), _);
}

impl Measure for Dim {
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value {
        Self::build(source, Constant::index(dim as i64).value(rw)).value(rw)
    }
}

/// Gives the number of dimensions.
#[op(
    dialect = crate::TensorDialect,
    format = "$tensor attr-dict `:` type($tensor)",
    traits(Pure),
    evaluate = |tensor: Elements| tensor.sizes().len(),
    fold = |op, ir| Some(Mixed::index(op.tensor_type(ir).rank()? as i64)),
)]
pub struct Rank {
    #[operand(shape_only)]
    tensor: Tensor,
    #[result(exact, print_as = "rank")]
    result: Index,
}
