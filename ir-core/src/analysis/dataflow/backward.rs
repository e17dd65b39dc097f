//! Facts that flow from uses to definitions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::flow::Flow;
use super::lattice::Worklist;
use super::{Facts, Lattice};
use crate::ir::storage::{Ir, Op, Value};

/// A sparse backward analysis: it learns what is asked of an op's operands from what is asked of its
/// results.
pub trait Backward {
    /// What is asked of a value.
    type Fact: Lattice;

    /// The most that can be asked of `value`. It applies to what decides a branch, and to what is
    /// returned to callers that cannot be seen.
    fn unknown(&self, value: Value, ir: &Ir) -> Self::Fact;

    /// What `op` asks of each of its operands. `None`, here and in `results`, is nothing.
    fn transfer(&self, op: Op, ir: &Ir, results: &[Option<&Self::Fact>])
    -> Vec<Option<Self::Fact>>;

    /// The facts for the values that the ops in `root` use.
    fn solve(&self, root: Op, ir: &Ir) -> Facts<Self::Fact> {
        let (flow, mut demands) = (Flow::of(root, ir), Vec::new());
        let mut sources: FxHashMap<Value, SmallVec<[Value; 2]>> = FxHashMap::default();
        let mut ordinary = Vec::new();
        for op in root.walk(ir).skip(1) {
            let Some(edges) = flow.edges(op) else {
                ordinary.push(op);
                continue;
            };
            // Whether an operand does more than to be handed on.
            let mut is_seen =
                vec![!edges.is_empty() || flow.has_hidden_exit(op); op.operands(ir).len()];
            for edge in edges.iter().filter(|_| !flow.has_hidden_exit(op)) {
                is_seen[edge.first_operand..][..edge.operands.len()].fill(false);
            }
            for edge in &edges {
                let handed = edge.inputs(ir).filter_map(|(input, it)| Some((input, it?)));
                let count =
                    handed.map(|(to, from)| sources.entry(to).or_default().push(from)).count();
                if count < edge.operands.len() {
                    is_seen[edge.first_operand..][..edge.operands.len()].fill(true);
                }
            }
            let seen = op.operands(ir).iter().zip(is_seen).filter(|it| it.1);
            demands.extend(seen.map(|(&value, _)| (value, self.unknown(value, ir))));
        }

        let (mut facts, mut pending) = (Facts::<Self::Fact>::new(), Worklist::new());
        pending.extend(ordinary.into_iter().rev());
        loop {
            while let Some((value, fact)) = demands.pop() {
                if facts.raise(value, fact, true)
                    && let Some(fact) = facts.get(value)
                {
                    let sources = sources.get(&value).into_iter().flatten();
                    demands.extend(sources.map(|&source| (source, fact.clone())));
                    pending.extend(value.defining_op(ir).filter(|&op| flow.edges(op).is_none()));
                }
            }
            let Some(op) = pending.pop() else { return facts };
            let results: SmallVec<[_; 2]> =
                op.results(ir).iter().map(|&it| facts.get(it)).collect();
            let asked = op.operands(ir).iter().zip(self.transfer(op, ir, &results));
            demands.extend(asked.filter_map(|(&value, fact)| Some((value, fact?))));
        }
    }
}
