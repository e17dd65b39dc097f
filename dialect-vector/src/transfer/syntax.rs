//! The text of transfers, which leaves out a default map, the mask's type and `in_bounds` of all false.

use ir_core::prelude::*;

use super::access::{Access, default_map, mask_type};
use super::{TransferRead, TransferWrite};

/// The fields that both ops have.
struct Keys {
    base: OperandField,
    indices: OperandField,
    mask: OperandField,
    map: AttrField<AffineMap>,
    in_bounds: AttrField<Array<bool>>,
}

macro_rules! keys {
    ($op:ident) => {
        Keys {
            base: $op::BASE,
            indices: $op::INDICES,
            mask: $op::MASK,
            map: $op::PERMUTATION_MAP,
            in_bounds: $op::IN_BOUNDS,
        }
    };
}

impl Keys {
    /// `%base[%i, %j]`
    fn parse_place(&self, p: &mut OpParser) -> Result {
        p.operands(self.base)?;
        p.expect("[")?;
        p.operands(self.indices)?;
        p.expect("]")
    }

    /// `, %mask {..} : first, second`
    fn parse_rest(&self, p: &mut OpParser) -> Result<(Type, Type)> {
        let mask = p.eat(",").then(|| p.operand()).transpose()?;
        p.set_operands(self.mask, mask.as_slice());
        p.attr_dict()?;
        let first = p.colon_type()?;
        p.expect(",")?;
        Ok((first, p.ty()?))
    }

    fn fill_in(&self, p: &mut OpParser, base: Type, vector: Type) -> Result {
        p.set_type(self.base, base);
        let Some(vector) = vector.cast::<VectorType>() else {
            bail!("expected a vector, found {vector}")
        };
        let map = match p.attr_value(self.map)? {
            Some(map) => map,
            None => default_map(base, vector).ok_or_else(|| {
                Error::new(format!("needs a `permutation_map` between {base} and {vector}"))
            })?,
        };
        p.set_attr(self.map, map);
        if p.attr_value(self.in_bounds)?.is_none() {
            p.set_attr(self.in_bounds, List::new(vec![false; map.result_count()]));
        }
        if !p.operands_of(self.mask).is_empty() {
            p.set_type(self.mask, mask_type(vector, map)?);
        }
        Ok(())
    }
}

/// Writes all from the base on. `padding` follows the indices.
fn print(
    p: &mut OpPrinter,
    access: Access<'_>,
    base: Value,
    padding: Option<Value>,
    types: [Type; 2],
) {
    p.value(base);
    p.text("[");
    p.values(access.indices);
    p.text("]");
    for value in padding.into_iter().chain(access.mask) {
        p.text(", ");
        p.value(value);
    }
    let map = if access.map.is_minor_identity() { "permutation_map" } else { "" };
    p.attr_dict(&[map, if access.in_bounds.iter().any(|known| known) { "" } else { "in_bounds" }]);
    p.text(" : ");
    p.types(types);
}

impl OpSyntax for TransferRead {
    fn parse(p: &mut OpParser) -> Result {
        let keys = keys!(Self);
        keys.parse_place(p)?;
        p.expect(",")?;
        p.operands(Self::PADDING)?;
        let (base, vector) = keys.parse_rest(p)?;
        p.set_type(Self::VECTOR, vector);
        keys.fill_in(p, base, vector)
    }

    fn print(self, p: &mut OpPrinter) {
        let (ir, access) = (p.ir(), self.access(p.ir()));
        p.text(" ");
        print(p, access, self.base(ir), Some(self.padding(ir)), [access.base, *access.vector]);
    }
}

impl OpSyntax for TransferWrite {
    fn parse(p: &mut OpParser) -> Result {
        let keys = keys!(Self);
        p.operands(Self::VALUE_TO_STORE)?;
        p.expect(",")?;
        keys.parse_place(p)?;
        let (vector, base) = keys.parse_rest(p)?;
        p.set_type(Self::VALUE_TO_STORE, vector);
        keys.fill_in(p, base, vector)
    }

    fn print(self, p: &mut OpPrinter) {
        let (ir, access) = (p.ir(), self.access(p.ir()));
        p.text(" ");
        p.value(self.value_to_store(ir));
        p.text(", ");
        print(p, access, self.base(ir), None, [*access.vector, access.base]);
    }
}
