//! Which values of a function may be made of which others' memory.
//!
//! A question about all that a buffer may become is answered for every buffer at once, by
//! [spreading](Flow::spread) facts backwards, so no set of aliases is ever built.

use dialect_memref::ExtractAlignedPointerAsIndex;
use ir_core::prelude::*;
use ir_core::{EffectKind, Effects};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::deallocate::{is_allocated_by, may_hold_address, viewed};

/// What the buffers that a call gives may be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CallResults {
    /// New ones, as deallocation has it.
    New,
    /// Also its operands.
    Any,
}

#[derive(Default)]
struct Sources {
    values: SmallVec<[Value; 2]>,
    /// Whether the value may be something else than exactly one of them.
    is_derived: bool,
}

#[derive(Default)]
pub(crate) struct Flow {
    sources: FxHashMap<Value, Sources>,
    /// Values whose memory may be used where this analysis cannot see.
    pub lost: Vec<Value>,
    /// The ops that may run a region more than once.
    pub loops: FxHashSet<Op>,
}

/// Whether the memory of such a value is followed.
pub(crate) fn is_followed(value: Value, ir: &Ir) -> bool {
    value.ty(ir).is_memref() || value.ty(ir).is_tensor()
}

/// The operands of `op` that it may store in a buffer of buffers.
pub(crate) fn stored_by(op: Op, ir: &Ir) -> impl Iterator<Item = Value> {
    let containers = op.operand_types(ir).filter(|ty| ty.is_memref());
    let elements = containers.map(Type::element_or_self).filter(|ty| ty.is_memref());
    let elements: FxHashSet<Type> = elements.collect();
    let operands = if elements.is_empty() { &[] } else { op.operands(ir) };
    operands.iter().copied().filter(move |it| elements.contains(&it.ty(ir)))
}

/// The operands of `op` that are no buffers and that it may store in one. They may be addresses.
pub(crate) fn stored_scalars(op: Op, ir: &Ir) -> impl Iterator<Item = Value> {
    let may_write = |effects: Effects| effects.iter().any(|it| it.kind == EffectKind::Write);
    let stores = op.operand_types(ir).any(Type::is_memref)
        && !op.implements::<dyn CallLike>(ir)
        && op.own_effects(ir).is_none_or(may_write);
    op.operands(ir).iter().copied().filter(move |&it| stores && !is_followed(it, ir))
}

impl Flow {
    pub fn of(body: Region, ir: &Ir, calls: CallResults) -> Self {
        let (mut flow, mut walk) = (Self::default(), body.walk(ir));
        while let Some(op) = walk.next() {
            flow.add_branches(op, ir);
            flow.add_losses(op, ir);
            if op.has_trait::<IsolatedFromAbove>(ir) {
                walk.skip_regions();
            }
            if !op.regions(ir).is_empty() {
                flow.add_regions(op, ir);
            } else if op.is::<dialect_memref::Cast>(ir) || op.is::<dialect_arith::Select>(ir) {
                op.operands(ir).iter().for_each(|&it| flow.hand(&[it], op.results(ir), ir));
            } else if let [result] = op.results(ir)
                && let Some(source) = viewed(*result, ir)
            {
                flow.derive(&[source], std::iter::once(result), ir);
            } else if op.results(ir).iter().any(|&it| is_followed(it, ir))
                && (calls == CallResults::Any || !op.implements::<dyn CallLike>(ir))
            {
                let results = op.results(ir).iter().filter(|&&it| !is_allocated_by(op, ir, it));
                flow.derive(op.operands(ir), results, ir);
            }
        }
        flow
    }

    /// The values that `value` may be made of.
    pub fn sources(&self, value: Value) -> &[Value] {
        self.sources.get(&value).map_or(&[], |it| &it.values)
    }

    /// The values of which `value` is exactly one, but for its type; `None` if there are none.
    pub fn choices(&self, value: Value) -> Option<&[Value]> {
        self.sources.get(&value).filter(|it| !it.is_derived).map(|it| &*it.values)
    }

    /// Gives each value the first of the `facts` that is about anything that it may become.
    pub fn spread<T: Copy>(
        &self,
        facts: impl IntoIterator<Item = (Value, T)>,
    ) -> FxHashMap<Value, T> {
        let (mut known, mut pending) = (FxHashMap::default(), Vec::new());
        for (value, fact) in facts {
            pending.push(value);
            while let Some(value) = pending.pop() {
                known.entry(value).or_insert_with(|| {
                    pending.extend(self.sources(value));
                    fact
                });
            }
        }
        known
    }

    fn hand(&mut self, from: &[Value], to: &[Value], ir: &Ir) {
        for (&from, &to) in from.iter().zip(to).filter(|it| is_followed(*it.0, ir)) {
            self.sources.entry(to).or_default().values.push(from);
        }
    }

    /// Lets each of `to` be any of `from`. They hang on the first, to keep the edges few.
    fn derive<'a>(&mut self, from: &[Value], to: impl Iterator<Item = &'a Value>, ir: &Ir) {
        let mut from: SmallVec<[Value; 2]> =
            from.iter().copied().filter(|&it| is_followed(it, ir)).collect();
        for &value in to.filter(|&&it| is_followed(it, ir)) {
            let sources = self.sources.entry(value).or_default();
            sources.values.extend_from_slice(&from);
            sources.is_derived = true;
            if from.len() > 1 {
                from = SmallVec::from_slice(&[value]);
            }
        }
    }

    fn add_branches(&mut self, op: Op, ir: &Ir) {
        for (index, block) in op.successors(ir).iter().enumerate() {
            let arguments = block.arguments(ir);
            match op.successor_operands(ir, index) {
                Some(range) if range.len() == arguments.len() => {
                    self.hand(&op.operands(ir)[range], arguments, ir);
                }
                _ => self.derive(op.operands(ir), arguments.iter(), ir),
            }
        }
    }

    fn add_regions(&mut self, op: Op, ir: &Ir) {
        if op.implements::<dyn LoopLike>(ir) {
            self.loops.insert(op);
        }
        let Some(model) = op.interface::<dyn RegionBranch>(ir).filter(|_| !is_parallel(op, ir))
        else {
            let senders = std::iter::once(op).chain(op.exits(ir));
            let from: Vec<Value> = senders.flat_map(|it| it.operands(ir)).copied().collect();
            let arguments = op.regions(ir).iter().flat_map(|region| region.arguments(ir));
            return self.derive(&from, arguments.chain(op.results(ir)), ir);
        };
        for from in std::iter::once(op).chain(op.exits(ir)) {
            for edge in model.edges(ir, from) {
                self.hand(edge.operands(ir, from), edge.inputs(ir, op), ir);
                if from != op && edge.target.is_some() {
                    self.loops.insert(op);
                }
            }
        }
    }

    fn add_losses(&mut self, op: Op, ir: &Ir) {
        self.lost.extend(stored_by(op, ir));
        let hides = |&result: &Value| {
            if op.is::<ExtractAlignedPointerAsIndex>(ir) {
                return !result.users(ir).all(|it| it.is::<dialect_arith::CmpI>(ir));
            }
            !is_followed(result, ir) && may_hold_address(result.ty(ir))
        };
        if op.results(ir).iter().any(hides) {
            let used = op.walk(ir).flat_map(|it| it.operands(ir));
            self.lost.extend(used.filter(|&&it| is_followed(it, ir)));
        }
    }
}

/// Whether `op` is a loop whose iterations may run at the same time.
pub(crate) fn is_parallel(op: Op, ir: &Ir) -> bool {
    op.interface::<dyn LoopLike>(ir).is_some_and(|it| it.is_parallel(ir))
}
