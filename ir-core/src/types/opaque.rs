//! Types of dialects that are not known.

use crate::param::{Param, ParamSyntax, Verify, builtin};
use crate::text::{Parser, Printer};
use crate::{Result, StringAttr};

builtin! {
    /// A type that no registered dialect defines, kept as its text: `!other.type<1>`.
    type OpaqueType, OPAQUE, "opaque", "an opaque type"
}

impl OpaqueType {
    /// The type `!dialect.data`, or `!dialect<data>`.
    pub fn new(dialect: &str, data: &str) -> Self {
        Self(
            OPAQUE
                .unchecked(&[dialect, data].map(|text| Param::Attr(StringAttr::new(text).into()))),
        )
    }

    /// The namespace of its dialect.
    pub fn dialect(self) -> &'static str {
        self.params()[0].value::<String>()
    }

    /// Its text after the namespace.
    pub fn data(self) -> &'static str {
        self.params()[1].value::<String>()
    }
}

impl crate::Type {
    /// Whether it belongs to a dialect, known or not, that may want it in a builtin container.
    pub(super) fn is_foreign(self) -> bool {
        !self.def().is_builtin() || self.is::<OpaqueType>()
    }
}

impl Verify for OpaqueType {}

impl ParamSyntax for OpaqueType {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty_of::<Self>()
    }

    fn print(self, p: &mut Printer) {
        p.dialect_symbol("!", self.dialect(), |p| p.text(self.data()));
    }
}
