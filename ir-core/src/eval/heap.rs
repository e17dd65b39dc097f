//! Who allocates and frees buffers, and how much is live.

use std::rc::Rc;

use super::Elements;
use super::memory::{Memory, Owner};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;

/// What a program has allocated on the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapUsage {
    /// How many buffers it has allocated.
    pub allocations: u64,
    /// The bytes that it has not freed.
    pub live_bytes: usize,
    /// The most bytes that were live at once.
    pub peak_bytes: usize,
}

#[derive(Default)]
pub(super) struct Heap {
    pub usage: HeapUsage,
    /// All that may still be live, in order.
    allocations: Vec<Rc<Memory>>,
    pub stack: Vec<Rc<Memory>>,
    last_serial: u64,
}

impl Heap {
    /// Makes a buffer of the memory of `view`, unless it is one.
    pub fn adopt(&mut self, view: &Elements, owner: Owner, origin: Location) {
        let memory = &view.layout.memory;
        if memory.owner.get() != Owner::Value {
            return;
        }
        let owner = if memory.is_own() { owner } else { Owner::Constant };
        self.last_serial += 1;
        memory.serial.set(self.last_serial);
        memory.owner.set(owner);
        memory.origin.set(origin);
        if owner == Owner::Stack {
            self.stack.push(memory.clone());
        } else if owner == Owner::Heap {
            if self.allocations.len() == self.allocations.capacity() {
                self.allocations.retain(|memory| memory.owner.get() == Owner::Heap);
                self.allocations.reserve(self.allocations.len());
            }
            self.allocations.push(memory.clone());
            self.usage.allocations += 1;
            self.usage.live_bytes += memory.len();
            self.usage.peak_bytes = self.usage.peak_bytes.max(self.usage.live_bytes);
        }
    }

    pub fn free(&mut self, view: &Elements, by: Location) -> Result {
        let memory = &view.layout.memory;
        let problem = match memory.owner.get() {
            Owner::Heap => {
                self.usage.live_bytes -= memory.len();
                memory.release(by);
                return Ok(());
            }
            Owner::Lent => {
                memory.release(by);
                return Ok(());
            }
            Owner::Freed(_) => "frees memory a second time",
            Owner::Stack => "frees memory on the stack",
            _ => "frees memory that the program has not allocated",
        };
        Err(memory.explain(Error::new(problem)))
    }

    /// Frees what was put on the stack since it had `height` entries.
    pub fn unwind(&mut self, height: usize, by: Location) {
        self.stack.drain(height..).for_each(|memory| memory.release(by));
    }

    /// Hands a buffer to whoever called the interpreter.
    pub fn disown(&mut self, view: &Elements) {
        let memory = &view.layout.memory;
        if memory.owner.get() == Owner::Heap {
            memory.owner.set(Owner::Outside);
            self.usage.live_bytes -= memory.len();
        }
    }

    /// Where each live buffer was allocated, and its size.
    pub fn live(&self) -> impl Iterator<Item = (Location, usize)> {
        let live = self.allocations.iter().filter(|memory| memory.owner.get() == Owner::Heap);
        live.map(|memory| (memory.origin.get(), memory.len()))
    }
}
