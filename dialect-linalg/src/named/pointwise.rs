//! Named ops that apply a scalar function at each position.

use ir_core::prelude::*;

use super::recipe::{self, Named};
use crate::{ElementwiseKind as Kind, Linalg, TensorOrMemRef, TypeFn, Yield};

named_ops! {
    op(verify = |op, ir| recipe::verify(&op, ir))
    attrs {}

    /// `e` to the power of each element.
    Exp "exp" { Indexing::Pointwise, |body| body.apply(Kind::Exp) }

    /// The natural logarithm of each element.
    Log "log" { Indexing::Pointwise, |body| body.apply(Kind::Log) }

    /// The absolute value of each float.
    Abs "abs" { Indexing::Pointwise, |body| body.apply(Kind::Abs) }

    /// Rounds each element up.
    Ceil "ceil" { Indexing::Pointwise, |body| body.apply(Kind::Ceil) }

    /// Rounds each element down.
    Floor "floor" { Indexing::Pointwise, |body| body.apply(Kind::Floor) }

    /// Negates each float.
    NegF "negf" { Indexing::Pointwise, |body| body.apply(Kind::Negf) }

    /// One over each element.
    Reciprocal "reciprocal" { Indexing::Pointwise, |body| body.apply(Kind::Reciprocal) }

    /// Rounds each element to the nearest integer, and ties away from zero.
    Round "round" { Indexing::Pointwise, |body| body.apply(Kind::Round) }

    /// The square root of each element.
    Sqrt "sqrt" { Indexing::Pointwise, |body| body.apply(Kind::Sqrt) }

    /// One over the square root of each element.
    Rsqrt "rsqrt" { Indexing::Pointwise, |body| body.apply(Kind::Rsqrt) }

    /// Multiplies each float by itself.
    Square "square" { Indexing::Pointwise, |body| body.apply(Kind::Square) }

    /// The hyperbolic tangent of each element.
    Tanh "tanh" { Indexing::Pointwise, |body| body.apply(Kind::Tanh) }

    /// The error function of each element.
    Erf "erf" { Indexing::Pointwise, |body| body.apply(Kind::Erf) }

    /// Adds, element by element. On `i1` that is "or".
    Add "add" { Indexing::Pointwise, |body| body.apply(Kind::Add) }

    /// Subtracts, element by element.
    Sub "sub" { Indexing::Pointwise, |body| body.apply(Kind::Sub) }

    /// Multiplies, element by element. On `i1` that is "and".
    Mul "mul" { Indexing::Pointwise, |body| body.apply(Kind::Mul) }

    /// Divides, element by element. Integers have a sign.
    Div "div" { Indexing::Pointwise, |body| body.apply(Kind::Div) }

    /// Divides integers without a sign, element by element.
    DivUnsigned "div_unsigned" { Indexing::Pointwise, |body| body.apply(Kind::DivUnsigned) }

    /// The greater of each two elements. Integers have a sign, and a NaN wins.
    Max "max" { Indexing::Pointwise, |body| body.apply(Kind::MaxSigned) }

    /// The lesser of each two elements. Integers have a sign, and a NaN wins.
    Min "min" { Indexing::Pointwise, |body| body.apply(Kind::MinSigned) }

    /// Raises each float of the first input to the power in the second.
    PowF "powf" { Indexing::Pointwise, |body| body.apply(Kind::Powf) }

    /// Takes each element from the second input where the first is true, and else from the third.
    Select "select" { Indexing::Pointwise, |body| body.apply(Kind::Select) }
}

named_ops! {
    op(verify = |op, ir| recipe::verify(&op, ir), canonicalize(Copy::skip_onto_itself))
    attrs {
        #[attr(default = TypeFn::CastSigned)]
        cast: Option<TypeFn>,
    }

    /// Copies the input, and converts its elements to those of the output.
    Copy "copy" { Indexing::Pointwise, |body| body.inputs().and_then(|[x]| body.widen(x)) }
}

impl Copy {
    /// Any other copy of a tensor stays: it is there to say where the result goes.
    fn skip_onto_itself(self, rw: &mut Rewriter) -> Option<()> {
        (self.inputs(rw) == self.outputs(rw)).then_some(())?;
        crate::canonicalize::skip_identity(self, rw)
    }
}

/// Applies the function `kind` at each position. Its maps may transpose or broadcast the operands.
#[op(
    dialect = Linalg,
    custom_syntax,
    hook(Indexing::Identity, |body| body.apply(Elementwise::from_op(body.op).kind(body.rw))),
    on_build = recipe::complete,
    verify = |op, ir| recipe::verify(&op, ir),
)]
pub struct Elementwise {
    #[operand(read)]
    inputs: Vec<AnyType>,
    #[operand(read, write)]
    outputs: Vec<TensorOrMemRef>,
    #[attr]
    kind: Kind,
    #[attr]
    indexing_maps: Option<Array<AffineMap>>,
    #[result(in_place_of = outputs)]
    result_tensors: Vec<RankedTensor>,
    #[region(single_block, terminator = Yield)]
    region: Region,
}

impl OpSyntax for Elementwise {
    fn parse(p: &mut OpParser) -> Result {
        p.expect("kind")?;
        p.expect("=")?;
        let kind = p.attr_of::<Attr>()?;
        p.set_named_attr("kind", kind);
        Self::RECIPE.parse(p)
    }

    fn print(self, p: &mut OpPrinter) {
        let kind = self.kind(p.ir());
        p.text(" kind=");
        p.attr(kind);
        Self::RECIPE.print(&self, p);
    }
}
