//! Frees each buffer once, right after its last use.
//!
//! At any time an allocation has exactly one *owner*: the value through which it will be freed. An
//! owner is freed as soon as no live value may be its memory. Where control flow merges, ownership
//! moves along the edge to the value that is made there, so no free ever asks whether two buffers
//! are one. A merged value needs a flag at run time only if it owns its memory on some edges and
//! borrows it on others.
//!
//! [`graph`] finds which values may be which memory, [`liveness`] where they are last used,
//! [`ownership`] decides, and [`emit`] changes the function.

mod consumed;
mod emit;
mod graph;
mod liveness;
mod merges;
mod ownership;
mod prepare;
mod runtime;

use ir_core::bufferize::Options;
use ir_core::prelude::*;

pub(crate) use self::consumed::call_operands_among;
use self::graph::Graph;
pub(crate) use self::graph::{freed_by, is_allocated_by, may_hold_address, viewed};
use self::liveness::Liveness;
pub(crate) use self::runtime::{duplicate, free};

/// Frees each buffer once, right after its last use.
///
/// A function never frees its arguments, and its caller owns what it returns. Buffers that the
/// program frees itself are left alone.
#[pass(creates(
    dialect_arith::Arith,
    dialect_cf::Cf,
    dialect_memref::MemRefDialect,
    dialect_scf::Scf
))]
#[non_exhaustive]
pub struct BufferDeallocationPipeline {
    /// Has no effect: private functions follow the same convention as public ones.
    pub private_function_dynamic_ownership: bool,
}

impl Pass for BufferDeallocationPipeline {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        deallocate(op, ir, &Options::linked())
    }
}

/// Does what [`BufferDeallocationPipeline`] does, with the allocations, frees and copies of `options`.
pub fn deallocate(op: Op, ir: &mut Ir, options: &Options) -> Result {
    let context = ir.context().clone();
    let ours = [dialect_cf::Cf::DEF, dialect_scf::Scf::DEF, crate::Bufferization::DEF];
    ours.iter().chain(&options.creates).try_for_each(|dialect| context.load_def(dialect))?;
    let consumed = consumed::call_operands(op, ir);
    crate::memory::for_each_function(op, ir, |body, ir| {
        prepare::prepare(body, ir, options)?;
        let graph = Graph::of(body, ir, &consumed)?;
        let plan = ownership::decide(body, ir, &graph, &Liveness::of(body, ir, &graph))?;
        emit::apply(&plan, body, ir, &graph, options)
    })
}
