//! Double buffering: a loop that allocates the next value of a carried buffer, and then frees the current
//! one, swaps two buffers instead.
//!
//! ```text
//! scf.for .. iter_args(%old = %init) {        %spare = memref.alloc()
//!   %new = memref.alloc()                     scf.for .. iter_args(%old = %init, %new = %spare) {
//!   step(%old, %new)                    =>      step(%old, %new)
//!   memref.dealloc %old                         scf.yield %new, %old
//!   scf.yield %new                            }
//! }                                           memref.dealloc  // the second result
//! ```
//!
//! If the loop does not own `%init`, it frees under a flag. It then swaps two new buffers.

use dialect_memref::{Alloc, Dealloc};
use dialect_scf::If;
use ir_core::prelude::*;

use super::lifetimes::byte_size;

/// A carried buffer that can be rotated.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    pub allocation: Alloc,
    pub size: u64,
    /// The op in the body that frees the current buffer: a free, or a branch around one.
    pub release: Op,
    free: Dealloc,
    /// The index of the loop's result that tells whether it owns the buffer, if it may not.
    flag: Option<usize>,
}

impl Rotation {
    /// The rotations in `body`, the block that ends an iteration of a loop.
    pub fn all_in(body: Block, ir: &Ir) -> Vec<Self> {
        let find = || {
            let (end, repeated) = (body.terminator(ir)?, body.parent_op(ir)?);
            let branch = repeated.interface::<dyn RegionBranch>(ir)?;
            let first = *repeated.regions(ir).first()?;
            let is_first = |edge: &RegionEdge| edge.target == Some(first);
            // First, since a switch has no such edge, but one into each of its arms.
            let back = branch.edges(ir, end).into_iter().find(is_first)?;
            let entry = branch.edges(ir, repeated).into_iter().find(is_first)?;
            let (initial, next, phis) =
                (entry.operands(ir, repeated), back.operands(ir, end), back.inputs(ir, repeated));
            // The first region of an `scf.while` must hand each value on in its own slot.
            let forwarded = first.terminator(ir).filter(|&it| it != end).map(|it| it.operands(ir));
            let is_regular = forwarded.is_none_or(|it| it.ends_with(phis))
                && repeated.results(ir).len() == phis.len()
                && repeated.exits(ir).count() == repeated.regions(ir).len()
                && repeated.regions(ir).last() == body.parent_region(ir).as_ref()
                && repeated.regions(ir).len() <= 2
                && !crate::alias::is_parallel(repeated, ir);
            let current =
                body.arguments(ir).get(body.arguments(ir).len().checked_sub(phis.len())?..)?;
            is_regular.then_some((initial, next, current))
        };
        let Some((initial, next, current)) = find() else { return Vec::new() };
        let rotation = |(&new, &old): (&Value, &Value)| {
            let allocation =
                new.defined_by::<Alloc>(ir).filter(|it| it.parent_block(ir) == Some(body))?;
            let free = old.users(ir).find_map(|op| op.cast::<Dealloc>(ir))?;
            let release = body.ancestor_of(ir, *free).filter(|&it| allocation.is_before(ir, it))?;
            let flag = match release.cast::<If>(ir) {
                _ if release == *free => None,
                Some(branch)
                    if branch.walk(ir).count() == 3
                        && branch.then_block(ir).first_op(ir) == Some(*free) =>
                {
                    let slot = current.iter().position(|&it| it == branch.condition(ir))?;
                    let is_set = |flag: Value| flag.constant_int(ir).map(|it| it != 0);
                    if (is_set(initial[slot]), is_set(next[slot])) != (Some(false), Some(true)) {
                        return None;
                    }
                    Some(slot)
                }
                _ => return None,
            };
            let is_only_yielded = new
                .users(ir)
                .filter(|op| op.next(ir).is_none() && op.parent_block(ir) == Some(body))
                .count()
                == 1;
            let size = byte_size(new.ty(ir))?;
            is_only_yielded.then_some(Self { allocation, size, release, free, flag })
        };
        next.iter().zip(current).filter_map(rotation).collect()
    }

    pub fn apply(self, ir: &mut Ir) {
        let Some((body, mut repeated)) =
            self.release.parent_block(ir).zip(self.release.parent_op(ir))
        else {
            return;
        };
        let (old, rw) = (self.free.memref(ir), &mut Rewriter::before(ir, repeated));
        let count = if self.flag.is_some() { 2 } else { 1 };
        for _ in 0..count {
            let spare =
                rw.at(InsertPoint::Before(repeated)).clone_op(self.allocation, &mut Mapping::new());
            let spare = spare.results(rw)[0];
            repeated = rw.add_carried_value(repeated, spare);
        }
        let added = |all: &[Value]| all[all.len() - count..].to_vec();
        let (spares, results) = (added(body.arguments(rw)), added(repeated.results(rw)));
        let Some(end) = body.terminator(rw) else { return };
        let first = end.operands(rw).len() - count;
        let handed_on = if self.flag.is_some() { vec![spares[1], spares[0]] } else { vec![old] };
        (first..).zip(handed_on).for_each(|(index, value)| end.set_operand(rw, index, value));

        rw.set_point(InsertPoint::after(rw, repeated));
        let free = |rw: &mut Rewriter<'_>, buffer| {
            let mut mapping = Mapping::new();
            mapping.insert(old, buffer);
            rw.clone_op(self.free, &mut mapping);
        };
        free(rw, results[0]);
        // After an iteration the other spare is the loop's result, and is freed as that.
        if let Some(flag) = self.flag {
            let unused = |rw: &mut Rewriter<'_>| {
                free(rw, results[1]);
                Vec::new()
            };
            let has_run = repeated.results(rw)[flag];
            If::create(rw, has_run, &[], |_| Vec::new(), unused);
        }
        rw.erase(self.release);
        rw.replace(self.allocation, spares[0]);
    }
}
