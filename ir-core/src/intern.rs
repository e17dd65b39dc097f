//! Process-wide uniquing: equal values share one address, which lives until the process ends.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;
const RECENT_SLOTS: usize = 1024;

/// A value with its hash, so that growing a table never reads large values again.
type Entry<T> = (u64, &'static T);

thread_local! {
    /// What this thread last got for each hash, from any interner. Finding it here takes no lock.
    static RECENT: [Cell<Option<Entry<dyn Any>>>; RECENT_SLOTS] =
        const { [const { Cell::new(None) }; RECENT_SLOTS] };
}

/// A set of unique values that any thread can add to. Meant to be a `static`.
pub(crate) struct Interner<T: ?Sized + 'static>([Mutex<HashTable<Entry<T>>>; SHARDS]);

impl<T: ?Sized> Interner<T> {
    pub(crate) const fn new() -> Self {
        Self([const { Mutex::new(HashTable::new()) }; SHARDS])
    }

    /// The value that `key` stands for, made from the key if it is new.
    ///
    /// `make` runs under a lock, so it must not use this interner.
    pub(crate) fn intern_by<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> &'static T,
    ) -> Interned<T>
    where
        T: Sized,
    {
        let hash = FxBuildHasher.hash_one(&key);
        // One key has another tag in each interner, so none is given the value of another.
        let tag = hash ^ std::ptr::from_ref(self).addr() as u64;
        let slot = (hash >> 32) as usize % RECENT_SLOTS;
        let recent = RECENT.with(|recent| recent[slot].get()).filter(|entry| entry.0 == tag);
        if let Some(value) = recent.and_then(|entry| entry.1.downcast_ref())
            && matches(&key, value)
        {
            return Interned(value);
        }
        let value = self.find_or_insert(hash, key, matches, make);
        RECENT.with(|recent| recent[slot].set(Some((tag, value))));
        Interned(value)
    }

    #[inline(never)]
    fn find_or_insert<K>(
        &self,
        hash: u64,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> &'static T,
    ) -> &'static T {
        let mut table = lock(&self.0[(hash >> 48) as usize % SHARDS]);
        match table.find(hash, |entry| entry.0 == hash && matches(&key, entry.1)) {
            Some(entry) => entry.1,
            None => table.insert_unique(hash, (hash, make(key)), |entry| entry.0).get().1,
        }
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
        let (hash, copy) = (FxBuildHasher.hash_one(value), |value| &*Box::leak(Box::from(value)));
        Interned(self.find_or_insert(hash, value, |key, old| *key == old, copy))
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
