//! `arith.bitcast`.

use ir_core::eval::Data;
use ir_core::prelude::*;

use super::{LikeOrMemRef, width};
use crate::{Arith, Cast};

type Bitcastable = LikeOrMemRef<Or<SignlessInteger, AnyFloat>>;

/// Reads the same bits as another type of the same width.
#[op(
    family = Cast<Bitcastable, Bitcastable>,
    verify = |op, ir| {
        let (from, to) = (op.input_type(ir), op.out_type(ir));
        ensure!(width(from) == width(to), "must give a type as wide as {from}, found {to}");
        Ok(())
    },
    evaluate = |input: Bits| input,
)]
pub struct Bitcast;

rules! {
    canonicalize = Arith;

    bitcast_to_itself: Bitcast(x) { input_type: ty, out_type: ty } => x;
    bitcast_twice: Bitcast(Bitcast(x)) => Bitcast(x, _);
}

/// An integer, or the encoding of a float.
struct Bits(Int);

impl Data for Bits {
    fn from_datum(datum: &Datum, ty: Type) -> Option<Self> {
        let of_float = || Float::from_datum(datum, ty).map(Float::to_int_bits);
        Int::from_datum(datum, ty).or_else(of_float).map(Self)
    }

    fn into_datum(self, ty: Type) -> Result<Datum> {
        match ty.cast::<FloatType>() {
            Some(float) => Float::from_int_bits(float.format(), &self.0).into_datum(ty),
            None => self.0.into_datum(ty),
        }
    }
}
