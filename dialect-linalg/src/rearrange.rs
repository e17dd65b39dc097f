//! Structured ops that only move elements.

use dialect_tensor::{Dim, Empty};
use ir_core::prelude::*;

use crate::canonicalize::skip_identity;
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
    canonicalize(skip_identity::<Transpose>, Transpose::merge, Transpose::before_broadcast),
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

    fn merge(self, rw: &mut Rewriter) -> Option<()> {
        let first = self.input(rw).defined_by::<Self>(rw)?;
        let earlier = first.permutation(rw);
        let order: Vec<i64> =
            self.permutation(rw).iter().map(|&dim| earlier[dim as usize]).collect();
        rw.replace_with(self, Self::build(first.input(rw), self.init(rw), &order));
        Some(())
    }

    /// There is less to move before a broadcast than after it.
    fn before_broadcast(self, rw: &mut Rewriter) -> Option<()> {
        self.input(rw).single_use(rw)?;
        let broadcast = self.input(rw).defined_by::<Broadcast>(rw)?;
        let (input, added) = (broadcast.input(rw), broadcast.dimensions(rw));
        let (mut order, mut sizes, mut dimensions) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &dim) in (0..).zip(self.permutation(rw)) {
            if added.contains(&dim) {
                dimensions.push(position);
                continue;
            }
            let source = dim as usize - added.iter().filter(|&&other| other < dim).count();
            order.push(source as i64);
            sizes.push(match looped_shape(input.ty(rw))[source] {
                DYNAMIC => Dim::measure(rw, input, source).into(),
                size => Mixed::index(size),
            });
        }
        let empty = rw.value(Empty::with_sizes(&sizes, input.ty(rw).element_or_self()));
        let transposed = rw.value(Self::build(input, empty, &order));
        rw.replace_with(self, Broadcast::build(transposed, self.init(rw), &dimensions));
        Some(())
    }
}

/// Repeats `input` along the `dimensions` that `init` has in addition.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(structured),
    on_build = |op, ir| yield_input(*op, ir),
    verify = Broadcast::verify_shapes,
    canonicalize(skip_identity::<Broadcast>, Broadcast::merge),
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

    fn merge(self, rw: &mut Rewriter) -> Option<()> {
        let first = self.input(rw).defined_by::<Self>(rw)?;
        let kept = self.input_map(rw).result_dims()?;
        let earlier = first.dimensions(rw).iter().map(|&dim| kept[dim as usize] as i64);
        let mut dimensions: Vec<i64> = earlier.chain(self.dimensions(rw).iter().copied()).collect();
        dimensions.sort_unstable();
        rw.replace_with(self, Self::build(first.input(rw), self.init(rw), &dimensions));
        Some(())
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
