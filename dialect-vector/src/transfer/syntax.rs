//! The text of transfers, which leaves out a default map, the mask's type and `in_bounds` of all false.

use ir_core::prelude::*;

use super::Transfer;
use super::access::{default_map, mask_type};

/// A dictionary without the attributes that [`Implied`] fills in.
pub(super) struct UnlessImplied;

impl UnlessImplied {
    pub fn parse(p: &mut OpParser, _: AttrField<AffineMap>, _: AttrField<Array<bool>>) -> Result {
        p.attr_dict()
    }

    pub fn print(p: &mut OpPrinter, map: AttrField<AffineMap>, in_bounds: AttrField<Array<bool>>) {
        let (map, in_bounds) = (map.value(p.op(), p.ir()), in_bounds.value(p.op(), p.ir()));
        let map = if map.is_minor_identity() { "permutation_map" } else { "" };
        p.attr_dict(&[map, if in_bounds.iter().any(|known| known) { "" } else { "in_bounds" }]);
    }
}

/// No text: what follows from the types of the base and the vector.
pub(super) struct Implied;

impl Implied {
    pub fn parse(p: &mut OpParser, base: TypeField, vector: TypeField, mask: TypeField) -> Result {
        let (base, vector) = (p.types_of(base)[0], p.types_of(vector)[0]);
        let Some(vector) = vector.cast::<VectorType>() else {
            bail!("expected a vector, found {vector}")
        };
        // The family's attributes are the only ones, so its keys are the op's.
        let Some(map) = p.attr_value(Transfer::PERMUTATION_MAP)?.or(default_map(base, vector))
        else {
            bail!("needs a `permutation_map` between {base} and {vector}")
        };
        p.set_attr(Transfer::PERMUTATION_MAP, map);
        if p.attr_value(Transfer::IN_BOUNDS)?.is_none() {
            p.set_attr(Transfer::IN_BOUNDS, List::new(vec![false; map.result_count()]));
        }
        if matches!(mask, TypeField::Operand(mask) if !p.operands_of(mask).is_empty()) {
            p.set_type(mask, mask_type(vector, map)?);
        }
        Ok(())
    }

    pub fn print(_: &mut OpPrinter, _: TypeField, _: TypeField, _: TypeField) {}
}
