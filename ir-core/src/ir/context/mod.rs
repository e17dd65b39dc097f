//! The context: which dialects are known and loaded, their models, and the settings for threads,
//! diagnostics and actions.
//!
//! Types, attributes and locations are uniqued for the whole process and need no context.

mod action;
mod diagnostics;
mod dialect;
mod dynamic;
mod extension;
pub mod hooks;
mod kind;
mod load;
mod lookup;
mod registry;
mod threading;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use self::action::Action;
use self::diagnostics::Engine;
pub use self::diagnostics::HandlerGuard;
pub use self::dialect::{Dialect, DialectDef, IR_CORE_DIALECTS};
pub use self::dynamic::DynamicDialect;
pub use self::extension::{Extension, IR_CORE_EXTENSIONS};
pub use self::kind::Kind;
pub(crate) use self::lookup::nearest;
pub(crate) use self::registry::Conflict;
pub use self::registry::DialectRegistry;
pub use self::threading::{ThreadPool, ThreadPoolBuilder, Threading};
use crate::data::attrs::Attr;
use crate::data::attrs::elements::payload::Owner;
use crate::data::diagnostic::Result;
use crate::data::resources::Resources;
use crate::ir::builtin::Builtin;
use crate::ir::interface::{IR_CORE_MODELS, ModelTable};

/// The dialects and settings that some IR is read and transformed with. A clone is the same
/// context, and is cheap.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

#[derive(Default)]
struct Shared {
    dialects: load::Dialects,
    models: ModelTable,
    resources: Resources,
    owner: Owner,
    engine: Engine,
    threads: threading::Threads,
    actions: action::Actions,
    allows_unregistered_dialects: AtomicBool,
}

impl Context {
    /// A context for all that is [linked](DialectRegistry::linked) into the program. It fails if
    /// two linked dialects or models conflict.
    pub fn new() -> Result<Self> {
        Self::with_registry(&DialectRegistry::linked()?)
    }

    /// A context for what `registry` holds.
    pub fn with_registry(registry: &DialectRegistry) -> Result<Self> {
        let context = Self(Arc::new(Shared { models: ModelTable::new(), ..Shared::default() }));
        // An impl on the handle itself is a fact about that Rust type, whatever is registered.
        for model in IR_CORE_MODELS.iter().filter(|model| !model.is_external()) {
            context.0.models.insert(*model)?;
        }
        context.append(registry)?;
        context.load::<Builtin>()?;
        Ok(context)
    }

    /// A context that knows nothing, not even the builtin dialect, and costs next to nothing.
    #[doc(hidden)]
    pub fn empty() -> Self {
        Self(Arc::default())
    }

    /// Whether ops, types and attributes of unknown dialects are kept as they are, and not refused.
    pub fn allows_unregistered_dialects(&self) -> bool {
        self.0.allows_unregistered_dialects.load(Relaxed)
    }

    /// Sets [`allows_unregistered_dialects`](Self::allows_unregistered_dialects). Off at first.
    pub fn set_allow_unregistered_dialects(&self, allow: bool) {
        self.0.allows_unregistered_dialects.store(allow, Relaxed);
    }

    /// The blobs that resource attributes name. They are freed with the context.
    pub fn resources(&self) -> &Resources {
        &self.0.resources
    }

    /// Runs `work`, and owns the large dense elements that it makes on this thread: they are freed
    /// with the last context that uses them. Parsing a file, passes, rewrite drivers and conversions
    /// do this themselves. Elements that are made elsewhere are never freed.
    pub fn owning<T>(&self, work: impl FnOnce() -> T) -> T {
        Owner::during(Some(self.0.owner.clone()), work)
    }

    /// Keeps the large dense elements in `attr` for as long as this context lives.
    #[inline]
    pub(crate) fn keep(&self, attr: impl Into<Attr>) {
        attr.into().give_payloads(Some(&self.0.owner));
    }

    fn engine(&self) -> &Engine {
        &self.0.engine
    }

    #[inline]
    pub(crate) fn models(&self) -> &ModelTable {
        &self.0.models
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("loaded", &self.loaded_dialects()).finish_non_exhaustive()
    }
}
