//! `--bufferize`.

use ir_core::bufferize::{Layout, Options};
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::attributes::{WRITABLE, find};
use crate::buffers::signatures::{donate_arguments, drop_equivalent_results};
use crate::buffers::{deallocate, for_each_function, reuse};
use crate::{DeallocTensor, one_shot_bufferize};

/// Turns a whole program on tensors into one on buffers that frees what it allocates.
///
/// Functions take and return buffers with the identity layout. Dead buffers are reused, and
/// allocations leave loops, where that costs no peak memory.
#[pass(on = Module)]
#[non_exhaustive]
pub struct Bufferize {
    /// Replays each plan with an independent checker, as a debug build always does.
    pub check_plans: bool,
    /// Lets a function return an argument that has `bufferization.writable = true`, and not a copy of it.
    pub donate_writable_arguments: bool,
}

impl Pass for Bufferize {
    fn initialize(&mut self, context: &Context) -> Result {
        deallocate::load_dialects(context, &Options::linked())
    }

    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let mut options = Options::linked();
        options.check_plans |= self.check_plans;
        options.donate_writable_arguments |= self.donate_writable_arguments;
        bufferize(op, ir, &options)
    }
}

/// Does what [`Bufferize`] does. Of `options` it overrides those about function boundaries and lifetimes.
pub fn bufferize(op: Op, ir: &mut Ir, options: &Options) -> Result {
    let mut options = options.clone();
    options.function_boundaries = true;
    options.boundary_layout = Layout::Identity;
    options.short_lifetimes = true;
    let donated = if options.donate_writable_arguments {
        writable_arguments(op, ir)
    } else {
        FxHashSet::default()
    };
    // Deallocation frees those buffers no later, and on every path.
    for_each_function(op, ir, |body, ir| {
        let frees =
            body.walk(ir).filter(|&op| op.is::<DeallocTensor>(ir) && options.filter.allows(op, ir));
        frees.collect::<Vec<_>>().into_iter().for_each(|op| Rewriter::before(ir, op).erase(op));
        Ok(())
    })?;
    one_shot_bufferize(op, ir, &options)?;
    // Deallocation would copy these, since a caller owns what it is given back.
    drop_equivalent_results(op, ir, Type::is_memref);
    if !donated.is_empty() {
        donate_arguments(op, ir, &donated);
    }
    deallocate::deallocate(op, ir, &options)?;
    for_each_function(op, ir, |body, ir| {
        reuse::reuse(body, ir);
        Ok(())
    })
}

/// The arguments of the functions in `op` that say that they are writable.
fn writable_arguments(op: Op, ir: &Ir) -> FxHashSet<(Op, usize)> {
    let mut writable = FxHashSet::default();
    for function in op.walk(ir).filter_map(|op| op.interface::<dyn FunctionLike>(ir)) {
        for index in 0..function.signature(ir).inputs().len() {
            if find(function.argument_attrs(ir, index), WRITABLE).and_then(Attr::cast::<bool>)
                == Some(true)
            {
                writable.insert((function.op(), index));
            }
        }
    }
    writable
}
