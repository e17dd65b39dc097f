//! Finds ops, types and attributes by name, and explains why a name is unknown.

use super::hooks::{RenamedOps, UnknownAttributes, UnknownOps, UnknownTypes};
use super::kind::{Key, op_key};
use super::registry::find;
use super::{Context, DialectDef, Kind};
use crate::data::diagnostic::{Error, Result};
use crate::data::param::{AttrDef, TypeDef};
use crate::ir::interface::Interface;
use crate::ir::op::OpDef;

impl Context {
    /// The op with this full name, whose dialect is loaded if need be. The answer is an
    /// unregistered op where the context or the dialect allows one.
    pub fn op_def(&self, name: &str) -> Result<&'static OpDef> {
        let renamed = || self.dialect_interface::<dyn RenamedOps>(op_key(name).0)?.formerly(name);
        match self.member::<dyn UnknownOps>("op", op_key(name)) {
            Ok(Some(Kind::Op(def))) => Ok(def),
            Ok(_) => Ok(OpDef::unregistered(name)),
            Err(error) => renamed().ok_or(error),
        }
    }

    /// The type `!namespace.name`, whose dialect is loaded if need be. `None` is for a type that is
    /// unknown but allowed: the dialect's [`UnknownTypes`] may read it, and else it stays opaque.
    pub fn type_def(&self, namespace: &str, name: &str) -> Result<Option<&'static TypeDef>> {
        match self.member::<dyn UnknownTypes>("type", (namespace, "!", name))? {
            Some(Kind::Type(def)) => Ok(Some(def)),
            _ => Ok(None),
        }
    }

    /// Like [`type_def`](Self::type_def), for the attribute `#namespace.name`.
    pub fn attr_def(&self, namespace: &str, name: &str) -> Result<Option<&'static AttrDef>> {
        match self.member::<dyn UnknownAttributes>("attribute", (namespace, "#", name))? {
            Some(Kind::Attr(def)) => Ok(Some(def)),
            _ => Ok(None),
        }
    }

    /// The ops of the loaded dialects, by name.
    pub fn registered_ops(&self) -> Vec<&'static OpDef> {
        self.members(|kind| if let Kind::Op(def) = kind { Some(def) } else { None })
    }

    /// The types of the loaded dialects, by name.
    pub fn registered_types(&self) -> Vec<&'static TypeDef> {
        self.members(|kind| if let Kind::Type(def) = kind { Some(def) } else { None })
    }

    /// The attributes of the loaded dialects, by name.
    pub fn registered_attrs(&self) -> Vec<&'static AttrDef> {
        self.members(|kind| if let Kind::Attr(def) = kind { Some(def) } else { None })
    }

    fn members<T>(&self, pick: impl Fn(Kind) -> Option<T>) -> Vec<T> {
        self.state().loaded.values().copied().filter_map(pick).collect()
    }

    /// `None` if there is no such member, yet the context or the dialect's `Hook` allows it.
    fn member<Hook>(&self, noun: &str, key: Key<'_>) -> Result<Option<Kind>>
    where
        Hook: Interface<Subject = &'static DialectDef> + ?Sized,
    {
        let (namespace, sigil, name) = key;
        let is_bare_op = sigil.is_empty() && name.is_empty();
        let Some(dialect) = self.dialect(namespace).filter(|_| !is_bare_op) else {
            return match (self.allows_unregistered_dialects(), is_bare_op) {
                (true, _) => Ok(None),
                (false, true) => Err(self.unknown_bare_op(namespace)),
                (false, false) => Err(self.unknown_dialect(namespace)),
            };
        };
        self.load_def(dialect)?;
        let member = find(&self.state().loaded, key);
        if member.is_some() || dialect.interface::<Hook>(self).is_some() {
            return Ok(member);
        }
        let siblings = self.members(|kind| {
            let (its_namespace, its_sigil, its_name) = kind.key();
            ((its_namespace, its_sigil) == (namespace, sigil)).then_some(its_name)
        });
        let hint = nearest(name, siblings)
            .map_or(String::new(), |near| format!("; did you mean `{sigil}{namespace}.{near}`?"));
        Err(Error::new(format!(
            "the dialect `{namespace}` has no {noun} `{sigil}{namespace}.{name}`{hint}"
        )))
    }

    fn unknown_bare_op(&self, name: &str) -> Error {
        let ops = self.registered_ops();
        let same = ops.iter().map(|def| def.name()).find(|full| op_key(full).2 == name);
        let hint = same.map_or(String::new(), |full| format!("; did you mean `{full}`?"));
        Error::new(format!("unknown op `{name}`: an op's name starts with its dialect's{hint}"))
    }

    pub(super) fn unknown_dialect(&self, namespace: &str) -> Error {
        let known = self.available_dialects().into_iter().map(DialectDef::name);
        let hint = nearest(namespace, known)
            .map_or(String::new(), |near| format!(" (did you mean `{near}`?)"));
        Error::new(format!(
            "unknown dialect `{namespace}`{hint}: link its crate by writing `use the_crate as _;` \
             in the program, or keep it in generic form with `--allow-unregistered-dialect`"
        ))
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let allowed = name.len().div_ceil(3).min(4);
    let similar = candidates.into_iter().filter(|it| it.len().abs_diff(name.len()) <= allowed);
    let scored = similar.map(|it| (strsim::osa_distance(name, it), it));
    scored.filter(|&(distance, it)| distance <= allowed && distance < it.len()).min().map(|it| it.1)
}
