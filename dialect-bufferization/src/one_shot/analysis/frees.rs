//! Ops that free the buffer of a tensor, as `bufferization.dealloc_tensor` does.
//!
//! The program frees a *tensor*, but other tensors may have moved into that buffer, and the buffer may
//! be the caller's. So a free consumes its buffer only if the unit allocated that, and no tensor in it
//! is used afterwards. Otherwise the free is left out, and the buffer is there for deallocation to free.
//!
//! Deallocation leaves alone each buffer that the program may free. If one free is left out, one that
//! runs only on some paths, or frees one of several buffers, could thus make it miss a buffer. So
//! those are then left out as well.

use ir_core::bufferize::Access;
use ir_core::prelude::*;

use super::Facts;
use super::coalescer::Coalescer;
use super::conflicts::MOST_COMPARISONS;
use super::places::{Place, Provenance};

/// Decides what the current op frees for an operand. Returns false if the op is to be left out.
pub(super) fn consume(core: &mut Coalescer<'_>, operand: usize) -> Result<bool> {
    let (Facts { program, ir, .. }, step) = (core.facts, core.current());
    let place = core.assigned(operand).place;
    if is_last_use(core, operand)
        && (!core.corrections.needs_certain_frees || is_certain(core, place))
    {
        core.places
            .bases(place)
            .into_iter()
            .for_each(|base| core.places.buffer(base).is_freed = true);
        return Ok(true);
    }
    require_certain_frees(core);
    let only_frees = program.operands[operand].access == Access::FREE
        && step.op.operands(ir).len() == 1
        && step.op.results(ir).is_empty()
        && !step.op.has_trait::<SideEffects>(ir);
    if !only_frees {
        core.copy_because(operand, None, "the op frees a buffer that is still needed")?;
    }
    Ok(!only_frees)
}

/// Notes whether a loop may free the buffer that it gets for an operand.
pub(super) fn note_loop_entry(core: &mut Coalescer<'_>, operand: usize) {
    if core.facts.program.has_frees && !is_last_use(core, operand) {
        for base in core.places.bases(core.assigned(operand).place) {
            core.places.buffer(base).must_outlive_loop = true;
        }
    }
}

/// Checks, once a loop has ended, that the phi at `place` was in buffers that the loop could free.
pub(super) fn check_carried(core: &mut Coalescer<'_>, place: Place) {
    for base in core.places.bases(place) {
        let is_whole = core.places.is_unsliced(base);
        let buffer = core.places.buffer(base);
        buffer.is_freed = true;
        if !is_whole || !is_own(buffer.provenance) || buffer.must_outlive_loop {
            require_certain_frees(core);
        }
    }
}

fn is_own(provenance: Provenance) -> bool {
    matches!(provenance, Provenance::Local | Provenance::Phi)
}

fn require_certain_frees(core: &mut Coalescer<'_>) {
    core.corrections.is_changed |=
        !std::mem::replace(&mut core.corrections.needs_certain_frees, true);
}

/// Whether `place` is one buffer, which the current block allocates.
fn is_certain(core: &mut Coalescer<'_>, place: Place) -> bool {
    let start = core.facts.program.spans[core.current().block].map_or(0, |span| span.start);
    let [base] = core.places.bases(place)[..] else { return false };
    let is_exact = core.places.root_id(base) == core.places.root_id(place);
    let buffer = core.places.buffer(base);
    is_exact
        && !buffer.is_unified
        && buffer.provenance == Provenance::Local
        && buffer.created >= start
}

/// Whether the operand is all of a buffer of the unit's own, which nothing uses afterwards.
fn is_last_use(core: &mut Coalescer<'_>, operand: usize) -> bool {
    let (Facts { program, liveness, ir, .. }, step) = (core.facts, core.current());
    let (place, now) = (core.assigned(operand).place, core.now);
    let iteration = core.cycles.last().map_or(0, |it| it.0.start);
    let mut comparisons = 0;
    core.places.is_unsliced(place)
        && core.places.bases(place).into_iter().all(|base| {
            let is_whole = core.places.is_unsliced(base);
            let buffer = core.places.buffer(base);
            buffer.residents.retain(|&tensor| !liveness.accesses.from(tensor, now).is_empty());
            let mut later = buffer.residents.iter().flat_map(|&it| liveness.accesses.from(it, now));
            let is_used_later = later.any(|&access| {
                comparisons += 1;
                access.operand != operand
                    && (comparisons > MOST_COMPARISONS
                        || liveness.accesses.may_follow(access, step, program, ir))
            });
            is_whole
                && is_own(buffer.provenance)
                && buffer.is_writable
                && buffer.created >= iteration
                && buffer.lent_until.max(buffer.carried_until) < Some(now)
                && !is_used_later
        })
}
