//! Ops that split or merge dimensions, and what two of them come to.

use ir_macros::{family, model};

use crate::data::diagnostic::Result;
use crate::data::types::{DYNAMIC, MemRefType, Type};
use crate::ensure;
use crate::ir::op::Mixed;
use crate::ir::storage::{Ir, Value};
use crate::ir::traits::NoMemoryEffect;
use crate::shape::{Extent, Reassociation, ResultSizes};

/// Merges each group of dimensions of a ranked tensor or memref into one, unless it is an [`Expansion`].
#[family(
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    traits(NoMemoryEffect),
    verify_signature = |op, ir| {
        let [from, to] = [op.src_type(ir), op.result_type(ir)].map(|it| it.shape().unwrap_or_default());
        let (expanded, collapsed) = if op.is::<Expansion>(ir) { (to, from) } else { (from, to) };
        op.reassociation(ir).verify(expanded, collapsed)
    },
)]
pub struct Regroup<T> {
    #[operand]
    src: T,
    #[attr]
    reassociation: crate::Reassociation,
    #[result(view_of = src, same_element = src)]
    result: T,
}

/// Splits each dimension of `src` into a group of dimensions, whose sizes must multiply to its size.
#[family(
    family = Regroup<T>,
    format = "$src $reassociation `output_shape` ` ` `[` $output_shape `]` \
              attr-dict `:` type($src) `into` type($result)",
    speculatable = |op, ir| op.dynamic_output_shape(ir).is_empty() && op.src_type(ir).rank() > Some(0),
)]
pub struct Expansion<T> {
    /// The sizes of the result.
    #[operand(indices_of = result)]
    output_shape: Vec<Mixed>,
}

impl Expansion {
    /// Checks that each size in `output_shape` is not negative, and `fits` that of the result's type.
    pub fn check_sizes(self, ir: &Ir, fits: fn(Extent, Extent) -> bool) -> Result {
        let shape = self.result_type(ir).shape().unwrap_or_default();
        for (dim, (&given, &size)) in self.static_output_shape(ir).iter().zip(shape).enumerate() {
            let (given, size) = (Extent(given), Extent(size));
            ensure!(
                given.known().is_none_or(|it| it >= 0),
                "cannot have {given} in `output_shape`"
            );
            ensure!(
                fits(given, size),
                "must have {size} as #{dim} of `output_shape`, found {given}"
            );
        }
        Ok(())
    }
}

#[model]
impl ResultSizes for Expansion {
    fn result_size(&self, ir: &Ir, _: Value, dim: usize) -> Option<Mixed> {
        self.output_shape(ir).get(dim).copied()
    }
}

impl Regroup {
    /// A simpler way to its result, and the type that this gives, which `infer` works out and which
    /// can be cast to that of the result. It is a step that [does nothing](Regrouping::is_idle), one
    /// for this op and the like op before it, or one that takes up what a cast of the source forgets.
    pub fn simpler(
        self,
        ir: &Ir,
        infer: impl Fn(&Regrouping) -> Option<Type>,
    ) -> Option<(Regrouping, Type)> {
        let (source, earlier) = (self.src(ir), self.src(ir).defined_by::<Self>(ir));
        let changes_rank = source.ty(ir).rank() != self.result_type(ir).rank();
        if changes_rank && earlier.is_none() && source.more_static(ir).is_none() {
            return None;
        }
        let own = self.regrouping(ir)?;
        let merged =
            earlier.filter(|&it| it != self).and_then(|it| it.regrouping(ir)?.then(ir, &own));
        let past_cast = own.past_cast(ir);
        [own.is_idle(ir).then_some(own), merged, past_cast].into_iter().flatten().find_map(|step| {
            let ty = if step.is_idle(ir) { step.source.ty(ir) } else { infer(&step)? };
            ty.can_cast_to(self.result_type(ir)).then_some((step, ty))
        })
    }

    fn regrouping(self, ir: &Ir) -> Option<Regrouping> {
        let shape = self.result_type(ir).shape()?.to_vec();
        let sizes = self.cast::<Expansion>(ir).map(|op| op.output_shape(ir));
        Some(Regrouping { source: self.src(ir), shape, groups: self.reassociation(ir), sizes })
    }
}

/// What a [`Regroup`] does.
#[derive(Clone, Debug)]
pub struct Regrouping {
    /// The ranked tensor or memref that it starts from.
    pub source: Value,
    /// The shape that it gives.
    pub shape: Vec<i64>,
    /// The groups, of whichever side is expanded.
    pub groups: Reassociation,
    /// The sizes that it expands to; `None` if it collapses.
    pub sizes: Option<Vec<Mixed>>,
}

impl Regrouping {
    /// Whether it leaves every dimension as it is, so that at most a cast is needed.
    pub fn is_idle(&self, ir: &Ir) -> bool {
        self.source.ty(ir).rank() == Some(self.shape.len())
    }

    fn past_cast(&self, ir: &Ir) -> Option<Self> {
        let (source, groups) = (self.source.more_static(ir)?, self.groups);
        let (from, mut sizes) = (source.ty(ir).shape()?, self.sizes.clone());
        let shape = match &mut sizes {
            Some(sizes) => groups.refine_sizes(ir, from, &self.shape, sizes)?,
            None => groups.collapse(from)?,
        };
        Some(Self { source, shape, groups, sizes })
    }

    /// One step that does what this does and `next` after it, if there is one.
    fn then(&self, ir: &Ir, next: &Self) -> Option<Self> {
        let (source, from) = (self.source, self.source.ty(ir).shape()?);
        let (groups, sizes) = match (&self.sizes, &next.sizes) {
            (None, None) => Some((self.groups.then(next.groups)?, None)),
            (Some(_), Some(sizes)) => Some((next.groups.then(self.groups)?, Some(sizes.clone()))),
            (Some(sizes), None) => self.expand_and_collapse(sizes, next),
            (None, Some(sizes)) => self.collapse_and_expand(ir, from, next, sizes),
        }
        .or_else(|| by_static_shapes(from, &next.shape))?;
        let shape = match sizes {
            Some(_) => groups.verify(&next.shape, from).map(|()| next.shape.clone()).ok()?,
            None => groups.collapse(from)?,
        };
        let step = Self { source, shape, groups, sizes };
        // With another layout, the strides might not allow it.
        let is_dense = source.ty(ir).cast::<MemRefType>().is_none_or(MemRefType::is_row_major);
        (is_dense || step.is_idle(ir)).then_some(step)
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
        let sizes = next.groups.groups().zip(&next.shape).map(merged).collect::<Option<_>>()?;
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
