//! Canonicalization patterns that span several ops.

mod casts;
mod fill;
mod pack;

use dialect_tensor::Cast;
use ir_core::prelude::*;

pub(crate) use self::casts::{behind_cast, retype};
pub(crate) use self::pack::reshaped_splat;
use crate::rearrange::Rearrangement;
use crate::structured::looped_shape;
use crate::{Copy, Generic, Linalg, LoopNest, Map};

/// A nest that only hands on its operands, each element to its own position, is not needed. A
/// `linalg.copy` into another tensor stays: it is there to say where the result goes.
#[pattern(canonicalize = Linalg, benefit = 2)]
fn skip_identity(op: LoopNest, rw: &mut Rewriter) -> Option<()> {
    let is_onto_itself = op.cast::<Copy>(rw).is_some_and(|it| it.inputs(rw) == it.outputs(rw));
    if !(op.is::<Generic>(rw) || op.is::<Map>(rw) || op.is::<Rearrangement>(rw) || is_onto_itself) {
        return None;
    }
    let (nest, body) = (op.nest(rw), op.nest(rw).body(rw));
    let end = body.first_op(rw).filter(|end| end.next(rw).is_none())?;
    let maps = nest.indexing_maps(rw);
    let is_whole = |(ty, &map): (Type, &AffineMap)| map == maps[0] && visits_each_once(map, ty);
    let is_in_place = op.operand_types(rw).zip(&maps).all(is_whole);
    rw.require(is_in_place, "it moves elements")?;
    let source = |(&element, output): (&Value, &Value)| {
        let source = op.operands(rw)[body.arguments(rw).iter().position(|&it| it == element)?];
        let (from, to) = (source.ty(rw), output.ty(rw));
        (source == *output || to.is_tensor() && (from.refines(to) || to.refines(from)))
            .then_some(source)
    };
    let sources = end.operands(rw).iter().zip(nest.outputs(rw)).map(source);
    let sources: Vec<Value> = sources.collect::<Option<_>>()?;
    let types: Vec<Type> = op.result_types(rw).collect();
    let results = sources.into_iter().zip(types).map(|(source, ty)| Cast::create(rw, source, ty));
    let results: Vec<Value> = results.collect();
    rw.replace(op, results);
    Some(())
}

fn visits_each_once(map: AffineMap, ty: Type) -> bool {
    let dims = map.results().iter().zip(looped_shape(ty));
    let moving = dims.filter(|&(subscript, &size)| subscript.as_constant() != Some(0) || size != 1);
    map.with_results(moving.map(|it| *it.0)).is_permutation()
}

/// A nest without iterations leaves its outputs as they are. If it had any, it would access an empty
/// operand out of bounds.
#[pattern(canonicalize = Linalg)]
fn skip_empty_nest(op: LoopNest, rw: &mut Rewriter) -> Option<()> {
    let empty = op.operand_types(rw).position(|ty| looped_shape(ty).contains(&0))?;
    let nest = op.nest(rw);
    let is_accessed = empty >= nest.input_count(rw) || nest.reads(rw, empty);
    let outputs = nest.outputs(rw)[..op.results(rw).len()].to_vec();
    (is_accessed || nest.static_loop_ranges(rw).contains(&0)).then(|| rw.replace(op, outputs))
}
