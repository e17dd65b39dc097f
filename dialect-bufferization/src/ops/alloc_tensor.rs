//! Tensors whose buffers the program allocates and frees itself.

use ir_core::prelude::*;

use crate::Bufferization;

/// A tensor in a new buffer: a copy of another tensor, or one with undefined contents.
#[op(
    dialect = Bufferization,
    format = "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)?
              attr-dict `:` type($result)",
    verify = AllocTensor::verify_sizes,
    evaluate = |dynamic_sizes: Vec<i64>, copy: Option<Elements>, result| {
        copy.map_or_else(|| Elements::new(result.element_or_self(), &result.shape_with(&dynamic_sizes)), Ok)
    },
    canonicalize(AllocTensor::inline_sizes),
)]
pub struct AllocTensor {
    #[operand]
    dynamic_sizes: Vec<Index>,
    #[operand(same_type = result)]
    copy: Option<Tensor>,
    /// How many elements of a sparse tensor are expected not to be zero.
    #[operand]
    size_hint: Option<Index>,
    #[attr]
    memory_space: Option<Attr>,
    #[result]
    result: Tensor,
}

impl AllocTensor {
    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, Self::DYNAMIC_SIZES, dialect_tensor::Cast::create)
    }

    fn verify_sizes(self, ir: &Ir) -> Result {
        let (ty, found) = (self.result(ir).ty(ir), self.dynamic_sizes(ir).len());
        ensure!(ty.rank().is_some(), "cannot allocate {ty}, which has no rank");
        match (self.copy(ir), ty.dynamic_dim_count()) {
            (Some(_), _) => ensure!(found == 0, "takes its sizes from the copy, so needs none"),
            (None, needed) => {
                ensure!(found == needed, "needs {needed} sizes for {ty}, found {found}")
            }
        }
        Ok(())
    }
}

/// Frees the buffer of a tensor, if the function has allocated that and no longer needs it.
#[op(dialect = Bufferization, format = "$tensor attr-dict `:` type($tensor)", evaluate = || ())]
pub struct DeallocTensor {
    #[operand]
    tensor: Tensor,
}
