//! Adds and removes the results of an op, and the values that a loop carries.

use smallvec::SmallVec;

use crate::data::types::Type;
use crate::ir::control::RegionBranch;
use crate::ir::op::def::Arity;
use crate::ir::op::{AsOp, OpState, OperandField};
use crate::ir::storage::{Ir, Op, Rewriter, Value};

impl Op {
    /// Adds `values` to the end of its last variadic field of operands.
    ///
    /// # Panics
    /// If it has no such field.
    pub fn append_operands(self, ir: &mut Ir, values: &[Value]) {
        let last = self.def(ir).decl().operands.iter().rposition(|it| it.arity == Arity::Variadic);
        let field = OperandField(last.expect("the op takes a list of operands") as u8);
        let all = [field.values(self, ir), values].concat();
        field.set(self, ir, &all);
    }

    /// Takes out the operands whose indices `remove` picks. They must be optional or in lists.
    pub fn remove_operands(self, ir: &mut Ir, remove: impl Fn(usize) -> bool) {
        for field in (0..self.def(ir).decl().operands.len() as u8).rev().map(OperandField) {
            let range = field.range(self, ir);
            if range.clone().any(&remove) {
                let kept: Vec<Value> =
                    range.filter(|&it| !remove(it)).map(|it| self.operands(ir)[it]).collect();
                field.set(self, ir, &kept);
            }
        }
    }

    /// The values from outside that the ops in its regions use, in the order of their first uses.
    pub fn captured_values(self, ir: &Ir) -> Vec<Value> {
        let (mut blocks, mut seen) =
            (rustc_hash::FxHashSet::default(), rustc_hash::FxHashSet::default());
        for op in self.walk(ir) {
            blocks.extend(op.regions(ir).iter().flat_map(|region| region.blocks(ir)));
        }
        let used = self.walk(ir).skip(1).flat_map(|op| op.operands(ir)).copied();
        used.filter(|value| {
            value.parent_block(ir).is_none_or(|it| !blocks.contains(&it)) && seen.insert(*value)
        })
        .collect()
    }
}

/// The number of an op's results is fixed, so each of these replaces the op with a like one, which
/// takes over its regions and its uses, and returns that. The results must end in a list.
impl Rewriter<'_> {
    /// Gives `op` further results of these types.
    pub fn add_results(&mut self, op: impl AsOp, types: &[Type]) -> Op {
        let (op, count) = (op.op(), op.op().results(self).len());
        let new = self.recreate(op, op.result_types(self).chain(types.iter().copied()).collect());
        self.replace(op, SmallVec::<[Value; 4]>::from(&new.results(self)[..count]));
        new
    }

    /// Takes away the results of `op` whose indices `remove` picks. They must be unused.
    pub fn remove_results(&mut self, op: impl AsOp, remove: impl Fn(usize) -> bool) -> Op {
        let op = op.op();
        let kept: Vec<Value> = (0..op.results(self).len())
            .filter(|&it| !remove(it))
            .map(|it| op.results(self)[it])
            .collect();
        let new = self.recreate(op, kept.iter().map(|value| value.ty(self)).collect());
        for (index, old) in kept.into_iter().enumerate() {
            let value = new.results(self)[index];
            self.replace_uses(old, value);
        }
        self.erase(op);
        new
    }

    /// Makes a loop carry one more value, which starts as `initial`. It is the last argument of each
    /// region, the last operand of each terminator, and the last result. Each region hands it on
    /// unchanged, until that operand is set to something else.
    pub fn add_carried_value(&mut self, op: impl AsOp, initial: Value) -> Op {
        let (op, ty, location) = (op.op(), initial.ty(self), initial.location(self));
        op.append_operands(self, &[initial]);
        for region in op.regions(self).to_vec() {
            let Some(entry) = region.entry(self) else { continue };
            let argument = entry.add_argument(self, ty, location);
            for exit in region.exits(self).collect::<Vec<_>>() {
                exit.append_operands(self, &[argument]);
            }
        }
        self.add_results(op, &[ty])
    }

    /// Makes a loop stop carrying the values in the slots that `remove` picks. The slot of a value is its
    /// index among those that an edge hands over. Their arguments and results must be unused, but for
    /// being handed on.
    pub fn remove_carried_values(&mut self, op: impl AsOp, remove: impl Fn(usize) -> bool) -> Op {
        let op = op.op();
        let Some(branch) = op.interface::<dyn RegionBranch>(self) else { return op };
        let from_slot = |first: usize| {
            let remove = &remove;
            move |index: usize| index.checked_sub(first).is_some_and(remove)
        };
        let senders = std::iter::once(op).chain(op.exits(self));
        let edges: Vec<_> = senders.map(|from| (from, branch.edges(self, from))).collect();
        for (from, edges) in &edges {
            if let Some(edge) = edges.first() {
                from.remove_operands(self, from_slot(edge.first_operand));
            }
        }
        let mut targets: Vec<_> =
            edges.iter().flat_map(|it| &it.1).map(|it| (it.target, it.first_input)).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut first_result = None;
        for (target, first) in targets {
            match target.and_then(|region| region.entry(self)) {
                Some(entry) => entry.erase_arguments(self, from_slot(first)),
                None => first_result = Some(first),
            }
        }
        first_result.map_or(op, |first| self.remove_results(op, from_slot(first)))
    }

    /// Creates an op like `op` before it, with these results, and moves the regions there.
    pub fn recreate(&mut self, op: Op, results: Vec<Type>) -> Op {
        let state = OpState::like(op, self).results(results);
        let new = Rewriter::before(self, op).create(state);
        for index in 0..op.regions(self).len() {
            let (from, to) = (op.regions(self)[index], new.regions(self)[index]);
            self.move_blocks(from, to, None);
        }
        new
    }
}
