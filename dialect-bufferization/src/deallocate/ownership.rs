//! Decides who owns what: where owners are freed, and how ownership moves along edges.
//!
//! It goes through the function in order, again and again until what it knows of the merges stops
//! growing. Only the decisions of the last round count.

use std::collections::{BTreeMap, BTreeSet};

use ir_core::prelude::*;
use ir_core::stack;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Base, Bases, FOREIGN, Graph, Source};
use super::liveness::{Liveness, Step};
use super::merges::Sender;

/// From this round on, a merge that still changes takes the worst case for all its slots at once.
const PATIENCE: usize = 8;

/// Whether a value is the owner of its memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Owns {
    #[default]
    Never,
    Always,
    /// A flag tells at run time.
    Sometimes,
}

/// An owner that gives its memory to one of some slots, or is freed if none of them has it.
pub(super) struct Gift {
    pub owner: Base,
    pub slots: Bases,
    /// Whether the first of the slots is known to have it.
    pub is_certain: bool,
}

/// What happens on one edge.
pub(super) struct Handover {
    pub sender: Sender,
    /// `None` where the function returns, or the edge takes nothing along.
    pub merge: Option<usize>,
    /// For each slot, which of the sender's values it takes, and whether it comes to own that.
    pub slots: Vec<(usize, Owns)>,
    pub gifts: Vec<Gift>,
    pub frees: Vec<Base>,
    pub is_return: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    After(Op),
    Start(Block),
}

#[derive(Default)]
pub(super) struct Plan {
    /// By node.
    pub owns: Vec<Owns>,
    /// By merge and slot.
    pub slots: Vec<Vec<Slot>>,
    pub frees: Vec<(Place, Base)>,
    pub handovers: Vec<Handover>,
}

/// What is known of all that flows into one slot of a merge.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Slot {
    pub owns: Option<Owns>,
    /// The owners from before the merge that may have its memory.
    lenders: BTreeSet<Base>,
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

#[derive(Clone, Default)]
struct Facts {
    /// The owners that may have its memory. Each is defined before it on every path.
    holders: Bases,
    /// Whether one of them always has.
    is_held: bool,
    marks: Marks,
}

/// For each owner that the current region must free or hand on, how many live values may be its memory.
type Counts = FxHashMap<Base, usize>;

struct Decider<'a> {
    ir: &'a Ir,
    graph: &'a Graph,
    liveness: &'a Liveness,
    body: Region,
    facts: Vec<Facts>,
    /// For each owner, the region that must free it or hand it on.
    duties: Vec<Option<Region>>,
    plan: Plan,
    round: usize,
    changed: bool,
}

pub(super) fn decide(body: Region, ir: &Ir, graph: &Graph, liveness: &Liveness) -> Result<Plan> {
    let count = graph.nodes.len();
    let slots = graph.merges.iter().map(|it| vec![Slot::default(); it.positions.len()]).collect();
    let plan = Plan { owns: vec![Owns::Never; count], slots, ..Plan::default() };
    let (facts, duties) = (vec![Facts::default(); count], vec![None; count]);
    let mut decider =
        Decider { ir, graph, liveness, body, facts, duties, plan, round: 0, changed: true };
    while std::mem::take(&mut decider.changed) {
        decider.plan.frees.clear();
        decider.plan.handovers.clear();
        decider.region(body, &[])?;
        decider.round += 1;
    }
    Ok(decider.plan)
}

impl Decider<'_> {
    /// `inherited` are the owners from outside that this region must free or hand on.
    fn region(&mut self, region: Region, inherited: &[Base]) -> Result {
        let liveness = self.liveness;
        inherited.iter().for_each(|&owner| self.duties[owner] = Some(region));
        for (index, &block) in liveness.regions.get(&region).into_iter().flatten().enumerate() {
            let (live, mut counts) = (&liveness.blocks[&block], Counts::default());
            live.live_in.iter().for_each(|&base| self.hold(base, region, &mut counts));
            let unneeded =
                inherited.iter().filter(|owner| index == 0 && !counts.contains_key(owner));
            self.plan.frees.extend(unneeded.map(|&owner| (Place::Start(block), owner)));
            self.define(&live.arguments, &[], region, &mut counts, Place::Start(block));
            for step in &live.steps {
                if step.op.next(self.ir).is_some() || !step.op.def(self.ir).may_be_terminator() {
                    self.step(step, region, &mut counts)?;
                } else {
                    self.inner_regions(step.op, &[])?;
                    self.terminator(step.op, region, &counts)?;
                }
            }
        }
        Ok(())
    }

    fn inner_regions(&mut self, op: Op, inherited: &[Base]) -> Result {
        op.regions(self.ir).iter().try_for_each(|&it| stack::grow(|| self.region(it, inherited)))
    }

    fn step(&mut self, step: &Step, region: Region, counts: &mut Counts) -> Result {
        let (op, ir, graph) = (step.op, self.ir, self.graph);
        let mut late = step.last_uses.clone();
        if !op.regions(ir).is_empty() {
            // What the op needs only as it starts can move into it.
            let (merge, sender) = graph.edges.get(&(op, None)).copied().unzip();
            let is_choice = graph.choices.contains(&op);
            let own =
                sender.map_or(op.operands(ir), |it| &op.operands(ir)[..it.operands(ir).start]);
            let mut needed: FxHashSet<Base> = graph.tracked(own).into_iter().collect();
            needed.extend(step.captured.iter().filter(|_| !is_choice));
            let early = step.last_uses.iter().filter(|base| !needed.contains(base));
            let leaving: Vec<Base> = early.flat_map(|&base| self.release(base, counts)).collect();
            late.retain(|base| needed.contains(base));
            match sender {
                Some(sender) if !is_choice => {
                    self.hand_over(sender, merge, leaving)?;
                    self.inner_regions(op, &[])?;
                }
                _ => {
                    self.inner_regions(op, &leaving)?;
                    leaving.iter().for_each(|&owner| self.duties[owner] = Some(region));
                }
            }
        }
        self.define(&step.defined, &late, region, counts, Place::After(op));
        Ok(())
    }

    /// Takes in values that are defined together, and then lets go of those that are done with.
    fn define(
        &mut self,
        defined: &[(Base, bool)],
        done: &[Base],
        region: Region,
        counts: &mut Counts,
        place: Place,
    ) {
        for &(base, _) in defined {
            (self.plan.owns[base], self.facts[base]) = self.facts_of(base);
            self.duties[base] = Some(region);
        }
        defined.iter().for_each(|&(base, _)| self.hold(base, region, counts));
        for base in defined.iter().filter(|it| !it.1).map(|it| it.0).chain(done.iter().copied()) {
            let freed = self.release(base, counts);
            self.plan.frees.extend(freed.into_iter().map(|owner| (place, owner)));
        }
    }

    fn facts_of(&self, base: Base) -> (Owns, Facts) {
        let mut facts = Facts { is_held: true, ..Facts::default() };
        let owns = match &self.graph.nodes[base].source {
            Source::Fresh { rivals } => {
                facts
                    .holders
                    .extend(rivals.iter().copied().filter(|&it| self.plan.owns[it] != Owns::Never));
                if rivals.is_empty() { Owns::Always } else { Owns::Sometimes }
            }
            Source::Manual | Source::Same(_) => {
                (facts.is_held, facts.marks.is_manual) = (false, true);
                Owns::Never
            }
            Source::AnyOf { bases, is_shifted } => {
                facts.marks.is_shifted = *is_shifted;
                for other in bases.iter().map(|&it| &self.facts[self.graph.resolve(it)]) {
                    facts.holders.extend_from_slice(&other.holders);
                    (facts.is_held, facts.marks) =
                        (facts.is_held && other.is_held, facts.marks.or(other.marks));
                }
                Owns::Never
            }
            &Source::Merged { merge, slot, target } => {
                let (slot, nodes) =
                    (&self.plan.slots[merge][slot], &self.graph.merges[merge].receivers[target].1);
                let owns = slot.owns.unwrap_or_default();
                (facts.is_held, facts.marks) = (owns == Owns::Always, slot.marks);
                facts.holders.extend(
                    slot.lenders.iter().copied().chain(slot.peers.iter().map(|&it| nodes[it])),
                );
                owns
            }
        };
        facts.holders.extend((owns != Owns::Never).then_some(base));
        facts.holders.sort_unstable();
        facts.holders.dedup();
        (owns, facts)
    }

    fn hold(&self, base: Base, region: Region, counts: &mut Counts) {
        for &owner in self.facts[base].holders.iter().filter(|&&it| self.duties[it] == Some(region))
        {
            *counts.entry(owner).or_default() += 1;
        }
    }

    /// Returns the owners that no live value needs any more.
    fn release(&self, base: Base, counts: &mut Counts) -> Bases {
        let is_last = |owner: &Base| {
            let Some(count) = counts.get_mut(owner) else { return false };
            *count -= 1;
            *count == 0 && counts.remove(owner).is_some()
        };
        self.facts[base].holders.iter().copied().filter(is_last).collect()
    }

    fn terminator(&mut self, op: Op, region: Region, counts: &Counts) -> Result {
        let (ir, graph) = (self.ir, self.graph);
        let mut owners: Vec<Base> = counts.keys().copied().collect();
        owners.sort_unstable();
        for (index, next) in op.successors(ir).iter().enumerate() {
            let mut kept = Counts::default();
            self.liveness.blocks[next]
                .live_in
                .iter()
                .for_each(|&base| self.hold(base, region, &mut kept));
            let leaving =
                owners.iter().copied().filter(|owner| !kept.contains_key(owner)).collect();
            self.hand_over(
                Sender::Branch(op, index),
                graph.edges.get(&(op, Some(index))).map(|it| it.0),
                leaving,
            )?;
        }
        if op.successors(ir).is_empty() {
            let (merge, sender) = graph.edges.get(&(op, None)).copied().unzip();
            self.hand_over(sender.unwrap_or(Sender::Border(op, 0)), merge, owners)?;
        }
        Ok(())
    }

    /// The `leaving` owners cannot stay beyond this edge: each goes to a slot, or is freed.
    fn hand_over(&mut self, sender: Sender, merge: Option<usize>, leaving: Vec<Base>) -> Result {
        let (ir, graph, op) = (self.ir, self.graph, sender.op());
        let values = sender.values(ir);
        let is_return = op.parent_region(ir) == Some(self.body) && op.has_trait::<ReturnLike>(ir);
        let positions = match merge {
            Some(merge) => graph.merges[merge].positions.clone(),
            None => {
                (0..values.len()).filter(|&at| is_return && values[at].ty(ir).is_memref()).collect()
            }
        };
        if positions.is_empty() && leaving.is_empty() {
            return Ok(());
        }
        let base = |(slot, &at): (usize, &usize)| match merge {
            Some(merge) if graph.is_view(merge, slot) => FOREIGN,
            _ => graph.base(values[at]),
        };
        let bases: Vec<Base> = positions.iter().enumerate().map(base).collect();
        let mut slots = vec![Slot { owns: Some(Owns::Never), ..Slot::default() }; bases.len()];
        let mut claims: BTreeMap<Base, Bases> =
            leaving.into_iter().map(|it| (it, Bases::new())).collect();
        for (index, (slot, &base)) in slots.iter_mut().zip(&bases).enumerate() {
            slot.marks = self.facts[base].marks;
            for owner in &self.facts[base].holders {
                match claims.get_mut(owner) {
                    Some(claimants) => claimants.push(index),
                    None => _ = slot.lenders.insert(*owner),
                }
            }
        }

        let (mut gifts, mut frees) = (Vec::new(), Vec::new());
        for (owner, mut claimants) in claims {
            let facts = |slot: usize| &self.facts[bases[slot]];
            let is_certain = |&slot: &usize| {
                bases[slot] == owner || (facts(slot).is_held && facts(slot).holders.len() == 1)
            };
            let certain = claimants.iter().copied().find(is_certain);
            if certain.is_none() && claimants.iter().any(|&slot| facts(slot).marks.is_shifted) {
                let message = "hands on a `memref.view` that may be of several buffers, so which of them to free is unknown";
                return Err(op.error(ir, message));
            }
            let takers =
                certain.map_or_else(|| claimants.clone(), |slot| Bases::from_slice(&[slot]));
            takers.iter().for_each(|&slot| slots[slot].owns = Some(Owns::Sometimes));
            for slot in claimants.drain(..) {
                slots[slot].peers.extend(takers.iter().filter(|&&taker| taker != slot));
            }
            match takers.is_empty() {
                true => frees.push(owner),
                false => gifts.push(Gift { owner, slots: takers, is_certain: certain.is_some() }),
            }
        }
        for (slot, &base) in slots.iter_mut().zip(&bases) {
            let is_sole =
                self.facts[base].is_held && slot.lenders.is_empty() && slot.peers.is_empty();
            // What the program looks after itself is returned as it is.
            if is_sole || (is_return && slot.marks.is_manual) {
                slot.owns = Some(Owns::Always);
            }
        }

        merge.into_iter().for_each(|merge| self.learn(merge, &slots));
        let slots =
            positions.into_iter().zip(slots.iter().map(|it| it.owns.unwrap_or_default())).collect();
        self.plan.handovers.push(Handover { sender, merge, slots, gifts, frees, is_return });
        Ok(())
    }

    fn learn(&mut self, merge: usize, incoming: &[Slot]) {
        let slots = &mut self.plan.slots[merge];
        let real: Vec<usize> =
            (0..slots.len()).filter(|&it| !self.graph.is_view(merge, it)).collect();
        let changed =
            real.iter().fold(false, |changed, &at| slots[at].join(&incoming[at]) | changed);
        if changed && self.round >= PATIENCE {
            let mut worst = Slot::default();
            real.iter().for_each(|&at| _ = worst.join(&slots[at]));
            real.iter().for_each(|&at| _ = slots[at].join(&worst));
        }
        self.changed |= changed;
    }
}
