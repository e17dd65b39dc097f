//! The arenas of an [`Ir`](super::Ir), by index.

use super::arena::Arena;
use super::id::ArenaKey;

/// It spans only the indices that it has held, since a worker is lent few arenas out of many.
#[derive(Default)]
pub(super) struct ArenaTable {
    first: usize,
    slots: Vec<Option<Box<Arena>>>,
}

impl ArenaTable {
    #[inline]
    pub fn get(&self, key: ArenaKey) -> Option<&Arena> {
        let slot = self.slots.get(key.index().wrapping_sub(self.first))?;
        slot.as_deref().filter(|arena| arena.key == key)
    }

    #[inline]
    pub fn get_mut(&mut self, key: ArenaKey) -> Option<&mut Arena> {
        let slot = self.slots.get_mut(key.index().wrapping_sub(self.first))?;
        slot.as_deref_mut().filter(|arena| arena.key == key)
    }

    pub fn take(&mut self, key: ArenaKey) -> Option<Box<Arena>> {
        self.slots.get_mut(key.index().wrapping_sub(self.first))?.take()
    }

    pub fn put(&mut self, arena: Box<Arena>) {
        let index = arena.key.index();
        if self.slots.is_empty() {
            self.first = index;
        } else if index < self.first {
            let first = index.saturating_sub(self.slots.len());
            self.slots.splice(..0, (first..self.first).map(|_| None));
            self.first = first;
        }
        let at = index - self.first;
        if self.slots.len() <= at {
            self.slots.resize_with(at + 1, || None);
        }
        self.slots[at] = Some(arena);
    }
}
