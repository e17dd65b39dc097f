//! Types of dialects that are not known.

use ir_macros::ty;

use crate::data::diagnostic::Result;
use crate::data::param::ParamSyntax;
use crate::data::text::{Parser, Printer};
use crate::data::types::Type;
use crate::ir::builtin::Builtin;

/// A type that no registered dialect defines, kept as its text: `!other.type<1>`.
#[ty(dialect = Builtin, name = "opaque", summary = "an opaque type", custom_syntax)]
pub struct OpaqueType {
    /// The namespace of its dialect.
    dialect: String,
    /// Its text after the namespace.
    data: String,
}

impl Type {
    /// Whether it belongs to a dialect, known or not, that may want it in a builtin container.
    pub(super) fn is_foreign(self) -> bool {
        !self.def().is_builtin() || self.is::<OpaqueType>()
    }
}

impl ParamSyntax for OpaqueType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        p.dialect_symbol("!", self.dialect(), |p| p.text(self.data()));
    }
}
