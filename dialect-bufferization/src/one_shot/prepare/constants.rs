//! Views a constant where the program only reads a copy of it in another shape, as importers make of
//! the weights of a batched product.

use dialect_tensor::ExpandShape;
use ir_core::Reassociation;
use ir_core::bufferize::{Layout, Options, Origin};
use ir_core::prelude::*;

use super::erase_unused;
use crate::alias::Models;

/// Replaces `op`, whose result is its operand at `index` with more dimensions of size one, if that
/// cannot cost a copy elsewhere.
pub(super) fn view(
    op: Op,
    index: usize,
    models: &Models,
    ir: &mut Ir,
    options: &Options,
) -> Result {
    let (source, result) = (op.operands(ir)[index], op.results(ir)[0]);
    let is_plain = |it: &RankedTensorType| it.encoding().is_none();
    let [Some(from), Some(to)] =
        [source, result].map(|it| it.ty(ir).cast::<RankedTensorType>().filter(is_plain))
    else {
        return Ok(());
    };
    let Some(groups) = Reassociation::between(to.shape(), from.shape()) else { return Ok(()) };
    let has_own_buffer = match models.origin(result, ir)? {
        Some((_, Origin::InPlace(dest))) => {
            models.root(op.operands(ir)[dest], ir)? == Some(Origin::Empty)
        }
        found => matches!(found, Some((_, Origin::Alloc))),
    };
    let is_free = has_own_buffer
        && from.element() == to.element()
        && to.dynamic_dims().count() == from.dynamic_dims().count()
        && models.root(source, ir)? == Some(Origin::Constant)
        && is_only_read(result, models, ir)?;
    if !is_free {
        return Ok(());
    }
    let (operands, rw) = (op.operands(ir).to_vec(), &mut Rewriter::before(ir, op));
    let mut sizes: Vec<Mixed> = to.shape().iter().map(|&size| Mixed::index(size)).collect();
    for (dim, source_dim) in to.dynamic_dims().zip(from.dynamic_dims()) {
        sizes[dim] = (options.builders.size)(rw, source, source_dim)?.into();
    }
    rw.replace_with(op, ExpandShape::build(source, groups, to, &sizes));
    erase_unused(rw, operands);
    Ok(())
}

/// Whether the ops that get `tensor`, or a view of it, just read it where it is, in any layout.
fn is_only_read(tensor: Value, models: &Models, ir: &Ir) -> Result<bool> {
    let Some(uses) = models.uses_through_views(tensor, ir)? else { return Ok(false) };
    for at @ Use { op, index } in uses {
        let strided = Layout::Dynamic.buffer_type(at.value(ir).ty(ir), None)?;
        let reads = |model: Box<dyn Bufferizable>| {
            !model.access(ir, index).writes()
                && model.accepts(ir, index, strided)
                && model.insertion(ir).is_none()
                && !model.lets_escape(ir, index)
        };
        if !models.model(op, ir)?.is_some_and(reads) {
            return Ok(false);
        }
    }
    Ok(true)
}
