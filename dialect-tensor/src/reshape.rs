//! Ops that give the same elements, in the same order, another shape.

use ir_core::Extent;
use ir_core::prelude::*;
use ir_core::{MixedField, Reassociation, Regrouping, Regroups, check_shape_operand};

use crate::{Cast, FromElements, Splat};

/// Splits each dimension of `src` into a group of dimensions.
#[op(
    dialect = crate::TensorDialect,
    format = "$src $reassociation `output_shape` \
              custom<DynamicIndexList>($output_shape, $static_output_shape) \
              attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = ExpandShape::verify_result,
    fold = |op, ir| reshaped_constant(*op, ir),
    canonicalize(shorten::<ExpandShape>, reshape_scalars::<ExpandShape>, ExpandShape::make_static),
)]
pub struct ExpandShape {
    #[operand]
    src: RankedTensor,
    #[attr]
    reassociation: Reassociation,
    #[operand]
    output_shape: Vec<Index>,
    #[attr]
    static_output_shape: Vec<i64>,
    #[result(view_of = src, same_element = src, print_as = "expanded")]
    result: RankedTensor,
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

    /// Describes the op whose result has the type `ty` and these sizes.
    pub fn with_sizes(
        src: Value,
        groups: Reassociation,
        sizes: &[Mixed],
        ty: RankedTensorType,
    ) -> ExpandShapeBuilder {
        let (statics, values) = Mixed::split(sizes);
        Self::build(src, groups, &values, &statics, ty)
    }

    /// The sizes of the result.
    pub fn output_sizes(self, ir: &Ir) -> Vec<Mixed> {
        Self::SIZES.get(*self, ir)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let shape = self.result_type(ir).shape();
        Self::SIZES.verify(*self, ir, shape.len())?;
        self.reassociation(ir).verify(shape, self.src_type(ir).shape())?;
        // Files exist in which only a dynamic shape is contradicted. They open, but cannot be run.
        if self.output_shape(ir).is_empty() { self.check_sizes(ir) } else { Ok(()) }
    }

    /// Checks that `output_shape` does not contradict the type of the result.
    pub fn check_sizes(self, ir: &Ir) -> Result {
        ir_core::check_output_shape(
            self.static_output_shape(ir),
            self.result_type(ir).shape(),
            Extent::may_equal,
        )
    }

    /// Takes up what a cast of the source forgets, with the constants among the sizes.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let (src, old, mut sizes) =
            (self.src(rw).more_static(rw)?, self.result_type(rw), self.output_sizes(rw));
        let shape = self.reassociation(rw).refine_sizes(
            rw,
            src.ty(rw).shape()?,
            old.shape(),
            &mut sizes,
        )?;
        self.set_src(rw, src);
        Self::SIZES.set(*self, rw, &sizes);
        rw.retype(self.result(rw), old.with_shape(&shape), Cast::create);
        Some(())
    }
}

/// Merges each group of dimensions of `src` into one.
#[op(
    dialect = crate::TensorDialect,
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = |op, ir| op.reassociation(ir).verify(op.src_type(ir).shape(), op.result_type(ir).shape()),
    fold = |op, ir| reshaped_constant(*op, ir),
    canonicalize(shorten::<CollapseShape>, reshape_scalars::<CollapseShape>, CollapseShape::make_static),
)]
pub struct CollapseShape {
    #[operand]
    src: RankedTensor,
    #[attr]
    reassociation: Reassociation,
    #[result(view_of = src, same_element = src, print_as = "collapsed")]
    result: RankedTensor,
}

impl CollapseShape {
    /// Takes up what a cast of the source forgets.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let src = self.src(rw).more_static(rw)?;
        let shape = self.reassociation(rw).collapse(src.ty(rw).shape()?)?;
        self.set_src(rw, src);
        rw.retype(self.result(rw), self.result_type(rw).with_shape(&shape), Cast::create);
        Some(())
    }
}

#[model]
impl Regroups for CollapseShape {
    fn regrouping(&self, ir: &Ir) -> Regrouping {
        let (shape, sizes) = (self.result_type(ir).shape(), None);
        Regrouping { source: self.src(ir), shape, groups: self.reassociation(ir), sizes }
    }
}

/// Gives `source` the sizes that are the elements of `shape`.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure),
    verify = Reshape::verify_result,
    fold = Reshape::fold_source,
)]
pub struct Reshape {
    #[operand]
    source: Tensor,
    #[operand(read)]
    shape: Rank<RankedTensor<Or<SignlessInteger, Index>>, 1>,
    #[result(view_of = source, same_element = source, print_as = "reshape")]
    result: Tensor,
}

impl Reshape {
    fn verify_result(self, ir: &Ir) -> Result {
        let (source, result) = (self.source_type(ir), self.result_type(ir));
        let counts = source.element_count().zip(result.element_count());
        ensure!(
            counts.is_none_or(|(a, b)| a == b),
            "needs as many elements in {result} as in {source}"
        );
        check_shape_operand(self.shape(ir).ty(ir), *result)
    }

    fn fold_source(self, ir: &mut Ir) -> Option<Folded> {
        let source = self.source(ir);
        if let Some(constant) = reshaped_constant(*self, ir) {
            return Some(constant.into());
        }
        if self.keeps_shape(ir) {
            return Some(source.into());
        }
        let earlier = source.defined_by::<Self>(ir).filter(|&it| it != self)?.source(ir);
        let counts = earlier.ty(ir).element_count().zip(self.result_type(ir).element_count());
        counts.is_none_or(|(a, b)| a == b).then(|| self.set_source(ir, earlier))?;
        Some(Folded::InPlace)
    }

    fn keeps_shape(self, ir: &Ir) -> bool {
        let (source, ty) = (self.source(ir), self.result(ir).ty(ir));
        let is_kept = |(dim, &size): (usize, &Value)| source.has_size(ir, dim, size.into());
        let lists_sizes = |list: FromElements| list.elements(ir).iter().enumerate().all(is_kept);
        source.ty(ir) == ty
            && ty.rank().is_some_and(|rank| {
                rank <= 1
                    || ty.has_static_shape()
                    || self.shape(ir).defined_by(ir).is_some_and(lists_sizes)
            })
    }
}

/// The constant that `op` gives by reshaping its first operand.
fn reshaped_constant(op: Op, ir: &Ir) -> Option<DenseElementsAttr> {
    op.operands(ir)
        .first()?
        .constant_of::<DenseElementsAttr>(ir)?
        .reshape(op.result_types(ir).next()?)
}

/// Takes the op's [shortcut](Regroups::shortcut).
#[pattern]
fn shorten<T: OpHandle + Regroups>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let (step, old) =
        (op.shortcut(rw)?, op.op().result_types(rw).next()?.cast::<RankedTensorType>()?);
    let value = match &step.sizes {
        _ if step.is_idle(rw) => {
            Some(step.source).filter(|source| source.ty(rw).can_cast_to(old))?
        }
        Some(sizes) => rw.value(ExpandShape::with_sizes(step.source, step.groups, sizes, old)),
        None => {
            let ty = old.with_shape(&step.groups.collapse(step.source.ty(rw).shape()?)?);
            ty.can_cast_to(old)
                .then(|| rw.value(CollapseShape::build(step.source, step.groups, ty)))?
        }
    };
    rw.replace_casting(op, value, Cast::create)
}

/// A tensor that is made from scalars can be made in its new shape at once.
#[pattern]
fn reshape_scalars<T: OpHandle>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let (source, ty) = (*op.op().operands(rw).first()?, op.op().result_types(rw).next()?);
    let producer =
        source.defining_op(rw).filter(|it| it.is::<Splat>(rw) || it.is::<FromElements>(rw))?;
    (ty.element_count()? == source.ty(rw).element_count()?).then_some(())?;
    let scalars = producer.operands(rw).to_vec();
    rw.replace_with(op, OpState::new(producer.def(rw)).operands(scalars).results([ty]));
    Some(())
}
