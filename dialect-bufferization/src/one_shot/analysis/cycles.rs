//! Tensors that a loop carries from one pass to the next: the heads of a cycle.
//!
//! Within the cycle each head has a buffer that stands for whichever one it is in. A head that is
//! written owns that buffer: going into the cycle counts as a write, and only a buffer that nothing
//! else needs may come round to it. Any other head is read-only, and so are the buffers that reach
//! it. When the cycle ends, each stand-in is settled to the buffers that it may have been.

use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::demand::Want;
use super::merges::MOST_HOMES;
use super::places::{FOREVER, Homes, Place, Provenance};
use super::program::{Cycle, Edge, Position, Role};
use super::writes::Write;
use super::{Analysis, Contents, Held, MOST_LAYOUT_ATTEMPTS};
use crate::one_shot::layouts;

pub(super) struct OpenCycle {
    cycle: Cycle,
    /// The start of the innermost parallel cycle that this is, or is in.
    pub parallel_since: Position,
    heads: Vec<Head>,
    positions: FxHashMap<Value, usize>,
}

struct Head {
    stand_in: Place,
    ty: Type,
    is_owner: bool,
    /// Where it is in the first pass.
    entry: Place,
    /// Where it is in later ones, other than where it was before.
    later: Homes,
}

impl Analysis<'_> {
    fn owns(&self, head: Value, cycle: Cycle) -> Want {
        let is_declined = self.copies_every_write || self.declined.contains(&head);
        if is_declined { Want::No } else { self.demand.want(head, cycle) }
    }

    pub(super) fn go_into(&mut self, cycle: Cycle, edge: &Edge) -> Result {
        for &(operand, head) in &edge.handovers {
            let (want, place) = (self.owns(head, cycle), self.given[self.slot(operand)].held.place);
            if want == Want::No {
                continue;
            }
            let is_free = !self.demand.is_read[operand]
                || self.given[self.slot(operand)].held.contents == Contents::Undefined;
            match self.obstacle(Write { operand: Some(operand), place, result: Some(head) }) {
                None => self.claim(place),
                Some(_) if want == Want::Overwrite && !is_free => drop(self.declined.insert(head)),
                Some(obstacle) => self.avoid(operand, obstacle)?,
            }
        }
        Ok(())
    }

    pub(super) fn open_cycle(&mut self, cycle: Cycle, block: Block, point: InsertPoint) -> Result {
        let outer = self.open.last().map_or(0, |outer| outer.parallel_since);
        let parallel_since = if cycle.is_parallel { cycle.start } else { outer };
        let mut open =
            OpenCycle { cycle, parallel_since, heads: Vec::new(), positions: FxHashMap::default() };
        let owner =
            self.program.spans[block].and_then(|span| span.owner).map(|it| &self.program.steps[it]);
        let is_shared = block.is_entry(self.ir)
            && owner.is_some_and(|step| matches!(step.role, Role::Model(_)));
        for &value in block.arguments(self.ir) {
            let Some(choices) = self.incoming.remove(&value) else { continue };
            let Held { place: entry, mut ty, .. } = self.merge(&choices)?;
            let is_owner = is_shared || self.owns(value, cycle) != Want::No;
            if !is_shared {
                if self.lessons.attempts >= MOST_LAYOUT_ATTEMPTS
                    || self.lessons.widened.contains(&value)
                {
                    ty = layouts::widened(ty);
                }
                self.plan.retyped.push(value);
            }
            self.freeze(entry, cycle.end);
            let provenance = if is_shared { Provenance::Shared } else { Provenance::Head };
            let stand_in = self.places.add_buffer(provenance, is_owner, self.now);
            if is_owner {
                self.places.set_group(stand_in, self.now);
            }
            self.define(value, Held { place: stand_in, ty, contents: Contents::Any }, point);
            open.positions.insert(value, open.heads.len());
            open.heads.push(Head { stand_in, ty, is_owner, entry, later: Homes::new() });
        }
        self.open.push(open);
        Ok(())
    }

    /// Hands tensors to the next pass.
    pub(super) fn go_round(&mut self, cycle: Cycle, edge: &Edge) -> Result {
        let level = self.open.partition_point(|open| open.cycle.start < cycle.start);
        let mut handovers = Vec::with_capacity(edge.handovers.len());
        for &(operand, value) in &edge.handovers {
            let open = self.open.get(level);
            let found = open.and_then(|open| Some((open, *open.positions.get(&value)?)));
            let Some((open, position)) = found else {
                bail!("hands a tensor to a loop that never starts with one")
            };
            let stays = self.given[self.slot(operand)].held.place == open.heads[position].stand_in;
            handovers.push((!stays, operand, value, position));
        }
        // A tensor that stays where it is has the first claim.
        handovers.sort_unstable();
        let mut taken = FxHashMap::<u32, Vec<(Place, bool)>>::default();
        for (_, operand, value, position) in handovers {
            let Head { stand_in, ty, is_owner, .. } = self.open[level].heads[position];
            let slot = self.slot(operand);
            let held = self.given[slot].held;
            if let Some(why) = self.hazard(held.place, is_owner, cycle, &taken) {
                self.move_out_because(operand, None, why)?;
            }
            let held = self.given[slot].held;
            if held.place != stand_in && !layouts::fits(held.ty, ty) {
                layouts::join(ty, held.ty)?;
                self.must_repeat |= self.lessons.widened.insert(value);
            }
            self.given[slot].held.ty = ty;
            for home in self.places.homes(held.place) {
                let buffer = self.places.buffer(home);
                if buffer.created < cycle.start {
                    buffer.frozen_until = buffer.frozen_until.max(Some(cycle.end));
                }
                if buffer.is_writable {
                    taken
                        .entry(self.places.root_id(home))
                        .or_default()
                        .push((held.place, is_owner));
                }
            }
            if held.place != stand_in {
                self.open[level].heads[position].later.push(held.place);
            }
        }
        Ok(())
    }

    /// Why the tensor at `place` cannot go to the next pass in its own buffer.
    fn hazard(
        &mut self,
        place: Place,
        is_owner: bool,
        cycle: Cycle,
        taken: &FxHashMap<u32, Vec<(Place, bool)>>,
    ) -> Option<&'static str> {
        for home in self.places.homes(place) {
            let mut rivals = taken.get(&self.places.root_id(home)).into_iter().flatten();
            if rivals.any(|&(other, owns)| (owns || is_owner) && self.places.overlap(other, place))
            {
                return Some(
                    "two tensors that the loop carries would share a buffer, and one is written",
                );
            }
            let buffer = self.places.buffer(home);
            let (is_outer, is_inner) = (buffer.created < cycle.start, buffer.created > cycle.start);
            let may_be_anywhere = match buffer.provenance {
                Provenance::Memory => true,
                Provenance::Unknown | Provenance::Head | Provenance::Shared => is_inner,
                _ => false,
            };
            if is_owner && (is_outer || !buffer.is_writable || buffer.frozen_until == Some(FOREVER))
            {
                return Some(
                    "the next iteration writes to it, and its buffer is not the loop's own",
                );
            }
            if may_be_anywhere || is_outer && buffer.last_write >= Some(cycle.start) {
                return Some("the next iteration may write to its buffer");
            }
        }
        None
    }

    /// Settles the heads of the cycles that end here.
    pub(super) fn close_cycles(&mut self) {
        while let Some(OpenCycle { heads, .. }) =
            self.open.pop_if(|open| open.cycle.end <= self.now)
        {
            let (stable, moving): (Vec<_>, Vec<_>) =
                heads.into_iter().partition(|head| head.later.is_empty());
            stable.iter().for_each(|head| self.places.settle(head.stand_in, Ok(head.entry)));
            let mut sources = FxHashMap::default();
            for head in &moving {
                let all = self.places.among(head.later.iter().copied().chain([head.entry]));
                sources.insert(self.places.root_id(head.stand_in), self.places.homes(all));
            }
            let settled: Vec<Homes> = if moving.len() <= MOST_HOMES {
                moving.iter().map(|head| self.reach(vec![head.stand_in], &sources)).collect()
            } else {
                let all = self.reach(moving.iter().map(|head| head.stand_in).collect(), &sources);
                let all = self.places.among(all);
                vec![self.bounded_homes(all); moving.len()]
            };
            moving
                .iter()
                .zip(settled)
                .for_each(|(head, homes)| self.places.settle(head.stand_in, Err(homes)));
        }
    }

    /// The buffers that reach the stand-ins `pending`, given what each stand-in of its cycle is handed.
    fn reach(&self, mut pending: Vec<Place>, sources: &FxHashMap<u32, Homes>) -> Homes {
        let (mut homes, mut seen) = (Homes::new(), FxHashSet::default());
        while let Some(place) = pending.pop() {
            let root = self.places.root_id(place);
            match sources.get(&root) {
                Some(handed) => pending.extend(handed.iter().filter(|_| !seen.contains(&root))),
                None => homes.push(self.places.steady(place)),
            }
            seen.insert(root);
        }
        homes
    }
}
