//! Pieces of text that several ops share.

use ir_core::prelude::*;

/// Result types after `->`, always written in parentheses.
pub(crate) struct ParenTypes;

impl ParenTypes {
    pub fn parse(p: &mut OpParser, field: impl Into<TypeField>) -> Result {
        let types = p.result_types()?;
        p.set_types(field, &types);
        Ok(())
    }

    pub fn print(p: &mut OpPrinter, field: impl Into<TypeField>) {
        p.text("(");
        p.types_of(field.into().values(p.op(), p.ir()));
        p.text(")");
    }
}

/// Result types after `->`, written in parentheses if there are several.
pub(crate) struct ResultTypes;

impl ResultTypes {
    pub fn parse(p: &mut OpParser, field: impl Into<TypeField>) -> Result {
        ParenTypes::parse(p, field)
    }

    pub fn print(p: &mut OpPrinter, field: impl Into<TypeField>) {
        let (op, ir) = (p.op(), p.ir());
        p.result_types(field.into().values(op, ir).iter().map(|value| value.ty(ir)));
    }
}
