//! Named ops that apply a scalar function at each position.

use ir_core::prelude::*;

use super::{Loops, Named};
use crate::{ElementwiseKind as Kind, TypeFn};

#[family(family = Named, loops = Loops::Pointwise(1))]
struct Unary;

#[family(family = Named, loops = Loops::Pointwise(2))]
struct Binary;

/// `e` to the power of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Exp))]
pub struct Exp;

/// The natural logarithm of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Log))]
pub struct Log;

/// The absolute value of each float.
#[op(family = Unary, compute = |body| body.apply(Kind::Abs))]
pub struct Abs;

/// Rounds each element up.
#[op(family = Unary, compute = |body| body.apply(Kind::Ceil))]
pub struct Ceil;

/// Rounds each element down.
#[op(family = Unary, compute = |body| body.apply(Kind::Floor))]
pub struct Floor;

/// Negates each float.
#[op(family = Unary, name = "negf", compute = |body| body.apply(Kind::Negf))]
pub struct NegF;

/// One over each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Reciprocal))]
pub struct Reciprocal;

/// Rounds each element to the nearest integer, and ties away from zero.
#[op(family = Unary, compute = |body| body.apply(Kind::Round))]
pub struct Round;

/// The square root of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Sqrt))]
pub struct Sqrt;

/// One over the square root of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Rsqrt))]
pub struct Rsqrt;

/// Multiplies each float by itself.
#[op(family = Unary, compute = |body| body.apply(Kind::Square))]
pub struct Square;

/// The hyperbolic tangent of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Tanh))]
pub struct Tanh;

/// The error function of each element.
#[op(family = Unary, compute = |body| body.apply(Kind::Erf))]
pub struct Erf;

/// Adds, element by element. On `i1` that is "or".
#[op(family = Binary, compute = |body| body.apply(Kind::Add))]
pub struct Add;

/// Subtracts, element by element.
#[op(family = Binary, compute = |body| body.apply(Kind::Sub))]
pub struct Sub;

/// Multiplies, element by element. On `i1` that is "and".
#[op(family = Binary, compute = |body| body.apply(Kind::Mul))]
pub struct Mul;

/// Divides, element by element. Integers have a sign.
#[op(family = Binary, compute = |body| body.apply(Kind::Div))]
pub struct Div;

/// Divides integers without a sign, element by element.
#[op(family = Binary, compute = |body| body.apply(Kind::DivUnsigned))]
pub struct DivUnsigned;

/// The greater of each two elements. Integers have a sign, and a NaN wins.
#[op(family = Binary, compute = |body| body.apply(Kind::MaxSigned))]
pub struct Max;

/// The lesser of each two elements. Integers have a sign, and a NaN wins.
#[op(family = Binary, compute = |body| body.apply(Kind::MinSigned))]
pub struct Min;

/// Raises each float of the first input to the power in the second.
#[op(family = Binary, name = "powf", compute = |body| body.apply(Kind::Powf))]
pub struct PowF;

/// Takes each element from the second input where the first is true, and else from the third.
#[op(family = Named, loops = Loops::Pointwise(3), compute = |body| body.apply(Kind::Select))]
pub struct Select;

/// Copies the input, and converts its elements to those of the output.
#[op(family = Unary, compute = |body| body.inputs().and_then(|[x]| body.widen(x)))]
pub struct Copy {
    #[attr(default = TypeFn::CastSigned)]
    cast: Option<TypeFn>,
}

/// Applies the function `kind` at each position. Its maps may transpose or broadcast the operands.
#[op(
    family = Named,
    custom_syntax,
    loops = Loops::Identity,
    compute = |body| body.apply(Elementwise::from_op(body.op).kind(body.rw)),
    verify = |op, ir| Named::of(op).verify_input_count(op.kind(ir).arity(), ir),
)]
pub struct Elementwise {
    #[attr]
    kind: Kind,
    #[attr]
    indexing_maps: Option<Array<AffineMap>>,
}

impl OpSyntax for Elementwise {
    fn parse(p: &mut OpParser) -> Result {
        p.expect("kind")?;
        p.expect("=")?;
        p.attr().map(|kind| p.set_named_attr("kind", kind))?;
        Named::parse(p)
    }

    fn print(self, p: &mut OpPrinter) {
        let kind = self.kind(p.ir());
        p.text(" kind=");
        p.attr(kind);
        Named::of(self).print(p);
    }
}
