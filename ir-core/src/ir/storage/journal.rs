//! Records what changes, for whoever listens. The IR itself records, so no edit can go unseen.

use super::Ir;
use crate::ir::storage::{Op, Value};

/// One change to the IR. By the time it is read, what it names may have been erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The op was created, or moved.
    Inserted(Op),
    /// The op's operands, attributes, successors or result types changed.
    Modified(Op),
    /// The op is about to be erased because other values have replaced its results.
    Replaced(Op),
    /// The op was erased.
    Erased(Op),
    /// The value has one use fewer.
    LostUse(Value),
}

#[derive(Default)]
pub(super) struct Journal {
    listeners: usize,
    changes: Vec<Change>,
}

impl Journal {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.listeners > 0
    }

    /// Gives a listener that has ended the changes from `start` on.
    fn hand_out(&mut self, start: usize, changes: &mut Vec<Change>) {
        changes.extend_from_slice(&self.changes[start..]);
        if !self.is_on() {
            self.changes.clear();
        }
    }

    #[inline]
    pub fn record(&mut self, change: Change) {
        if self.is_on() {
            self.changes.push(change);
        }
    }
}

impl Ir {
    /// Runs `work`, and adds each change that it makes to `changes`. Calls may nest.
    #[inline(always)]
    pub fn listen<R>(&mut self, changes: &mut Vec<Change>, work: impl FnOnce(&mut Ir) -> R) -> R {
        let start = self.journal.changes.len();
        self.journal.listeners += 1;
        let result = work(self);
        self.journal.listeners -= 1;
        if self.journal.changes.len() > start {
            self.journal.hand_out(start, changes);
        }
        result
    }
}
