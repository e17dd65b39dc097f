//! The passes that MLIR's pipelines run on `tensor.empty` before they bufferize.

use dialect_tensor::Empty;
use ir_core::prelude::*;

use crate::{AllocTensor, Bufferization};

/// Replaces an empty tensor by the slice that the result computed in it is inserted into.
#[pass(creates(Bufferization))]
pub struct EliminateEmptyTensors;

impl Pass for EliminateEmptyTensors {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        super::eliminate_empty_tensors(op, ir)
    }
}

/// Replaces each `tensor.empty` by a `bufferization.alloc_tensor`.
#[pass(creates(Bufferization))]
pub struct EmptyTensorToAllocTensor;

impl Pass for EmptyTensorToAllocTensor {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        op.walk_mut(ir, |op, rw| {
            if let Some(empty) = op.cast::<Empty>(rw) {
                rw.replace_with(
                    op,
                    AllocTensor::build(empty.dynamic_sizes(rw), empty.result_type(rw)),
                );
            }
            Ok(())
        })
    }
}
