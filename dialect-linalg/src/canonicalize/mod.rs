//! Canonicalization patterns that span several ops.

mod casts;
mod fill;
mod pack;

use dialect_tensor::Cast;
use ir_core::prelude::*;

pub(crate) use self::casts::{behind_cast, retype};
pub(crate) use self::pack::reshaped_splat;
use crate::rearrange::Rearrangement;
use crate::{Copy, Generic, Linalg, LoopNest};

/// A nest that only hands on its operands, each element to its own position, is not needed. A
/// `linalg.copy` into another tensor stays: it is there to say where the result goes.
#[pattern(canonicalize = Linalg, benefit = 2)]
fn skip_identity(op: LoopNest, rw: &mut Rewriter) -> Option<()> {
    let is_onto_itself = op.cast::<Copy>(rw).is_some_and(|it| it.inputs(rw) == it.outputs(rw));
    if !(op.is::<Generic>(rw) || op.is::<Rearrangement>(rw) || is_onto_itself) {
        return None;
    }
    let (nest, body) = (op.nest(rw), op.nest(rw).body(rw));
    let end = body.first_op(rw).filter(|end| end.next(rw).is_none())?;
    let maps = nest.indexing_maps(rw);
    rw.require(
        maps.iter().all(|&map| map == maps[0] && map.is_permutation()),
        "it moves elements",
    )?;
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
