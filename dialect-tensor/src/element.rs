//! Reading and replacing one element.

use ir_core::check_indices;
use ir_core::prelude::*;

use crate::create::yielded;
use crate::{Cast, FromElements, Generate, Splat};

/// Gives one element.
#[op(
    dialect = crate::TensorDialect,
    format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_indices(op.tensor(ir).ty(ir), op.indices(ir)),
    fold = |op, ir| op.known_element(ir).map(Folded::from).or_else(|| op.bypass_casts(ir, Extract::TENSOR)),
    canonicalize(Extract::compute_in_place),
)]
pub struct Extract {
    #[operand(read)]
    tensor: RankedTensor,
    #[operand]
    indices: Vec<Index>,
    #[result(element_of = tensor, print_as = "extracted")]
    result: AnyType,
}

impl Extract {
    fn known_element(self, ir: &Ir) -> Option<Mixed> {
        let (producer, indices) = (self.tensor(ir).defining_op(ir)?, self.indices(ir));
        if let Some(insert) = producer.cast::<Insert>(ir) {
            let is_same = |(&a, &b): (&Value, &Value)| Mixed::from(a).is_same(ir, b.into());
            return insert
                .indices(ir)
                .iter()
                .zip(indices)
                .all(is_same)
                .then(|| insert.scalar(ir).into());
        }
        if let Some(splat) = producer.cast::<Splat>(ir) {
            return Some(splat.input(ir).into());
        }
        if let Some(list) = producer.cast::<FromElements>(ir) {
            return Some(Mixed::Value(*list.elements(ir).get(self.position(ir)?)?));
        }
        producer.constant(ir)?.element_at(ir, indices).map(Mixed::Attr)
    }

    /// Where its element is in row-major order, if the indices are constants within a static shape.
    fn position(self, ir: &Ir) -> Option<usize> {
        let mut dims = self.tensor_type(ir).shape().iter().zip(self.indices(ir));
        let position = dims.try_fold(0i64, |outer, (&size, index)| {
            let index = index.constant_int(ir).filter(|index| (0..size).contains(index))?;
            outer.checked_mul(size)?.checked_add(index)
        });
        position?.try_into().ok()
    }

    /// Runs the body of a [`Generate`] for the one element.
    fn compute_in_place(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let generate = self.tensor(rw).defined_by::<Generate>(rw)?;
        // A body that reads memory might find something else there by now.
        (generate.is_effect_free(rw) && !generate.contains(rw, *self)).then_some(())?;
        let (body, mut mapping) = (generate.body(rw), Mapping::new());
        let (element, end) = (yielded(body, rw)?, body.terminator(rw)?);
        mapping.insert_all(body.arguments(rw), self.indices(rw));
        for op in body.ops(rw).filter(|&op| op != end).collect::<Vec<_>>() {
            rw.clone_op(op, &mut mapping);
        }
        rw.replace(self, [mapping.value(element)]);
        Some(())
    }
}

/// Gives `dest` with one element replaced.
#[op(
    dialect = crate::TensorDialect,
    format = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    traits(NoMemoryEffect),
    verify = |op, ir| check_indices(op.dest(ir).ty(ir), op.indices(ir)),
    fold = Insert::fold_unchanged,
    canonicalize(Insert::make_static),
)]
pub struct Insert {
    #[operand(element_of = dest)]
    scalar: AnyType,
    #[operand(write)]
    dest: RankedTensor,
    #[operand]
    indices: Vec<Index>,
    #[result(in_place_of = dest, print_as = "inserted")]
    result: RankedTensor,
}

impl Insert {
    fn fold_unchanged(self, ir: &mut Ir) -> Option<Value> {
        let old = self.dest(ir).constant(ir)?.element_at(ir, self.indices(ir))?;
        (self.scalar(ir).constant(ir)? == old).then(|| self.dest(ir))
    }

    /// Takes up what a cast of `dest` forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let dest = self.dest(rw).more_static(rw)?;
        self.set_dest(rw, dest);
        rw.retype(self.result(rw), dest.ty(rw), Cast::create);
        Some(())
    }
}
