//! Deallocation, under the names by which pipelines ask for it and for its steps.

use dialect_memref::Realloc;
use ir_core::bufferize::Options;
use ir_core::prelude::*;

use super::{deallocate, load_dialects, prepare};
use crate::{Bufferization, Dealloc};

/// Frees each buffer once, right after its last use.
///
/// A function never frees its arguments, and its caller owns what it returns. Buffers that the
/// program frees itself are left alone.
#[pass]
#[non_exhaustive]
pub struct BufferDeallocationPipeline {
    /// Has no effect: private functions follow the same convention as public ones.
    pub private_function_dynamic_ownership: bool,
}

impl Pass for BufferDeallocationPipeline {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        deallocate(op, ir, &Options::linked())
    }
}

/// Does all that `--buffer-deallocation-pipeline` does.
#[pass]
#[non_exhaustive]
pub struct OwnershipBasedBufferDeallocation {
    /// Has no effect: private functions follow the same convention as public ones.
    pub private_function_dynamic_ownership: bool,
}

impl Pass for OwnershipBasedBufferDeallocation {
    fn initialize(&mut self, context: &Context) -> Result {
        load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        deallocate(op, ir, &Options::linked())
    }
}

/// Shortens the lists of each `bufferization.dealloc`. Deallocation itself makes no such op.
#[pass(creates(Bufferization))]
pub struct BufferDeallocationSimplification;

impl Pass for BufferDeallocationSimplification {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        op.walk_mut(ir, |op, rw| {
            if let Some(dealloc) = op.cast::<Dealloc>(rw) {
                dealloc.shorten(rw);
            }
            Ok(())
        })
    }
}

/// Spells out each `memref.realloc` as an allocation, a copy and a free.
#[pass(creates(Bufferization))]
#[non_exhaustive]
pub struct ExpandRealloc {
    /// Whether the old buffer is freed. If not, that is left to deallocation.
    #[option(default = true)]
    pub emit_deallocs: bool,
}

impl Pass for ExpandRealloc {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut options = Options::linked();
        op.walk_mut(ir, |op, rw| {
            let Some(realloc) = op.cast::<Realloc>(rw) else { return Ok(()) };
            options.alignment = realloc.alignment(rw).map(i64::cast_unsigned);
            let (old, new) = (realloc.source(rw), prepare::resized(rw, realloc, &options)?);
            if self.emit_deallocs {
                options.deallocate(rw, old)?;
            }
            rw.replace(op, new);
            Ok(())
        })
    }
}
