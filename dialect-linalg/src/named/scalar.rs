//! The arithmetic that the bodies of named ops are written in. It picks the op that suits the type.
//!
//! A body has no text, so every type error is reported here, about the named op.

use std::cmp::Ordering;

use dialect_arith as arith;
use dialect_math as math;
use ir_core::OpDef;
use ir_core::prelude::*;

use crate::{ElementwiseKind as Kind, TypeFn};

impl Kind {
    /// How many operands the function takes.
    pub(crate) fn arity(self) -> usize {
        match self {
            Self::Select => 3,
            _ if self as u8 >= Self::Add as u8 => 2,
            _ => 1,
        }
    }
}

/// The body of a named op while it is being built.
pub(crate) struct Scalars<'a, 'r> {
    pub rw: &'a mut Rewriter<'r>,
    pub op: Op,
    /// The inputs' elements and then the output's.
    elements: &'a [Value],
    /// How [`convert`](Self::convert) sees integers.
    pub cast: TypeFn,
}

impl<'a, 'r> Scalars<'a, 'r> {
    pub(crate) fn new(rw: &'a mut Rewriter<'r>, op: Op, elements: &'a [Value]) -> Self {
        let cast = op.inherent_attr(rw, "cast").and_then(Attr::cast::<TypeFn>);
        Self { rw, op, elements, cast: cast.unwrap_or(TypeFn::CastSigned) }
    }

    /// The elements of the inputs, of which there must be `N`.
    pub(crate) fn inputs<const N: usize>(&self) -> Result<[Value; N]> {
        let inputs = &self.elements[..self.elements.len() - 1];
        inputs
            .try_into()
            .map_err(|_| Error::new(format!("takes {N} inputs, found {}", inputs.len())))
    }

    /// The old element of the output.
    pub(crate) fn output(&self) -> Value {
        self.elements[self.elements.len() - 1]
    }

    pub(crate) fn constant(&mut self, value: impl Into<Attr>) -> Value {
        self.rw.value(arith::Constant::build(value.into()))
    }

    /// Applies `kind` to the inputs' elements.
    pub(crate) fn apply(&mut self, kind: Kind) -> Result<Value> {
        match kind.arity() {
            1 => self.inputs().and_then(|[x]| self.unary(kind, x)),
            2 => self.inputs().and_then(|[left, right]| self.binary(kind, left, right)),
            _ => self.select(),
        }
    }

    fn select(&mut self) -> Result<Value> {
        let inputs @ [condition, yes, no] = self.inputs()?;
        let [found, left, right] = inputs.map(|value| value.ty(self.rw));
        ensure!(found == Type::i1(), "needs elements of i1 to select by, found {found}");
        ensure!(left == right, "cannot select between {left} and {right}");
        Ok(self.rw.value(arith::Select::build(condition, yes, no)))
    }

    fn unary(&mut self, kind: Kind, x: Value) -> Result<Value> {
        let ty = x.ty(self.rw);
        let Some(float) = ty.cast::<FloatType>() else { bail!("needs floats, found {ty}") };
        let rw = &mut *self.rw;
        Ok(match kind {
            Kind::Exp => rw.value(math::Exp::build(x)),
            Kind::Log => rw.value(math::Log::build(x)),
            Kind::Abs => rw.value(math::AbsF::build(x)),
            Kind::Ceil => rw.value(math::Ceil::build(x)),
            Kind::Floor => rw.value(math::Floor::build(x)),
            Kind::Negf => rw.value(arith::NegF::build(x)),
            Kind::Round => rw.value(math::Round::build(x)),
            Kind::Sqrt => rw.value(math::Sqrt::build(x)),
            Kind::Rsqrt => rw.value(math::Rsqrt::build(x)),
            Kind::Square => rw.value(arith::MulF::build(x, x)),
            Kind::Tanh => rw.value(math::Tanh::build(x)),
            Kind::Erf => rw.value(math::Erf::build(x)),
            Kind::Reciprocal => {
                let one = self.constant(FloatAttr::from_f64(float, 1.0));
                self.rw.value(arith::DivF::build(one, x))
            }
            _ => bail!("`{kind}` is no function of one float"),
        })
    }

    pub(crate) fn binary(&mut self, kind: Kind, x: Value, y: Value) -> Result<Value> {
        let (ty, other) = (x.ty(self.rw), y.ty(self.rw));
        ensure!(ty == other, "cannot apply `{kind}` to {ty} and {other}");
        let (is_float, is_integer) = (ty.is_float(), ty.is_signless_integer());
        let is_wide = is_integer && ty != Type::i1();
        let is_complex = ty.cast::<ComplexType>().is_some_and(|it| it.element().is_float());
        let rw = &mut *self.rw;
        Ok(match kind {
            Kind::Add if is_float => rw.value(arith::AddF::build(x, y)),
            Kind::Sub if is_float => rw.value(arith::SubF::build(x, y)),
            Kind::Mul if is_float => rw.value(arith::MulF::build(x, y)),
            Kind::Div if is_float => rw.value(arith::DivF::build(x, y)),
            Kind::MaxSigned if is_float => rw.value(arith::MaximumF::build(x, y)),
            Kind::MinSigned if is_float => rw.value(arith::MinimumF::build(x, y)),
            Kind::Powf if is_float => rw.value(math::PowF::build(x, y)),
            Kind::Add if is_wide => rw.value(arith::AddI::build(x, y)),
            Kind::Sub if is_wide => rw.value(arith::SubI::build(x, y)),
            Kind::Mul if is_wide => rw.value(arith::MulI::build(x, y)),
            Kind::Div if is_wide => rw.value(arith::DivSI::build(x, y)),
            Kind::DivUnsigned if is_wide => rw.value(arith::DivUI::build(x, y)),
            Kind::Add if is_integer => rw.value(arith::OrI::build(x, y)),
            Kind::Mul if is_integer => rw.value(arith::AndI::build(x, y)),
            Kind::MaxSigned if is_integer => rw.value(arith::MaxSI::build(x, y)),
            Kind::MinSigned if is_integer => rw.value(arith::MinSI::build(x, y)),
            Kind::MaxUnsigned if is_integer => rw.value(arith::MaxUI::build(x, y)),
            Kind::MinUnsigned if is_integer => rw.value(arith::MinUI::build(x, y)),
            Kind::Add | Kind::Sub | Kind::Mul | Kind::Div if is_complex => {
                self.complex(&kind.to_string(), &[x, y], ty)
            }
            _ => bail!("cannot apply `{kind}` to {ty}"),
        })
    }

    /// Converts `x` to the element type of the output.
    pub(crate) fn widen(&mut self, x: Value) -> Result<Value> {
        self.convert(x, self.output().ty(self.rw))
    }

    pub(crate) fn convert(&mut self, x: Value, to: Type) -> Result<Value> {
        let from = x.ty(self.rw);
        if from == to {
            return Ok(x);
        }
        if let Some(complex) = to.cast::<ComplexType>() {
            return self.convert_to_complex(x, complex);
        }
        let (rw, is_signed) = (&mut *self.rw, self.cast == TypeFn::CastSigned);
        let widens = to.bit_width().cmp(&from.bit_width());
        Ok(match (Number::of(from), Number::of(to), widens) {
            (Number::Float, Number::Float, Ordering::Greater) => {
                rw.value(arith::ExtF::build(x, to))
            }
            (Number::Float, Number::Float, Ordering::Less) => rw.value(arith::TruncF::build(x, to)),
            (Number::Float, Number::Int, _) if is_signed => rw.value(arith::FPToSI::build(x, to)),
            (Number::Float, Number::Int, _) => rw.value(arith::FPToUI::build(x, to)),
            (Number::Int, Number::Float, _) if is_signed => rw.value(arith::SIToFP::build(x, to)),
            (Number::Int, Number::Float, _) => rw.value(arith::UIToFP::build(x, to)),
            (Number::Int, Number::Int, Ordering::Less) => rw.value(arith::TruncI::build(x, to)),
            (Number::Int, Number::Int, _) if is_signed => rw.value(arith::ExtSI::build(x, to)),
            (Number::Int, Number::Int, _) => rw.value(arith::ExtUI::build(x, to)),
            (_, Number::Int, _) if from.is_index() => rw.value(arith::IndexCast::build(x, to)),
            _ => bail!("cannot convert {from} to {to}"),
        })
    }

    fn convert_to_complex(&mut self, x: Value, to: ComplexType) -> Result<Value> {
        let from = x.ty(self.rw);
        let Some(part) = to.element().cast::<FloatType>() else {
            bail!("cannot convert {from} to {to}")
        };
        let parts = match from.cast::<ComplexType>() {
            Some(from) => {
                let [re, im] = ["re", "im"].map(|name| self.complex(name, &[x], from.element()));
                [self.convert(re, *part)?, self.convert(im, *part)?]
            }
            None => [self.convert(x, *part)?, self.constant(FloatAttr::from_f64(part, 0.0))],
        };
        Ok(self.complex("create", &parts, *to))
    }

    /// An op of the `complex` dialect, which need not be linked.
    fn complex(&mut self, name: &str, operands: &[Value], result: Type) -> Value {
        let full_name = format!("complex.{name}");
        let def = self.rw.context().op_def(&full_name);
        let def = def.unwrap_or_else(|_| OpDef::unregistered(&full_name));
        let op =
            self.rw.create(OpState::new(def).operands(operands.iter().copied()).results([result]));
        if name != "create" {
            op.set_inherent_attr(self.rw, "fastmath", Some(arith::FastMathFlags::NONE.into()));
        }
        op.results(self.rw)[0]
    }
}

#[derive(Clone, Copy)]
enum Number {
    Int,
    Float,
    Other,
}

impl Number {
    fn of(ty: Type) -> Self {
        if ty.is_float() {
            Self::Float
        } else if ty.is_signless_integer() {
            Self::Int
        } else {
            Self::Other
        }
    }
}

/// `output += left * right`
pub(crate) fn multiply_add(body: &mut Scalars) -> Result<Value> {
    let [left, right] = body.inputs()?;
    let factors = [body.widen(left)?, body.widen(right)?];
    add_product(body, factors)
}

/// `output += (left - left_zero) * (right - right_zero)`
pub(crate) fn quantized(body: &mut Scalars) -> Result<Value> {
    let [left, right, left_zero, right_zero] = body.inputs()?;
    let mut shift = |x, zero| {
        let (x, zero) = (body.widen(x)?, body.widen(zero)?);
        body.binary(Kind::Sub, x, zero)
    };
    let factors = [shift(left, left_zero)?, shift(right, right_zero)?];
    add_product(body, factors)
}

fn add_product(body: &mut Scalars, [left, right]: [Value; 2]) -> Result<Value> {
    let product = body.binary(Kind::Mul, left, right)?;
    body.binary(Kind::Add, body.output(), product)
}
