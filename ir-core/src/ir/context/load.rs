//! Loads dialects and runs the extensions that wait for them.
//!
//! One thread loads at a time, and no other sees a dialect before its extensions have run. The
//! state is never locked while an extension runs, so an extension may load and append in turn.
//! If an extension fails, the dialect that it ran for counts as not loaded, and the next attempt to
//! load it runs that extension again.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, ThreadId};

use rustc_hash::{FxHashSet, FxHasher};

use super::kind::Key;
use super::registry::{find, insert_once};
use super::{Context, Dialect, DialectDef, DialectRegistry, Extension, Kind};
use crate::__private::{IR_CORE_ATTR_DEFS, IR_CORE_OPS, IR_CORE_TYPE_DEFS};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::intern::lock;
use crate::ir::interface::Model;

#[derive(Default)]
pub(super) struct Dialects {
    state: Mutex<State>,
    /// Held by the thread that is loading.
    turn: Mutex<()>,
    loader: Mutex<Option<ThreadId>>,
    has_extensions: AtomicBool,
}

#[derive(Default)]
pub(super) struct State {
    pub registry: DialectRegistry,
    /// The loaded dialects and all their members.
    pub loaded: BTreeMap<Key<'static>, Kind>,
    /// The loaded dialects, in the order of loading.
    order: Vec<&'static DialectDef>,
    /// Which extension, by its index in the registry, has run for which dialect.
    applied: FxHashSet<(usize, &'static str)>,
}

impl State {
    fn is_loaded(&self, dialect: &'static DialectDef) -> bool {
        find(&self.loaded, (dialect.name(), "", "")) == Some(Kind::Dialect(dialect))
    }

    /// Marks `dialect` and all that it requires as loaded.
    fn load(&mut self, dialect: &'static DialectDef) -> Result {
        if self.is_loaded(dialect) {
            return Ok(());
        }
        self.registry.insert_kind(Kind::Dialect(dialect))?;
        self.load_members(dialect)?;
        insert_once(&mut self.loaded, Kind::Dialect(dialect))?;
        let required = dialect.requires().try_for_each(|required| self.load(required));
        self.order.push(dialect);
        required.inspect_err(|_| self.unload(dialect))
    }

    /// Marks `dialect` and all that require it as not loaded.
    fn unload(&mut self, dialect: &'static DialectDef) {
        self.order.retain(|&other| other != dialect);
        self.loaded.retain(|_, kind| kind.namespace() != dialect.name());
        let depends = |other: &&DialectDef| other.requires().any(|required| required == dialect);
        while let Some(dependent) = self.order.iter().copied().find(depends) {
            self.unload(dependent);
        }
    }

    fn load_members(&mut self, dialect: &'static DialectDef) -> Result {
        let ops = IR_CORE_OPS
            .iter()
            .filter(|def| def.dialect() == Some(dialect))
            .map(|&def| Kind::Op(def));
        let types = IR_CORE_TYPE_DEFS.iter().map(|&def| Kind::Type(def));
        let attrs = IR_CORE_ATTR_DEFS.iter().map(|&def| Kind::Attr(def));
        let linked = ops.chain(types).chain(attrs).filter(|_| !dialect.is_dynamic());
        let by_hand = self.registry.kinds.values().filter(|kind| !matches!(kind, Kind::Dialect(_)));
        let members = linked.chain(by_hand.copied());
        for member in members.filter(|member| member.namespace() == dialect.name()) {
            insert_once(&mut self.loaded, member)?;
        }
        Ok(())
    }

    /// The first extension that has yet to run and can, which from now on counts as run.
    fn take_ready_extension(&mut self) -> Option<(usize, Extension, &'static DialectDef)> {
        for (index, extension) in self.registry.extensions.iter().enumerate() {
            if !extension.requires.iter().all(|dialect| self.is_loaded(dialect)) {
                continue;
            }
            for &dialect in extension.requires.get(..1).unwrap_or(&self.order) {
                if self.applied.insert((index, dialect.name())) {
                    return Some((index, extension.clone(), dialect));
                }
            }
        }
        None
    }

    /// Makes the extension at `index`, which failed for `dialect`, wait again for the last dialect
    /// that it waited for.
    fn retract(&mut self, index: usize, dialect: &'static DialectDef) {
        self.applied.remove(&(index, dialect.name()));
        let requires = &self.registry.extensions[index].requires;
        let last = self.order.iter().copied().rfind(|loaded| requires.contains(loaded));
        self.unload(last.unwrap_or(dialect));
    }
}

impl Context {
    /// Loads `D` and the dialects it requires, registering them if need be.
    pub fn load<D: Dialect>(&self) -> Result {
        self.load_def(D::DEF)
    }

    /// Like [`load`](Self::load), for a dialect that is known by its description.
    pub fn load_def(&self, dialect: &'static DialectDef) -> Result {
        if self.threads_are_at_work() {
            ensure!(
                self.state().is_loaded(dialect),
                "the dialect `{}` cannot be loaded while threads are at work on the IR; load it \
                 beforehand, or name it in `requires(..)`",
                dialect.name()
            );
            return Ok(());
        }
        self.in_turn(|| {
            if self.state().is_loaded(dialect) {
                return Ok(());
            }
            self.state().load(dialect)?;
            self.run_extensions()
        })
    }

    /// Loads the registered dialect with this namespace.
    pub fn load_dialect(&self, namespace: &str) -> Result<&'static DialectDef> {
        let dialect = self.dialect(namespace).ok_or_else(|| self.unknown_dialect(namespace))?;
        self.load_def(dialect).map(|()| dialect)
    }

    /// Loads every registered dialect, also those that extensions register meanwhile.
    pub fn load_all(&self) -> Result {
        loop {
            let dialects = self.available_dialects();
            dialects.iter().try_for_each(|dialect| self.load_def(dialect))?;
            if dialects == self.available_dialects() {
                return Ok(());
            }
        }
    }

    /// Registers all that `registry` holds. Its extensions whose dialects are loaded run at once.
    pub fn append(&self, registry: &DialectRegistry) -> Result {
        ensure!(
            !self.threads_are_at_work(),
            "nothing can be registered while threads are at work on the IR"
        );
        self.in_turn(|| {
            let mut state = self.state();
            state.registry.append(registry)?;
            self.0.dialects.has_extensions.store(!state.registry.extensions.is_empty(), Relaxed);
            for dialect in state.order.clone() {
                state.load_members(dialect)?;
            }
            drop(state);
            registry.models.iter().try_for_each(|&model| self.models().insert(model))?;
            self.run_extensions()
        })
    }

    /// Registers one model or promise: what an extension usually does.
    pub fn attach(&self, model: Model) -> Result {
        ensure!(
            !self.threads_are_at_work(),
            "a model cannot be attached while threads are at work on the IR"
        );
        self.models().insert(model)?;
        self.state().registry.insert_model(model);
        Ok(())
    }

    /// A copy of all that is registered.
    pub fn registry(&self) -> DialectRegistry {
        self.state().registry.clone()
    }

    /// The registered dialect with this namespace, loaded or not.
    pub fn dialect(&self, namespace: &str) -> Option<&'static DialectDef> {
        self.state().registry.dialect(namespace)
    }

    /// The registered dialects, loaded or not, by name.
    pub fn available_dialects(&self) -> Vec<&'static DialectDef> {
        self.state().registry.dialects().collect()
    }

    /// The loaded dialects, by name.
    pub fn loaded_dialects(&self) -> Vec<&'static DialectDef> {
        let mut dialects = self.state().order.clone();
        dialects.sort_by_key(|dialect| dialect.name());
        dialects
    }

    /// A hash of the names of what is registered and loaded, whatever the order in which it was.
    pub fn registry_hash(&self) -> u64 {
        let state = self.state();
        let extensions = state.registry.extensions.iter().map(|it| format!("{it:?}"));
        let models = state.registry.models.iter().map(|it| format!("{it:?}"));
        let mut names: Vec<_> = extensions.chain(models).collect();
        names.sort();
        let mut hasher = FxHasher::default();
        names.hash(&mut hasher);
        for kinds in [&state.registry.kinds, &state.loaded] {
            kinds.keys().collect::<Vec<_>>().hash(&mut hasher);
        }
        hasher.finish()
    }

    #[inline]
    pub(crate) fn has_extensions(&self) -> bool {
        self.0.dialects.has_extensions.load(Relaxed)
    }

    /// Loads the dialect of `kind` if an extension may be waiting for it, since a builder makes ops
    /// without loading anything.
    #[inline]
    pub(crate) fn load_for_extensions(&self, kind: Kind) -> Result {
        if !self.has_extensions() || self.threads_are_at_work() || self.models().is_settled(kind) {
            return Ok(());
        }
        if let Some(dialect) = self.dialect(kind.namespace()) {
            self.load_def(dialect)?;
            self.models().settle(kind);
        }
        Ok(())
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.dialects.state)
    }

    /// Gives the first error. The other extensions still run, since their dialects stay loaded.
    fn run_extensions(&self) -> Result {
        let mut outcome = Ok(());
        loop {
            let Some((index, extension, dialect)) = self.state().take_ready_extension() else {
                return outcome;
            };
            if let Err(error) = (extension.body)(self, dialect) {
                self.state().retract(index, dialect);
                let prefix = format_args!("in the extension `{}`: ", extension.name());
                outcome = outcome.and(Err(error.prefixed(prefix)));
            }
        }
    }

    /// Runs `load` when no other thread is loading.
    fn in_turn(&self, load: impl FnOnce() -> Result) -> Result {
        struct Turn<'a>(&'a Dialects);
        impl Drop for Turn<'_> {
            fn drop(&mut self) {
                *lock(&self.0.loader) = None;
            }
        }

        let (dialects, me) = (&self.0.dialects, Some(thread::current().id()));
        if *lock(&dialects.loader) == me {
            return load();
        }
        let _held = lock(&dialects.turn);
        *lock(&dialects.loader) = me;
        let _turn = Turn(dialects);
        load()
    }
}
