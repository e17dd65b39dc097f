//! `linalg.softmax`, which takes several loop nests and so is not structured.

use ir_core::prelude::*;

use crate::Linalg;
use crate::canonicalize::{behind_cast, retype};
use crate::syntax::ArrowResults;

/// The exponentials of `input`, scaled so that they add up to one along `dimension`.
#[op(
    dialect = Linalg,
    format = "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` \
              `outs` `(` $output `:` type($output) `)` `` custom<ArrowResults>(type($result))",
    verify = Softmax::verify_dimension,
    canonicalize(Softmax::skip_casts),
)]
pub struct Softmax {
    #[operand(read, same_shape = output, same_element = output)]
    input: Shaped,
    #[operand(overwrite)]
    output: Or<Tensor, AnyMemRef>,
    #[attr]
    dimension: i64,
    #[result(in_place_of = output)]
    result: Vec<RankedTensor>,
}

impl Softmax {
    fn verify_dimension(self, ir: &Ir) -> Result {
        let rank = self.input_type(ir).rank().unwrap_or(0);
        crate::shape::verify_distinct_dims("dimension", &[self.dimension(ir)], rank)
    }

    fn skip_casts(self, rw: &mut Rewriter) -> Option<()> {
        let operands = [self.input(rw), self.output(rw)].map(|it| behind_cast(it, rw));
        let types = operands.map(|it| it.ty(rw));
        types[0].has_compatible_shape(types[1]).then(|| retype(*self, rw, &operands, &types))?
    }
}
