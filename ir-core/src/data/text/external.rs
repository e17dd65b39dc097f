//! Types and attributes that are named by `external = "dialect.name"`.
//!
//! The crate that declares such a kind need not be a dependency. Where it is not linked either, the
//! instances are opaque, and are told by the start of their text.

use super::definitions::Aliasable;
use super::lexer::keyword_length;
use super::{Parser, Verbatim};
use crate::data::attrs::{Attr, OpaqueAttr};
use crate::data::diagnostic::Result;
use crate::data::types::{OpaqueType, Type};
use crate::ir::context::Context;

/// The dialect and the name of a kind.
#[derive(Clone, Copy)]
pub struct External(pub &'static str, pub &'static str);

impl External {
    fn is(self, dialect: &str, text: &str) -> bool {
        dialect == self.0 && &text[..keyword_length(text.as_bytes())] == self.1
    }

    /// Whether `ty` is of this kind.
    pub fn has_type(self, ty: Type) -> bool {
        match ty.cast::<OpaqueType>() {
            Some(opaque) => self.is(opaque.dialect(), opaque.data()),
            None => self.is(ty.def().dialect, ty.def().name),
        }
    }

    /// Whether `attr` is of this kind.
    pub fn has_attr(self, attr: Attr) -> bool {
        match attr.cast::<OpaqueAttr>() {
            Some(opaque) => self.is(opaque.dialect(), opaque.data()),
            None => self.is(attr.def().dialect, attr.def().name),
        }
    }

    fn linked<H: Aliasable>(self, body: &str) -> Option<H> {
        let def = H::linked().iter().find(|def| (def.dialect, def.name) == (self.0, self.1))?;
        def.parse_body(&mut Parser::new(&Context::empty(), body, "")).ok()
    }

    /// The type in whose text `body` follows the name.
    pub fn ty(self, body: &str) -> Type {
        let opaque = || OpaqueType::new(self.0, &format!("{}{body}", self.1)).into();
        self.linked(body).unwrap_or_else(opaque)
    }

    /// The attribute in whose text `body` follows the name.
    pub fn attr(self, body: &str) -> Attr {
        self.linked(body).unwrap_or_else(|| self.opaque_attr(body))
    }

    fn opaque_attr(self, body: &str) -> Attr {
        OpaqueAttr::new(self.0, &format!("{}{body}", self.1), Type::none()).into()
    }

    /// Reads an attribute whose name may be left out.
    pub fn parse_attr(self, p: &mut Parser<'_>) -> Result<Attr> {
        if p.peek("#") {
            return p.attr();
        }
        match p.look_up::<Attr>(self.0, self.1)? {
            Some(def) => p.stripped_attr(def),
            None if p.peek("<") => Ok(self.opaque_attr(&Verbatim::parse(p)?)),
            None => Err(p.expected(format_args!("a `#{}.{}`", self.0, self.1))),
        }
    }
}
