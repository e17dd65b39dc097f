//! Output, for tests and debugging.

use ir_core::eval::{runner::general_float, unsupported};
use ir_core::prelude::*;

use crate::VectorDialect;

/// What is printed after a value.
#[attribute(dialect = VectorDialect, name = "punctuation")]
pub enum Punctuation {
    /// Nothing.
    NoPunctuation,
    /// A line break.
    Newline,
    /// `, `
    Comma,
    /// `( `
    Open,
    /// ` )`
    Close,
}

/// Prints a number, a vector or a string to standard output.
#[op(
    dialect = VectorDialect,
    format = "($source^ `:` type($source))? oilist(`str` $string_literal | `punctuation` $punctuation) attr-dict",
    verify = Print::verify_string,
)]
pub struct Print {
    #[operand]
    source: Option<Or<Or<Vector, Index>, Or<AnyInteger, AnyFloat>>>,
    #[attr(default = Punctuation::Newline)]
    punctuation: Punctuation,
    #[attr(name = "stringLiteral")]
    string_literal: Option<StringAttr>,
}

impl Print {
    /// Whether integers of this type are printed without a sign.
    pub fn is_unsigned(ty: Type) -> bool {
        ty.cast::<IntegerType>().is_none_or(|int| int.is_unsigned() || int.width() == 1)
    }

    fn verify_string(self, ir: &Ir) -> Result {
        let has_more = self.source(ir).is_some() || self.punctuation(ir) != Punctuation::Newline;
        ensure!(
            self.string_literal(ir).is_none() || !has_more,
            "prints a string with nothing else"
        );
        Ok(())
    }
}

#[model]
impl Execute for Print {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        if let Some(text) = self.string_literal(ir) {
            return machine.print(String::from_utf8_lossy(text.as_bytes()));
        }
        if let Some(source) = self.source(ir) {
            let value: Datum = machine.get(source)?;
            value.check_defined("prints")?;
            print(machine, value, source.ty(ir).element_or_self())?;
        }
        machine.print(match self.punctuation(ir) {
            Punctuation::NoPunctuation => "",
            Punctuation::Newline => "\n",
            Punctuation::Comma => ", ",
            Punctuation::Open => "( ",
            Punctuation::Close => " )",
        })
    }
}

fn print(machine: &mut Machine<'_>, value: Datum, element: Type) -> Result {
    match value {
        Datum::Float(float) => machine.print(general_float(float.to_f64())),
        Datum::Int(int) if Print::is_unsigned(element) => {
            machine.print(int.resize_unsigned(int.width() + 1))
        }
        Datum::Int(int) => machine.print(int),
        Datum::Shaped(lanes) => {
            let depth = lanes.sizes().len().max(1);
            machine.print("( ".repeat(depth))?;
            for (position, index) in lanes.indices().enumerate() {
                if position > 0 {
                    let rows = index.iter().rev().take_while(|&&it| it == 0).count();
                    machine.print(format_args!("{}, {}", " )".repeat(rows), "( ".repeat(rows)))?;
                }
                print(machine, lanes.get(&index)?, element)?;
            }
            machine.print(" )".repeat(depth))
        }
        _ => Err(unsupported(format_args!("printing a value of type {element}"))),
    }
}
