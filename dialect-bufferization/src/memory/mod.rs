//! Makes do with less memory and fewer allocations, once buffers have their frees.

mod lifetimes;
mod pack;
mod pipeline;
mod plan;
mod reuse;

use ir_core::prelude::*;

pub(crate) use self::lifetimes::byte_size;
pub(crate) use self::pack::{Item, pack};
pub use self::pipeline::{Bufferize, bufferize};
pub use self::plan::{PlanMemory, plan_memory};

/// Runs `work` on the body of each function that is `op` or in it, on all threads.
pub(crate) fn for_each_function(
    op: Op,
    ir: &mut Ir,
    work: impl Fn(Region, &mut Ir) -> Result + Sync,
) -> Result {
    let on_scope = |scope: Op, ir: &mut Ir| {
        let functions =
            std::iter::once(scope).chain(scope.regions(ir).iter().flat_map(|it| it.ops(ir)));
        // An isolated function is a scope of its own.
        let is_here = |op: &Op| {
            *op == scope || !(op.regions(ir).is_empty() || op.has_trait::<IsolatedFromAbove>(ir))
        };
        let functions =
            functions.filter(is_here).filter_map(|op| op.interface::<dyn FunctionLike>(ir));
        for function in functions.filter(|it| !it.is_declaration(ir)).collect::<Vec<_>>() {
            let location = function.op().location(ir);
            work(function.body_region(ir), ir).map_err(|error| error.or_at(location))?;
        }
        Ok(true)
    };
    op.for_each_scope(ir, &on_scope).map(drop)
}
