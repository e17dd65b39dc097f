//! The ids of ops, values, blocks and regions.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const INDEX_BITS: u32 = 24;
pub(super) const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// An arena's index in its `Ir`, under a tag that tells `Ir`s apart unless 255 lie between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ArenaKey(NonZeroU32);

impl ArenaKey {
    pub(super) fn first_of_new_ir() -> Self {
        static CREATED: AtomicU32 = AtomicU32::new(0);
        let tag = CREATED.fetch_add(1, Relaxed) % 255 + 1;
        Self(NonZeroU32::new(tag << INDEX_BITS).expect("a tag is not zero"))
    }

    pub(super) fn after(bits: u32) -> Self {
        assert!(bits & INDEX_MASK != INDEX_MASK, "an `Ir` holds at most 2^24 isolated regions");
        Self(NonZeroU32::MIN.saturating_add(bits))
    }

    #[inline]
    pub(super) fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        (self.0.get() & INDEX_MASK) as usize
    }
}

/// An [`Op`], [`Value`], [`Block`] or [`Region`]: what a [`SideTable`](crate::SideTable) is keyed by.
pub trait Id: Copy {
    /// The arena, and the index in it.
    #[doc(hidden)]
    fn parts(self) -> (ArenaKey, usize);
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// Ids are ordered by when they were created within one isolated op, not by position.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name {
            pub(super) arena: ArenaKey,
            pub(super) index: u32,
        }

        impl $name {
            #[inline]
            pub(super) fn new(arena: ArenaKey, index: u32) -> Self {
                Self { arena, index }
            }
        }

        impl Id for $name {
            #[inline]
            fn parts(self) -> (ArenaKey, usize) {
                (self.arena, self.index as usize)
            }
        }

        /// Leaves out the tag, so that a hash map's order is the same in each `Ir`.
        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_u64((self.arena.index() as u64) << 32 | u64::from(self.index));
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}.{})", stringify!($name), self.arena.index(), self.index)
            }
        }
    )*};
}

ids! {
    /// An op of any kind.
    Op,
    /// The result of an op, or the argument of a block.
    Value,
    /// A list of ops, with arguments.
    Block,
    /// A list of blocks that belongs to an op.
    Region,
}

impl AsRef<[Value]> for Value {
    fn as_ref(&self) -> &[Value] {
        std::slice::from_ref(self)
    }
}
