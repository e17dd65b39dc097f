//! What bufferization must know of a structured op.

use ir_core::bufferize::{Access, Insertion};
use ir_core::prelude::*;

use crate::{LoopNest, Structured};

#[model]
impl Bufferizable for LoopNest {
    fn access(&self, ir: &Ir, operand: usize) -> Access {
        let nest = self.nest(ir);
        let first_output = nest.input_count(ir);
        let access = match operand < first_output {
            true if nest.reads(ir, operand) => Access::READ,
            true => return Access::SHAPE_ONLY,
            false if nest.overwrites(ir, operand) => Access::OVERWRITE,
            false => Access::READ.and(Access::WRITE),
        };
        // Each iteration then has one position to itself, the same in all such operands.
        let maps = nest.indexing_maps(ir);
        match maps.get(first_output) == Some(&maps[operand]) && maps[operand].is_permutation() {
            true => access.and(Access::ELEMENTWISE),
            false => access,
        }
    }

    fn insertion(&self, ir: &Ir) -> Option<Insertion> {
        let &[source, dest] = self.operands(ir) else { return None };
        let nest = self.nest(ir);
        let is_plain = |maps: &[AffineMap]| maps[0] == maps[1] && maps[0].is_permutation();
        // The members of the family share no fields, so their `Structured` tells the positions.
        let (input, output) = (yielded_input(&*nest, ir)?, nest.input_count(ir));
        let is_copy =
            input < output && source.ty(ir) == dest.ty(ir) && is_plain(&nest.indexing_maps(ir));
        is_copy.then(|| Insertion::new(input, output, None))
    }

    fn extract_target(&self, _: &mut Rewriter<'_>, dest: Value) -> Option<Value> {
        Some(dest)
    }

    fn uniform_element(&self, ir: &Ir) -> Option<Mixed> {
        uniform_element(&*self.nest(ir), ir)
    }

    fn expanded_operand(&self, ir: &Ir) -> Option<usize> {
        let &[source, dest] = self.operands(ir) else { return None };
        let (nest, shape) = (self.nest(ir), dest.ty(ir).shape()?);
        if source.ty(ir).rank()? >= shape.len() || yielded_input(&*nest, ir) != Some(0) {
            return None;
        }
        let maps = nest.indexing_maps(ir);
        let kept = maps[0].result_dims().filter(|dims| dims.is_sorted_by(|a, b| a < b))?;
        let is_added_unit = |(dim, &size): (usize, &i64)| size == 1 || kept.contains(&dim);
        (maps[1].is_identity() && shape.iter().enumerate().all(is_added_unit)).then_some(0)
    }

    fn is_cheap(&self, ir: &Ir) -> bool {
        let nest = self.nest(ir);
        let is_lasting = |input: &Value| !input.ty(ir).is_tensor() || input.constant(ir).is_some();
        yielded(&*nest, ir).is_some() && nest.inputs(ir).iter().all(is_lasting)
    }
}

/// What is stored to every element of the one output, if the body does nothing else.
pub(crate) fn yielded(nest: &dyn Structured, ir: &Ir) -> Option<Value> {
    let end = nest.body(ir).ops(ir).find(|op| !op.has_trait::<ConstantLike>(ir))?;
    let &[value] = end.operands(ir) else { return None };
    (end.is::<crate::Yield>(ir) && nest.overwrites(ir, nest.input_count(ir))).then_some(value)
}

/// The index of the input that is all that the body yields.
pub(crate) fn yielded_input(nest: &dyn Structured, ir: &Ir) -> Option<usize> {
    let value = yielded(nest, ir)?;
    nest.body(ir).arguments(ir).iter().position(|&argument| argument == value)
}

pub(crate) fn uniform_element(nest: &dyn Structured, ir: &Ir) -> Option<Mixed> {
    let value = yielded(nest, ir)?;
    let position = nest.body(ir).arguments(ir).iter().position(|&argument| argument == value);
    match position.map(|index| nest.inputs(ir)[index]) {
        Some(input) => (input.ty(ir) == value.ty(ir)).then_some(input.into()),
        None if value.parent_block(ir) == Some(nest.body(ir)) => {
            value.constant(ir).map(Mixed::Attr)
        }
        None => Some(value.into()),
    }
}
