//! The values of a function that may own memory, or choose among it.
//!
//! A view is not a node: it has the [`Base`] of the value that it is a view of. So only allocations,
//! selects, phis and tokens are nodes.

use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::merges::{Merge, Sender};
use crate::MANUAL_DEALLOCATION;
use crate::alias::{Source, freed_by, may_hold_address, stored_by};

/// An index into [`Graph::nodes`].
pub(super) type Base = usize;
pub(super) type Bases = SmallVec<[Base; 2]>;

/// Memory that the function does not own: arguments, globals, the stack.
pub(super) const FOREIGN: Base = 0;

pub(super) enum Kind {
    /// A new buffer. These earlier results of the same call may be the same one.
    Allocation { rivals: Bases },
    /// An allocation that the program frees itself.
    Manual,
    /// The memory of one of these. If `is_shifted`, its address does not tell which.
    AnyOf { bases: Bases, is_shifted: bool },
    /// What flows into a slot of a merge, as seen from one of the merge's targets.
    Phi { merge: usize, slot: usize, target: usize },
    /// A phi that turned out to be always this memory; or [`FOREIGN`].
    Same(Base),
}

pub(super) struct Node {
    pub value: Option<Value>,
    pub kind: Kind,
}

/// Memory that `op` lets out of sight, so that it cannot be freed.
pub(super) struct Escape {
    pub base: Base,
    pub op: Op,
    pub why: &'static str,
    /// The region whose allocations this holds for, if not all.
    pub region: Option<Region>,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub merges: Vec<Merge>,
    /// The merge that an op hands values to, and how: by successor, or with `None` across a region's border.
    pub edges: FxHashMap<(Op, Option<usize>), (usize, Sender)>,
    /// The ops that run exactly one of their regions, once.
    pub choices: FxHashSet<Op>,
    /// What the tokens among a block's arguments may stand for. It counts as used by the block.
    pub pinned: FxHashMap<Block, Bases>,
    /// One for each allocation that escapes.
    pub warnings: Vec<Diagnostic>,
    pub(super) escapes: Vec<Escape>,
    bases: SideTable<Value, u32>,
    freed: Vec<Base>,
}

/// Whether the ops in a region run in an order that tells when a buffer is last used.
pub(super) fn is_ordered(region: Region, ir: &Ir) -> bool {
    !region.is_graph(ir)
        && !region.parent_op(ir).is_some_and(|op| op.has_trait::<IsolatedFromAbove>(ir))
}

/// Whether a value of this type may keep a buffer in use without being one: a token or a tensor.
pub(super) fn is_handle(ty: Type) -> bool {
    may_hold_address(ty) && !ty.is_memref()
}

impl Graph {
    pub fn of(body: Region, ir: &Ir, consumed: &FxHashSet<Use>) -> Result<Self> {
        let foreign = Node { value: None, kind: Kind::Same(FOREIGN) };
        let mut graph = Self { nodes: vec![foreign], ..Self::default() };
        graph.add_region(body, ir, consumed)?;
        for exit in body.exits(ir) {
            let is_return = exit.has_trait::<ReturnLike>(ir);
            let why = "a value that may refer to it leaves the function";
            graph.escape_unless(exit, ir, None, why, |_, value| {
                is_return && value.ty(ir).is_memref()
            });
        }
        let mut seen = FxHashSet::default();
        for base in std::mem::take(&mut graph.freed) {
            for allocation in graph.allocations(base, None, &mut seen, ir) {
                graph.nodes[allocation].kind = Kind::Manual;
            }
        }
        let mut seen = FxHashMap::<_, FxHashSet<Base>>::default();
        for Escape { base, op, why, region } in std::mem::take(&mut graph.escapes) {
            for allocation in graph.allocations(base, region, seen.entry(region).or_default(), ir) {
                graph.nodes[allocation].kind = Kind::Same(FOREIGN);
                let warning =
                    Diagnostic::warning(format!("this buffer is never freed, because {why}"));
                let warning = warning.at(graph.value(allocation).location(ir));
                graph.warnings.push(warning.note(op.location(ir), "that happens here"));
            }
        }
        Ok(graph)
    }

    #[inline]
    pub fn base(&self, value: Value) -> Base {
        self.resolve(self.bases[value] as Base)
    }

    #[inline]
    pub fn resolve(&self, mut base: Base) -> Base {
        while let Kind::Same(other) = self.nodes[base].kind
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

    /// Whether `op`, which has regions, gives or takes a token that may stand for memory.
    pub fn has_tokens(&self, op: Op, ir: &Ir) -> bool {
        let mut values = op.results(ir).iter().chain(op.operands(ir));
        values.any(|&value| !value.ty(ir).is_memref() && self.base(value) != FOREIGN)
    }

    pub(super) fn add_node(&mut self, value: Value, kind: Kind) -> Base {
        self.bases[value] = self.nodes.len() as u32;
        self.nodes.push(Node { value: Some(value), kind });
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
        self.close_merges(merges.clone(), ir, None);
        self.resolve_token_phis(merges, ir);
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
                let is_sent =
                    |at, value: Value| first.is_some_and(|it| at >= it) && value.ty(ir).is_memref();
                let why = "a value that may refer to it leaves the region that allocates it";
                self.escape_unless(exit, ir, Some(region), why, is_sent);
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
        for (index, &result) in op.results(ir).iter().enumerate() {
            let ty = result.ty(ir);
            if self.bases[result] != 0 {
                continue;
            }
            if captures && may_hold_address(ty) {
                inputs.extend(self.captured(op, ir));
                captures = false;
            }
            match if ty.is_memref() { Source::of_result(op, index, ir) } else { Source::Unknown } {
                Source::View(_) if op.is::<dialect_memref::View>(ir) && !inputs.is_empty() => {
                    self.add_node(result, Kind::AnyOf { bases: inputs.clone(), is_shifted: true });
                }
                Source::View(source) if source.ty(ir).is_memref() => {
                    self.bases[result] = self.base(source) as u32
                }
                Source::OneOf(sources) => {
                    let bases: Bases = sources.iter().map(|&it| self.base(it)).collect();
                    self.bases[result] = bases[0] as u32;
                    if bases.iter().any(|&it| it != bases[0]) {
                        self.add_node(result, Kind::AnyOf { bases, is_shifted: false });
                    }
                }
                Source::Call => {
                    let callee = op.interface::<dyn CallLike>(ir).and_then(|call| call.resolve(ir));
                    let callee = callee.and_then(|it| it.interface::<dyn FunctionLike>(ir));
                    let new = self.add_node(result, Kind::Allocation { rivals: rivals.clone() });
                    // The functions that this pass sees return distinct buffers; others need not.
                    if callee.is_none_or(|it| it.is_declaration(ir)) {
                        rivals.push(new);
                    }
                }
                Source::Heap if op.attr(ir, MANUAL_DEALLOCATION).is_some() => {
                    _ = self.add_node(result, Kind::Manual)
                }
                Source::Heap => {
                    _ = self.add_node(result, Kind::Allocation { rivals: Bases::new() })
                }
                _ => self.add_derived(result, op, ir, &inputs),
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
            self.add_node(value, Kind::AnyOf { bases, is_shifted: false });
        }
    }

    /// Notes the operands that `op` frees, or stores in memory.
    fn note_losses(&mut self, op: Op, ir: &Ir, consumed: &FxHashSet<Use>) {
        self.freed.extend(self.tracked(&freed_by(op, ir)));
        // Most ops have buffers of numbers, and no number among their operands that is an address.
        let may_be_stored = |&it: &Value| {
            let ty = it.ty(ir);
            if ty.is_memref() { ty.element_or_self().is_memref() } else { self.base(it) != FOREIGN }
        };
        if op.operands(ir).iter().any(may_be_stored) {
            let (why, stored) = ("it is stored in memory", self.tracked(&stored_by(op, ir)));
            self.escapes.extend(stored.into_iter().map(|base| Escape {
                base,
                op,
                why,
                region: None,
            }));
        }
        for (index, &value) in op.operands(ir).iter().enumerate() {
            if !consumed.is_empty() && consumed.contains(&Use { op, index }) {
                self.freed.push(self.base(value));
            }
        }
    }

    /// Notes that what a terminator uses outlives its block, but for the operands that a phi is sent.
    fn escape_unless(
        &mut self,
        op: Op,
        ir: &Ir,
        region: Option<Region>,
        why: &'static str,
        is_sent: impl Fn(usize, Value) -> bool,
    ) {
        let others = op.operands(ir).iter().enumerate().filter(|&(at, &value)| !is_sent(at, value));
        let mut lost: Bases = others.map(|(_, &value)| self.base(value)).collect();
        lost.extend(self.captured(op, ir));
        lost.retain(|base| *base != FOREIGN);
        self.escapes.extend(lost.into_iter().map(|base| Escape { base, op, why, region }));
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

    /// The allocations, in `region` if there is one, that `base` may be, without those `seen` before.
    fn allocations(
        &self,
        base: Base,
        region: Option<Region>,
        seen: &mut FxHashSet<Base>,
        ir: &Ir,
    ) -> Bases {
        let (mut found, mut worklist) = (Bases::new(), vec![base]);
        while let Some(base) = worklist.pop().map(|base| self.resolve(base)) {
            if base == FOREIGN
                || !seen.insert(base)
                || region.is_some_and(|it| !it.defines(ir, self.value(base)))
            {
                continue;
            }
            match &self.nodes[base].kind {
                Kind::Allocation { .. } => found.push(base),
                Kind::AnyOf { bases, .. } => worklist.extend(bases),
                &Kind::Phi { merge, slot, .. } => {
                    worklist.extend(self.merges[merge].incoming(slot, ir).map(|it| self.base(it)));
                }
                Kind::Manual | Kind::Same(_) => {}
            }
        }
        found
    }
}
