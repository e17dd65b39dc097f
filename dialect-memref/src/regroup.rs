//! Views that split or merge dimensions.

use ir_core::prelude::*;
use ir_core::{Extent, MixedField, Reassociation, Regrouping, Regroups, StridedLayoutAttr};

use crate::constraints::is_row_major;
use crate::{Cast, StridedMemRef};

/// Gives a view in which each dimension of `src` is split into a group of dimensions.
#[op(
    dialect = crate::MemRefDialect,
    format = "$src $reassociation `output_shape` \
              custom<DynamicIndexList>($output_shape, $static_output_shape) \
              attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = ExpandShape::verify_result,
    canonicalize(shorten::<ExpandShape>, ExpandShape::make_static),
)]
pub struct ExpandShape {
    #[operand]
    src: StridedMemRef,
    #[attr]
    reassociation: Reassociation,
    #[operand]
    output_shape: Vec<Index>,
    #[attr]
    static_output_shape: Vec<i64>,
    #[result(view_of = src, print_as = "expand_shape")]
    result: StridedMemRef,
}

#[model]
impl Regroups for ExpandShape {
    fn regrouping(&self, ir: &Ir) -> Regrouping {
        let (shape, sizes) = (self.result_type(ir).shape(), Some(self.output_sizes(ir)));
        Regrouping { source: self.src(ir), shape, groups: self.reassociation(ir), sizes }
    }
}

#[model]
impl ResultSizes for ExpandShape {
    fn result_size(&self, ir: &Ir, _: Value, dim: usize) -> Option<Mixed> {
        self.output_sizes(ir).get(dim).copied()
    }
}

impl ExpandShape {
    const SIZES: MixedField = MixedField::new(Self::OUTPUT_SHAPE, Self::STATIC_OUTPUT_SHAPE);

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
        let (statics, values) =
            Mixed::split(&sizes.iter().zip(ty.shape()).map(pin).collect::<Vec<_>>());
        Self::build(src, groups, &values, &statics, ty)
    }

    /// The sizes of the result.
    pub fn output_sizes(self, ir: &Ir) -> Vec<Mixed> {
        Self::SIZES.get(*self, ir)
    }

    /// The type of the view that has this shape, if `src` is strided and the ranks fit.
    pub fn infer_type(src: MemRefType, groups: Reassociation, shape: &[i64]) -> Option<MemRefType> {
        if groups.collapsed_rank() != src.rank() || !groups.fits_rank(shape.len()) {
            return None;
        }
        reshaped(src, shape, |outer| {
            let mut strides = vec![1; shape.len()];
            for (group, &stride) in groups.groups().zip(outer) {
                let mut next = Extent(stride);
                for dim in group.rev() {
                    strides[dim] = next.0;
                    next = next * Extent(shape[dim]);
                }
            }
            Some(strides)
        })
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (src, groups, result) =
            (self.src_type(ir), self.reassociation(ir), self.result_type(ir));
        check_groups(groups, result, src)?;
        check_result(Self::infer_type(src, groups, result.shape()), result)?;
        Self::SIZES.verify(*self, ir, result.rank())?;
        ir_core::check_output_shape(self.static_output_shape(ir), result.shape(), Extent::refines)
    }

    /// Takes up what a cast of the source forgets, with the constants among the sizes.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (src, groups) = (self.src(rw).more_static(rw)?, self.reassociation(rw));
        let (from, mut sizes) = (src.ty(rw).cast::<MemRefType>()?, self.output_sizes(rw));
        let shape =
            groups.refine_sizes(rw, from.shape(), self.result_type(rw).shape(), &mut sizes)?;
        let ty = Self::infer_type(from, groups, &shape)
            .filter(|ty| ty.can_cast_to(self.result_type(rw)))?;
        self.set_src(rw, src);
        Self::SIZES.set(*self, rw, &sizes);
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

/// Gives a view in which each group of dimensions of `src` is one. A group must have no gaps.
#[op(
    dialect = crate::MemRefDialect,
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = CollapseShape::verify_result,
    canonicalize(shorten::<CollapseShape>, CollapseShape::make_static),
)]
pub struct CollapseShape {
    #[operand]
    src: StridedMemRef,
    #[attr]
    reassociation: Reassociation,
    #[result(view_of = src, print_as = "collapse_shape")]
    result: StridedMemRef,
}

#[model]
impl Regroups for CollapseShape {
    fn regrouping(&self, ir: &Ir) -> Regrouping {
        let (shape, sizes) = (self.result_type(ir).shape(), None);
        Regrouping { source: self.src(ir), shape, groups: self.reassociation(ir), sizes }
    }
}

impl CollapseShape {
    /// The type of the view, unless the ranks do not fit or a group is known to have gaps.
    pub fn infer_type(src: MemRefType, groups: Reassociation) -> Option<MemRefType> {
        let shape = src.shape();
        reshaped(src, &groups.collapse(shape)?, |strides| {
            let merge = |group: std::ops::Range<usize>| {
                merged_stride(&shape[group.clone()], &strides[group], false)
            };
            groups.groups().map(merge).collect()
        })
    }

    /// Whether no group has gaps, whatever the dynamic sizes and strides turn out to be.
    pub fn is_always_possible(src: MemRefType, groups: Reassociation) -> bool {
        let Some((strides, _)) = src.strides_and_offset().filter(|_| groups.fits_rank(src.rank()))
        else {
            return false;
        };
        is_row_major(src)
            || groups.groups().all(|group| {
                merged_stride(&src.shape()[group.clone()], &strides[group], true).is_some()
            })
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let (src, groups, result) =
            (self.src_type(ir), self.reassociation(ir), self.result_type(ir));
        check_groups(groups, src, result)?;
        check_result(Self::infer_type(src, groups), result)
    }

    /// Takes up what a cast of the source forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let src = self.src(rw).more_static(rw)?;
        let ty = Self::infer_type(src.ty(rw).cast::<MemRefType>()?, self.reassociation(rw))?;
        ty.can_cast_to(self.result_type(rw)).then(|| self.set_src(rw, src))?;
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

/// Takes the op's [shortcut](Regroups::shortcut). With other layouts, the strides might not allow it.
#[pattern]
fn shorten<T: OpHandle + Regroups>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let (step, old) = (op.shortcut(rw)?, op.op().result_types(rw).next()?);
    let src = step.source.ty(rw).cast::<MemRefType>()?;
    let ty = match step.sizes {
        _ if step.is_idle(rw) => src,
        _ if !is_row_major(src) => return None,
        Some(_) => ExpandShape::infer_type(src, step.groups, step.shape)?,
        None => CollapseShape::infer_type(src, step.groups)?,
    };
    ty.can_cast_to(old).then_some(())?;
    let value = match &step.sizes {
        _ if ty == src => step.source,
        Some(sizes) => rw.value(ExpandShape::with_sizes(step.source, step.groups, sizes, ty)),
        None => rw.value(CollapseShape::build(step.source, step.groups, ty)),
    };
    rw.replace_casting(op, value, Cast::create)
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
    let layout = match is_row_major(src) {
        true => None,
        false => {
            let (strides, offset) = src.strides_and_offset()?;
            Some(StridedLayoutAttr::new(&regroup(strides)?, offset).into())
        }
    };
    MemRefType::from_parts(shape, src.element(), layout, src.memory_space()).ok()
}

fn check_groups(groups: Reassociation, expanded: MemRefType, collapsed: MemRefType) -> Result {
    groups.verify(expanded.shape(), collapsed.shape())?;
    let is_single = collapsed.rank() > 0 || expanded.element_count() == Some(1);
    ensure!(is_single, "needs sizes of one to match {collapsed}, found {expanded}");
    Ok(())
}

fn check_result(wanted: Option<MemRefType>, found: MemRefType) -> Result {
    let Some(wanted) = wanted else { bail!("cannot merge dimensions that have gaps between them") };
    ensure!(wanted == found, "`result` must be {wanted}, found {found}");
    Ok(())
}
