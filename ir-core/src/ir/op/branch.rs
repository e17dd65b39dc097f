//! The operands that a branch hands to its successors, as `#[successor(operands = ..)]` declares.

use std::ops::Range;

use super::def::Arity;
use crate::ir::op::{OperandField, SuccessorField};
use crate::ir::storage::{Ir, Op, Value};

impl Op {
    /// The field that holds the operands of the successor at `index`, and which of its inner lists.
    fn successor_field(self, ir: &Ir, index: usize) -> Option<(OperandField, Option<usize>)> {
        (0..).zip(self.def(ir).decl.successors).find_map(|(field, def)| {
            let range = SuccessorField(field).range(self, ir);
            let group = (def.arity == Arity::Variadic).then(|| index.wrapping_sub(range.start));
            range.contains(&index).then(|| Some((def.operands?, group)))
        })?
    }

    /// Which of its operands become the arguments of the successor at `index`. `None` if its kind
    /// does not say.
    pub fn successor_operands(self, ir: &Ir, index: usize) -> Option<Range<usize>> {
        Some(match self.successor_field(ir, index)? {
            (field, Some(group)) => field.group_range(self, ir, group),
            (field, None) => field.range(self, ir),
        })
    }

    /// Replaces the operands for the successor at `index`.
    ///
    /// # Panics
    /// If [`successor_operands`](Self::successor_operands) is `None`.
    pub fn set_successor_operands(self, ir: &mut Ir, index: usize, values: &[Value]) {
        let range = self.successor_operands(ir, index);
        let (range, (field, group)) =
            range.zip(self.successor_field(ir, index)).expect("the successor declares `operands`");
        match group {
            _ if range.len() == values.len() => self.splice_operands(ir, range, values),
            None => field.set(self, ir, values),
            Some(group) => {
                let old: Vec<Vec<Value>> =
                    field.groups(self, ir).into_iter().map(Vec::from).collect();
                let mut groups: Vec<&[Value]> = old.iter().map(Vec::as_slice).collect();
                groups[group] = values;
                field.set_groups(self, ir, &groups);
            }
        }
    }
}
