//! Adds and removes the results of an op, and the values that a loop carries.

use rustc_hash::FxHashSet;

use crate::data::attrs::Attr;
use crate::data::types::{DYNAMIC, Type};
use crate::ir::control::{RegionBranch, RegionEdge};
use crate::ir::op::def::{Arity, ValueDef};
use crate::ir::op::layout::{Sizing, sizes, sizes_attr};
use crate::ir::op::{AsOp, OpState, OperandField};
use crate::ir::storage::{Ir, Op, Rewriter, Value};

impl Op {
    /// Adds `values` to the end of its last list of operands, which for a `Vec<Vec<_>>` is the last
    /// inner one. A `Vec<Mixed>` does not count as a list.
    ///
    /// # Panics
    /// If it has no list.
    pub fn append_operands(self, ir: &mut Ir, values: &[Value]) {
        let is_list = |field: &ValueDef| {
            matches!(field.arity, Arity::Variadic | Arity::Nested(_)) && field.statics.is_none()
        };
        let last = self.def(ir).decl().operands.iter().rposition(is_list);
        let field = OperandField(last.expect("the op takes a list of operands") as u8);
        let all = [field.values(self, ir), values].concat();
        field.set(self, ir, &all);
        if let Some(slot) = field.group_slot(self.def(ir)) {
            self.set_slot(ir, slot, Some(with_total(field.group_sizes(self, ir), all.len())));
        }
    }

    /// Takes out the operands whose indices `remove` picks. They must be optional or in lists.
    pub fn remove_operands(self, ir: &mut Ir, remove: impl Fn(usize) -> bool) {
        let (def, mut slots) = (self.def(ir), Vec::new());
        if let Sizing::Stored(slot) = def.layout().operands {
            slots.push((slot, without(sizes(self.slots(ir)[slot]), 0, &remove)));
        }
        for (field, decl) in (0..).map(OperandField).zip(def.decl().operands) {
            let mut range = field.range(self, ir);
            if let Some(slot) = field.group_slot(def) {
                slots.push((slot, without(field.group_sizes(self, ir), range.start, &remove)));
            } else if let Some((slot, statics)) = decl.statics.zip(self.parts(ir).statics(decl)) {
                let mut statics = statics.to_vec();
                statics.retain(|&entry| entry != DYNAMIC || !range.next().is_some_and(&remove));
                slots.push((slot.into(), Attr::of::<Vec<i64>>(&statics)));
            }
        }
        let (kept, count) = (others(self.operands(ir), remove), self.operands(ir).len());
        if kept.len() < count {
            slots.into_iter().for_each(|(slot, attr)| self.set_slot(ir, slot, Some(attr)));
            self.splice_operands(ir, 0..count, &kept);
        }
    }

    /// The values from outside that the ops in its regions use, in the order of their first uses.
    pub fn captured_values(self, ir: &Ir) -> Vec<Value> {
        let regions = self.walk(ir).flat_map(|op| op.regions(ir));
        let blocks: FxHashSet<_> = regions.flat_map(|region| region.blocks(ir)).collect();
        let is_inside =
            |value: Value| value.parent_block(ir).is_some_and(|it| blocks.contains(&it));
        let used = self.walk(ir).skip(1).flat_map(|op| op.operands(ir)).copied();
        let mut seen = FxHashSet::default();
        used.filter(|&value| !is_inside(value) && seen.insert(value)).collect()
    }

    /// Each edge of a [`RegionBranch`], with the op that it starts at.
    fn region_edges(self, ir: &Ir) -> Vec<(Op, Vec<RegionEdge>)> {
        let branch = self.interface::<dyn RegionBranch>(ir).expect("the op is a `RegionBranch`");
        let senders = std::iter::once(self).chain(self.exits(ir));
        senders.map(|from| (from, branch.edges(ir, from))).filter(|it| !it.1.is_empty()).collect()
    }
}

/// The `values` whose indices `remove` does not pick.
fn others(values: &[Value], remove: impl Fn(usize) -> bool) -> Vec<Value> {
    (0..values.len()).filter(|&index| !remove(index)).map(|index| values[index]).collect()
}

/// The `sizes` of segments that begin at `start`, less the indices that `remove` picks.
fn without(sizes: &[i32], mut start: usize, remove: impl Fn(usize) -> bool) -> Attr {
    sizes_attr(sizes.iter().map(|&size| {
        start += size as usize;
        (start - size as usize..start).filter(|&index| !remove(index)).count()
    }))
}

/// The `sizes` of segments, with a last one that makes them add up to `total`.
fn with_total(sizes: &[i32], total: usize) -> Attr {
    let first = sizes[..sizes.len().saturating_sub(1)].iter().map(|&size| size as usize);
    sizes_attr(first.clone().chain([total.saturating_sub(first.sum())]))
}

/// The number of an op's results is fixed, so each of these replaces the op with a like one, which
/// takes over its regions and its uses, and returns that.
impl Rewriter<'_> {
    /// Gives `op`, whose results must end in a list, further results of these types.
    pub fn add_results(&mut self, op: impl AsOp, types: &[Type]) -> Op {
        let (op, count) = (op.op(), op.op().results(self).len());
        let new = self.recreate(op, op.result_types(self).chain(types.iter().copied()).collect());
        self.replace(op, Vec::from(&new.results(self)[..count]));
        new
    }

    /// Takes away the results of `op` whose indices `remove` picks. They must be unused, and optional
    /// or in lists.
    pub fn remove_results(&mut self, op: impl AsOp, remove: impl Fn(usize) -> bool) -> Op {
        let (op, kept) = (op.op(), others(op.op().results(self), &remove));
        if kept.len() == op.results(self).len() {
            return op;
        }
        let new = self.recreate(op, kept.iter().map(|value| value.ty(self)).collect());
        if let Sizing::Stored(slot) = op.layout(self).results {
            let lengths = without(sizes(op.slots(self)[slot]), 0, remove);
            new.set_slot(self, slot, Some(lengths));
        }
        for (index, old) in kept.into_iter().enumerate() {
            self.replace_uses(old, new.results(self)[index]);
        }
        self.erase(op);
        new
    }

    /// Makes a loop carry one more value, which starts as `initial`. It is the last argument of each
    /// region, the last operand of each terminator, and the last result. Each region hands it on
    /// unchanged, until that operand is set to something else.
    ///
    /// # Panics
    /// If `op` is no [`RegionBranch`].
    pub fn add_carried_value(&mut self, op: impl AsOp, initial: Value) -> Op {
        let (op, ty, location) = (op.op(), initial.ty(self), initial.location(self));
        let senders = op.region_edges(self);
        for entry in Vec::from_iter(op.regions(self).iter().filter_map(|it| it.entry(self))) {
            entry.add_argument(self, ty, location);
        }
        for (from, _) in senders {
            let inner = from.parent_region(self).filter(|_| from != op);
            let argument = inner.and_then(|region| region.arguments(self).last().copied());
            from.append_operands(self, &[argument.unwrap_or(initial)]);
        }
        self.add_results(op, &[ty])
    }

    /// Takes away `values`, which are results of `op` or arguments of its regions, with the operands
    /// that are handed to them and all else that those operands become. So a loop's result goes with
    /// its argument, its initial value and what is yielded for it. No other use of these may be left.
    ///
    /// # Panics
    /// If `op` is no [`RegionBranch`].
    pub fn remove_carried_values(&mut self, op: impl AsOp, values: &[Value]) -> Op {
        let (op, senders) = (op.op(), op.op().region_edges(self));
        let mut links = Vec::new();
        for (from, edges) in &senders {
            for edge in edges {
                let operands = (edge.first_operand..).map(|index| (*from, index));
                links.extend(operands.zip(edge.inputs(self, op).iter().copied()));
            }
        }
        let (mut operands, mut inputs) = (FxHashSet::default(), FxHashSet::default());
        inputs.extend(values.iter().copied());
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &(operand, input) in &links {
                if operands.contains(&operand) || inputs.contains(&input) {
                    has_grown |= operands.insert(operand) | inputs.insert(input);
                }
            }
        }
        for (from, _) in senders {
            from.remove_operands(self, |index| operands.contains(&(from, index)));
        }
        let flags = |values: &[Value]| Vec::from_iter(values.iter().map(|it| inputs.contains(it)));
        for entry in Vec::from_iter(op.regions(self).iter().filter_map(|it| it.entry(self))) {
            let is_removed = flags(entry.arguments(self));
            entry.erase_arguments(self, |index| is_removed[index]);
        }
        let is_removed = flags(op.results(self));
        self.remove_results(op, |index| is_removed[index])
    }

    /// Creates an op like `op` before it, with these results, and moves the regions there. Its last
    /// field of results takes up any change in their number.
    pub fn recreate(&mut self, op: Op, results: Vec<Type>) -> Op {
        let mut state = OpState::like(op, self).results(results);
        if let Sizing::Stored(slot) = state.def.layout().results {
            state.slots[slot] = Some(with_total(sizes(state.slots[slot]), state.results.len()));
        }
        let new = Rewriter::before(self, op).create(state);
        for index in 0..op.regions(self).len() {
            let (from, to) = (op.regions(self)[index], new.regions(self)[index]);
            self.move_blocks(from, to, None);
        }
        new
    }
}
