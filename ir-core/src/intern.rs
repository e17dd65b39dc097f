//! Process-wide uniquing: equal values share one address, which lives until the process ends.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;
const EARLY_SLOTS: usize = 512;

/// A value with its hash, so that growing a table never reads large values again.
type Entry<T> = (u64, &'static T);

/// A set of unique values that any thread can add to. Meant to be a `static`.
pub(crate) struct Interner<T: ?Sized + 'static> {
    /// The first value that hashed to each slot. The values that a program makes first are the ones
    /// it asks for most, and finding them here takes no lock.
    early: [OnceLock<Entry<T>>; EARLY_SLOTS],
    shards: [Mutex<HashTable<Entry<T>>>; SHARDS],
}

impl<T: ?Sized> Interner<T> {
    pub(crate) const fn new() -> Self {
        Self {
            early: [const { OnceLock::new() }; EARLY_SLOTS],
            shards: [const { Mutex::new(HashTable::new()) }; SHARDS],
        }
    }

    /// The value that `key` stands for, made from the key if it is new.
    ///
    /// `make` runs under a lock, so it must not use this interner.
    pub(crate) fn intern_by<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> &'static T,
    ) -> Interned<T> {
        let hash = FxBuildHasher.hash_one(&key);
        let is_match = |entry: &Entry<T>| entry.0 == hash && matches(&key, entry.1);
        let slot = &self.early[(hash >> 32) as usize % EARLY_SLOTS];
        if let Some(entry) = slot.get().filter(|entry| is_match(entry)) {
            return Interned(entry.1);
        }
        let shard = &self.shards[(hash >> 48) as usize % SHARDS];
        let mut table = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = table.find(hash, is_match) {
            return Interned(entry.1);
        }
        let entry = (hash, make(key));
        table.insert_unique(hash, entry, |entry| entry.0);
        slot.get_or_init(|| entry);
        Interned(entry.1)
    }

    /// The unique value equal to `value`, which is moved in if it is new.
    pub(crate) fn intern(&self, value: T) -> Interned<T>
    where
        T: Sized + Hash + Eq,
    {
        self.intern_by(value, T::eq, |value| Box::leak(Box::new(value)))
    }

    /// The unique slice or string equal to `value`, which is copied only if it is new.
    pub(crate) fn intern_ref<'a>(&self, value: &'a T) -> Interned<T>
    where
        T: Hash + Eq,
        Box<T>: From<&'a T>,
    {
        self.intern_by(value, |key, old| *key == old, |value| Box::leak(Box::from(value)))
    }
}

/// A reference to a unique value, compared and hashed by address.
pub struct Interned<T: ?Sized + 'static>(pub(crate) &'static T);

impl<T: ?Sized> Interned<T> {
    /// The value, which outlives this handle.
    #[inline]
    pub(crate) fn get(self) -> &'static T {
        self.0
    }
}

impl<T: ?Sized> Clone for Interned<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Interned<T> {}

impl<T: ?Sized> PartialEq for Interned<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self.0, other.0)
    }
}

impl<T: ?Sized> Eq for Interned<T> {}

impl<T: ?Sized> Hash for Interned<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(std::ptr::from_ref(self.0).addr());
    }
}

impl<T: ?Sized> Deref for Interned<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Interned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Locks `mutex`. No lock of this crate is poisoned halfway through a change, so poison is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The values for the numbers below `N`, which are asked for so often that even finding them in an
/// interner shows. Meant to be a `static`.
pub struct FirstFew<T, const N: usize>([OnceLock<T>; N]);

impl<T: Copy, const N: usize> FirstFew<T, N> {
    /// None are made yet.
    #[expect(clippy::new_without_default, reason = "a static needs a constant function")]
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; N])
    }

    /// What `make` gives, which must be the same whenever `number` is.
    #[inline]
    pub fn get(&self, number: impl TryInto<usize>, make: impl FnOnce() -> T) -> T {
        match number.try_into().ok().and_then(|number| self.0.get(number)) {
            Some(known) => *known.get_or_init(make),
            None => make(),
        }
    }
}
