//! Structured ops that only move elements.

use dialect_tensor::{Dim, Empty};
use ir_core::PartialSyntax;
use ir_core::prelude::*;

use crate::shape::{all_dims_but, verify_distinct_dims, verify_dropped_dims, verify_shape};
use crate::structured::{looped_shape, verify_arguments, verify_operands};
use crate::syntax::InsOuts;
use crate::{IndexingMaps, IteratorType, IteratorTypes, LoopNest, Structured, TensorOrMemRef};
use crate::{Yield, build_body};

#[family(
    family = LoopNest,
    format = "`` custom<InsOuts>($input, type($input), $init, type($init))
              `` custom<ImpliedBody>($region)",
    on_build = |op, ir| yield_input(*op, ir),
    verify = |op, ir| verify_arguments(&op, ir),
)]
pub(crate) struct Rearrangement {
    #[constant]
    input_map: fn(Op, &Ir) -> AffineMap,
    #[operand(read, same_element = init)]
    input: TensorOrMemRef,
    #[operand(read, write)]
    init: TensorOrMemRef,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

#[model]
impl Structured for Rearrangement {
    fn input_count(&self, _: &Ir) -> usize {
        1
    }

    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps {
        let input = self.input_map(ir)(**self, ir);
        smallvec::smallvec![input, AffineMap::identity(input.dim_count())]
    }

    fn iterator_types(&self, ir: &Ir) -> IteratorTypes {
        IteratorType::parallel_over(self.init_type(ir))
    }
}

fn yield_input(op: Op, ir: &mut Ir) -> Result {
    build_body(op, &mut Rewriter::before(ir, op), |_, elements| Ok([elements[0]]))
}

#[model]
impl PartialSyntax for Rearrangement {
    fn has_custom_form(&self, ir: &Ir) -> bool {
        let body = self.body(ir);
        body.first_op(ir).is_some_and(|op| {
            op.is::<Yield>(ir)
                && op.operands(ir) == &body.arguments(ir)[..1]
                && op.discardable_attrs(ir).is_empty()
        })
    }
}

/// A body that has no text.
struct ImpliedBody;

impl ImpliedBody {
    fn parse(p: &mut OpParser, _: RegionField) -> Result {
        p.on_creation(yield_input);
        Ok(())
    }

    fn print(_: &mut OpPrinter, _: RegionField) {}
}

/// Reorders dimensions: dimension `i` of `init` is dimension `permutation[i]` of `input`.
#[op(
    family = Rearrangement,
    format = "$rearrangement `permutation` `=` $permutation ` ` attr-dict",
    input_map = |op, ir| Transpose(op).input_map(ir),
    verify_signature = Transpose::verify_shapes,
    canonicalize(Transpose::before_broadcast),
)]
pub struct Transpose {
    #[attr]
    permutation: Vec<i64>,
    #[result(in_place_of = init, print_as = "transposed")]
    result: Vec<RankedTensor>,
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
        verify_operands(&Rearrangement(*self), ir)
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
    family = Rearrangement,
    format = "$rearrangement `dimensions` `=` $dimensions ` ` attr-dict",
    input_map = |op, ir| Broadcast(op).input_map(ir),
    verify_signature = Broadcast::verify_shapes,
)]
pub struct Broadcast {
    #[attr]
    dimensions: Vec<i64>,
    #[result(in_place_of = init, print_as = "broadcasted")]
    result: Vec<RankedTensor>,
}

impl Broadcast {
    fn input_map(self, ir: &Ir) -> AffineMap {
        all_dims_but(looped_shape(self.init_type(ir)).len(), self.dimensions(ir))
    }

    fn verify_shapes(self, ir: &Ir) -> Result {
        let whole = looped_shape(self.init_type(ir));
        verify_dropped_dims(whole, self.dimensions(ir), "input", self.input_type(ir))?;
        verify_operands(&Rearrangement(*self), ir)
    }

    /// The dimensions that it adds to an input that has had `earlier` added.
    fn dimensions_after(self, ir: &Ir, earlier: &[i64]) -> Option<Vec<i64>> {
        let kept = self.input_map(ir).result_dims()?;
        let earlier = earlier.iter().map(|&dim| kept[dim as usize] as i64);
        let mut dimensions: Vec<i64> = earlier.chain(self.dimensions(ir).iter().copied()).collect();
        dimensions.sort_unstable();
        Some(dimensions)
    }
}

rules! {
    canonicalize = crate::Linalg;

    merge_transposes: Transpose(Transpose(x, _) { permutation: first }, init) { permutation }
        => Transpose(x, init, &Vec::from_iter(permutation.iter().map(|&dim| first[dim as usize])));
    merge_broadcasts: op @ Broadcast(Broadcast(x, _) { dimensions }, init)
        => Broadcast(x, init, &op.dimensions_after(rw, dimensions)?);
}
