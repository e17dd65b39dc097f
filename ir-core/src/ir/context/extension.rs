//! Code that waits for dialects to be loaded.

use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use linkme::distributed_slice;

use super::{Context, DialectDef};
use crate::data::diagnostic::Result;

/// Every linked extension, in no particular order.
#[distributed_slice]
pub static IR_CORE_EXTENSIONS: [fn() -> Option<Extension>];

/// One linker rejects an empty slice.
#[distributed_slice(IR_CORE_EXTENSIONS)]
static NO_EXTENSION: fn() -> Option<Extension> = || None;

type Body = dyn Fn(&Context, &'static DialectDef) -> Result + Send + Sync;

/// A function that a context runs when certain dialects have been loaded. It may attach models,
/// load dialects and append registries with further extensions.
///
/// `#[extension]` declares one. Two extensions are equal if they have the same name, requirements
/// and function. A closure that captures something equals only the clones of its extension.
#[derive(Clone)]
pub struct Extension {
    name: Arc<str>,
    /// Empty for an extension that runs for each dialect.
    pub(super) requires: Vec<&'static DialectDef>,
    /// The type of the function, if that says all about it.
    function: Option<TypeId>,
    pub(super) body: Arc<Body>,
}

impl Extension {
    /// An extension that runs once in a context, as soon as all of `requires` are loaded. If that
    /// is empty, it runs for each dialect.
    pub fn new<F>(name: &str, requires: &[&'static DialectDef], body: F) -> Self
    where
        F: Fn(&Context) -> Result + Send + Sync + 'static,
    {
        let requires = requires.to_vec();
        Self { requires, ..Self::for_each_dialect(name, move |context, _| body(context)) }
    }

    /// An extension that runs once for each dialect that a context has loaded or loads later.
    pub fn for_each_dialect<F>(name: &str, body: F) -> Self
    where
        F: Fn(&Context, &'static DialectDef) -> Result + Send + Sync + 'static,
    {
        let function = (size_of::<F>() == 0).then(TypeId::of::<F>);
        Self { name: name.into(), requires: Vec::new(), function, body: Arc::new(body) }
    }

    /// The name it was given; for a declared extension, the path of its function.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Extension {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.requires, self.function)
            == (&other.name, &other.requires, other.function)
            && (self.function.is_some() || Arc::ptr_eq(&self.body, &other.body))
    }
}

impl Eq for Extension {}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
