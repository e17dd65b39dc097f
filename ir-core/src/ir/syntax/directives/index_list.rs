//! Lists that mix constants and values.

use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, PrintCommas};
use crate::data::types::DYNAMIC;
use crate::ir::op::{AttrField, OperandField};
use crate::ir::syntax::{OpParser, OpPrinter};

macro_rules! index_lists {
    ($($(#[$doc:meta])* $name:ident: $open:literal $close:literal;)*) => {$(
        $(#[$doc])*
        /// The attribute has the constants, and [`DYNAMIC`] in the place of each value.
        pub struct $name;

        impl $name {
            /// Reads the list into the two fields.
            pub fn parse(p: &mut OpParser, values: OperandField, statics: AttrField<Vec<i64>>) -> Result {
                parse(p, [$open, $close], values, statics)
            }

            /// Writes the two fields as one list.
            pub fn print(p: &mut OpPrinter, values: OperandField, statics: AttrField<Vec<i64>>) {
                print(p, [$open, $close], values, statics);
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

fn parse(
    p: &mut OpParser,
    [open, close]: [&str; 2],
    values: OperandField,
    statics: AttrField<Vec<i64>>,
) -> Result {
    let mut names = smallvec::SmallVec::<[_; 4]>::new();
    let mut sizes = smallvec::SmallVec::<[i64; 8]>::new();
    p.each_in(open, close, |p| {
        let name = p.optional_operand()?;
        sizes.push(if name.is_some() { DYNAMIC } else { p.integer()? });
        names.extend(name);
        Ok(())
    })?;
    p.set_operands(values, &names);
    p.set_attr(statics, &sizes);
    Ok(())
}

fn print(
    p: &mut OpPrinter,
    [open, close]: [&str; 2],
    values: OperandField,
    statics: AttrField<Vec<i64>>,
) {
    let (op, ir) = (p.op(), p.ir());
    let mut values = values.values(op, ir).iter();
    p.text(open);
    p.commas(statics.value(op, ir), |p, &size| match (size == DYNAMIC).then(|| values.next()) {
        Some(Some(&value)) => p.value(value),
        _ => p.integer(size),
    });
    p.text(close);
}
