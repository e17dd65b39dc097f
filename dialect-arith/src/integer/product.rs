//! `arith.muli`.

use ir_core::prelude::*;

use crate::fold::{
    absorbing, create_uniform, either_order, fold_binary, operands_of, pair, uniform, within_limit,
};
use crate::{Arith, IntegerLike, IntegerOverflowFlags};

wrapping_ops! {
    /// The product of two integers.
    #[op(
        name = "muli",
        traits(Pure, Commutative, Elementwise),
        fold = |op, ir| {
            absorbing(op, ir, Int::is_zero).or_else(|| fold_binary(op, ir, Int::is_one, |a, b| Some(a * b)))
        },
        canonicalize(merge_factors),
        names = MulI::name_vector_length,
    )]
    pub struct MulI;
}

impl MulI {
    /// Calls the length of a scalable vector `%c4_vscale`.
    fn name_vector_length(self, ir: &Ir, names: &mut Names) {
        if !self.result_type(ir).is_index() {
            return;
        }
        let factor = either_order(pair(ir, self), |factor, scale| {
            scale.defining_op(ir).filter(|op| op.name(ir) == "vector.vscale")?;
            factor.constant_int(ir)
        });
        if let Some(factor) = factor {
            names.set(self.result(ir), format_args!("c{factor}_vscale"));
        }
    }
}

/// `(x * 2) * 3` is `x * 6`.
#[pattern]
fn merge_factors(op: MulI, rw: &mut Rewriter) -> Option<()> {
    let [x, inner] = operands_of::<MulI>(rw, op.lhs(rw))?;
    let factor =
        within_limit(|[a, b]| Some(a * b))([uniform(rw, inner)?, uniform(rw, op.rhs(rw))?])?;
    let factor = create_uniform(rw, x.ty(rw), factor)?;
    rw.replace_with(op, MulI::build(x, factor));
    Some(())
}
