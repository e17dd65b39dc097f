//! `--promote-buffers-to-stack`.

use dialect_memref::{Alloc, Alloca};
use ir_core::prelude::*;

use super::reach::{Around, Levels, Movable, for_each_movable};
use crate::buffers::lifetimes::byte_size;

/// Allocates small buffers on the stack, and drops their frees.
///
/// So that the stack never grows with the number of iterations, a buffer in a loop is allocated
/// before the loop, or else stays on the heap.
#[pass]
#[non_exhaustive]
pub struct PromoteBuffersToStack {
    /// The size of the largest buffer that is moved.
    #[option(default = 1024)]
    pub max_alloc_size_in_bytes: u64,
    /// The highest rank of a dynamic buffer that is moved. Its sizes must come from `memref.rank`.
    #[option(default = 1)]
    pub max_rank_of_allocated_memref: usize,
}

impl Pass for PromoteBuffersToStack {
    fn run(&self, op: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        for_each_movable(op, ir, |it, levels, ir| {
            let small = it.op.cast::<Alloc>(ir).filter(|&op| self.is_small(op, ir));
            let Some((heap, place)) = small.zip(place_on_stack(&it, levels, ir)) else { return };
            let rw = &mut Rewriter::new(ir, InsertPoint::Before(place), it.op.location(ir));
            let (sizes, symbols) = (heap.dynamic_sizes(rw), heap.symbol_operands(rw));
            let stack = rw.create(Alloca::build(sizes, symbols, heap.memref_type(rw)));
            heap.attrs(rw).for_each(|attr| stack.set_attr(rw, attr.name, attr.value));
            it.frees.iter().for_each(|&free| rw.erase(free));
            rw.replace(heap, stack.memref(rw));
        })
    }
}

impl PromoteBuffersToStack {
    fn is_small(&self, op: Alloc, ir: &Ir) -> bool {
        let ty = op.memref_type(ir);
        let is_rank = |size: &Value| size.defined_by::<dialect_memref::Rank>(ir).is_some();
        let is_bounded = ty.has_static_shape()
            || ty.shape().len() <= self.max_rank_of_allocated_memref
                && op.dynamic_sizes(ir).iter().all(is_rank);
        let known: Vec<i64> =
            ty.shape().iter().map(|&it| if it == DYNAMIC { 1 } else { it }).collect();
        is_bounded
            && byte_size(*ty.with_shape(&known))
                .is_some_and(|it| it <= self.max_alloc_size_in_bytes)
    }
}

/// The op before which the buffer is allocated once in a scope that it does not outlive.
fn place_on_stack(it: &Movable, levels: &Levels, ir: &Ir) -> Option<Op> {
    let (mut level, mut place) = (it.level, it.op);
    while !level.is_on_cycle {
        let parent = level.block.parent_op(ir)?;
        if parent.restores_stack(ir) {
            return (it.reach.depth >= level.depth).then_some(place);
        }
        level = match levels.around(level, ir) {
            Around::Choice(_, outer) => outer,
            Around::Loop(op, outer) if it.is_private_to(level.depth) => {
                place = op;
                outer
            }
            _ => return None,
        };
    }
    None
}
