//! A context's models. The table only grows, so reading it takes no lock: a look-up is one
//! multiplication and a walk along a chain that is nearly always empty or one long.

use std::any::TypeId;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use super::Model;
use super::model::Body;
use crate::data::diagnostic::Result;
use crate::ir::context::{Conflict, Kind};

/// A power of two.
const CHAINS: usize = 2048;

type Link = OnceLock<Box<Entry>>;

/// The address of a kind, and an interface or [`Settled`].
type Key = (usize, TypeId);

struct Entry {
    key: Key,
    model: Option<Model>,
    next: Link,
}

/// Marks a kind whose dialect is known to be loaded.
struct Settled;

pub(crate) struct ModelTable {
    chains: Box<[Link]>,
}

/// A table of one chain, for a context that will hold next to nothing.
impl Default for ModelTable {
    fn default() -> Self {
        Self { chains: Box::new([Link::new()]) }
    }
}

impl ModelTable {
    /// A table with room for the models of many dialects.
    pub fn new() -> Self {
        Self { chains: std::iter::repeat_with(Link::new).take(CHAINS).collect() }
    }

    /// Adds `model` unless it is there. A second implementation of its interface is an error, but an
    /// op's own may stand beside that of its family.
    pub fn insert(&self, model: Model) -> Result {
        if let Kind::Family(family) = model.kind {
            let mut members = family.members().iter();
            return members.try_for_each(|&member| self.insert(model.inherited_by(member)));
        }
        let implements = |model: &Model| matches!(model.body, Body::Implemented { .. });
        let rivals = |other: &Model| {
            *other == model || (implements(other) && other.precedence() == model.precedence())
        };
        let key = (model.kind.address(), model.interface);
        match self.find_or_push(key, Some(model), |other| other.is_some_and(rivals)) {
            Some(other) if *other != model => {
                let what = format!("the model of `{}` for `{}`", model.interface_name, model.kind);
                Err(Conflict::error(what, [other.origin().into(), model.origin().into()]))
            }
            _ => Ok(()),
        }
    }

    /// The implementation of `interface` for `kind`, or else a promise of one.
    #[inline(always)]
    pub fn find(&self, kind: Kind, interface: TypeId) -> Option<&Model> {
        let mut models = self.entries((kind.address(), interface)).flatten();
        let mut best = models.next()?;
        for other in models {
            best = best.preferred(other);
        }
        Some(best)
    }

    /// Whether [`find`](Self::find) finds anything.
    #[inline(always)]
    pub fn has(&self, kind: Kind, interface: TypeId) -> bool {
        self.entries((kind.address(), interface)).next().is_some()
    }

    pub fn is_settled(&self, kind: Kind) -> bool {
        self.has(kind, TypeId::of::<Settled>())
    }

    pub fn settle(&self, kind: Kind) {
        self.find_or_push((kind.address(), TypeId::of::<Settled>()), None, |_| true);
    }

    #[inline]
    fn chain(&self, key: Key) -> &Link {
        &self.chains[FxBuildHasher.hash_one(key) as usize & (self.chains.len() - 1)]
    }

    #[inline]
    fn entries(&self, key: Key) -> impl Iterator<Item = Option<&Model>> {
        let chain = std::iter::successors(self.chain(key).get(), |entry| entry.next.get());
        chain.filter(move |entry| entry.key == key).map(|entry| entry.model.as_ref())
    }

    /// The first model under `key` that is `wanted`, as `model` must be, which is added if none is.
    fn find_or_push(
        &self,
        key: Key,
        model: Option<Model>,
        wanted: impl Fn(Option<&Model>) -> bool,
    ) -> Option<&Model> {
        let mut link = self.chain(key);
        loop {
            let entry = link.get_or_init(|| Box::new(Entry { key, model, next: Link::new() }));
            if entry.key == key && wanted(entry.model.as_ref()) {
                return entry.model.as_ref();
            }
            link = &entry.next;
        }
    }
}
