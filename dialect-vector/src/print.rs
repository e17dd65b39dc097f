//! Output, for tests and debugging.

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
    fn verify_string(self, ir: &Ir) -> Result {
        let has_more = self.source(ir).is_some() || self.punctuation(ir) != Punctuation::Newline;
        ensure!(
            self.string_literal(ir).is_none() || !has_more,
            "prints a string with nothing else"
        );
        Ok(())
    }
}
