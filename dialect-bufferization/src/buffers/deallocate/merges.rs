//! The places where buffers from several edges become one value: a phi, which is a *slot* of a merge.

use std::ops::Range;

use ir_core::Dominance;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Base, Bases, Escape, FOREIGN, Graph, Kind, is_handle, is_ordered};
use crate::alias::may_hold_address;

/// An op that hands values to a merge.
#[derive(Clone, Copy)]
pub(super) enum Sender {
    /// A branch, to its successor at this index.
    Branch(Op, usize),
    /// An op with regions or one of their terminators, from this operand on.
    Border(Op, usize),
}

impl Sender {
    pub fn op(self) -> Op {
        let (Self::Branch(op, _) | Self::Border(op, _)) = self;
        op
    }

    pub fn operands(self, ir: &Ir) -> Range<usize> {
        match self {
            Self::Branch(op, index) => op.successor_operands(ir, index).unwrap_or_default(),
            Self::Border(op, first) => first..op.operands(ir).len(),
        }
    }

    pub fn values(self, ir: &Ir) -> &[Value] {
        self.op().operands(ir).get(self.operands(ir)).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Receiver {
    Arguments(Block),
    Results(Op),
}

type Receivers<'a> = Vec<(Receiver, &'a [Value])>;

/// Senders, joined as far as they share a receiver.
#[derive(Default)]
struct Groups<'a> {
    /// One that was joined to another is empty.
    all: Vec<(Vec<Sender>, Receivers<'a>)>,
    homes: FxHashMap<(Receiver, &'a [Value]), usize>,
}

impl<'a> Groups<'a> {
    fn add(&mut self, sender: Sender, receivers: Receivers<'a>) {
        let home =
            receivers.iter().find_map(|it| self.homes.get(it).copied()).unwrap_or_else(|| {
                self.all.push(Default::default());
                self.all.len() - 1
            });
        self.all[home].0.push(sender);
        for receiver in receivers {
            let (senders, joined) = match self.homes.get(&receiver) {
                Some(&other) if other == home => continue,
                Some(&other) => std::mem::take(&mut self.all[other]),
                None => (Vec::new(), vec![receiver]),
            };
            self.homes.extend(joined.iter().map(|&it| (it, home)));
            self.all[home].0.extend(senders);
            self.all[home].1.extend(joined);
        }
    }
}

/// Senders whose values all go to the same receivers, as a loop's go to its body and its results.
#[derive(Default)]
pub(super) struct Merge {
    pub senders: Vec<Sender>,
    /// Each with the node of each slot.
    pub receivers: Vec<(Receiver, Vec<Base>)>,
    /// For each slot, which of a sender's values it takes. There is a slot for each buffer.
    pub positions: Vec<usize>,
}

impl Merge {
    pub fn incoming(&self, slot: usize, ir: &Ir) -> impl Iterator<Item = Value> {
        self.senders.iter().filter_map(move |it| it.values(ir).get(self.positions[slot]).copied())
    }
}

/// What is known of the memory that flows into a slot.
#[derive(Clone, Copy, PartialEq)]
enum Inflow {
    Nothing,
    Only(Base),
    Several,
}

impl Graph {
    fn add_merge(&mut self, senders: Vec<Sender>, receivers: &[(Receiver, &[Value])], ir: &Ir) {
        let merge = self.merges.len();
        let values = receivers.first().map_or(&[][..], |it| it.1);
        let positions: Vec<usize> =
            (0..values.len()).filter(|&at| values[at].ty(ir).is_memref()).collect();
        let mut nodes = Vec::new();
        for (target, &(receiver, values)) in receivers.iter().enumerate() {
            let add = |(slot, &at): (usize, &usize)| {
                self.add_node(values[at], Kind::Phi { merge, slot, target })
            };
            nodes.push((receiver, positions.iter().enumerate().map(add).collect()));
        }
        for &sender in &senders {
            let successor = if let Sender::Branch(_, index) = sender { Some(index) } else { None };
            self.edges.insert((sender.op(), successor), (merge, sender));
        }
        self.merges.push(Merge { senders, receivers: nodes, positions });
    }

    /// Adds a merge for each of a region's reachable blocks but the first.
    pub(super) fn add_block_merges(&mut self, blocks: &[Block], ir: &Ir) -> Result<Range<usize>> {
        let (first, mut senders) = (self.merges.len(), FxHashMap::<Block, Vec<Sender>>::default());
        for op in blocks.iter().filter_map(|block| block.last_op(ir)) {
            for (index, &block) in op.successors(ir).iter().enumerate() {
                let takes_buffer = block.argument_types(ir).any(Type::is_memref);
                if takes_buffer && op.successor_operands(ir, index).is_none() {
                    let message = "does not say which operands its successor gets, so who owns that \
                                   buffer is unknown; declare `#[successor(operands = ..)]`";
                    return Err(op.error(ir, message));
                }
                senders.entry(block).or_default().push(Sender::Branch(op, index));
            }
        }
        for &block in blocks.iter().skip(1) {
            let senders = senders.remove(&block).unwrap_or_default();
            self.add_merge(senders, &[(Receiver::Arguments(block), block.arguments(ir))], ir);
            for &token in block.arguments(ir).iter().filter(|it| is_handle(it.ty(ir))) {
                self.add_node(token, Kind::AnyOf { bases: Bases::new(), is_shifted: false });
            }
        }
        Ok(first..self.merges.len())
    }

    /// Says which memory each token among the arguments of these merges' blocks may stand for. What is
    /// allocated on only some of the paths to the block has no owner there, and so escapes.
    pub(super) fn resolve_token_phis(&mut self, merges: Range<usize>, ir: &Ir) {
        let mut incoming = FxHashMap::<Base, (Block, Vec<(Base, Op)>)>::default();
        for merge in &self.merges[merges] {
            let Receiver::Arguments(block) = merge.receivers[0].0 else { continue };
            for (at, &token) in
                block.arguments(ir).iter().enumerate().filter(|it| is_handle(it.1.ty(ir)))
            {
                let sent = merge
                    .senders
                    .iter()
                    .filter_map(|it| Some((self.base(*it.values(ir).get(at)?), it.op())));
                incoming.insert(self.base(token), (block, sent.collect()));
            }
        }
        let (mut phis, mut dominance) =
            (Vec::from_iter(incoming.keys().copied()), Dominance::new());
        phis.sort_unstable();
        for phi in phis {
            let (block, mut worklist) = incoming[&phi].clone();
            let (mut bases, mut seen) =
                (Bases::from_slice(&[FOREIGN]), FxHashSet::from_iter([FOREIGN]));
            while let Some((base, op)) = worklist.pop() {
                if !seen.insert(base) {
                    continue;
                }
                let value = self.value(base);
                let is_available = value.parent_block(ir) != Some(block)
                    && block
                        .first_op(ir)
                        .is_some_and(|first| dominance.is_available(ir, value, first));
                match (&self.nodes[base].kind, incoming.get(&base)) {
                    _ if is_available => bases.push(base),
                    (_, Some((_, sent))) => worklist.extend(sent),
                    (Kind::AnyOf { bases, .. }, _) => {
                        worklist.extend(bases.iter().map(|&it| (self.resolve(it), op)))
                    }
                    _ => {
                        let why = "a value that may refer to it goes to a block that is also reached without it";
                        self.escapes.push(Escape { base, op, why, region: None });
                    }
                }
            }
            self.pinned.entry(block).or_default().extend_from_slice(&bases[1..]);
            self.nodes[phi].kind = Kind::AnyOf { bases, is_shifted: false };
        }
    }

    /// Adds the merges that an op's [`RegionBranch`] edges form.
    pub(super) fn add_region_merges(&mut self, op: Op, ir: &Ir) -> Range<usize> {
        let first = self.merges.len();
        let model = op.interface::<dyn RegionBranch>(ir);
        let Some(model) = model.filter(|_| op.regions(ir).iter().all(|&it| is_ordered(it, ir)))
        else {
            return first..first;
        };
        let mut is_choice = !op.implements::<dyn LoopLike>(ir);
        let mut groups = Groups::default();
        for from in std::iter::once(op).chain(op.exits(ir)) {
            let edges = model.edges(ir, from);
            let Some(first) = edges.first() else { continue };
            let receiver = |edge: &RegionEdge| {
                let entry = edge.target.and_then(|region| region.entry(ir));
                is_choice &= entry.is_some() == (from == op)
                    && (from != op || edge.inputs(ir, op).is_empty());
                (entry.map_or(Receiver::Results(op), Receiver::Arguments), edge.inputs(ir, op))
            };
            groups.add(
                Sender::Border(from, first.first_operand),
                edges.iter().map(receiver).collect(),
            );
        }
        if is_choice {
            self.choices.insert(op);
        }
        for (senders, receivers) in groups.all.into_iter().filter(|it| !it.0.is_empty()) {
            self.add_merge(senders, &receivers, ir);
        }
        first..self.merges.len()
    }

    /// Whether [`close_merges`](Self::close_merges) found that a slot merges nothing.
    pub(super) fn is_view(&self, merge: usize, slot: usize) -> bool {
        matches!(self.nodes[self.merges[merge].receivers[0].1[slot]].kind, Kind::Same(_))
    }

    /// Once all senders are known: a slot that only ever gets one memory, from outside `op`, is a
    /// view of it. That is so for every loop that works in place.
    pub(super) fn close_merges(&mut self, merges: Range<usize>, ir: &Ir, op: Option<Op>) {
        let mut inflows: FxHashMap<(usize, usize), Inflow> = FxHashMap::default();
        let mut followers: FxHashMap<(usize, usize), Vec<(usize, usize)>> = FxHashMap::default();
        let (mut worklist, mut escapes) = (Vec::new(), Vec::new());
        for merge in merges.clone() {
            for sender in &self.merges[merge].senders {
                let numbers = sender.values(ir).iter().filter(|it| !may_hold_address(it.ty(ir)));
                let (op, why) = (sender.op(), "its address is handed on as a number");
                escapes.extend(numbers.map(|&it| Escape {
                    base: self.base(it),
                    op,
                    why,
                    region: None,
                }));
            }
            for slot in 0..self.merges[merge].positions.len() {
                for base in self.merges[merge].incoming(slot, ir).map(|it| self.base(it)) {
                    match self.nodes[base].kind {
                        Kind::Phi { merge: from, slot: at, .. } if merges.contains(&from) => {
                            followers.entry((from, at)).or_default().push((merge, slot));
                        }
                        _ if op.is_some_and(|op| self.is_within(base, op, ir)) => {
                            worklist.push(((merge, slot), Inflow::Several));
                        }
                        _ => worklist.push(((merge, slot), Inflow::Only(base))),
                    }
                }
            }
        }
        self.escapes.extend(escapes.into_iter().filter(|it| it.base != FOREIGN));
        while let Some((slot, more)) = worklist.pop() {
            let known = inflows.entry(slot).or_insert(Inflow::Nothing);
            let joined =
                if *known == Inflow::Nothing || *known == more { more } else { Inflow::Several };
            if std::mem::replace(known, joined) != joined {
                worklist.extend(followers.get(&slot).into_iter().flatten().map(|&it| (it, joined)));
            }
        }
        for ((merge, slot), inflow) in inflows {
            let Inflow::Only(base) = inflow else { continue };
            for (_, nodes) in &self.merges[merge].receivers {
                self.nodes[nodes[slot]].kind = Kind::Same(base);
            }
        }
    }
}
