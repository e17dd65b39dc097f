//! Where the memory of each value in a function comes from.
//!
//! A value that is a view of another has that one's [`Base`], so only allocations, choices and
//! merges are nodes.

use ir_core::descriptor::{Access, Storage};
use ir_core::prelude::*;
use ir_core::{Effect, EffectKind, stack};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::merges::{Merge, Sender};
use crate::MANUAL_DEALLOCATION;
use crate::flow::{stored_by, stored_scalars};

/// An index into [`Graph::nodes`].
pub(super) type Base = usize;
pub(super) type Bases = SmallVec<[Base; 2]>;

/// Memory that the function does not own: arguments, globals, the stack.
pub(super) const FOREIGN: Base = 0;

pub(super) enum Source {
    /// An allocation. These earlier results of the same call may be the same one.
    Fresh { rivals: Bases },
    /// An allocation that the program frees itself.
    Manual,
    /// The memory of one of these. If `is_shifted`, its address does not tell which.
    AnyOf { bases: Bases, is_shifted: bool },
    /// What flows into a slot of a merge, as seen from one of the merge's targets.
    Merged { merge: usize, slot: usize, target: usize },
    /// A merge that turned out to be always this memory; or [`FOREIGN`].
    Same(Base),
}

pub(super) struct Node {
    pub value: Option<Value>,
    pub source: Source,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub merges: Vec<Merge>,
    /// The merge that an op hands values to, and how: by successor, or with `None` across a region's border.
    pub edges: FxHashMap<(Op, Option<usize>), (usize, Sender)>,
    /// The ops that run exactly one of their regions, once.
    pub choices: FxHashSet<Op>,
    bases: SideTable<Value, u32>,
    /// Memory that may be used out of sight, with the region in which that matters, if not all.
    pub(super) escapes: Vec<(Base, Option<Region>)>,
    freed: Vec<Base>,
}

/// The buffers that `op` frees.
pub(crate) fn freed_by(op: Op, ir: &Ir) -> SmallVec<[Value; 1]> {
    if let Some(conditional) = op.cast::<crate::Dealloc>(ir) {
        return conditional.memrefs(ir).into();
    }
    let may_free = op.def(ir).decl().operands.iter().any(|field| field.access.has(Access::FREE))
        || op.implements::<dyn MemoryEffects>(ir);
    let effects = may_free.then(|| op.own_effects(ir)).flatten().into_iter().flatten();
    effects.filter(|it| it.kind == EffectKind::Free).filter_map(|it| it.on).collect()
}

/// The one buffer that `value` is declared to be all or part of.
pub(crate) fn viewed(value: Value, ir: &Ir) -> Option<Value> {
    let Definition::Result(op, index) = value.definition(ir) else { return None };
    match ResultField::holding(op, ir, index)?.1.storage {
        Storage::ViewOf(field) | Storage::InPlaceOf(field) => match *field.values(op, ir) {
            [source] if source.ty(ir).is_memref() => Some(source),
            _ => None,
        },
        _ => None,
    }
}

/// Whether `value` is a buffer on the heap that `op` allocates.
pub(crate) fn is_allocated_by(op: Op, ir: &Ir, value: Value) -> bool {
    let allocation = Effect { kind: EffectKind::Allocate, on: Some(value) };
    !op.is::<dialect_memref::Alloca>(ir)
        && op.own_effects(ir).is_some_and(|all| all.contains(&allocation))
}

/// Whether the ops in a region run in an order that tells when a buffer is last used.
pub(super) fn is_ordered(region: Region, ir: &Ir) -> bool {
    !region.is_graph(ir)
        && !region.parent_op(ir).is_some_and(|op| op.has_trait::<IsolatedFromAbove>(ir))
}

impl Graph {
    pub fn of(body: Region, ir: &Ir, consumed: &FxHashSet<Use>) -> Result<Self> {
        let mut graph = Self {
            nodes: vec![Node { value: None, source: Source::Same(FOREIGN) }],
            merges: Vec::new(),
            edges: FxHashMap::default(),
            choices: FxHashSet::default(),
            bases: SideTable::default(),
            escapes: Vec::new(),
            freed: Vec::new(),
        };
        graph.add_region(body, ir, consumed)?;
        for exit in body.exits(ir) {
            let is_return = exit.has_trait::<ReturnLike>(ir);
            graph.escape_unless(exit, ir, None, |_, value| is_return && value.ty(ir).is_memref());
        }
        let freed = std::mem::take(&mut graph.freed);
        graph.disown(freed, ir, None, || Source::Manual);
        let (inner, anywhere): (Vec<_>, Vec<_>) =
            std::mem::take(&mut graph.escapes).into_iter().partition(|it| it.1.is_some());
        graph.disown(anywhere.into_iter().map(|it| it.0).collect(), ir, None, || {
            Source::Same(FOREIGN)
        });
        for (base, region) in inner {
            graph.disown(vec![base], ir, region, || Source::Same(FOREIGN));
        }
        Ok(graph)
    }

    #[inline]
    pub fn base(&self, value: Value) -> Base {
        self.resolve(self.bases[value] as Base)
    }

    #[inline]
    pub fn resolve(&self, mut base: Base) -> Base {
        while let Source::Same(other) = self.nodes[base].source
            && base != FOREIGN
        {
            base = other;
        }
        base
    }

    pub fn value(&self, base: Base) -> Value {
        self.nodes[base].value.expect("only foreign memory has no value")
    }

    /// The node of `value`, unless it is a view or foreign.
    pub fn node_of(&self, value: Value) -> Option<Base> {
        Some(self.base(value)).filter(|&base| self.nodes[base].value == Some(value))
    }

    pub(super) fn add_node(&mut self, value: Value, source: Source) -> Base {
        self.bases[value] = self.nodes.len() as u32;
        self.nodes.push(Node { value: Some(value), source });
        self.nodes.len() - 1
    }

    fn add_region(&mut self, region: Region, ir: &Ir, consumed: &FxHashSet<Use>) -> Result {
        let blocks = region.reverse_post_order(ir);
        let merges = self.add_block_merges(&blocks, ir)?;
        for op in blocks.iter().flat_map(|block| block.ops(ir)) {
            if op.regions(ir).is_empty() {
                self.add_op(op, ir, consumed);
            } else {
                stack::grow(|| self.add_op_with_regions(op, ir, consumed))?;
            }
        }
        self.close_merges(merges, ir, None);
        Ok(())
    }

    fn add_op_with_regions(&mut self, op: Op, ir: &Ir, consumed: &FxHashSet<Use>) -> Result {
        let merges = self.add_region_merges(op, ir);
        let operands = self.tracked(op.operands(ir));
        for &region in op.regions(ir).iter().filter(|&&region| is_ordered(region, ir)) {
            for &argument in region.arguments(ir) {
                self.add_derived(argument, op, ir, &operands);
            }
            self.add_region(region, ir, consumed)?;
            for exit in region.exits(ir) {
                let first =
                    self.edges.get(&(exit, None)).map(|(_, sender)| sender.operands(ir).start);
                let is_handed =
                    |at, value: Value| first.is_some_and(|it| at >= it) && value.ty(ir).is_memref();
                self.escape_unless(exit, ir, Some(region), is_handed);
            }
        }
        self.close_merges(merges, ir, Some(op));
        self.add_op(op, ir, consumed);
        Ok(())
    }

    fn add_op(&mut self, op: Op, ir: &Ir, consumed: &FxHashSet<Use>) {
        let mut inputs = self.tracked(op.operands(ir));
        if !inputs.is_empty() {
            self.note_losses(op, ir, consumed);
        }
        let (mut rivals, mut captures) = (Bases::new(), !op.regions(ir).is_empty());
        for &result in op.results(ir) {
            let ty = result.ty(ir);
            if self.bases[result] != 0 {
                continue;
            }
            if captures && may_hold_address(ty) {
                inputs.extend(self.captured(op, ir));
                captures = false;
            }
            if !ty.is_memref() {
                self.add_derived(result, op, ir, &inputs);
            } else if let Some(source) = viewed(result, ir) {
                self.bases[result] = self.base(source) as u32;
                if op.is::<dialect_memref::View>(ir) && !inputs.is_empty() {
                    self.add_node(
                        result,
                        Source::AnyOf { bases: inputs.clone(), is_shifted: true },
                    );
                }
            } else if let Some(call) = op.interface::<dyn CallLike>(ir) {
                let callee = call.resolve(ir).and_then(|it| it.interface::<dyn FunctionLike>(ir));
                let fresh = self.add_node(result, Source::Fresh { rivals: rivals.clone() });
                // The functions that this pass sees return distinct buffers; others need not.
                rivals.extend(callee.is_none_or(|it| it.is_declaration(ir)).then_some(fresh));
            } else if is_allocated_by(op, ir, result) {
                let is_manual = op.attr(ir, MANUAL_DEALLOCATION).is_some();
                self.add_node(
                    result,
                    if is_manual { Source::Manual } else { Source::Fresh { rivals: Bases::new() } },
                );
            } else if op.is::<dialect_arith::Select>(ir) {
                let bases: Bases = op.operands(ir)[1..].iter().map(|&it| self.base(it)).collect();
                self.bases[result] = bases[0] as u32;
                if bases[0] != bases[1] {
                    self.add_node(result, Source::AnyOf { bases, is_shifted: false });
                }
            } else {
                self.add_derived(result, op, ir, &inputs);
            }
        }
    }

    /// Lets a value that nothing describes keep alive the memory that it was made from.
    fn add_derived(&mut self, value: Value, op: Op, ir: &Ir, inputs: &[Base]) {
        if inputs.is_empty() || self.bases[value] != 0 {
            return;
        }
        let is_address = |value: Value| value.ty(ir).int_width().is_some_and(|width| width > 1);
        let takes_address = op.is::<dialect_memref::ExtractAlignedPointerAsIndex>(ir)
            || inputs.iter().any(|&base| is_address(self.value(base)));
        if may_hold_address(value.ty(ir)) || (takes_address && is_address(value)) {
            let bases = inputs.iter().copied().chain([FOREIGN]).collect();
            self.add_node(value, Source::AnyOf { bases, is_shifted: false });
        }
    }

    /// Notes the operands that `op` frees, or stores in memory.
    fn note_losses(&mut self, op: Op, ir: &Ir, consumed: &FxHashSet<Use>) {
        self.freed.extend(self.tracked(&freed_by(op, ir)));
        let mut stored: SmallVec<[Value; 1]> = stored_by(op, ir).collect();
        if op.operands(ir).iter().any(|&it| self.base(it) != FOREIGN && !it.ty(ir).is_memref()) {
            stored.extend(stored_scalars(op, ir));
        }
        self.escapes.extend(self.tracked(&stored).into_iter().map(|base| (base, None)));
        for (index, &value) in op.operands(ir).iter().enumerate() {
            if !consumed.is_empty() && consumed.contains(&Use { op, index }) {
                self.freed.push(self.base(value));
            }
        }
    }

    /// Notes that what a terminator uses outlives its block, but for the operands that are `handed` on.
    fn escape_unless(
        &mut self,
        op: Op,
        ir: &Ir,
        region: Option<Region>,
        handed: impl Fn(usize, Value) -> bool,
    ) {
        let others = op.operands(ir).iter().enumerate().filter(|&(at, &value)| !handed(at, value));
        let mut lost: Bases = others.map(|(_, &value)| self.base(value)).collect();
        lost.extend(self.captured(op, ir));
        self.escapes
            .extend(lost.into_iter().filter(|&base| base != FOREIGN).map(|base| (base, region)));
    }

    pub fn tracked(&self, values: &[Value]) -> Bases {
        values.iter().map(|&value| self.base(value)).filter(|&base| base != FOREIGN).collect()
    }

    /// The memory from outside that the ops in `op` use.
    pub fn captured(&self, op: Op, ir: &Ir) -> Bases {
        let inner = op.regions(ir).iter().flat_map(|region| region.walk(ir));
        let mut bases: Bases = inner.flat_map(|it| self.tracked(it.operands(ir))).collect();
        bases.sort_unstable();
        bases.dedup();
        bases.retain(|base| !self.is_within(*base, op, ir));
        bases
    }

    pub(super) fn is_within(&self, base: Base, op: Op, ir: &Ir) -> bool {
        let block = self.nodes[base].value.and_then(|value| value.parent_block(ir));
        block.and_then(|block| block.parent_op(ir)).is_some_and(|parent| op.contains(ir, parent))
    }

    /// Gives up the allocations, in `region` if there is one, that `pending` may be.
    fn disown(
        &mut self,
        mut pending: Vec<Base>,
        ir: &Ir,
        region: Option<Region>,
        source: fn() -> Source,
    ) {
        let mut seen = FxHashSet::default();
        while let Some(base) = pending.pop().map(|base| self.resolve(base)) {
            let Some(value) = self.nodes[base].value.filter(|_| seen.insert(base)) else {
                continue;
            };
            match &self.nodes[base].source {
                _ if region.is_some_and(|region| !region.defines(ir, value)) => {}
                Source::Fresh { .. } => self.nodes[base].source = source(),
                Source::AnyOf { bases, .. } => pending.extend(bases),
                &Source::Merged { merge, slot, .. } => {
                    pending.extend(self.merges[merge].incoming(slot, ir).map(|it| self.base(it)));
                }
                Source::Manual | Source::Same(_) => {}
            }
        }
    }
}

/// Whether a value of this type may refer to a buffer.
pub(crate) fn may_hold_address(ty: Type) -> bool {
    !(ty.is_int_or_index_or_float() || ty.is_vector() || ty.is::<ComplexType>())
}
