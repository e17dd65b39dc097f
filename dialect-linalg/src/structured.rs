//! The interface of ops that are loop nests, and the rules that all of them follow.

use ir_core::check_types;
use ir_core::prelude::*;
use smallvec::SmallVec;

use crate::IteratorType;

/// A ranked tensor or a ranked memref.
pub type TensorOrMemRef = Or<RankedTensor, MemRef>;

/// For each operand, the map from the loop counters to the position of its element.
pub type IndexingMaps = SmallVec<[AffineMap; 4]>;

/// The kind of each loop, outermost first.
pub type IteratorTypes = SmallVec<[IteratorType; 16]>;

/// The number of iterations of each loop, or [`DYNAMIC`].
pub type LoopRanges = SmallVec<[i64; 8]>;

pub(crate) type Types = SmallVec<[Type; 8]>;

/// A nest of loops that picks one element of each operand, runs a body on them, and stores what the
/// body yields in the outputs.
///
/// The operands are the inputs and then the outputs, and the body has an argument for each. On
/// tensors, each output has a result. An operand that is neither tensor nor memref is passed to the
/// body whole.
#[interface]
pub trait Structured {
    /// How many operands are inputs.
    fn input_count(&self, ir: &Ir) -> usize;

    /// Which element of each operand an iteration picks.
    fn indexing_maps(&self, ir: &Ir) -> IndexingMaps;

    /// The kind of each loop.
    fn iterator_types(&self, ir: &Ir) -> IteratorTypes;

    /// The operands that are only read.
    fn inputs<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.op().operands(ir)[..self.input_count(ir)]
    }

    /// The operands that are written.
    fn outputs<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.op().operands(ir)[self.input_count(ir)..]
    }

    /// The block that each iteration runs.
    fn body(&self, ir: &Ir) -> Block {
        self.op().regions(ir)[0].entry(ir).expect("a structured op has a body")
    }

    /// Whether the body uses the element of the operand at this index.
    fn reads(&self, ir: &Ir, operand: usize) -> bool {
        self.body(ir).arguments(ir)[operand].is_used(ir)
    }

    /// Whether the operand at this index is an output whose old elements cannot show: the body does
    /// not read them, and each is stored to.
    fn overwrites(&self, ir: &Ir, operand: usize) -> bool {
        if operand < self.input_count(ir) || self.reads(ir, operand) {
            return false;
        }
        // A loop that the output does not follow must run, or nothing is stored.
        let map = self.indexing_maps(ir)[operand];
        let runs = |(position, range): (Option<usize>, i64)| position.is_some() || range > 0;
        map.is_permutation()
            || map.is_projected_permutation()
                && map.dim_positions().into_iter().zip(self.static_loop_ranges(ir)).all(runs)
    }

    /// The depth of the nest.
    fn loop_count(&self, ir: &Ir) -> usize {
        self.iterator_types(ir).len()
    }

    /// The operand, and the dimension of it, whose size is the range of the loop at `depth`.
    fn loop_source(&self, ir: &Ir, depth: usize) -> Option<(Value, usize)> {
        self.op().operands(ir).iter().zip(self.indexing_maps(ir)).find_map(|(&operand, map)| {
            Some((operand, map.results().iter().position(|it| it.as_dim() == Some(depth))?))
        })
    }

    /// The ranges of the loops, as the types of their [sources](Self::loop_source) give them.
    fn static_loop_ranges(&self, ir: &Ir) -> LoopRanges {
        let types: Types = self.op().operand_types(ir).collect();
        let ranges = loop_ranges(&types, &self.indexing_maps(ir), self.loop_count(ir));
        ranges.iter().map(|range| range.unwrap_or(DYNAMIC)).collect()
    }
}

/// The family that gives an op with a [`Structured`] model its effects, its meaning and its bufferization.
#[family(dialect = crate::Linalg, traits(RecursiveMemoryEffects), verify_signature = |op, ir| {
    ensure!(op.implements::<dyn Structured>(ir), "is a `LoopNest`, so needs a model of `Structured`");
    Ok(())
})]
pub struct LoopNest;

impl LoopNest {
    pub(crate) fn nest(self, ir: &Ir) -> Box<dyn Structured> {
        self.interface(ir).expect("the family's verifier asks for the model")
    }
}

/// Sizes that are unknown could contradict each other, and other subscripts could leave the bounds.
#[model]
impl Speculation for LoopNest {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        self.operand_types(ir).flat_map(looped_shape).all(|&size| size > 0)
            && self.nest(ir).indexing_maps(ir).iter().all(|map| map.is_projected_permutation())
    }
}

impl IteratorType {
    /// A parallel loop for each dimension of `ty`.
    pub(crate) fn parallel_over(ty: Type) -> IteratorTypes {
        IteratorTypes::from_elem(Self::Parallel, looped_shape(ty).len())
    }

    /// The loops of a nest whose output has this map: those that it leaves out reduce.
    pub(crate) fn writing_to(output: AffineMap) -> IteratorTypes {
        let mut types = IteratorTypes::from_elem(Self::Reduction, output.dim_count());
        for depth in output.results().iter().filter_map(|subscript| subscript.as_dim()) {
            types[depth] = Self::Parallel;
        }
        types
    }
}

/// The shape that the loops go over. It is empty for what is passed whole, such as a vector.
pub(crate) fn looped_shape(ty: Type) -> &'static [i64] {
    ty.shape().filter(|_| !ty.is_vector()).unwrap_or_default()
}

/// What the body gets of an operand of type `ty`.
pub(crate) fn looped_element(ty: Type) -> Type {
    if ty.is::<TensorOrMemRef>() { ty.element_or_self() } else { ty }
}

/// Each loop's range, from the first dimension that is indexed by that loop alone.
#[inline]
fn loop_ranges(types: &[Type], maps: &[AffineMap], count: usize) -> SmallVec<[Option<i64>; 8]> {
    let mut all = SmallVec::<[Option<i64>; 8]>::from_elem(None, count);
    let ranges = &mut all[..];
    for (ty, map) in types.iter().copied().zip(maps) {
        for (subscript, &size) in map.results().iter().zip(looped_shape(ty)) {
            if let Some(range) = subscript.as_dim().and_then(|depth| ranges.get_mut(depth)) {
                range.get_or_insert(size);
            }
        }
    }
    all
}

/// Checks that the operands, the loops and the body of `nest` fit each other.
pub fn verify_structured(nest: &dyn Structured, ir: &Ir) -> Result {
    verify_operands(nest, ir)?;
    verify_arguments(nest, ir)
}

/// The part of [`verify_structured`] that does not look at the body.
pub(crate) fn verify_operands(nest: &dyn Structured, ir: &Ir) -> Result {
    let types: Types = nest.op().operand_types(ir).collect();
    tensors_or_buffers(&types)?;
    verify_loops(&types, &nest.indexing_maps(ir), nest.loop_count(ir))
}

/// The part that does.
pub(crate) fn verify_arguments(nest: &dyn Structured, ir: &Ir) -> Result {
    let elements = nest.op().operand_types(ir).map(looped_element);
    check_types("its body's arguments", nest.body(ir).argument_types(ir), elements)
}

/// Checks that a nest can go over operands of these types.
pub(crate) fn verify_loops(types: &[Type], maps: &[AffineMap], loop_count: usize) -> Result {
    maps_fit_operands(types, maps, loop_count)?;
    let mut last_iteration = LoopRanges::new();
    for (depth, &range) in loop_ranges(types, maps, loop_count).iter().enumerate() {
        ensure!(
            range.is_some() || maps.is_empty(),
            "has no range for loop d{depth}: no dimension of an operand is indexed by it alone"
        );
        if let Some(range) = range.filter(|&range| range != DYNAMIC) {
            last_iteration.push(range - 1);
        }
    }
    if last_iteration.len() == loop_count {
        subscripts_in_bounds(types, maps, &last_iteration)?;
    }
    Ok(())
}

fn tensors_or_buffers(types: &[Type]) -> Result {
    match (types.iter().any(|ty| ty.is_tensor()), types.iter().any(|ty| ty.is_memref())) {
        (true, true) => bail!("cannot mix tensors and memrefs"),
        (false, false) if !types.is_empty() => bail!("needs a tensor or a memref"),
        _ => Ok(()),
    }
}

fn maps_fit_operands(types: &[Type], maps: &[AffineMap], loop_count: usize) -> Result {
    let (found, operands) = (maps.len(), types.len());
    ensure!(found == operands, "has {operands} operands, but {found} indexing maps");
    for (index, (ty, map)) in types.iter().copied().zip(maps).enumerate() {
        ensure!(map.symbol_count() == 0, "indexing map #{index} must have no symbols, found {map}");
        ensure!(
            map.dim_count() == loop_count,
            "indexing map #{index} must have a dimension for each of {loop_count} loops, found {map}"
        );
        let rank = map.result_count();
        ensure!(
            looped_shape(ty).len() == rank,
            "operand #{index} must have rank {rank}, like its indexing map {map}, found {ty}"
        );
    }
    Ok(())
}

/// As in MLIR, only the first and the last iteration are looked at.
fn subscripts_in_bounds(types: &[Type], maps: &[AffineMap], last_iteration: &[i64]) -> Result {
    for (index, (ty, map)) in types.iter().copied().zip(maps).enumerate() {
        for (dim, (&subscript, &size)) in map.results().iter().zip(looped_shape(ty)).enumerate() {
            if size == DYNAMIC || size == 0 {
                continue;
            }
            if let Some(depth) = subscript.as_dim() {
                let range = last_iteration[depth] + 1;
                ensure!(
                    range == size,
                    "dimension {dim} of operand #{index} must have size {range}, \
                     the range of loop d{depth}, found {size}"
                );
                continue;
            }
            for iteration in [&LoopRanges::from_elem(0, last_iteration.len()), last_iteration] {
                let Some(position) = subscript.evaluate(iteration, &[]) else { continue };
                ensure!(
                    (0..size).contains(&position),
                    "dimension {dim} of operand #{index} has size {size}, \
                     but its subscript {subscript} reaches {position}"
                );
            }
        }
    }
    Ok(())
}
