//! Balances the frees that an ownership flag guards.
//!
//! A [`Footprint`](super::footprint::Footprint) takes each such free to happen. So on an edge that hands
//! `false` to the flag, it counts a buffer that is not there, for that free to take away again. All
//! paths to a merge then have one level, which is that of the costliest.

use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::Level;
use crate::alias::{freed_by, root_of};

/// The op that hands values on, and the block that takes them, if they do not become results.
type Edge = (Op, Option<Block>);

/// For each op that hands on values, the absent buffers on each of its edges.
#[derive(Default)]
pub(super) struct AbsentBuffers(FxHashMap<Op, FxHashMap<Option<Block>, Level>>);

impl AbsentBuffers {
    pub fn of(ops: &[Op], size: impl Fn(Value) -> Level, ir: &Ir) -> Self {
        let (mut guarded, mut seen) = (FxHashMap::<Value, Level>::default(), FxHashSet::default());
        for &op in ops {
            for buffer in freed_by(op, ir).into_iter().map(|it| root_of(it, ir)) {
                if let Some(guard) = op.parent_op(ir).and_then(|it| it.cast::<dialect_scf::If>(ir))
                    && !guard.regions(ir).iter().any(|region| region.defines(ir, buffer))
                    && seen.insert((guard.condition(ir), buffer))
                {
                    let level = guarded.entry(guard.condition(ir)).or_default();
                    *level = level.plus(size(buffer));
                }
            }
        }
        let incoming =
            if guarded.is_empty() { FxHashMap::default() } else { incoming_flags(ops, ir) };
        let sources = |flag: &Value| incoming.get(flag).into_iter().flatten();
        let mut worklist: Vec<Value> = guarded.keys().copied().collect();
        while let Some(flag) = worklist.pop() {
            let level = guarded[&flag];
            for &(_, source) in sources(&flag) {
                let known = guarded.entry(source).or_default();
                if known.max(level) != *known {
                    *known = known.max(level);
                    worklist.push(source);
                }
            }
        }
        let mut absent = Self::default();
        for (flag, &level) in &guarded {
            for &((from, to), _) in sources(flag).filter(|it| it.1.constant_int(ir) == Some(0)) {
                let sum = absent.0.entry(from).or_default().entry(to).or_default();
                *sum = sum.plus(level);
            }
        }
        absent
    }

    /// Those on the edges from `from` to `to`.
    pub fn on_edge(&self, from: Op, to: Block) -> Level {
        self.0.get(&from).and_then(|edges| edges.get(&Some(to)).copied()).unwrap_or_default()
    }

    /// The most on any edge from `from`.
    pub fn after(&self, from: Op) -> Level {
        let edges = self.0.get(&from).into_iter().flat_map(|edges| edges.values());
        edges.copied().fold(Level::default(), Level::max)
    }
}

/// For each phi of type `i1`, what it is handed on each edge.
fn incoming_flags(ops: &[Op], ir: &Ir) -> FxHashMap<Value, Vec<(Edge, Value)>> {
    let mut incoming: FxHashMap<Value, Vec<_>> = FxHashMap::default();
    let mut add = |edge: Edge, phis: &[Value], operands: &[Value]| {
        for (&phi, &operand) in phis.iter().zip(operands).filter(|it| it.0.ty(ir) == Type::i1()) {
            incoming.entry(phi).or_default().push((edge, operand));
        }
    };
    for &op in ops {
        for (index, &block) in op.successors(ir).iter().enumerate() {
            let operands = op.successor_operands(ir, index).unwrap_or_default();
            add((op, Some(block)), block.arguments(ir), &op.operands(ir)[operands]);
        }
        let Some(branch) = op.interface::<dyn RegionBranch>(ir) else { continue };
        for from in std::iter::once(op).chain(op.exits(ir)) {
            for edge in branch.edges(ir, from) {
                let block = edge.target.and_then(|region| region.entry(ir));
                add((from, block), edge.inputs(ir, op), edge.operands(ir, from));
            }
        }
    }
    incoming
}
