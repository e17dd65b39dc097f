//! Questions about the shape of a tensor.

use dialect_arith::Constant;
use ir_core::prelude::*;

/// Gives the size of one dimension, which must exist.
#[op(
    dialect = crate::TensorDialect,
    format = "attr-dict $source `,` $index `:` type($source)",
    traits(NoMemoryEffect),
)]
pub struct Dim {
    #[operand(shape_only)]
    source: And<Tensor, Not<ir_core::Rank<Tensor, 0>>>,
    #[operand]
    index: Index,
    #[result(exact, print_as = "dim")]
    result: Index,
}

#[model]
impl DimLike for Dim {
    fn measured(&self, ir: &Ir) -> Option<(Value, usize)> {
        Some((self.source(ir), self.index(ir).constant_int(ir)?.try_into().ok()?))
    }
}

impl Measure for Dim {
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value {
        let index = rw.value(Constant::index(dim as i64));
        rw.value(Self::build(source, index))
    }
}

/// Gives the number of dimensions.
#[op(dialect = crate::TensorDialect, format = "$tensor attr-dict `:` type($tensor)", traits(Pure))]
pub struct Rank {
    #[operand(shape_only)]
    tensor: Tensor,
    #[result(exact, print_as = "rank")]
    result: Index,
}
