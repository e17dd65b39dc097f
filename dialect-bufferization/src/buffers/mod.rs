//! The passes on programs that have buffers: freeing them, moving them, and making do with fewer.

pub(crate) mod deallocate;
mod flags;
pub(crate) mod footprint;
pub(crate) mod lifetimes;
mod pack;
pub(crate) mod placement;
pub(crate) mod plan;
pub(crate) mod reuse;
mod rotate;
pub(crate) mod signatures;
pub(crate) mod to_memref;

use ir_core::prelude::*;

pub(crate) use self::pack::{Item, pack};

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
