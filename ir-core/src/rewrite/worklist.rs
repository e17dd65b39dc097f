//! The ops that the greedy driver is still to look at.

use crate::{Change, Ir, Op, SideTable};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    OutOfScope,
    Idle,
    Pending,
}

/// A stack in which no op stands twice.
pub(super) struct Worklist {
    scope: Op,
    stack: Vec<Op>,
    marks: SideTable<Op, Mark>,
}

impl Worklist {
    pub fn new(scope: Op) -> Self {
        Self { scope, stack: Vec::new(), marks: SideTable::default() }
    }

    /// Starts over with `ops`, of which the last comes first.
    pub fn refill(&mut self, ops: Vec<Op>) {
        ops.iter().for_each(|&op| self.marks[op] = Mark::Pending);
        self.stack = ops;
    }

    #[inline]
    pub fn pop(&mut self, ir: &Ir) -> Option<Op> {
        let op = std::iter::from_fn(|| self.stack.pop()).find(|op| !op.is_erased(ir))?;
        self.marks[op] = Mark::Idle;
        Some(op)
    }

    pub fn push(&mut self, op: Op) {
        if self.marks[op] == Mark::Idle {
            self.marks[op] = Mark::Pending;
            self.stack.push(op);
        }
    }

    /// Adds the ops for which `change` may have opened a rewrite.
    pub fn notice(&mut self, change: Change, ir: &Ir) {
        match change {
            Change::Inserted(op) if !op.is_erased(ir) => {
                if self.marks[op] == Mark::OutOfScope && self.scope.contains(ir, op) {
                    self.marks[op] = Mark::Idle;
                }
                self.push(op);
            }
            Change::Modified(op) => self.push(op),
            // Patterns ask whether a value has no use or one; beyond that nothing changes for them.
            Change::LostUse(value) if !value.is_erased(ir) && value.uses(ir).nth(1).is_none() => {
                value.defining_op(ir).into_iter().for_each(|op| self.push(op));
            }
            _ => {}
        }
    }
}
