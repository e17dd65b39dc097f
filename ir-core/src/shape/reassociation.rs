//! How `expand_shape` and `collapse_shape` group dimensions.

use std::fmt;
use std::ops::Range;

use crate::data::attrs::{ArrayAttr, Attr, AttrKind};
use crate::data::diagnostic::Result;
use crate::data::text::Edges;
use crate::data::types::DYNAMIC;
use crate::ensure;
use crate::ir::op::Mixed;
use crate::ir::storage::Ir;
use crate::shape::Extent;

/// `[[0, 1], [2]]`: for each dimension of a collapsed shape, those of the expanded shape that it
/// stands for. The groups are never empty, and count up from zero. Rank zero has no group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reassociation(ArrayAttr);

impl Reassociation {
    /// The groups that have these numbers of dimensions. Empty ones are left out.
    pub fn from_lengths(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut dims = (0..).map(Attr::of::<i64>);
        let group = |length| dims.by_ref().take(length).collect::<ArrayAttr>();
        Self(lengths.into_iter().filter(|&length| length > 0).map(group).collect())
    }

    /// Groups that collapse the shape `expanded` to `collapsed`, if the shapes alone show them.
    pub fn between(expanded: &[i64], collapsed: &[i64]) -> Option<Self> {
        let (mut rest, mut lengths) = (expanded, Vec::new());
        for &size in collapsed {
            let length = (1..=rest.len()).find(|&length| merged(&rest[..length]) == size)?;
            rest = &rest[length..];
            lengths.push(length);
        }
        if let Some(last) = lengths.last_mut() {
            *last += rest.len();
        }
        let groups = Self::from_lengths(lengths);
        // A dynamic size follows from the number of elements only if all others are static and not zero.
        let open = collapsed.iter().filter(|&&size| size == DYNAMIC || size == 0).count();
        let is_unique = open <= 1 || !collapsed.contains(&DYNAMIC);
        let fits =
            groups.collapse(expanded)? == collapsed && (!collapsed.is_empty() || merged(rest) == 1);
        (is_unique && fits).then_some(groups)
    }

    /// The dimensions in each group.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        let mut end = 0;
        self.0.iter().map(move |group| {
            let start = end;
            end += group.cast::<ArrayAttr>().map_or(0, ArrayAttr::len);
            start..end
        })
    }

    /// The number of groups.
    pub fn collapsed_rank(self) -> usize {
        self.0.len()
    }

    /// Whether the groups are for an expanded shape of this rank. With no group, any rank fits.
    pub fn fits_rank(self, rank: usize) -> bool {
        self.groups().last().is_none_or(|group| group.end == rank)
    }

    /// The shape that `expanded` collapses to, if its rank fits.
    pub fn collapse(self, expanded: &[i64]) -> Option<Vec<i64>> {
        self.fits_rank(expanded.len())
            .then(|| self.groups().map(|group| merged(&expanded[group])).collect())
    }

    /// The groups that collapse at once what this does and `next` after it, if the ranks fit.
    pub fn then(self, next: Self) -> Option<Self> {
        let lengths: Vec<usize> = self.groups().map(|group| group.len()).collect();
        next.fits_rank(lengths.len())
            .then(|| Self::from_lengths(next.groups().map(|group| lengths[group].iter().sum())))
    }

    /// Checks that the groups collapse the shape `expanded` to `collapsed`.
    pub fn verify(self, expanded: &[i64], collapsed: &[i64]) -> Result {
        let (count, rank) = (self.collapsed_rank(), collapsed.len());
        ensure!(
            count == rank,
            "needs one group for each collapsed dimension, found {count} for {rank}"
        );
        let rank = expanded.len();
        ensure!(
            self.fits_rank(rank),
            "must group {rank} dimensions in `reassociation`, found {self}"
        );
        for (dim, (group, &size)) in self.groups().zip(collapsed).enumerate() {
            let (wanted, found) = (Extent(merged(&expanded[group])), Extent(size));
            ensure!(
                wanted == found,
                "must have size {wanted} in collapsed dimension {dim}, found {found}"
            );
        }
        Ok(())
    }

    /// The shape `expanded` with the groups made static that are so in `collapsed`, and those of its
    /// `sizes` made constants. `None` if more than one size of such a group is unknown, or they do
    /// not multiply to it.
    pub fn refine_sizes(
        self,
        ir: &Ir,
        collapsed: &[i64],
        expanded: &[i64],
        sizes: &mut [Mixed],
    ) -> Option<Vec<i64>> {
        let mut shape = expanded.to_vec();
        for (group, &total) in self.groups().zip(collapsed).filter(|it| *it.1 != DYNAMIC) {
            let (shape, sizes) = (shape.get_mut(group.clone())?, sizes.get_mut(group)?);
            for (known, size) in shape.iter_mut().zip(&*sizes).filter(|it| *it.0 == DYNAMIC) {
                *known = size.constant_int(ir).filter(|&size| size >= 0).unwrap_or(DYNAMIC);
            }
            if let Some(open) = shape.iter().position(|&size| size == DYNAMIC) {
                shape[open] = 1;
                shape[open] = total.checked_div(Extent(merged(shape)).known()?)?;
            }
            sizes.iter_mut().zip(shape).for_each(|(size, known)| *size = Mixed::index(*known));
        }
        (self.collapse(&shape)? == collapsed).then_some(shape)
    }
}

/// The size of one dimension that stands for all of `sizes`.
fn merged(sizes: &[i64]) -> i64 {
    match sizes.contains(&DYNAMIC) {
        true => DYNAMIC,
        false => sizes.iter().fold(Extent(1), |product, &size| product * Extent(size)).0,
    }
}

impl AttrKind for Reassociation {
    type Value<'a> = Self;

    fn wrap(value: Self) -> Attr {
        value.0.into()
    }

    fn unwrap(attr: Attr) -> Option<Self> {
        let (groups, mut dims) = (attr.cast::<ArrayAttr>()?, 0..);
        let counts_up = |group: Attr| {
            let group = group.cast::<ArrayAttr>().filter(|group| !group.is_empty());
            group.is_some_and(|group| group.iter().all(|dim| dim.cast::<i64>() == dims.next()))
        };
        groups.iter().all(counts_up).then_some(Self(groups))
    }

    fn describe() -> String {
        "groups of dimensions that count up from zero, such as [[0, 1], [2]]".into()
    }

    fn edges() -> Edges {
        ArrayAttr::edges()
    }
}

impl fmt::Display for Reassociation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Reassociation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
