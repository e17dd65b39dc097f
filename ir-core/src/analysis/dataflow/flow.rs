//! Branches, regions and calls, all as edges that hand operands to other values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::data::attrs::{StringAttr, SymbolRefAttr};
use crate::ir::control::{CallLike, Callee, FunctionLike, RegionBranch, RegionEdge};
use crate::ir::storage::{Block, Ir, Op, Value};
use crate::ir::traits::ReturnLike;

/// A place in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Point {
    Start(Block),
    After(Op),
}

impl Point {
    pub fn before(op: Op, ir: &Ir) -> Option<Self> {
        op.prev(ir).map(Self::After).or(op.parent_block(ir).map(Self::Start))
    }

    /// The values that come to be there.
    pub fn values(self, ir: &Ir) -> &[Value] {
        match self {
            Self::Start(block) => block.arguments(ir),
            Self::After(op) => op.results(ir),
        }
    }
}

/// A way that control can go from an op.
pub(super) struct Edge<'a> {
    pub to: Point,
    /// The operands that it hands over, and the position of the first among those of the op.
    pub operands: &'a [Value],
    pub first_operand: usize,
    /// They become the values at `to` from this one on.
    first_input: usize,
}

impl<'a> Edge<'a> {
    /// Each value at its end, with the operand that it is, if that is known and has the same type.
    pub fn inputs(&self, ir: &'a Ir) -> impl Iterator<Item = (Value, Option<Value>)> {
        let values = self.to.values(ir);
        let lines_up = self.first_input + self.operands.len() == values.len();
        values.iter().enumerate().map(move |(index, &input)| {
            let operand = self.operands.get(index.wrapping_sub(self.first_input)).copied();
            (input, operand.filter(|it| lines_up && it.ty(ir) == input.ty(ir)))
        })
    }
}

pub(super) type Edges<'a> = SmallVec<[Edge<'a>; 2]>;

/// How control moves through the ops in a root.
pub(super) struct Flow<'a> {
    ir: &'a Ir,
    /// The functions with a body, and the calls to them.
    callers: FxHashMap<Op, Vec<Op>>,
    callees: FxHashMap<Op, Block>,
    /// The functions that nothing but those calls can reach.
    closed: FxHashSet<Op>,
}

impl<'a> Flow<'a> {
    pub fn of(root: Op, ir: &'a Ir) -> Self {
        let entry = |op: Op| op.interface::<dyn FunctionLike>(ir)?.body_region(ir).entry(ir);
        let functions = root.walk(ir).skip(1).filter(|&op| entry(op).is_some());
        let mut callers: FxHashMap<_, _> = functions.map(|it| (it, Vec::new())).collect();
        let (mut callees, mut named) = (FxHashMap::default(), FxHashSet::<StringAttr>::default());
        let mut seen = FxHashSet::default();
        for op in root.walk(ir).take(if callers.is_empty() { 0 } else { usize::MAX }) {
            let mut callee_name = None;
            if let Some(call) = op.interface::<dyn CallLike>(ir)
                && let (Callee::Symbol(name), Some(function)) = (call.target(ir), call.resolve(ir))
                && let Some(calls) = callers.get_mut(&function)
            {
                calls.push(op);
                callees.extend(entry(function).map(|entry| (op, entry)));
                callee_name = Some(name);
            }
            for attr in op.all_attrs(ir) {
                let is_callee =
                    |name: &mut SymbolRefAttr| attr.cast::<SymbolRefAttr>() == Some(*name);
                if callee_name.take_if(is_callee).is_none() && seen.insert(attr) {
                    named.extend(attr.symbol_references().flat_map(|it| it.path()));
                }
            }
        }
        let is_closed = |function: &Op| {
            let table = function.parent_op(ir).and_then(|parent| parent.symbol_table(ir));
            function.is_private(ir)
                && function.symbol_name(ir).is_some_and(|name| !named.contains(&name))
                && table.is_some_and(|table| root.contains(ir, table))
        };
        Self { ir, closed: callers.keys().copied().filter(is_closed).collect(), callers, callees }
    }

    /// Where control goes from `op`, in the order of its successors or of its `RegionBranch` edges.
    /// `None` for an ordinary op, and for a terminator of which that is not known.
    pub fn edges(&self, op: Op) -> Option<Edges<'a>> {
        let ir = self.ir;
        let edge = |to, range: std::ops::Range<usize>, first_input| Edge {
            to,
            first_operand: range.start,
            operands: op.operands(ir).get(range).unwrap_or_default(),
            first_input,
        };
        let all = op.operands(ir).len();
        let through_regions = |owner: Op| {
            let convert = |it: RegionEdge| {
                let entry = it.target.and_then(|region| region.entry(ir));
                let to = entry.map_or(Point::After(owner), Point::Start);
                edge(to, it.first_operand..all, it.first_input)
            };
            let edges = owner.interface::<dyn RegionBranch>(ir)?.edges(ir, op);
            Some(edges.into_iter().map(convert).collect())
        };
        if !op.successors(ir).is_empty() {
            let branch = |(index, &block)| {
                edge(Point::Start(block), op.successor_operands(ir, index).unwrap_or(0..0), 0)
            };
            return Some(op.successors(ir).iter().enumerate().map(branch).collect());
        }
        if let Some(&entry) = self.callees.get(&op) {
            let arguments = op.interface::<dyn CallLike>(ir)?.argument_range(ir);
            return Some(SmallVec::from_iter([edge(Point::Start(entry), arguments, 0)]));
        }
        if has_known_regions(op, ir) {
            return through_regions(op);
        }
        let owner = op.parent_op(ir).filter(|_| op.next(ir).is_none())?;
        if let Some(calls) = self.callers.get(&owner) {
            let returned = if op.has_trait::<ReturnLike>(ir) { all } else { 0 };
            return Some(calls.iter().map(|&it| edge(Point::After(it), 0..returned, 0)).collect());
        }
        has_known_regions(owner, ir).then(|| through_regions(owner))?
    }

    /// The entry blocks in `op` that control may reach in ways that no edge shows.
    pub fn hidden_entries(&self, op: Op) -> impl Iterator<Item = Block> {
        let is_known = self.closed.contains(&op) || has_known_regions(op, self.ir);
        let regions = if is_known { &[] } else { op.regions(self.ir) };
        regions.iter().filter_map(|region| region.entry(self.ir))
    }

    /// Whether `op` leaves a function that has callers which no edge shows.
    pub fn has_hidden_exit(&self, op: Op) -> bool {
        let is_open = |it: Op| self.callers.contains_key(&it) && !self.closed.contains(&it);
        op.next(self.ir).is_none()
            && op.successors(self.ir).is_empty()
            && op.parent_op(self.ir).is_some_and(is_open)
    }
}

/// Whether edges show all the ways into and out of the regions of `op`.
fn has_known_regions(op: Op, ir: &Ir) -> bool {
    let ends = |block: Block| block.terminator(ir).is_some();
    !op.regions(ir).is_empty()
        && op.implements::<dyn RegionBranch>(ir)
        && op.regions(ir).iter().all(|region| region.entry(ir).is_none_or(ends))
}
