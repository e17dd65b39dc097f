//! Named ops that set every element without reading a tensor.

use ir_core::prelude::*;

use super::scalar::Scalars;
use super::{Loops, Named, einsum};
use crate::{ElementwiseKind as Kind, Index};

/// Sets every element of the output to one value.
#[op(
    family = Named,
    loops = Loops::Pointwise(1),
    compute = |body| body.inputs().map(|[value]| value),
    verify = Fill::verify_value,
)]
pub struct Fill;

impl Fill {
    /// The value that it stores.
    pub fn value(self, ir: &Ir) -> Value {
        self.operands(ir)[0]
    }

    fn verify_value(self, ir: &Ir) -> Result {
        let (found, element) =
            (self.value(ir).ty(ir), self.outputs(ir)[0].ty(ir).element_or_self());
        ensure!(found == element, "fills with {element}, the output's element, found {found}");
        Ok(())
    }
}

/// Fills a matrix with pseudo-random numbers. The inputs are the least value, the greatest and a
/// seed, and each element depends only on those and on its position.
#[op(family = Named, name = "fill_rng_2d", compute = random, loops = einsum("i j: _, _, _ -> i j"))]
pub struct FillRng2D;

/// Two steps of a linear congruential generator, scaled to the range. The order of the ops shows in
/// the generic form, and is MLIR's.
fn random(body: &mut Scalars) -> Result<Value> {
    let [least, greatest, seed] = body.inputs()?;
    let offset = integer(body, i32::MAX.into(), Type::f64())?;
    let mut counter = |depth| {
        let counter = body.rw.value(Index::build(depth));
        body.convert(counter, Type::i32())
    };
    let (column, row) = (counter(1)?, counter(0)?);
    let mut state = seed;
    for position in [row, column] {
        state = body.binary(Kind::Add, position, state)?;
        for (kind, operand) in [(Kind::Mul, 1_103_515_245), (Kind::Add, 12_345)] {
            let operand = integer(body, operand, Type::i32())?;
            state = body.binary(kind, state, operand)?;
        }
    }
    let signed = body.convert(state, Type::f64())?;
    let positive = body.binary(Kind::Add, offset, signed)?;
    let range = body.binary(Kind::Sub, greatest, least)?;
    let unit = body.constant(Attr::of::<f64>(2.328_306_4e-10));
    let scale = body.binary(Kind::Mul, range, unit)?;
    let scaled = body.binary(Kind::Mul, positive, scale)?;
    let value = body.binary(Kind::Add, scaled, least)?;
    body.widen(value)
}

fn integer(body: &mut Scalars, value: i64, ty: Type) -> Result<Value> {
    let constant = body.constant(Attr::of::<i64>(value));
    body.convert(constant, ty)
}
