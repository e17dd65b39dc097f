//! Dense tables of what an analysis knows about ops, values, blocks or regions.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::id::{ArenaKey, Id};

/// A `T` for each id, which is the default until it is set: `table[value] += 1`.
///
/// It takes room for all ids of each isolated op that it is used in, so make one for a function
/// and not one for each op.
#[derive(Clone)]
pub struct SideTable<K, T> {
    /// The arena that was last written to, which most tables never leave.
    current: Option<ArenaKey>,
    entries: Vec<T>,
    others: FxHashMap<ArenaKey, Vec<T>>,
    default: T,
    key: PhantomData<K>,
}

impl<K: Id, T: Clone> SideTable<K, T> {
    /// A table in which each id has `default`.
    pub fn with_default(default: T) -> Self {
        let others = FxHashMap::default();
        Self { current: None, entries: Vec::new(), others, default, key: PhantomData }
    }

    /// Gives each id the default again.
    pub fn clear(&mut self) {
        self.current = None;
        self.entries.clear();
        self.others.clear();
    }

    /// Ids mostly come in order, so it makes room for some more: for all of a small function at once.
    #[inline(never)]
    fn grow_past(&mut self, index: usize) {
        self.entries.resize(index + 8 + index / 8, self.default.clone());
    }

    #[cold]
    fn switch_to(&mut self, arena: ArenaKey) {
        if let Some(old) = self.current.replace(arena) {
            let entries = self.others.remove(&arena).unwrap_or_default();
            self.others.insert(old, std::mem::replace(&mut self.entries, entries));
        }
    }
}

impl<K: Id, T: Clone + Default> Default for SideTable<K, T> {
    fn default() -> Self {
        Self::with_default(T::default())
    }
}

impl<K: Id, T> Index<K> for SideTable<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: K) -> &T {
        let (arena, index) = id.parts();
        let entries = match self.current == Some(arena) {
            true => Some(&self.entries),
            false => self.others.get(&arena),
        };
        entries.and_then(|entries| entries.get(index)).unwrap_or(&self.default)
    }
}

impl<K: Id, T: Clone> IndexMut<K> for SideTable<K, T> {
    #[inline]
    fn index_mut(&mut self, id: K) -> &mut T {
        let (arena, index) = id.parts();
        if self.current != Some(arena) {
            self.switch_to(arena);
        }
        if self.entries.len() <= index {
            self.grow_past(index);
        }
        &mut self.entries[index]
    }
}
