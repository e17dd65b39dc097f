//! `arith.muli`.

use ir_core::prelude::*;

use super::{skip_neutral, wrapping};
use crate::{Arith, Wrapping};

/// The product of two integers.
#[op(
    family = Wrapping,
    name = "muli",
    traits(Commutative),
    evaluate = |lhs: Int, rhs: Int, overflow_flags| wrapping(lhs, rhs, overflow_flags, |a, b| a * b),
    fold = |op, ir| skip_neutral(op, ir, 1),
    names = MulI::name_vector_length,
)]
pub struct MulI;

impl MulI {
    /// Calls the length of a scalable vector `%c4_vscale`.
    fn name_vector_length(self, ir: &Ir, names: &mut Names) {
        let (lhs, rhs) = (self.lhs(ir), self.rhs(ir));
        for (factor, scale) in [(lhs, rhs), (rhs, lhs)] {
            if scale.defining_op(ir).is_some_and(|op| op.name(ir) == "vector.vscale")
                && let Some(factor) = factor.constant_int(ir)
            {
                names.set(self.result(ir), format_args!("c{factor}_vscale"));
            }
        }
    }
}

rules! {
    canonicalize = Arith;

    multiply_by_zero: MulI(_, zero @ 0) => zero;
    merge_factors: MulI(MulI(x, const(a: Int)), const(b: Int)) => MulI(x, const(a * b));
}
