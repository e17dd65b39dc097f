//! The ops that the greedy driver is still to look at.

use crate::ir::storage::{Change, Ir, Op, SideTable};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    OutOfScope,
    Idle,
    Pending,
}

/// An op with more operands and results than this is costly to look at.
const WIDE: usize = 32;

/// A stack in which no op stands twice.
pub(super) struct Worklist {
    scope: Op,
    stack: Vec<Op>,
    /// Wide ops wait until the stack is empty, so that they are not looked at after each of their
    /// many neighbours has changed.
    postponed: Vec<Op>,
    marks: SideTable<Op, Mark>,
}

impl Worklist {
    pub fn new(scope: Op) -> Self {
        Self { scope, stack: Vec::new(), postponed: Vec::new(), marks: SideTable::default() }
    }

    /// Starts over with `ops`, of which the last comes first.
    pub fn refill(&mut self, ops: Vec<Op>) {
        ops.iter().for_each(|&op| self.marks[op] = Mark::Pending);
        self.stack = ops;
    }

    #[inline]
    pub fn pop(&mut self, ir: &Ir) -> Option<Op> {
        let next = || self.stack.pop().or_else(|| self.postponed.pop());
        let op = std::iter::from_fn(next).find(|op| !op.is_erased(ir))?;
        self.marks[op] = Mark::Idle;
        Some(op)
    }

    fn push(&mut self, op: Op, ir: &Ir) {
        if self.marks[op] == Mark::Idle && !op.is_erased(ir) {
            self.marks[op] = Mark::Pending;
            let is_wide = op.operands(ir).len() + op.results(ir).len() > WIDE;
            if is_wide { &mut self.postponed } else { &mut self.stack }.push(op);
        }
    }

    /// Adds the ops for which `change` may have opened a rewrite.
    pub fn notice(&mut self, change: Change, ir: &Ir) {
        match change {
            Change::Inserted(op) if !op.is_erased(ir) => {
                if self.marks[op] == Mark::OutOfScope && self.scope.contains(ir, op) {
                    self.marks[op] = Mark::Idle;
                }
                self.push(op, ir);
            }
            Change::Modified(op) => self.push(op, ir),
            // Patterns ask whether a value has no use or one; beyond that nothing changes for them.
            Change::LostUse(value) if !value.is_erased(ir) && value.uses(ir).nth(1).is_none() => {
                value.defining_op(ir).into_iter().for_each(|op| self.push(op, ir));
            }
            _ => {}
        }
    }
}
