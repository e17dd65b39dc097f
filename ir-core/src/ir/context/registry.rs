//! What a context may load. A registry is plain data; nothing in it runs until a context loads it.

use std::collections::BTreeMap;

use super::kind::Key;
use super::{Dialect, DialectDef, Extension, IR_CORE_DIALECTS, IR_CORE_EXTENSIONS, Kind};
use crate::data::diagnostic::{Error, Result};
use crate::ir::builtin::Builtin;
use crate::ir::interface::{IR_CORE_MODELS, Model};

/// A set of dialects, extensions and external models. It always holds the builtin dialect.
#[derive(Clone, Debug)]
pub struct DialectRegistry {
    /// The dialects, and those of their members that were inserted by hand.
    pub(super) kinds: BTreeMap<Key<'static>, Kind>,
    pub(super) extensions: Vec<Extension>,
    pub(super) models: Vec<Model>,
}

/// Two things where there may be only one. They are sorted, so that link order does not show.
#[derive(Debug, thiserror::Error)]
#[error("{what} is defined twice: by `{}` and by `{}`", origins[0], origins[1])]
pub(crate) struct Conflict {
    what: String,
    origins: [String; 2],
}

impl Conflict {
    pub(crate) fn error(what: String, mut origins: [String; 2]) -> Error {
        origins.sort();
        Error::new(Self { what, origins }.to_string())
    }
}

impl Default for DialectRegistry {
    fn default() -> Self {
        let builtin = Kind::Dialect(Builtin::DEF);
        Self {
            kinds: [(builtin.key(), builtin)].into(),
            extensions: Vec::new(),
            models: Vec::new(),
        }
    }
}

impl DialectRegistry {
    /// A registry of the builtin dialect alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// A registry of every dialect, extension and model that is linked into the program.
    ///
    /// A crate that is only named in `Cargo.toml` is not linked: write `use the_crate as _;`.
    pub fn linked() -> Result<Self> {
        let mut registry = Self::new();
        let mut dialects = IR_CORE_DIALECTS.to_vec();
        dialects.sort_by_key(|dialect| (dialect.name(), dialect.origin()));
        for dialect in dialects {
            registry.insert_kind(Kind::Dialect(dialect))?;
        }
        registry.extensions.extend(IR_CORE_EXTENSIONS.iter().filter_map(|extension| extension()));
        registry.extensions.sort_by(|a, b| a.name().cmp(b.name()));
        registry.models.extend(IR_CORE_MODELS.iter().filter(|model| model.is_external()));
        Ok(registry)
    }

    /// Adds `D` and the dialects it requires, with their linked ops, types and attributes. Adding a
    /// dialect twice is harmless; two dialects with one namespace are an error.
    pub fn insert<D: Dialect>(&mut self) -> Result {
        self.insert_kind(Kind::Dialect(D::DEF))
    }

    /// Adds a dialect, or a kind of op, type or attribute that the linker does not gather.
    pub fn insert_kind(&mut self, kind: Kind) -> Result {
        if insert_once(&mut self.kinds, kind)?
            && let Kind::Dialect(dialect) = kind
        {
            dialect.requires().try_for_each(|other| self.insert_kind(Kind::Dialect(other)))?;
        }
        Ok(())
    }

    /// Adds an extension, unless it is there already. Extensions that become ready together run in
    /// the order in which they were added; linked ones, in the order of their names.
    pub fn insert_extension(&mut self, extension: Extension) {
        if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// Adds an external model or a promise, unless it is there already.
    pub fn insert_model(&mut self, model: Model) {
        if !self.models.contains(&model) {
            self.models.push(model);
        }
    }

    /// Adds all of `other`, or nothing if there is a conflict.
    pub fn append(&mut self, other: &Self) -> Result {
        let mut kinds = self.kinds.clone();
        for &kind in other.kinds.values() {
            insert_once(&mut kinds, kind)?;
        }
        self.kinds = kinds;
        other.extensions.iter().for_each(|extension| self.insert_extension(extension.clone()));
        other.models.iter().for_each(|&model| self.insert_model(model));
        Ok(())
    }

    /// The dialect with this namespace.
    pub fn dialect(&self, namespace: &str) -> Option<&'static DialectDef> {
        match find(&self.kinds, (namespace, "", "")) {
            Some(Kind::Dialect(dialect)) => Some(dialect),
            _ => None,
        }
    }

    /// The dialects, by name.
    pub fn dialects(&self) -> impl Iterator<Item = &'static DialectDef> {
        self.kinds.values().filter_map(|kind| match kind {
            Kind::Dialect(dialect) => Some(*dialect),
            _ => None,
        })
    }

    /// The extensions.
    pub fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    /// Whether `other` has every dialect, extension and model that this registry has.
    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.kinds.iter().all(|(key, kind)| other.kinds.get(key) == Some(kind))
            && self.extensions.iter().all(|extension| other.extensions.contains(extension))
            && self.models.iter().all(|model| other.models.contains(model))
    }
}

/// Looks up a key that is borrowed for less long than those of the map.
pub(super) fn find<'a>(kinds: &BTreeMap<Key<'a>, Kind>, key: Key<'a>) -> Option<Kind> {
    kinds.get(&key).copied()
}

/// Adds `kind` and tells whether it is new.
pub(super) fn insert_once(kinds: &mut BTreeMap<Key<'static>, Kind>, kind: Kind) -> Result<bool> {
    let count = kinds.len();
    let present = *kinds.entry(kind.key()).or_insert(kind);
    if present != kind {
        let noun = if matches!(kind, Kind::Dialect(_)) { "the dialect " } else { "" };
        return Err(Conflict::error(format!("{noun}`{kind}`"), [present.origin(), kind.origin()]));
    }
    Ok(kinds.len() > count)
}
