//! What dialects keep during one bufferization.

use std::any::{Any, TypeId, type_name};
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Options;
use crate::bail;
use crate::data::diagnostic::Result;

/// One value of each type that a dialect or a caller keeps for the length of one bufferization.
///
/// Functions are bufferized on several threads, so models only read it. They change it through
/// [`BufferRewriter::defer`](super::BufferRewriter::defer).
pub struct State {
    entries: FxHashMap<TypeId, Box<dyn Any + Send + Sync>>,
}

impl State {
    /// Runs the state initializers of `options`, in order.
    pub fn new(options: &Options) -> Result<Self> {
        let mut state = Self { entries: FxHashMap::default() };
        options.initializers.iter().try_for_each(|initialize| initialize(&mut state))?;
        Ok(state)
    }

    /// The `T`, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.entries.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The `T`, which is the default one if there was none.
    pub fn get_or_create<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let entry = self.entries.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        entry.downcast_mut().expect("an entry has the type of its key")
    }

    /// Adds the `T`. It is an error if there already is one.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) -> Result {
        match self.entries.entry(TypeId::of::<T>()) {
            Entry::Vacant(entry) => drop(entry.insert(Box::new(value))),
            Entry::Occupied(_) => {
                bail!("the bufferization state `{}` is initialized twice", type_name::<T>())
            }
        }
        Ok(())
    }
}

/// Declares a dialect's bufferization state: every [`State`] made from
/// [linked options](Options::linked) starts with this value.
///
/// ```
/// #[derive(Default)]
/// struct KernelCount(usize);
///
/// ir_core::bufferization_state!(KernelCount::default());
/// ```
#[macro_export]
macro_rules! bufferization_state {
    ($initial:expr) => {
        $crate::bufferization_options!(|options| {
            options.add_state_initializer(|state| state.insert($initial));
        });
    };
}
