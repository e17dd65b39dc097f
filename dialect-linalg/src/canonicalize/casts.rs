//! Gives structured ops the most static types that are known, and moves the casts outwards.

use dialect_tensor::Cast;
use ir_core::prelude::*;
use smallvec::SmallVec;

use crate::rearrange::Rearrangement;
use crate::structured::{Types, looped_shape, verify_loops};
use crate::{Linalg, LoopNest, LoopRanges, Map, Reduce, TensorOrMemRef};

/// The source of the cast that gives `value`, if that will do as well; and else `value`. A tensor's
/// cast must only forget, since results take their types from operands.
pub(crate) fn behind_cast(value: Value, ir: &Ir) -> Value {
    let source =
        if value.ty(ir).is_memref() { value.cast_source(ir) } else { value.more_static(ir) };
    let is_ranked = |value: Value| value.ty(ir).is::<TensorOrMemRef>();
    source.filter(|&source| is_ranked(source) && is_ranked(value)).unwrap_or(value)
}

/// Makes `operands`, cast to `types`, the first operands of `op`, unless they are already. Each
/// result takes the type of its destination, and is cast back for its users.
pub(crate) fn retype(op: Op, rw: &mut Rewriter, operands: &[Value], types: &[Type]) -> Option<()> {
    let is_done = op.operands(rw).starts_with(operands)
        && op.operand_types(rw).zip(types).all(|(old, &new)| old == new);
    if is_done {
        return None;
    }
    for (index, (&operand, &ty)) in operands.iter().zip(types).enumerate() {
        let operand = Cast::create(rw, operand, ty);
        op.set_operand(rw, index, operand);
    }
    for result in op.results(rw).to_vec() {
        let ty = result.destination(rw).unwrap_or(result).ty(rw);
        rw.retype(result, ty, Cast::create);
    }
    Some(())
}

/// Gives each tensor the static sizes that the others have in the same loops. `None` if two differ.
fn share_sizes(types: &mut [Type], maps: &[AffineMap], loop_count: usize) -> Option<()> {
    let mut ranges = LoopRanges::from_elem(DYNAMIC, loop_count);
    for (&ty, map) in types.iter().zip(maps) {
        for (subscript, &size) in map.results().iter().zip(looped_shape(ty)) {
            match &mut ranges[subscript.as_dim()?] {
                range @ &mut DYNAMIC => *range = size,
                range => (size == DYNAMIC || size == *range).then_some(())?,
            }
        }
    }
    for (ty, map) in types.iter_mut().zip(maps) {
        if let Some(tensor) = ty.cast::<RankedTensorType>() {
            let depths = map.results().iter().filter_map(|subscript| subscript.as_dim());
            *ty = *tensor.with_shape(&depths.map(|depth| ranges[depth]).collect::<LoopRanges>());
        }
    }
    Some(())
}

/// Sharpens the operands' types, where `known` is one more fact: an operand's index and its type.
fn sharpen(op: LoopNest, rw: &mut Rewriter, known: Option<(usize, Type)>) -> Option<()> {
    let is_sharp = |&value: &Value| match value.ty(rw) {
        ty if ty.is_tensor() => ty.has_static_shape(),
        _ => behind_cast(value, rw) == value,
    };
    if op.operands(rw).iter().all(is_sharp) {
        return None;
    }
    let operands: SmallVec<[Value; 8]> =
        op.operands(rw).iter().map(|&it| behind_cast(it, rw)).collect();
    let mut types: Types = operands.iter().map(|operand| operand.ty(rw)).collect();
    if let Some((index, ty)) = known {
        types[index] = Some(ty).filter(|ty| ty.refines(types[index]))?;
    }

    let nest = op.nest(rw);
    let (maps, loop_count) = (nest.indexing_maps(rw), nest.loop_count(rw));
    if maps.iter().all(|map| map.is_projected_permutation()) {
        share_sizes(&mut types, &maps, loop_count)?;
    }
    verify_loops(&types, &maps, loop_count).ok()?;
    // These ops want equal shapes, and one memref's sizes are not cast onto another.
    let keeps_shapes =
        op.operand_types(rw).zip(&types).all(|(old, new)| old.shape() == new.shape());
    let is_strict = op.is::<Map>(rw) || op.is::<Reduce>(rw) || op.is::<Rearrangement>(rw);
    rw.require(keeps_shapes || !is_strict || types[0].is_tensor(), "the shapes would differ")?;
    retype(*op, rw, &operands, &types)
}

#[pattern(canonicalize = Linalg)]
fn sharpen_structured(op: LoopNest, rw: &mut Rewriter) -> Option<()> {
    sharpen(op, rw, None)
}

/// What a cast asserts of a result holds for the output too. In another block it might not run.
#[pattern(canonicalize = Linalg)]
fn sharpen_from_result(cast: Cast, rw: &mut Rewriter) -> Option<()> {
    let Definition::Result(op, index) = cast.source(rw).definition(rw) else { return None };
    let (from, to) = (*cast.source_type(rw), *cast.dest_type(rw));
    (from != to && to.refines(from) && op.parent_block(rw) == cast.parent_block(rw))
        .then_some(())?;
    let op = op.cast::<LoopNest>(rw)?;
    let output = op.nest(rw).input_count(rw) + index;
    sharpen(op, &mut Rewriter::before(rw, op), Some((output, to)))
}
