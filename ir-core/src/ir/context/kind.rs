//! One name for any kind of op, type or attribute, or for a dialect.

use std::fmt;

use super::DialectDef;
use crate::data::param::{AttrDef, TypeDef};
use crate::ir::op::{FamilyDef, OpDef};

/// Something that can be registered and can have models.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Kind {
    /// A kind of op.
    Op(&'static OpDef),
    /// All ops of a family.
    Family(&'static FamilyDef),
    /// A kind of type.
    Type(&'static TypeDef),
    /// A kind of attribute.
    Attr(&'static AttrDef),
    /// A dialect itself.
    Dialect(&'static DialectDef),
}

/// The namespace, the sigil and the name in the dialect: what no two registered kinds share.
pub(super) type Key<'a> = (&'a str, &'a str, &'a str);

impl Kind {
    /// The namespace of its dialect.
    pub fn namespace(self) -> &'static str {
        self.key().0
    }

    pub(super) fn key(self) -> Key<'static> {
        match self {
            Kind::Op(def) if def.is_registered() => (def.namespace(), "", def.decl().name),
            Kind::Op(def) => op_key(def.decl().name),
            Kind::Family(def) => (def.name, "", ""),
            Kind::Type(def) => (def.dialect, "!", def.name),
            Kind::Attr(def) => (def.dialect, "#", def.name),
            Kind::Dialect(def) => (def.name(), "", ""),
        }
    }

    /// Its identity.
    #[inline]
    pub(crate) fn address(self) -> usize {
        match self {
            Kind::Op(def) => std::ptr::from_ref(def).addr(),
            Kind::Family(def) => std::ptr::from_ref(def).addr(),
            Kind::Type(def) => std::ptr::from_ref(def).addr(),
            Kind::Attr(def) => std::ptr::from_ref(def).addr(),
            Kind::Dialect(def) => std::ptr::from_ref(def).addr(),
        }
    }

    /// Where it is declared.
    pub(super) fn origin(self) -> String {
        let (file, line) = match self {
            Kind::Op(def) => def.decl().source,
            Kind::Type(def) => def.source,
            Kind::Attr(def) => def.source,
            Kind::Family(def) => return def.name.to_owned(),
            Kind::Dialect(def) => return def.origin().to_owned(),
        };
        format!("{file}:{line}")
    }
}

pub(super) fn op_key(name: &str) -> Key<'_> {
    let (namespace, name) = name.split_once('.').unwrap_or((name, ""));
    (namespace, "", name)
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Kind {}

/// `arith.addi`, `!poly.poly`, `#arith.fastmath` or `arith`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key() {
            (namespace, _, "") => f.write_str(namespace),
            (namespace, sigil, name) => write!(f, "{sigil}{namespace}.{name}"),
        }
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
