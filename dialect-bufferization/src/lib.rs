//! The `bufferization` dialect, and the passes that turn tensors into buffers.

mod attributes;
mod bufferize;
mod call_graph;
mod deallocate;
mod empty_tensors;
mod explain;
mod flow;
mod memory;
mod one_shot;
mod ops;
mod placement;
mod reason;
mod report;
mod signatures;
mod to_memref;

use ir_core::prelude::*;

pub use self::attributes::{ACCESS, BUFFER_LAYOUT, MANUAL_DEALLOCATION, WRITABLE};
pub use self::bufferize::add_indices;
pub use self::deallocate::{BufferDeallocationPipeline, deallocate};
pub use self::empty_tensors::{EliminateEmptyTensors, EmptyTensorToAllocTensor};
pub use self::explain::ExplainCopies;
pub use self::memory::{Bufferize, PlanMemory, bufferize, plan_memory};
pub use self::one_shot::{ArgumentSummary, ResultSource, ResultSummary, Summaries, Summary};
pub use self::one_shot::{OneShotBufferize, one_shot_bufferize};
pub use self::ops::*;
pub use self::placement::{BufferHoisting, BufferLoopHoisting, PromoteBuffersToStack};
pub use self::reason::CopyReason;
pub use self::report::{MemoryReport, memory_report};
pub use self::signatures::{BufferResultsToOutParams, DropEquivalentBufferResults};
pub use self::to_memref::ConvertBufferizationToMemref;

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
