//! Decides who owns what: where owners are freed, and how ownership moves along edges.
//!
//! Each value points to its *lenders*: its own allocation if it owns one, and the values and
//! allocations that it may borrow from. An allocation is *needed* while a path leads to it from a live
//! value, much as in reference counting, and is freed when it no longer is. An allocation that stops
//! being needed on an edge goes to a phi that may be its memory, or is freed there if there is none.
//!
//! The lenders of a phi depend on its back edges. So the function is walked again and again, until
//! what is known of the phis stops growing. Only the decisions of the last round count.

use std::collections::{BTreeMap, BTreeSet};

use ir_core::analysis::BitSet;
use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::graph::{Base, Bases, FOREIGN, Graph, Kind};
use super::liveness::{Liveness, Step};
use super::merges::Sender;
use crate::attributes::returned_argument;

/// From this round on, a merge that still changes takes the worst case for all its phis at once.
const ROUNDS_BEFORE_WIDENING: usize = 8;

/// Whether a value is the owner of its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Owns {
    #[default]
    Never,
    Always,
    /// A flag tells at run time.
    Sometimes,
}

/// An owner that gives its memory to one of some phis, or is freed if none of them is that memory.
pub(super) struct Transfer {
    pub owner: Base,
    pub slots: Bases,
    /// Whether the first of the slots is known to be it.
    pub is_certain: bool,
}

/// What happens on one edge.
pub(super) struct EdgePlan {
    pub sender: Sender,
    /// `None` where the function returns, or the edge takes nothing along.
    pub merge: Option<usize>,
    /// For each slot, which of the sender's values it takes, and whether it comes to own that.
    pub slots: Vec<(usize, Owns)>,
    pub transfers: Vec<Transfer>,
    pub frees: Vec<Base>,
    pub is_return: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Point {
    After(Op),
    Start(Block),
}

#[derive(Default)]
pub(super) struct Plan {
    /// By node.
    pub owns: Vec<Owns>,
    /// By merge and slot.
    pub slots: Vec<Vec<Slot>>,
    pub frees: Vec<(Point, Base)>,
    pub edges: Vec<EdgePlan>,
}

/// What can be needed: a value, or the allocation that a value owns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Lender {
    Value(Base),
    Allocation(Base),
}

impl Lender {
    fn index(self) -> usize {
        match self {
            Self::Value(base) => 2 * base,
            Self::Allocation(base) => 2 * base + 1,
        }
    }

    fn owner(self) -> Option<Base> {
        if let Self::Allocation(owner) = self { Some(owner) } else { None }
    }
}

/// What is known of all that flows into one phi.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Slot {
    pub owns: Option<Owns>,
    /// What it may borrow from before the merge.
    lenders: BTreeSet<Lender>,
    /// The other slots that may have been given its memory.
    peers: BTreeSet<usize>,
    marks: Marks,
}

impl Slot {
    fn join(&mut self, other: &Self) -> bool {
        let before = (self.owns, self.lenders.len(), self.peers.len(), self.marks);
        let differ = self.owns.zip(other.owns).is_some_and(|(a, b)| a != b);
        self.owns = if differ { Some(Owns::Sometimes) } else { self.owns.or(other.owns) };
        self.lenders.extend(&other.lenders);
        self.peers.extend(&other.peers);
        self.marks = self.marks.or(other.marks);
        before != (self.owns, self.lenders.len(), self.peers.len(), self.marks)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Marks {
    /// Its address may differ from that of its allocation.
    is_shifted: bool,
    /// It may be an allocation that the program looks after itself.
    is_manual: bool,
}

impl Marks {
    fn or(self, other: Self) -> Self {
        Self {
            is_shifted: self.is_shifted | other.is_shifted,
            is_manual: self.is_manual | other.is_manual,
        }
    }
}

/// The owners that a value leads to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Owners {
    #[default]
    None,
    One(Base),
    Several,
}

#[derive(Clone, Default)]
struct Facts {
    /// Each is defined before the value on every path.
    lenders: SmallVec<[Lender; 2]>,
    owners: Owners,
    /// Whether one of those owners always has its memory.
    is_owned: bool,
    marks: Marks,
}

/// The state at one point of a region.
#[derive(Clone)]
struct State {
    region: Region,
    live: BitSet,
    /// The lenders that the region is responsible for, and that a live value leads to.
    needed: BitSet,
}

struct Decider<'a> {
    ir: &'a Ir,
    graph: &'a Graph,
    liveness: &'a Liveness,
    body: Region,
    facts: Vec<Facts>,
    /// For each lender, the region that must let go of it, and the values that point to it.
    responsible: Vec<Option<Region>>,
    borrowers: Vec<Bases>,
    plan: Plan,
    round: usize,
    is_changed: bool,
}

pub(super) fn decide(body: Region, ir: &Ir, graph: &Graph, liveness: &Liveness) -> Result<Plan> {
    let count = graph.nodes.len();
    let slots = graph.merges.iter().map(|it| vec![Slot::default(); it.positions.len()]).collect();
    let mut decider = Decider {
        ir,
        graph,
        liveness,
        body,
        facts: vec![Facts::default(); count],
        responsible: vec![None; 2 * count],
        borrowers: vec![Bases::new(); 2 * count],
        plan: Plan { owns: vec![Owns::Never; count], slots, ..Plan::default() },
        round: 0,
        is_changed: true,
    };
    while std::mem::take(&mut decider.is_changed) {
        decider.plan.frees.clear();
        decider.plan.edges.clear();
        decider.borrowers.iter_mut().for_each(Bases::clear);
        decider.region(body, &[])?;
        decider.round += 1;
    }
    Ok(decider.plan)
}

/// The walk.
impl Decider<'_> {
    /// `inherited` are the lenders from outside that this region must let go of.
    fn region(&mut self, region: Region, inherited: &[Lender]) -> Result {
        let (liveness, ir) = (self.liveness, self.ir);
        inherited.iter().for_each(|it| self.responsible[it.index()] = Some(region));
        // What is needed at the start of a block is the same on all edges, so the first one says.
        let mut needed_at = FxHashMap::<Block, BitSet>::default();
        for &block in liveness.regions.get(&region).into_iter().flatten() {
            let (live, needed) =
                (&liveness.blocks[&block], needed_at.remove(&block).unwrap_or_default());
            let state = &mut State { region, live: live.live_in.clone(), needed };
            if block.is_entry(ir) && !inherited.is_empty() {
                live.live_in.iter().for_each(|base| self.retain(base, state));
                let unneeded = inherited.iter().filter(|it| !state.needed.contains(it.index()));
                self.plan
                    .frees
                    .extend(unneeded.filter_map(|it| Some((Point::Start(block), it.owner()?))));
            }
            self.define(&live.arguments, &[], state, Point::Start(block));
            for step in &live.steps {
                if step.op.next(ir).is_some() || !step.op.def(ir).may_be_terminator() {
                    self.step(step, state)?;
                } else {
                    self.inner_regions(step.op, &[])?;
                    self.terminator(step.op, state, &mut needed_at)?;
                }
            }
        }
        Ok(())
    }

    fn inner_regions(&mut self, op: Op, inherited: &[Lender]) -> Result {
        op.regions(self.ir).iter().try_for_each(|&it| stack::grow(|| self.region(it, inherited)))
    }

    fn step(&mut self, step: &Step, state: &mut State) -> Result {
        let (op, ir, graph) = (step.op, self.ir, self.graph);
        let mut late = step.last_uses.clone();
        if !op.regions(ir).is_empty() {
            // What the op needs only as it starts can move into it, unless a token brings it out again.
            let (merge, sender) = graph.edges.get(&(op, None)).copied().unzip();
            let is_choice = graph.choices.contains(&op);
            let own =
                sender.map_or(op.operands(ir), |it| &op.operands(ir)[..it.operands(ir).start]);
            let mut staying: FxHashSet<Base> = graph.tracked(own).into_iter().collect();
            if !is_choice {
                staying.extend(&step.captured);
            }
            if graph.has_tokens(op, ir) {
                staying.extend(&step.last_uses);
            }
            let early = step.last_uses.iter().copied().filter(|base| !staying.contains(base));
            let leaving = self.release(early, state);
            late.retain(|base| staying.contains(base));
            match sender {
                Some(sender) if !is_choice => {
                    self.plan_edge(sender, merge, &leaving)?;
                    self.inner_regions(op, &[])?;
                }
                _ => {
                    self.inner_regions(op, &leaving)?;
                    leaving.iter().for_each(|it| self.responsible[it.index()] = Some(state.region));
                }
            }
        }
        self.define(&step.defined, &late, state, Point::After(op));
        Ok(())
    }

    fn terminator(
        &mut self,
        op: Op,
        state: &State,
        needed_at: &mut FxHashMap<Block, BitSet>,
    ) -> Result {
        let (ir, graph) = (self.ir, self.graph);
        for (index, next) in op.successors(ir).iter().enumerate() {
            let mut after = state.clone();
            let leaving = self
                .release(state.live.difference(&self.liveness.blocks[next].live_in), &mut after);
            needed_at.entry(*next).or_insert(after.needed);
            let merge = graph.edges.get(&(op, Some(index))).map(|it| it.0);
            self.plan_edge(Sender::Branch(op, index), merge, &leaving)?;
        }
        if op.successors(ir).is_empty() {
            let mut after = state.clone();
            let leaving = self.release(state.live.iter(), &mut after);
            debug_assert!(after.needed.iter().next().is_none(), "nothing outlives its region");
            let (merge, sender) = graph.edges.get(&(op, None)).copied().unzip();
            self.plan_edge(sender.unwrap_or(Sender::Border(op, 0)), merge, &leaving)?;
        }
        Ok(())
    }
}

/// What is needed.
impl Decider<'_> {
    /// Takes in values that are defined together, and then lets go of those that are `done` with.
    fn define(&mut self, defined: &[(Base, bool)], done: &[Base], state: &mut State, point: Point) {
        for &(base, _) in defined {
            (self.plan.owns[base], self.facts[base]) = self.facts_of(base);
            self.facts[base].lenders.iter().for_each(|it| self.borrowers[it.index()].push(base));
            for lender in [Lender::Value(base), Lender::Allocation(base)] {
                self.responsible[lender.index()] = Some(state.region);
            }
        }
        for &(base, _) in defined {
            state.live.insert(base);
            self.retain(base, state);
        }
        let unused = defined.iter().filter(|it| !it.1).map(|it| it.0);
        let leaving = self.release(unused.chain(done.iter().copied()), state);
        self.plan.frees.extend(leaving.into_iter().filter_map(|it| Some((point, it.owner()?))));
    }

    fn facts_of(&self, base: Base) -> (Owns, Facts) {
        let mut facts = Facts { is_owned: true, ..Facts::default() };
        let owns = match &self.graph.nodes[base].kind {
            Kind::Allocation { rivals } => {
                let owning = rivals.iter().filter(|&&it| self.plan.owns[it] != Owns::Never);
                facts.lenders.extend(owning.map(|&it| Lender::Allocation(it)));
                if rivals.is_empty() { Owns::Always } else { Owns::Sometimes }
            }
            Kind::Manual | Kind::Same(_) => {
                (facts.is_owned, facts.marks.is_manual) = (false, true);
                Owns::Never
            }
            Kind::AnyOf { bases, is_shifted } => {
                facts.marks.is_shifted = *is_shifted;
                for other in bases.iter().map(|&it| self.graph.resolve(it)) {
                    facts.lenders.push(Lender::Value(other));
                    facts.is_owned &= self.facts[other].is_owned;
                    facts.marks = facts.marks.or(self.facts[other].marks);
                }
                Owns::Never
            }
            &Kind::Phi { merge, slot, target } => {
                let (slot, phis) =
                    (&self.plan.slots[merge][slot], &self.graph.merges[merge].receivers[target].1);
                let owns = slot.owns.unwrap_or_default();
                (facts.is_owned, facts.marks) = (owns == Owns::Always, slot.marks);
                facts.lenders.extend(slot.lenders.iter().copied());
                facts.lenders.extend(slot.peers.iter().map(|&it| Lender::Allocation(phis[it])));
                owns
            }
        };
        if owns != Owns::Never {
            facts.lenders.push(Lender::Allocation(base));
        }
        for owners in
            facts.lenders.iter().map(|&it| self.owners(it)).filter(|&it| it != Owners::None)
        {
            facts.owners = if [Owners::None, owners].contains(&facts.owners) {
                owners
            } else {
                Owners::Several
            };
        }
        (owns, facts)
    }

    fn owners(&self, lender: Lender) -> Owners {
        match lender {
            Lender::Value(base) => self.facts[base].owners,
            Lender::Allocation(owner) => Owners::One(owner),
        }
    }

    fn lenders(&self, lender: Lender) -> &[Lender] {
        if let Lender::Value(base) = lender { &self.facts[base].lenders } else { &[] }
    }

    /// Makes all that `base` leads to needed.
    fn retain(&self, base: Base, state: &mut State) {
        let mut worklist: SmallVec<[Lender; 4]> = smallvec![Lender::Value(base)];
        while let Some(lender) = worklist.pop() {
            if self.responsible[lender.index()] == Some(state.region)
                && state.needed.insert(lender.index())
            {
                worklist.extend_from_slice(self.lenders(lender));
            }
        }
    }

    /// Ends the lives of the `dying` values, and returns what is no longer needed then.
    fn release(&self, dying: impl Iterator<Item = Base>, state: &mut State) -> Vec<Lender> {
        let mut leaving = Vec::new();
        for base in dying {
            state.live.remove(base);
            let mut worklist: SmallVec<[Lender; 4]> = smallvec![Lender::Value(base)];
            while let Some(lender) = worklist.pop() {
                if state.needed.contains(lender.index()) && !self.is_used(lender, state) {
                    state.needed.remove(lender.index());
                    leaving.push(lender);
                    worklist.extend_from_slice(self.lenders(lender));
                }
            }
        }
        leaving
    }

    /// Whether `lender` is live, or a value that is needed points to it.
    fn is_used(&self, lender: Lender, state: &State) -> bool {
        if matches!(lender, Lender::Value(base) if state.live.contains(base)) {
            return true;
        }
        // Borrowers mostly die in the order of their definitions or in reverse, so the search starts at both ends.
        let borrowers = &self.borrowers[lender.index()];
        let is_needed = |&base: &Base| state.needed.contains(Lender::Value(base).index());
        borrowers
            .iter()
            .zip(borrowers.iter().rev())
            .any(|(early, late)| is_needed(early) || is_needed(late))
    }
}

/// Edges.
impl Decider<'_> {
    /// What is `leaving` cannot stay beyond this edge: each allocation goes to a slot, or is freed.
    fn plan_edge(&mut self, sender: Sender, merge: Option<usize>, leaving: &[Lender]) -> Result {
        let (ir, graph, op) = (self.ir, self.graph, sender.op());
        let values = sender.values(ir);
        let is_return = op.parent_region(ir) == Some(self.body) && op.has_trait::<ReturnLike>(ir);
        let positions = match merge {
            Some(merge) => graph.merges[merge].positions.clone(),
            None if is_return => {
                let function =
                    self.body.parent_op(ir).and_then(|it| it.interface::<dyn FunctionLike>(ir));
                let is_donated = |at| {
                    function.as_ref().is_some_and(|it| returned_argument(&**it, at, ir).is_some())
                };
                (0..values.len())
                    .filter(|&at| values[at].ty(ir).is_memref() && !is_donated(at))
                    .collect()
            }
            None => Vec::new(),
        };
        if positions.is_empty() && leaving.iter().all(|it| it.owner().is_none()) {
            return Ok(());
        }
        let base = |(slot, &at): (usize, &usize)| match merge {
            Some(merge) if graph.is_view(merge, slot) => FOREIGN,
            _ => graph.base(values[at]),
        };
        let bases: Vec<Base> = positions.iter().enumerate().map(base).collect();
        let (mut slots, candidates) = self.trace_slots(&bases, leaving);

        let (mut transfers, mut frees) = (Vec::new(), Vec::new());
        for (owner, candidates) in candidates {
            let facts = |slot: usize| &self.facts[bases[slot]];
            let is_certain = |&slot: &usize| {
                bases[slot] == owner
                    || facts(slot).is_owned && facts(slot).owners == Owners::One(owner)
            };
            let certain = candidates.iter().copied().find(is_certain);
            if certain.is_none() && candidates.iter().any(|&slot| facts(slot).marks.is_shifted) {
                let message = "hands on a `memref.view` that may be of several buffers, so which of them to free is unknown";
                return Err(op.error(ir, message));
            }
            let takers = certain.map_or_else(|| candidates.clone(), |slot| smallvec![slot]);
            takers.iter().for_each(|&slot| slots[slot].owns = Some(Owns::Sometimes));
            for slot in candidates {
                slots[slot].peers.extend(takers.iter().filter(|&&taker| taker != slot));
            }
            match takers.is_empty() {
                true => frees.push(owner),
                false => {
                    transfers.push(Transfer { owner, slots: takers, is_certain: certain.is_some() })
                }
            }
        }
        for (slot, &base) in slots.iter_mut().zip(&bases) {
            let is_sole =
                self.facts[base].is_owned && slot.lenders.is_empty() && slot.peers.is_empty();
            // What the program looks after itself is returned as it is.
            if is_sole || is_return && slot.marks.is_manual {
                slot.owns = Some(Owns::Always);
            }
        }

        if let Some(merge) = merge {
            self.join_edge(merge, &slots);
        }
        let slots =
            positions.into_iter().zip(slots.iter().map(|it| it.owns.unwrap_or_default())).collect();
        self.plan.edges.push(EdgePlan { sender, merge, slots, transfers, frees, is_return });
        Ok(())
    }

    /// Follows the value of each slot through what is `leaving`, up to the lenders that stay. Returns the
    /// slots, and for each leaving owner the slots that may be its memory.
    fn trace_slots(
        &self,
        bases: &[Base],
        leaving: &[Lender],
    ) -> (Vec<Slot>, BTreeMap<Base, Bases>) {
        let mut candidates: BTreeMap<_, _> =
            leaving.iter().filter_map(|it| Some((it.owner()?, Bases::new()))).collect();
        let mut last_visitor: FxHashMap<Lender, usize> =
            leaving.iter().map(|&it| (it, usize::MAX)).collect();
        let mut slots = Vec::with_capacity(bases.len());
        for (index, &base) in bases.iter().enumerate() {
            let mut slot =
                Slot { owns: Some(Owns::Never), marks: self.facts[base].marks, ..Slot::default() };
            let mut worklist: SmallVec<[Lender; 4]> = smallvec![Lender::Value(base)];
            while let Some(lender) = worklist.pop() {
                match last_visitor.get_mut(&lender).map(|it| std::mem::replace(it, index)) {
                    None if self.owners(lender) == Owners::None => {}
                    None => _ = slot.lenders.insert(lender),
                    Some(visitor) if visitor == index => {}
                    Some(_) => match lender.owner() {
                        Some(owner) => candidates.entry(owner).or_default().push(index),
                        None => worklist.extend_from_slice(self.lenders(lender)),
                    },
                }
            }
            slots.push(slot);
        }
        (slots, candidates)
    }

    fn join_edge(&mut self, merge: usize, incoming: &[Slot]) {
        let slots = &mut self.plan.slots[merge];
        let real: Vec<usize> =
            (0..slots.len()).filter(|&it| !self.graph.is_view(merge, it)).collect();
        let is_changed = real.iter().fold(false, |any, &at| slots[at].join(&incoming[at]) | any);
        if is_changed && self.round >= ROUNDS_BEFORE_WIDENING {
            let mut worst = Slot::default();
            real.iter().for_each(|&at| _ = worst.join(&slots[at]));
            real.iter().for_each(|&at| _ = slots[at].join(&worst));
        }
        self.is_changed |= is_changed;
    }
}
