//! Tensors that a loop carries from one iteration to the next.
//!
//! When the walk reaches a loop's header, it does not yet know which buffers come in along the back
//! edges. So each phi of the header gets a *placeholder*: a buffer that stands for whichever one the phi
//! is in during the current iteration.
//!
//! ```text
//! %r = scf.for .. iter_args(%t = %init) {   // written below, so %init is copied here if it is read later
//!   %u = tensor.insert %x into %t[%i]       // in place, in the placeholder of %t
//!   scf.yield %u
//! }
//! ```
//!
//! A placeholder hides what it aliases, so two rules make sure that no conflict is missed.
//!
//! - A phi that the loop writes *owns* its buffer. Entering the loop counts as a write, and only a
//!   buffer that nothing else needs may come in along a back edge.
//! - Any other phi is read-only, and so are the buffers that reach it, until the loop ends.
//!
//! When the loop ends, each placeholder is resolved to the set of buffers that reach it.

use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::coalescer::{Assignment, Coalescer, Contents};
use super::conflicts::{MOST_COMPARISONS, Write};
use super::liveness::WriteKind;
use super::phis::{self, Phis};
use super::places::{Bases, FOREVER, MOST_BASES, Place, Places, Provenance};
use super::program::{Cycle, Edge, Role};
use super::{Facts, frees};
use crate::CopyReason;
use crate::one_shot::layouts;
use crate::one_shot::plan::Substitute;

/// After this many walks, all tensors that loops carry get the widest layout.
const MOST_LAYOUT_WALKS: usize = 3;

#[derive(Default)]
pub(super) struct Loops {
    /// The phis of each of [`Coalescer::cycles`].
    headers: Vec<Header>,
    /// The phis that stay read-only, since a new buffer for their writes costs less than a copy would.
    declined: FxHashSet<Value>,
}

#[derive(Default)]
struct Header {
    phis: Vec<Phi>,
    indices: FxHashMap<Value, usize>,
}

struct Phi {
    placeholder: Place,
    ty: Type,
    is_owner: bool,
    /// Where it is in the first iteration.
    initial: Place,
    /// Where it is in later ones, other than where it was before.
    later: Bases,
}

/// For each buffer, the places in it that one back edge hands on, and whether their phis own them.
type Taken = FxHashMap<u32, Vec<(Place, bool)>>;

impl Loops {
    fn write_kind(&self, core: &Coalescer<'_>, phi: Value, cycle: Cycle) -> WriteKind {
        if core.copies_every_write || self.declined.contains(&phi) {
            WriteKind::None
        } else {
            core.facts.liveness.write_kind(phi, cycle)
        }
    }

    /// Gives the phis that `cycle` writes buffers of their own, as `edge` enters it.
    pub fn enter(&mut self, core: &mut Coalescer<'_>, cycle: Cycle, edge: &Edge) -> Result {
        let Facts { liveness, options, .. } = core.facts;
        for &(operand, phi) in &edge.transfers {
            let kind = self.write_kind(core, phi, cycle);
            if kind == WriteKind::None {
                continue;
            }
            let write = core.write_of(operand, Some(phi));
            let needs_copy =
                liveness.is_read[operand] && core.assigned(operand).contents != Contents::Undefined;
            match core.conflict(write) {
                None => core.commit(write.place),
                // That is an allocation in each iteration, which one copy is better than where frees follow.
                Some(_)
                    if kind == WriteKind::Overwrite && needs_copy && !options.short_lifetimes =>
                {
                    self.declined.insert(phi);
                }
                Some(conflict) => core.avoid(operand, conflict)?,
            }
            frees::note_loop_entry(core, operand);
        }
        Ok(())
    }

    /// Defines the phis of `block`, the header of `cycle`.
    pub fn open(
        &mut self,
        core: &mut Coalescer<'_>,
        phis: &mut Phis,
        cycle: Cycle,
        block: Block,
        point: InsertPoint,
    ) -> Result {
        let Facts { program, liveness, ir, .. } = core.facts;
        let owner = program.spans[block].and_then(|span| span.owner).map(|it| &program.steps[it]);
        let is_shared =
            block.is_entry(ir) && owner.is_some_and(|it| matches!(it.role, Role::Model(_)));
        let mut header = Header::default();
        for &value in block.arguments(ir) {
            let Some(choices) = phis.take_choices(value) else { continue };
            let Assignment { place: initial, mut ty, .. } = phis::merge(core, &choices)?;
            let is_owner = is_shared || self.write_kind(core, value, cycle) != WriteKind::None;
            if !is_shared {
                if core.corrections.walks >= MOST_LAYOUT_WALKS
                    || core.corrections.widened.contains(&value)
                {
                    ty = layouts::widened(ty);
                }
                core.plan.retyped.push(value);
            }
            for base in core.places.bases(initial) {
                let buffer = core.places.buffer(base);
                buffer.carried_until = buffer.carried_until.max(Some(cycle.end));
            }
            let provenance = if is_shared { Provenance::Shared } else { Provenance::Phi };
            let placeholder = core.places.add_buffer(provenance, is_owner, core.now);
            if is_owner {
                core.places.set_group(placeholder, core.now);
                core.places.buffer(placeholder).reserved_until =
                    liveness.first_overwrite(value, cycle);
            }
            core.define(value, core.written_now(placeholder, ty), point);
            header.indices.insert(value, header.phis.len());
            header.phis.push(Phi { placeholder, ty, is_owner, initial, later: Bases::new() });
        }
        let outer = core.cycles.last().map_or(0, |outer| outer.1);
        core.cycles.push((cycle, if cycle.is_parallel { cycle.start } else { outer }));
        self.headers.push(header);
        Ok(())
    }

    /// Hands tensors to the next iteration of `cycle`.
    pub fn follow_back_edge(
        &mut self,
        core: &mut Coalescer<'_>,
        cycle: Cycle,
        edge: &Edge,
    ) -> Result {
        let mut header =
            self.headers.get_mut(core.cycles.partition_point(|it| it.0.start < cycle.start));
        let mut transfers = Vec::with_capacity(edge.transfers.len());
        for &(operand, value) in &edge.transfers {
            let Some((header, &index)) =
                header.as_ref().and_then(|it| Some((it, it.indices.get(&value)?)))
            else {
                bail!("hands a tensor to a loop that never starts with one")
            };
            let moves = core.assigned(operand).place != header.phis[index].placeholder;
            transfers.push((moves, operand, value, index));
        }
        // A tensor that stays where it is has the first claim.
        transfers.sort_unstable();
        let mut taken = Taken::default();
        for (_, operand, value, index) in transfers {
            let Some(phi) = header.as_mut().map(|header| &mut header.phis[index]) else { break };
            if let Some(why) =
                hazard(core, core.assigned(operand).place, phi.is_owner, cycle, &taken)
                && !copy_into_phi(core, operand, phi, why)
            {
                core.copy_because(operand, None, why)?;
            }
            let Assignment { place, ty, .. } = core.assigned(operand);
            if place != phi.placeholder {
                phi.later.push(place);
                if !layouts::fits(ty, phi.ty) {
                    layouts::join(phi.ty, ty)?;
                    core.corrections.is_changed |= core.corrections.widened.insert(value);
                }
            }
            core.binding_mut(operand).assignment.ty = phi.ty;
            for base in core.places.bases(place) {
                let buffer = core.places.buffer(base);
                if buffer.created < cycle.start {
                    buffer.carried_until = buffer.carried_until.max(Some(cycle.end));
                }
                if buffer.is_writable {
                    taken.entry(core.places.root_id(base)).or_default().push((place, phi.is_owner));
                }
            }
        }
        Ok(())
    }

    /// Resolves the placeholders of the cycles that end here.
    pub fn close(&mut self, core: &mut Coalescer<'_>) {
        while core.cycles.pop_if(|it| it.0.end <= core.now).is_some() {
            let Header { phis, .. } = self.headers.pop().expect("each open cycle has a header");
            let is_freed = |phi: &&Phi| core.places.buffer(phi.placeholder).is_freed;
            let freed: Vec<Place> =
                phis.iter().filter(is_freed).map(|phi| phi.placeholder).collect();
            resolve_placeholders(&mut core.places, phis);
            freed.into_iter().for_each(|place| frees::check_carried(core, place));
        }
    }
}

/// Why the tensor at `place` cannot go to the next iteration in its own buffer.
fn hazard(
    core: &mut Coalescer<'_>,
    place: Place,
    is_owner: bool,
    cycle: Cycle,
    taken: &Taken,
) -> Option<&'static str> {
    let places = &mut core.places;
    for base in places.bases(place) {
        let mut others = taken.get(&places.root_id(base)).into_iter().flatten();
        if others.any(|&(other, owns)| (owns || is_owner) && places.overlap(other, place)) {
            return Some(
                "two tensors that the loop carries would share a buffer, and one is written",
            );
        }
        let buffer = places.buffer(base);
        let (is_outer, is_inner) = (buffer.created < cycle.start, buffer.created > cycle.start);
        let may_be_anywhere = match buffer.provenance {
            Provenance::Memory => true,
            Provenance::Unknown | Provenance::Phi | Provenance::Shared => is_inner,
            _ => false,
        };
        if is_owner && (is_outer || !buffer.is_writable || buffer.lent_until >= Some(core.now)) {
            return Some("the next iteration writes to it, and its buffer is not the loop's own");
        }
        if may_be_anywhere || is_outer && buffer.last_write >= Some(cycle.start) {
            return Some("the next iteration may write to its buffer");
        }
    }
    None
}

/// Copies an operand of a back edge into the buffer that its phi has in this iteration, if nothing
/// needs that any more. This saves the allocation that a copy would otherwise take.
fn copy_into_phi(core: &mut Coalescer<'_>, operand: usize, phi: &Phi, why: &str) -> bool {
    let (Facts { program, liveness, ir, .. }, step) = (core.facts, core.current());
    let is_plain_copy =
        liveness.is_read[operand] && core.assigned(operand).contents == Contents::Any;
    let is_suitable =
        phi.is_owner && is_plain_copy && phi.ty.has_static_shape() && !program.has_frees;
    if !is_suitable || step.operands.len() > MOST_COMPARISONS {
        return false;
    }
    for other in &program.operands[step.operands.clone()] {
        let place = core.assignment(other.value).map(|it| it.place);
        if place.is_some_and(|place| core.places.overlap(place, phi.placeholder)) {
            return false;
        }
    }
    let write = Write { operand: None, place: phi.placeholder, result: None, version: FOREVER - 1 };
    let is_phi = |value: &&Value| {
        core.assignment(**value).is_some_and(|it| (it.place, it.ty) == (write.place, phi.ty))
    };
    let Some(&value) = step.block.arguments(ir).iter().take(MOST_COMPARISONS).find(is_phi) else {
        return false;
    };
    if core.conflict(write).is_some() {
        return false;
    }
    let reason = CopyReason::new(why, step.op.location(ir));
    let reason = reason.defined_at(program.operands[operand].value.location(ir));
    core.substitute(
        operand,
        Substitute::CopyInto(value, reason),
        core.written_now(write.place, phi.ty),
    );
    core.commit(write.place);
    true
}

fn resolve_placeholders(places: &mut Places, phis: Vec<Phi>) {
    let (stable, moving): (Vec<_>, Vec<_>) = phis.into_iter().partition(|phi| phi.later.is_empty());
    stable.iter().for_each(|phi| places.resolve_to(phi.placeholder, phi.initial));
    let mut incoming = FxHashMap::default();
    for phi in &moving {
        let all = places.among(phi.later.iter().copied().chain([phi.initial]));
        incoming.insert(places.root_id(phi.placeholder), places.bases(all));
    }
    let resolved: Vec<Bases> = if moving.len() <= MOST_BASES {
        moving.iter().map(|phi| reaching(places, vec![phi.placeholder], &incoming)).collect()
    } else {
        // One answer for all keeps this linear.
        let all = reaching(places, moving.iter().map(|phi| phi.placeholder).collect(), &incoming);
        let all = places.among(all);
        vec![places.bounded_bases(all); moving.len()]
    };
    for (phi, bases) in moving.iter().zip(resolved) {
        places.resolve_among(phi.placeholder, bases);
    }
}

/// The buffers that reach the placeholders in `worklist`, given what flows into each placeholder.
fn reaching(places: &Places, mut worklist: Vec<Place>, incoming: &FxHashMap<u32, Bases>) -> Bases {
    let (mut bases, mut seen) = (Bases::new(), FxHashSet::default());
    while let Some(place) = worklist.pop() {
        let root = places.root_id(place);
        match incoming.get(&root) {
            Some(incoming) if seen.insert(root) => worklist.extend(incoming),
            Some(_) => {}
            None => bases.push(places.loop_invariant(place)),
        }
    }
    bases
}
