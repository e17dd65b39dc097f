//! Views that split or merge dimensions.

use std::ops::Range;

use ir_core::prelude::*;
use ir_core::{Expansion, Extent, Reassociation, Regroup, StridedLayoutAttr};

use crate::{Cast, StridedMemRef};

/// Gives a view in which each dimension of `src` is split into a group of dimensions.
#[op(
    dialect = crate::MemRefDialect,
    family = Expansion<StridedMemRef>,
    verify_signature = ExpandShape::verify_result,
    evaluate = |src: Elements, reassociation, output_shape| {
        reassociation.verify(&output_shape, src.sizes())?;
        src.with_layout(src.offset(), &output_shape, &split_strides(src.strides(), reassociation, &output_shape))
    },
    names = |op, ir, names| names.set(op.result(ir), "expand_shape"),
)]
pub struct ExpandShape;

impl ExpandShape {
    /// Describes a view of the type `ty`, which [`infer_type`](Self::infer_type) gives, and of these sizes.
    pub fn with_sizes(
        src: Value,
        groups: Reassociation,
        sizes: &[Mixed],
        ty: MemRefType,
    ) -> ExpandShapeBuilder {
        // Here a size that the type gives must be written as a constant.
        let pin =
            |(&size, &known): (&Mixed, &i64)| Extent(known).known().map_or(size, Mixed::index);
        let sizes: Vec<_> = sizes.iter().zip(ty.shape()).map(pin).collect();
        Self::build(src, groups, ty, &sizes)
    }

    /// The type of the view that has this shape, if `src` is strided and the ranks fit.
    pub fn infer_type(src: MemRefType, groups: Reassociation, shape: &[i64]) -> Option<MemRefType> {
        if groups.collapsed_rank() != src.rank() || !groups.fits_rank(shape.len()) {
            return None;
        }
        reshaped(src, shape, |outer| Some(split_strides(outer, groups, shape)))
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (src, result) = (self.src_type(ir), self.result_type(ir));
        check_result(src, Self::infer_type(src, self.reassociation(ir), result.shape()), result)?;
        Expansion::member(*self, ir)?.check_sizes(ir, Extent::refines)
    }
}

/// Gives a view in which each group of dimensions of `src` is one. A group must have no gaps.
#[op(
    dialect = crate::MemRefDialect,
    family = Regroup<StridedMemRef>,
    verify_signature = |op, ir| {
        let src = op.src_type(ir);
        check_result(src, CollapseShape::infer_type(src, op.reassociation(ir)), op.result_type(ir))
    },
    speculatable = |op, ir| CollapseShape::is_always_possible(op.src_type(ir), op.reassociation(ir)),
    evaluate = collapse(src, reassociation),
    names = |op, ir, names| names.set(op.result(ir), "collapse_shape"),
)]
pub struct CollapseShape;

impl CollapseShape {
    /// The type of the view, unless the ranks do not fit or a group is known to have gaps.
    pub fn infer_type(src: MemRefType, groups: Reassociation) -> Option<MemRefType> {
        let shape = src.shape();
        reshaped(src, &groups.collapse(shape)?, |strides| {
            let merge =
                |group: Range<usize>| merged_stride(&shape[group.clone()], &strides[group], false);
            groups.groups().map(merge).collect()
        })
    }

    /// Whether no group has gaps, whatever the dynamic sizes and strides turn out to be.
    pub fn is_always_possible(src: MemRefType, groups: Reassociation) -> bool {
        let Some((strides, _)) = src.strides_and_offset().filter(|_| groups.fits_rank(src.rank()))
        else {
            return false;
        };
        src.is_row_major()
            || groups.groups().all(|group| {
                merged_stride(&src.shape()[group.clone()], &strides[group], true).is_some()
            })
    }
}

#[pattern(canonicalize = crate::MemRefDialect)]
fn simplify_regrouped_memref(op: Regroup, rw: &mut Rewriter<'_>) -> Option<()> {
    let (step, ty) = op.simpler(rw, |step| {
        let src = step.source.ty(rw).cast::<MemRefType>()?;
        Some(*match step.sizes {
            Some(_) => ExpandShape::infer_type(src, step.groups, &step.shape)?,
            None => CollapseShape::infer_type(src, step.groups)?,
        })
    })?;
    let ty = ty.cast::<MemRefType>()?;
    let value = match &step.sizes {
        _ if step.is_idle(rw) => step.source,
        Some(sizes) => rw.value(ExpandShape::with_sizes(step.source, step.groups, sizes, ty)),
        None => rw.value(CollapseShape::build(step.source, step.groups, ty)),
    };
    rw.replace_casting(op, value, Cast::create)
}

fn collapse(src: Elements, groups: Reassociation) -> Result<Elements> {
    let (sizes, strides) = (src.sizes(), src.strides());
    let merge = |group: Range<usize>| {
        let merged = merged_stride(&sizes[group.clone()], &strides[group], true);
        merged.or(sizes.contains(&0).then_some(1))
    };
    let Some(merged) = groups.groups().map(merge).collect::<Option<Vec<_>>>() else {
        bail!("merges dimensions with gaps: the sizes are {sizes:?}, and the strides {strides:?}")
    };
    src.with_layout(src.offset(), &groups.collapse(sizes).unwrap_or_default(), &merged)
}

/// The strides of `shape`, each of whose groups of dimensions stands for one of the stride in `outer`.
fn split_strides(outer: &[i64], groups: Reassociation, shape: &[i64]) -> Vec<i64> {
    let mut strides = vec![1; shape.len()];
    for (group, &stride) in groups.groups().zip(outer) {
        let mut next = Extent(stride);
        for dim in group.rev() {
            strides[dim] = next.0;
            next = next * Extent(shape[dim]);
        }
    }
    strides
}

/// The stride of one dimension that stands for these. `None` if they have gaps, or if they may have
/// and `needs_proof`.
fn merged_stride(sizes: &[i64], strides: &[i64], needs_proof: bool) -> Option<i64> {
    // The stride of a dimension of size one means nothing, and a dynamic size may be one.
    let last = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    let merged = if last > 0 && sizes[last] == DYNAMIC { DYNAMIC } else { strides[last] };
    let mut expected = Extent(merged);
    for dim in (0..last).rev() {
        expected = expected * Extent(sizes[dim + 1]);
        let found = Extent(strides[dim]);
        let fits = if needs_proof {
            expected.known().is_some() && expected == found
        } else {
            expected.may_equal(found)
        };
        if sizes[dim] != 1 && !fits {
            return None;
        }
    }
    Some(merged)
}

/// `src` in another shape. Unless its layout is the identity, `regroup` gives the new strides.
fn reshaped(
    src: MemRefType,
    shape: &[i64],
    regroup: impl FnOnce(&[i64]) -> Option<Vec<i64>>,
) -> Option<MemRefType> {
    let layout = match src.is_row_major() {
        true => None,
        false => {
            let (strides, offset) = src.strides_and_offset()?;
            Some(StridedLayoutAttr::new(&regroup(strides)?, offset).into())
        }
    };
    MemRefType::from_parts(shape, src.element(), layout, src.memory_space()).ok()
}

fn check_result(src: MemRefType, wanted: Option<MemRefType>, found: MemRefType) -> Result {
    for (collapsed, expanded) in [(src, found), (found, src)] {
        let is_single = collapsed.rank() > 0 || expanded.element_count() == Some(1);
        ensure!(is_single, "needs sizes of one to match {collapsed}, found {expanded}");
    }
    let Some(wanted) = wanted else { bail!("cannot merge dimensions that have gaps between them") };
    ensure!(wanted == found, "`result` must be {wanted}, found {found}");
    Ok(())
}
