//! Reading and replacing one element.

use ir_core::prelude::*;

use crate::create::yielded;
use crate::{Cast, FromElements, Generate, Splat};

/// Gives one element.
#[op(
    dialect = crate::TensorDialect,
    format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    traits(NoMemoryEffect),
    speculatable = |op, ir| position(op.tensor(ir), op.indices(ir), ir).is_some(),
    evaluate = |tensor: Elements, indices: Vec<i64>| tensor.get(&indices),
    fold = |op, ir| op.known_element(ir).map(Folded::from).or_else(|| op.bypass_casts(ir, Extract::TENSOR)),
    canonicalize(Extract::compute_in_place),
)]
pub struct Extract {
    #[operand(read)]
    tensor: RankedTensor,
    #[operand(indices_of = tensor)]
    indices: Vec<Index>,
    #[result(element_of = tensor, print_as = "extracted")]
    result: AnyType,
}

impl Extract {
    fn known_element(self, ir: &Ir) -> Option<Attr> {
        self.tensor(ir).constant(ir)?.element_at(ir, self.indices(ir))
    }

    /// Runs the body of a [`Generate`] for the one element.
    fn compute_in_place(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let generate = self.tensor(rw).defined_by::<Generate>(rw)?;
        // A body that reads memory might find something else there by now.
        if !generate.is_effect_free(rw) || generate.contains(rw, *self) {
            return None;
        }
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
    speculatable = |op, ir| position(op.dest(ir), op.indices(ir), ir).is_some(),
    evaluate = |scalar: Datum, dest: Elements, indices: Vec<i64>| dest.set(&indices, scalar),
    canonicalize(Insert::make_static),
)]
pub struct Insert {
    #[operand(element_of = dest)]
    scalar: AnyType,
    #[operand(write)]
    dest: RankedTensor,
    #[operand(indices_of = dest)]
    indices: Vec<Index>,
    #[result(in_place_of = dest, print_as = "inserted")]
    result: RankedTensor,
}

impl Insert {
    /// Takes up what a cast of `dest` forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let dest = self.dest(rw).more_static(rw)?;
        self.set_dest(rw, dest);
        rw.retype(self.result(rw), dest.ty(rw), Cast::create);
        Some(())
    }
}

rules! {
    canonicalize = crate::TensorDialect;

    extract_inserted: Extract(Insert(x, _, a), b) if is_same_index(&a, &b, ir) => x;
    extract_from_splat: Extract(Splat(x, _), _) => x;
    extract_listed: Extract(list @ FromElements(all), index) if let Some(at) = position(list, &index, ir)
        => all[at];
    insert_unchanged: Insert(const(new), dest @ const(old), index) if old.element_at(ir, &index) == Some(new)
        => dest;
}

fn is_same_index(a: &[Value], b: &[Value], ir: &Ir) -> bool {
    a.iter().zip(b).all(|(&a, &b)| Mixed::from(a).is_same(ir, b.into()))
}

/// Where an element is in row-major order, if its indices are constants within a static shape.
fn position(tensor: Value, indices: &[Value], ir: &Ir) -> Option<usize> {
    let mut dims = tensor.ty(ir).shape()?.iter().zip(indices);
    let position = dims.try_fold(0i64, |outer, (&size, index)| {
        let index = index.constant_int(ir).filter(|index| (0..size).contains(index))?;
        outer.checked_mul(size)?.checked_add(index)
    });
    position?.try_into().ok()
}
