//! The bytes of large dense elements, which are freed with the last context that uses them.
//!
//! An attribute is a `Copy` handle to a node that is never freed, so it cannot own what it holds.
//! Its [`Payload`] is a weak reference, and each context that uses the bytes has a strong one, in
//! its [`Owner`]. A context comes to own them in two ways: they are made while it is the thread's
//! current owner, as during parsing and passes, or they are put on an op of one of its `Ir`s.
//!
//! Where nobody can say how long the bytes are needed, they are kept until the process ends: if
//! they are made with no current owner, and if a type or a location holds them.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::attrs::{Attr, DenseElementsAttr};
use crate::data::param::SubElement;
use crate::intern::{Interned, lock};

/// Fewer bytes than this are uniqued like any other parameter.
pub(super) const LEAST_BYTES: usize = 1 << 10;

/// The bytes are in a `Vec`, since a `Weak` keeps the allocation of its `Arc`.
type Shared = Arc<Vec<u8>>;

/// The stored numbers of [`DenseElementsAttr`]. It derefs to a slice, copies nothing, and keeps the
/// bytes alive for as long as it lives itself.
#[derive(Clone, Debug)]
pub struct DenseBytes(Source);

#[derive(Clone, Debug)]
enum Source {
    Static(&'static [u8]),
    Shared(Shared),
}

impl DenseBytes {
    pub(super) fn owned(bytes: Vec<u8>) -> Self {
        Self(Source::Shared(Arc::new(bytes)))
    }
}

impl From<&'static [u8]> for DenseBytes {
    fn from(bytes: &'static [u8]) -> Self {
        Self(Source::Static(bytes))
    }
}

impl Deref for DenseBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.0 {
            Source::Static(bytes) => bytes,
            Source::Shared(bytes) => bytes,
        }
    }
}

impl AsRef<[u8]> for DenseBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// Bytes that may be freed. No two payloads that are alive have equal bytes.
pub(crate) struct Payload {
    bytes: Weak<Vec<u8>>,
    persistent: OnceLock<Shared>,
}

impl Payload {
    /// The payload with these bytes, which the current owner then has.
    pub(super) fn intern(bytes: Vec<u8>) -> Interned<Self> {
        static TABLE: Mutex<HashTable<(u64, &Payload)>> = Mutex::new(HashTable::new());
        let (hash, mut table) = (FxBuildHasher.hash_one(&bytes), lock(&TABLE));
        while let Ok(freed) = table.find_entry(hash, |it| it.1.bytes.strong_count() == 0) {
            freed.remove();
        }
        let mut candidates = table.iter_hash(hash).filter(|it| it.0 == hash);
        let known = candidates.find_map(|&(_, payload)| {
            Some((payload, payload.bytes.upgrade().filter(|old| **old == bytes)?))
        });
        let (payload, shared) = known.unwrap_or_else(|| {
            let shared = Arc::new(bytes);
            let payload = Self { bytes: Arc::downgrade(&shared), persistent: OnceLock::new() };
            let payload = &*Box::leak(Box::new(payload));
            table.insert_unique(hash, (hash, payload), |it| it.0);
            (payload, shared)
        });
        payload.give(shared, Owner::current().as_ref());
        Interned(payload)
    }

    pub(super) fn bytes(&self) -> DenseBytes {
        DenseBytes(Source::Shared(self.shared()))
    }

    fn shared(&self) -> Shared {
        self.bytes.upgrade().expect(
            "these dense elements were freed with the last context that used them; keep that \
             context, or call `Attr::persist` while it lives",
        )
    }

    fn give(&self, bytes: Shared, owner: Option<&Owner>) {
        match owner {
            Some(owner) => _ = lock(&owner.0).insert(Arc::as_ptr(&bytes).addr(), bytes),
            None => _ = self.persistent.set(bytes),
        }
    }
}

/// Keeps payloads alive, by their address.
#[derive(Clone, Default)]
pub(crate) struct Owner(Arc<Mutex<FxHashMap<usize, Shared>>>);

thread_local! {
    static CURRENT: RefCell<Option<Owner>> = const { RefCell::new(None) };
}

impl Owner {
    /// The owner of the payloads that this thread makes.
    pub(crate) fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs `work` with `owner` as the current one.
    pub(crate) fn during<T>(owner: Option<Self>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Owner>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _outer = Restore(CURRENT.replace(owner));
        work()
    }
}

impl Attr {
    /// Keeps the large dense elements in this attribute until the process ends, whatever becomes
    /// of the contexts that use them.
    pub fn persist(self) -> Self {
        self.give_payloads(None);
        self
    }

    #[inline]
    pub(crate) fn give_payloads(self, owner: Option<&Owner>) {
        if self.0.has_payload {
            self.payloads().for_each(|payload| payload.give(payload.shared(), owner));
        }
    }

    fn payloads(self) -> impl Iterator<Item = &'static Payload> {
        self.walk().filter_map(|element| match element {
            SubElement::Attr(attr) => attr.cast::<DenseElementsAttr>()?.payload(),
            _ => None,
        })
    }
}
