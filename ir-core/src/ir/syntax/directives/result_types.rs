//! The types that follow an arrow. Parentheses around a single one are optional when they are read.

use crate::data::diagnostic::Result;
use crate::ir::op::TypeField;
use crate::ir::syntax::{OpParser, OpPrinter};

/// `i32` or `(i32, f32)`.
pub struct ResultTypes;

impl ResultTypes {
    /// Reads the types of `field`.
    pub fn parse(p: &mut OpParser, field: impl Into<TypeField>) -> Result {
        let types = p.result_types()?;
        p.set_types(field, &types);
        Ok(())
    }

    /// Writes the types of `field`.
    pub fn print(p: &mut OpPrinter, field: impl Into<TypeField>) {
        let (op, ir) = (p.op(), p.ir());
        p.result_types(field.into().values(op, ir).iter().map(|value| value.ty(ir)));
    }
}

/// `(i32)` or `(i32, f32)`.
pub struct ParenTypes;

impl ParenTypes {
    /// Reads the types of `field`.
    pub fn parse(p: &mut OpParser, field: impl Into<TypeField>) -> Result {
        ResultTypes::parse(p, field)
    }

    /// Writes the types of `field`.
    pub fn print(p: &mut OpPrinter, field: impl Into<TypeField>) {
        p.text("(");
        p.types_of(field.into().values(p.op(), p.ir()));
        p.text(")");
    }
}
