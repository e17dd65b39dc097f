//! What two ops that split or merge dimensions come to.

use ir_macros::interface;

use crate::data::types::DYNAMIC;
use crate::ir::op::Mixed;
use crate::ir::storage::{Ir, Value};
use crate::shape::{Extent, Reassociation};

/// What an `expand_shape` or a `collapse_shape` does.
#[derive(Clone, Debug)]
pub struct Regrouping {
    /// The ranked tensor or memref that it starts from.
    pub source: Value,
    /// The shape that it gives.
    pub shape: &'static [i64],
    /// The groups, of whichever side is expanded.
    pub groups: Reassociation,
    /// The sizes that it expands to; `None` if it collapses.
    pub sizes: Option<Vec<Mixed>>,
}

/// An op that splits or merges dimensions.
#[interface]
pub trait Regroups {
    /// What it does.
    fn regrouping(&self, ir: &Ir) -> Regrouping;

    /// A way to its result that needs fewer ops: one step for it and the like op before it, or a step
    /// that [does nothing](Regrouping::is_idle).
    fn shortcut(&self, ir: &Ir) -> Option<Regrouping> {
        let own = self.regrouping(ir);
        if own.is_idle(ir) {
            return Some(own);
        }
        let earlier = own.source.defining_op(ir).filter(|&op| op != self.op())?;
        earlier.interface::<dyn Regroups>(ir)?.regrouping(ir).then(ir, &own)
    }
}

impl Regrouping {
    /// Whether it leaves every dimension as it is, so that at most a cast is needed.
    pub fn is_idle(&self, ir: &Ir) -> bool {
        self.source.ty(ir).rank() == Some(self.shape.len())
    }

    /// One step that does what this does and `next` after it, if there is one. The shape that it
    /// collapses to may be more or less static than [`shape`](Self::shape).
    pub fn then(&self, ir: &Ir, next: &Self) -> Option<Self> {
        let from = self.source.ty(ir).shape()?;
        let (groups, sizes) = match (&self.sizes, &next.sizes) {
            (None, None) => Some((self.groups.then(next.groups)?, None)),
            (Some(_), Some(sizes)) => Some((next.groups.then(self.groups)?, Some(sizes.clone()))),
            (Some(sizes), None) => self.expand_and_collapse(sizes, next),
            (None, Some(sizes)) => self.collapse_and_expand(ir, from, next, sizes),
        }
        .or_else(|| by_static_shapes(from, next.shape))?;
        let is_valid = match sizes {
            Some(_) => groups.verify(next.shape, from).is_ok(),
            None => groups.collapsed_rank() == next.shape.len() && groups.fits_rank(from.len()),
        };
        is_valid.then_some(Self { source: self.source, shape: next.shape, groups, sizes })
    }

    fn expand_and_collapse(&self, sizes: &[Mixed], next: &Self) -> Option<Step> {
        if let Some(groups) = coarsening(self.groups, next.groups) {
            return Some((groups, None));
        }
        // A size that is a product of values would need another op.
        let merged = |(group, &size): (std::ops::Range<usize>, _)| {
            let mut factors = sizes.get(group)?.iter().filter(|it| it.to_static() != 1);
            let only = factors.next().copied().filter(|_| factors.next().is_none());
            Extent(size).known().map(Mixed::index).or(only)
        };
        let sizes = next.groups.groups().zip(next.shape).map(merged).collect::<Option<_>>()?;
        Some((coarsening(next.groups, self.groups)?, Some(sizes)))
    }

    fn collapse_and_expand(
        &self,
        ir: &Ir,
        from: &[i64],
        next: &Self,
        sizes: &[Mixed],
    ) -> Option<Step> {
        let is_kept = |(dim, &size)| self.source.has_size(ir, dim, size);
        if from.len() == sizes.len() && sizes.iter().enumerate().all(is_kept) {
            return Some((Reassociation::from_lengths(from.iter().map(|_| 1)), None));
        }
        // Rank zero has no groups to go by.
        self.groups.groups().next()?;
        let (expands, mut lengths) = (from.len() < sizes.len(), Vec::new());
        for (before, after) in self.groups.groups().zip(next.groups.groups()) {
            let (before, after) = (&from[before], &next.shape[after]);
            let (long, short) = if expands { (after, before) } else { (before, after) };
            lengths.extend(Reassociation::between(long, short)?.groups().map(|group| group.len()));
        }
        Some((Reassociation::from_lengths(lengths), expands.then(|| sizes.to_vec())))
    }
}

/// The groups, and the sizes if it expands.
type Step = (Reassociation, Option<Vec<Mixed>>);

/// The groups that merge those of `fine` into those of `coarse`, if none has to be split.
fn coarsening(fine: Reassociation, coarse: Reassociation) -> Option<Reassociation> {
    let mut fine = fine.groups();
    let length = |group: std::ops::Range<usize>| Some(fine.position(|it| it.end == group.end)? + 1);
    coarse.groups().map(length).collect::<Option<Vec<_>>>().map(Reassociation::from_lengths)
}

fn by_static_shapes(from: &[i64], to: &[i64]) -> Option<Step> {
    if from.contains(&DYNAMIC) || to.contains(&DYNAMIC) {
        return None;
    }
    match from.len() < to.len() {
        true => Some((Reassociation::between(to, from)?, Some(Mixed::join(to, &[])))),
        false => Some((Reassociation::between(from, to)?, None)),
    }
}
