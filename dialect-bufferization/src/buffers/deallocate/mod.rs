//! Frees each buffer once, right after its last use.
//!
//! At any time an allocation has exactly one *owner*: the value through which it will be freed. Other
//! values that may be the same memory *borrow* it, and an owner is freed as soon as neither it nor a
//! borrower is live. Where control flow merges, ownership moves along the edge to the phi:
//!
//! ```text
//! %r, %owned = scf.if %c {
//!   %a = memref.alloc()
//!   scf.yield %a, %true        // %r takes %a over
//! } else {
//!   scf.yield %arg, %false     // %r borrows the caller's buffer
//! }
//! scf.if %owned { memref.dealloc %r }
//! ```
//!
//! As there is one owner, no free has to ask whether two buffers are the same. A phi needs a flag at
//! run time only if it owns its memory on some edges and borrows it on others.
//!
//! [`graph`] makes a node of each value that may own or choose memory, [`liveness`] finds where those
//! are last used, [`ownership`] decides, and [`emit`] changes the function.

mod consumed;
mod emit;
mod graph;
mod liveness;
mod merges;
mod ownership;
mod passes;
mod prepare;
mod runtime;

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use self::consumed::call_operands_among;
use self::graph::Graph;
use self::liveness::Liveness;
pub use self::passes::{BufferDeallocationPipeline, BufferDeallocationSimplification};
pub use self::passes::{ExpandRealloc, OwnershipBasedBufferDeallocation};
pub(crate) use self::runtime::{duplicate, free};

/// Does what [`BufferDeallocationPipeline`] does, with the allocations, frees and copies of `options`.
pub fn deallocate(op: Op, ir: &mut Ir, options: &Options) -> Result {
    add_frees(op, ir, options, Unfreed::Warn)
}

/// What is said of a buffer that cannot be freed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unfreed {
    Warn,
    /// Nothing, since the program has been deallocated before.
    Ignore,
}

pub(crate) fn add_frees(op: Op, ir: &mut Ir, options: &Options, unfreed: Unfreed) -> Result {
    load_dialects(ir.context(), options)?;
    let consumed = consumed::call_operands(op, ir)?;
    super::for_each_function(op, ir, |body, ir| add_frees_in(body, ir, &consumed, options, unfreed))
}

/// Deallocates one function, whose calls free the operands in `consumed`.
pub(crate) fn add_frees_in(
    body: Region,
    ir: &mut Ir,
    consumed: &FxHashSet<Use>,
    options: &Options,
    unfreed: Unfreed,
) -> Result {
    prepare::prepare(body, ir, options)?;
    let mut graph = Graph::of(body, ir, consumed)?;
    if unfreed == Unfreed::Warn {
        graph.warnings.drain(..).for_each(|warning| ir.context().emit(warning));
    }
    let plan = ownership::decide(body, ir, &graph, &Liveness::of(body, ir, &graph))?;
    emit::apply(&plan, body, ir, &graph, options)
}

/// Loads the dialects that deallocation creates, which it cannot do once threads are at work.
pub(crate) fn load_dialects(context: &Context, options: &Options) -> Result {
    let ours = [dialect_cf::Cf::DEF, dialect_scf::Scf::DEF, crate::Bufferization::DEF];
    ours.iter().chain(&options.creates).try_for_each(|dialect| context.load_def(dialect))
}
