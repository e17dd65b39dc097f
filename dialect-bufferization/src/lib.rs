//! The `bufferization` dialect, and the passes that turn tensors into buffers.

mod attributes;
mod ops;

use ir_core::prelude::*;

pub use self::attributes::{ACCESS, BUFFER_LAYOUT, MANUAL_DEALLOCATION, WRITABLE};
pub use self::ops::*;

/// The ops that stand between tensors and buffers.
#[dialect(
    name = "bufferization",
    requires(dialect_arith::Arith, dialect_memref::MemRefDialect, dialect_tensor::TensorDialect)
)]
pub struct Bufferization;

#[model]
impl Inlining for Bufferization {
    /// `restrict` promises that the function makes no other tensor of the buffer, but the caller may.
    fn may_copy(&self, op: Op, ir: &Ir, _: Region) -> bool {
        !op.cast::<ToTensor>(ir).is_some_and(|op| op.restrict(ir))
    }
}
