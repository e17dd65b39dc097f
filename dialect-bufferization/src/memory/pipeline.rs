//! `--bufferize`.

use ir_core::bufferize::{Layout, Options};
use ir_core::prelude::*;

/// Turns a whole program on tensors into one on buffers that frees what it allocates.
///
/// Functions take and return buffers with the identity layout. Dead buffers are reused, and
/// allocations leave loops, where that costs no peak memory.
#[pass(on = Module)]
#[non_exhaustive]
pub struct Bufferize;

impl Pass for Bufferize {
    fn initialize(&mut self, context: &Context) -> Result {
        Options::linked().load_dialects(context)
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        bufferize(op, ir, &Options::linked())
    }
}

/// Does what [`Bufferize`] does. Of `options` it overrides those about function boundaries and lifetimes.
pub fn bufferize(op: Op, ir: &mut Ir, options: &Options) -> Result {
    let mut options = options.clone();
    options.function_boundaries = true;
    options.boundary_layout = Layout::Identity;
    options.short_lifetimes = true;
    crate::one_shot_bufferize(op, ir, &options)?;
    // Deallocation would copy these, since a caller owns what it is given back.
    crate::signatures::drop_equivalent_results(op, ir, Type::is_memref);
    crate::deallocate(op, ir, &options)?;
    super::for_each_function(op, ir, |body, ir| {
        super::reuse::reuse(body, ir);
        Ok(())
    })
}
