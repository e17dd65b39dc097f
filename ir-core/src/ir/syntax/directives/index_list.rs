//! Lists that mix constants and values.

use crate::data::diagnostic::Result;
use crate::ir::op::{AttrField, MixedField, OperandField};
use crate::ir::syntax::{OpParser, OpPrinter};

macro_rules! index_lists {
    ($($(#[$doc:meta])* $name:ident: $open:literal $close:literal;)*) => {$(
        $(#[$doc])*
        /// The attribute has the constants, and [`DYNAMIC`](crate::DYNAMIC) in the place of each value.
        pub struct $name;

        impl $name {
            /// Reads the list into the two fields.
            pub fn parse(p: &mut OpParser, values: OperandField, statics: AttrField<Vec<i64>>) -> Result {
                p.expect($open)?;
                p.mixed_list(MixedField::new(values, statics))?;
                p.expect($close)
            }

            /// Writes the two fields as one list.
            pub fn print(p: &mut OpPrinter, values: OperandField, statics: AttrField<Vec<i64>>) {
                p.text($open);
                p.mixed_list(MixedField::new(values, statics));
                p.text($close);
            }
        }
    )*};
}

index_lists! {
    /// `[4, %n]`.
    DynamicIndexList: "[" "]";
    /// `(4, %n)`.
    ParenIndexList: "(" ")";
}
