//! `arith.bitcast`.

use dialect_ub::PoisonAttr;
use ir_core::prelude::*;

use super::{KeepsShape, LikeOrMemRef, cast_types, element_width};
use crate::Arith;
use crate::fold::input_of;

type Bitcastable = LikeOrMemRef<Or<SignlessInteger, AnyFloat>>;

cast_ops! {
    /// Reads the same bits as another type of the same width.
    #[op(name = "bitcast", verify = Bitcast::verify_width, fold = Bitcast::folded)]
    pub struct Bitcast(Bitcastable => Bitcastable);
}

impl Bitcast {
    fn verify_width(self, ir: &Ir) -> Result {
        let (from, to) = cast_types(*self, ir);
        ensure!(
            element_width(from) == element_width(to),
            "must give a type as wide as {from}, found {to}"
        );
        Ok(())
    }

    fn folded(self, ir: &mut Ir) -> Option<Folded> {
        let (input, ty) = (self.input(ir), self.out_type(ir));
        if input.ty(ir) == ty {
            return Some(input.into());
        }
        if let Some(original) = input_of::<Self>(ir, input) {
            self.set_input(ir, original);
            return Some(Folded::InPlace);
        }
        reinterpret(input.constant(ir)?, ty).map(Folded::from)
    }
}

fn reinterpret(constant: Attr, ty: Type) -> Option<Attr> {
    if constant.is::<PoisonAttr>() {
        return Some(constant);
    }
    if let Some(dense) = constant.cast::<DenseElementsAttr>() {
        return dense.reshape(ty).map(Attr::from);
    }
    let bits =
        Int::from_attr(constant).or_else(|| Some(Float::from_attr(constant)?.to_int_bits()))?;
    match ty.cast::<FloatType>() {
        Some(float) => Float::from_int_bits(float.format(), &bits).to_attr(ty),
        None => bits.to_attr(ty),
    }
}
