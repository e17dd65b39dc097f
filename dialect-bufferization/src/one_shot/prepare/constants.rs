//! Views a constant where the program only reads a copy of it in another shape, as importers make of
//! the weights of a batched product.

use dialect_tensor::ExpandShape;
use ir_core::Reassociation;
use ir_core::bufferize::{Layout, Options, Origin};
use ir_core::prelude::*;

use super::erase_unused;
use crate::one_shot::scope::Unit;

/// How many views in a row are looked through.
const MOST_VIEWS: usize = 8;

/// Replaces `op`, whose result is its operand at `index` with more dimensions of size one, if that
/// cannot cost a copy elsewhere.
pub(super) fn view(op: Op, index: usize, unit: &Unit, ir: &mut Ir, options: &Options) -> Result {
    let (source, result) = (op.operands(ir)[index], op.results(ir)[0]);
    let is_plain = |it: &RankedTensorType| it.encoding().is_none();
    let [Some(from), Some(to)] =
        [source, result].map(|it| it.ty(ir).cast::<RankedTensorType>().filter(is_plain))
    else {
        return Ok(());
    };
    let Some(groups) = Reassociation::between(to.shape(), from.shape()) else { return Ok(()) };
    let has_own_buffer = match unit.model(op, ir)?.map(|model| model.origin(ir, 0)) {
        Some(Origin::InPlace(dest)) => {
            root(op.operands(ir)[dest], unit, ir)? == Some(Origin::Empty)
        }
        origin => origin == Some(Origin::Alloc),
    };
    let is_free = has_own_buffer
        && from.element() == to.element()
        && to.dynamic_dims().count() == from.dynamic_dims().count()
        && root(source, unit, ir)? == Some(Origin::Constant)
        && is_only_read(result, unit, ir)?;
    if !is_free {
        return Ok(());
    }
    let (operands, rw) = (op.operands(ir).to_vec(), &mut Rewriter::before(ir, op));
    let mut sizes: Vec<Mixed> = to.shape().iter().map(|&size| Mixed::index(size)).collect();
    for (dim, source_dim) in to.dynamic_dims().zip(from.dynamic_dims()) {
        sizes[dim] = (options.builders.size)(rw, source, source_dim)?.into();
    }
    rw.replace_with(op, ExpandShape::with_sizes(source, groups, &sizes, to));
    erase_unused(rw, operands);
    Ok(())
}

/// The origin of the tensor that `value` is, or is a view of.
fn root(mut value: Value, unit: &Unit, ir: &Ir) -> Result<Option<Origin>> {
    for _ in 0..MOST_VIEWS {
        let Definition::Result(op, index) = value.definition(ir) else { break };
        match unit.model(op, ir)?.map(|model| model.origin(ir, index)) {
            Some(Origin::View(source, _)) => value = op.operands(ir)[source],
            origin => return Ok(origin),
        }
    }
    Ok(None)
}

/// Whether the ops that get `value`, or a view of it, just read it where it is, in any layout.
fn is_only_read(value: Value, unit: &Unit, ir: &Ir) -> Result<bool> {
    let mut pending = vec![(value, 0)];
    while let Some((value, depth)) = pending.pop() {
        let strided = Layout::Dynamic.buffer_type(value.ty(ir), None)?;
        for Use { op, index } in value.uses(ir) {
            let reads = |model: &dyn Bufferizable| {
                !model.access(ir, index).writes()
                    && model.accepts(ir, index, strided)
                    && model.insertion(ir).is_none()
                    && !model.lets_escape(ir, index)
            };
            let Some(model) = unit.model(op, ir)?.filter(|model| reads(&**model)) else {
                return Ok(false);
            };
            for (at, &result) in op.results(ir).iter().enumerate() {
                match result.ty(ir).is_tensor().then(|| model.origin(ir, at)) {
                    Some(Origin::View(source, _)) if source != index => {}
                    Some(Origin::View(..)) if depth < MOST_VIEWS => {
                        pending.push((result, depth + 1))
                    }
                    Some(Origin::View(..) | Origin::OneOf(_)) => return Ok(false),
                    None if result.ty(ir).is_memref() => return Ok(false),
                    _ => {}
                }
            }
        }
    }
    Ok(true)
}
