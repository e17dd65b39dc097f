//! Structured ops that only move elements.

use ir_core::prelude::*;

use crate::shape::{all_dims_but, verify_distinct_dims, verify_dropped_dims, verify_shape};
use crate::structured::looped_shape;
use crate::{IndexingMaps, IteratorType, IteratorTypes, Linalg, Structured, TensorOrMemRef};
use crate::{Yield, build_body, syntax, verify_structured};

/// Reorders dimensions: dimension `i` of `init` is dimension `permutation[i]` of `input`.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(structured),
    on_build = |op, ir| yield_input(*op, ir),
    verify = Transpose::verify_shapes,
)]
pub struct Transpose {
    #[operand(read, same_element = init)]
    input: TensorOrMemRef,
    #[operand(read, write)]
    init: TensorOrMemRef,
    #[attr]
    permutation: Vec<i64>,
    #[result(in_place_of = init, print_as = "transposed")]
    result: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

impl Transpose {
    fn input_map(self, ir: &Ir) -> AffineMap {
        let order = self.permutation(ir);
        let mut loops: smallvec::SmallVec<[usize; 8]> = (0..order.len()).collect();
        loops.sort_by_key(|&depth| order[depth]);
        AffineMap::projection(order.len(), loops)
    }

    fn verify_shapes(self, ir: &Ir) -> Result {
        let (order, shape) = (self.permutation(ir), looped_shape(self.input_type(ir)));
        let rank = shape.len();
        ensure!(order.len() == rank, "`permutation` must have {rank} entries, found {order:?}");
        verify_distinct_dims("permutation", order, rank)?;
        verify_shape("init", self.init_type(ir), order.iter().map(|&dim| shape[dim as usize]))?;
        verify_structured(&self, ir)
    }
}

/// Repeats `input` along the `dimensions` that `init` has in addition.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(structured),
    on_build = |op, ir| yield_input(*op, ir),
    verify = Broadcast::verify_shapes,
)]
pub struct Broadcast {
    #[operand(read, same_element = init)]
    input: TensorOrMemRef,
    #[operand(read, write)]
    init: TensorOrMemRef,
    #[attr]
    dimensions: Vec<i64>,
    #[result(in_place_of = init, print_as = "broadcasted")]
    result: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

impl Broadcast {
    fn input_map(self, ir: &Ir) -> AffineMap {
        all_dims_but(self.loop_count(ir), self.dimensions(ir))
    }

    fn verify_shapes(self, ir: &Ir) -> Result {
        let whole = looped_shape(self.init_type(ir));
        verify_dropped_dims(whole, self.dimensions(ir), "input", self.input_type(ir))?;
        verify_structured(&self, ir)
    }
}

fn yield_input(op: Op, ir: &mut Ir) -> Result {
    build_body(op, &mut Rewriter::before(ir, op), |_, elements| Ok([elements[0]]))
}

macro_rules! rearranges {
    ($($op:ident by $dims:ident $key:ident;)*) => {$(
        #[model]
        impl Structured for $op {
            fn input_count(&self, _: &Ir) -> usize {
                1
            }

            fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
                smallvec::smallvec![self.input_map(ir), AffineMap::identity(self.loop_count(ir))]
            }

            fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
                IteratorType::parallel_over(self.init_type(ir))
            }
        }

        impl OpSyntax for $op {
            fn parse(p: &mut OpParser) -> Result {
                p.on_creation(yield_input);
                syntax::parse_operands(p)?;
                syntax::parse_dims(p, stringify!($dims), Self::$key)
            }

            fn print(self, p: &mut OpPrinter) {
                syntax::print_operands(&self, p);
                syntax::print_dims(p, stringify!($dims), self.$dims(p.ir()));
            }
        }
    )*};
}

rearranges! {
    Transpose by permutation PERMUTATION;
    Broadcast by dimensions DIMENSIONS;
}
