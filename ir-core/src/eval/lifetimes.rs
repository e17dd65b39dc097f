//! Finds the ops after which a tensor or vector is never read again.
//!
//! The machine drops it there, and hands it to that op outright where it can. An op that updates a
//! tensor then finds nothing else that can see it, and needs no copy. So a loop that changes one element
//! takes constant time for that, also in an `scf.if` or when it is made of branches.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::control::{LoopLike, RegionBranch};
use crate::ir::storage::{Block, Ir, Op, Value};
use crate::stack;

/// A value that is live in more blocks than this is kept, so that the search takes linear time.
const MOST_BLOCKS: usize = 1024;

/// The tensors and vectors that are not used after one op.
#[derive(Clone, Default)]
pub(super) struct LastUses {
    pub dying: SmallVec<[Value; 2]>,
    /// Those of them that it uses just once, as an operand.
    pub owned: SmallVec<[Value; 2]>,
}

#[derive(Default)]
pub(super) struct Lifetimes {
    pub last_uses: FxHashMap<Op, LastUses>,
    choices: FxHashMap<Op, bool>,
}

impl Lifetimes {
    /// Finds the last uses of the values that `block` defines. They are in blocks that it dominates,
    /// none of which has run before it.
    pub fn add(&mut self, block: Block, ir: &Ir) {
        let (Some(parent), Some(first)) = (block.parent_op(ir), block.first_op(ir)) else { return };
        let defined = block.arguments(ir).iter().chain(block.ops(ir).flat_map(|op| op.results(ir)));
        for &value in defined.filter(|value| value.ty(ir).is_tensor() || value.ty(ir).is_vector()) {
            if value.is_used(ir) {
                self.end_in(parent, value, value.users(ir).collect(), ir);
            } else {
                let op = value.defining_op(ir).unwrap_or(first);
                self.last_uses.entry(op).or_default().dying.push(value);
            }
        }
    }

    /// Ends the life of a value that is not read once control leaves a region of `parent`, where `users`
    /// are all that read it.
    fn end_in(&mut self, parent: Op, value: Value, users: Vec<Op>, ir: &Ir) {
        // For each block, the last op that is or contains a user, and those users.
        let mut last: FxHashMap<Block, (Op, Vec<Op>)> = FxHashMap::default();
        for user in users {
            let mut around = std::iter::once(user).chain(user.ancestors(ir));
            let Some(op) = around.find(|op| op.parent_op(ir) == Some(parent)) else { return };
            let Some(block) = op.parent_block(ir) else { return };
            let entry = last.entry(block).or_insert((op, Vec::new()));
            if entry.0.is_before(ir, op) {
                *entry = (op, vec![user]);
            } else if entry.0 == op {
                entry.1.push(user);
            }
        }
        let (mut live_out, mut worklist) =
            (FxHashSet::default(), Vec::from_iter(last.keys().copied()));
        while let Some(block) = worklist.pop() {
            if Some(block) == value.parent_block(ir) {
                continue;
            } else if block.branches(ir).len().max(live_out.len()) > MOST_BLOCKS {
                return;
            }
            worklist.extend(block.predecessors(ir).filter(|&it| live_out.insert(it)));
        }
        for (_, (op, users)) in last.into_iter().filter(|(block, _)| !live_out.contains(block)) {
            let last_uses = self.last_uses.entry(op).or_default();
            last_uses.dying.push(value);
            if users == [op] {
                last_uses.owned.push(value);
            } else if !users.contains(&op)
                && *self.choices.entry(op).or_insert_with(|| is_choice(op, ir))
            {
                stack::grow(|| self.end_in(op, value, users, ir));
            }
        }
    }
}

/// Whether `op` runs at most one of its regions, and that once.
fn is_choice(op: Op, ir: &Ir) -> bool {
    let never_reenters = |branch: Box<dyn RegionBranch>| {
        op.exits(ir).flat_map(|exit| branch.edges(ir, exit)).all(|edge| edge.target.is_none())
    };
    !op.implements::<dyn LoopLike>(ir)
        && op.interface::<dyn RegionBranch>(ir).is_some_and(never_reenters)
}
