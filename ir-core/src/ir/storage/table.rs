//! The arenas of an [`Ir`](super::Ir), by index.

use super::arena::Arena;
use super::id::ArenaKey;

/// It spans only the keys that it has held, since a worker is lent few arenas out of many. The key
/// of another `Ir` has another tag, and so lies outside that span.
#[derive(Default)]
pub(super) struct ArenaTable {
    /// The bits of the key of the first slot.
    first: u32,
    slots: Vec<Option<Box<Arena>>>,
}

impl ArenaTable {
    #[inline(always)]
    fn position(&self, key: ArenaKey) -> usize {
        key.bits().wrapping_sub(self.first) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: ArenaKey) -> Option<&Arena> {
        self.slots.get(self.position(key))?.as_deref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: ArenaKey) -> Option<&mut Arena> {
        let at = self.position(key);
        self.slots.get_mut(at)?.as_deref_mut()
    }

    pub fn take(&mut self, key: ArenaKey) -> Option<Box<Arena>> {
        let at = self.position(key);
        self.slots.get_mut(at)?.take()
    }

    pub fn put(&mut self, arena: Box<Arena>) {
        let bits = arena.key.bits();
        if self.slots.is_empty() {
            self.first = bits;
        } else if bits < self.first {
            let first = bits - self.slots.len().min(arena.key.index()) as u32;
            self.slots.splice(..0, (first..self.first).map(|_| None));
            self.first = first;
        }
        let at = self.position(arena.key);
        if self.slots.len() <= at {
            self.slots.resize_with(at + 1, || None);
        }
        self.slots[at] = Some(arena);
    }
}
