//! The `bufferization` dialect, and the passes that turn tensors into buffers and then free those.
//!
//! [`bufferize`] does all of it for a whole program. Its steps are [`one_shot_bufferize`], which decides
//! which writes are in place, and [`deallocate`]. [`plan_memory`] then packs the buffers into an arena.
//! Each is also a pass, which a tool has as soon as it links this crate.

mod alias;
mod attributes;
mod buffers;
mod func_bufferize;
mod models;
mod one_shot;
mod ops;
mod pipeline;
mod report;

use ir_core::prelude::*;

pub use self::alias::Overlap;
pub use self::attributes::{
    ACCESS, BUFFER_LAYOUT, MANUAL_DEALLOCATION, RETURNS_ARGUMENT, WRITABLE,
};
pub use self::buffers::deallocate::{BufferDeallocationPipeline, BufferDeallocationSimplification};
pub use self::buffers::deallocate::{ExpandRealloc, OwnershipBasedBufferDeallocation, deallocate};
pub use self::buffers::placement::{BufferHoisting, BufferLoopHoisting};
pub use self::buffers::placement::{OptimizeAllocationLiveness, PromoteBuffersToStack};
pub use self::buffers::plan::{PlanMemory, plan_memory};
pub use self::buffers::signatures::{BufferResultsToOutParams, DropEquivalentBufferResults};
pub use self::buffers::to_memref::{BufferizationLowerDeallocations, ConvertBufferizationToMemref};
pub use self::func_bufferize::{FuncBufferize, bufferize_type_converter};
pub use self::one_shot::{ArgumentSummary, ResultSource, ResultSummary, Summaries, Summary};
pub use self::one_shot::{EliminateEmptyTensors, EmptyTensorToAllocTensor};
pub use self::one_shot::{OneShotBufferize, one_shot_bufferize, prepare_tensors};
pub use self::ops::*;
pub use self::pipeline::{Bufferize, bufferize};
pub use self::report::{CopyReason, ExplainCopies, MemoryReport, memory_report};

/// The ops that stand between tensors and buffers.
#[dialect(
    name = "bufferization",
    trusted_syntax,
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
