//! The comments that say which ops use a value.

use rustc_hash::FxHashSet;

use super::OpPrinter;
use crate::data::text::PrintCommas;
use crate::ir::storage::{Block, Ir, Op, Value};

/// The ops that use any of `values`, each once.
fn users(values: &[Value], ir: &Ir) -> Vec<Op> {
    let mut seen = FxHashSet::default();
    values.iter().flat_map(|value| value.users(ir)).filter(|&op| seen.insert(op)).collect()
}

impl OpPrinter<'_> {
    /// Writes the comment that ends the line of `op`.
    pub(super) fn users_of_results(&mut self, op: Op) {
        let (ir, results) = (self.ir, op.results(self.ir));
        match (results, &users(results, ir)[..]) {
            ([], _) if op.operands(ir).is_empty() => {}
            ([], _) => {
                self.text(" // id: ");
                self.user(op);
            }
            (_, []) => self.text(" // unused"),
            ([_], users) => {
                let is_one = matches!(users, [only] if only.results(ir).len() < 2);
                self.text(if is_one { " // user: " } else { " // users: " });
                self.commas(users.iter().copied(), Self::user);
            }
            _ => {
                self.text(" // users: ");
                self.commas(results, |p, &result| {
                    p.text(if result.is_used(ir) { "(" } else { "(unused" });
                    p.commas(users(&[result], ir), Self::user);
                    p.text(")");
                });
            }
        }
    }

    /// Writes a line for each argument of `block`.
    pub(super) fn users_of_arguments(&mut self, block: Block) {
        let ir = self.ir;
        for &argument in block.arguments(ir) {
            self.newline();
            self.text("// ");
            self.value(argument);
            self.text(if argument.is_used(ir) { " is used by " } else { " is unused" });
            self.commas(users(&[argument], ir), Self::user);
        }
    }

    fn user(&mut self, op: Op) {
        match op.results(self.ir) {
            [] => self.naming.print_op_id(&mut self.text, op),
            results => self.values(results),
        }
    }
}
