//! Lists that mix constants and values.

use crate::data::diagnostic::Result;
use crate::ir::op::{AttrField, MixedField, OperandField};
use crate::ir::syntax::{OpParser, OpPrinter};

/// `[4, %n]`. The attribute has the constants, and [`DYNAMIC`](crate::DYNAMIC) in the place of each value.
pub struct DynamicIndexList;

impl DynamicIndexList {
    /// Reads the list into the two fields.
    pub fn parse(p: &mut OpParser, values: OperandField, statics: AttrField<Vec<i64>>) -> Result {
        p.expect("[")?;
        p.mixed_list(MixedField::new(values, statics))?;
        p.expect("]")
    }

    /// Writes the two fields as one list.
    pub fn print(p: &mut OpPrinter, values: OperandField, statics: AttrField<Vec<i64>>) {
        p.text("[");
        p.mixed_list(MixedField::new(values, statics));
        p.text("]");
    }
}
