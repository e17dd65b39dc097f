//! Ops that give the same elements, in the same order, another shape.

use ir_core::prelude::*;
use ir_core::{Expansion, Extent, Regroup, check_shape_operand};

use crate::{Cast, FromElements, Splat, TensorDialect};

/// Splits each dimension of `src` into a group of dimensions.
#[op(
    dialect = TensorDialect,
    family = Expansion<RankedTensor>,
    // Files exist in which only a dynamic shape is contradicted. They open, but cannot be run.
    verify_signature = |op, ir| if op.dynamic_output_shape(ir).is_empty() { op.check_sizes(ir) } else { Ok(()) },
    evaluate = |src: Elements, reassociation, output_shape| {
        reassociation.verify(&output_shape, src.sizes())?;
        src.reshape(&output_shape)
    },
    fold = |op, ir| reshaped_constant(op.src(ir), op.result(ir), ir),
    names = |op, ir, names| names.set(op.result(ir), "expanded"),
)]
pub struct ExpandShape;

impl ExpandShape {
    /// Checks that `output_shape` does not contradict the type of the result.
    pub fn check_sizes(self, ir: &Ir) -> Result {
        Expansion::member(*self, ir)?.check_sizes(ir, Extent::may_equal)
    }
}

/// Merges each group of dimensions of `src` into one.
#[op(
    dialect = TensorDialect,
    family = Regroup<RankedTensor>,
    speculatable = |op, ir| op.result_type(ir).rank() > 0 || op.src_type(ir).element_count() == Some(1),
    evaluate = |src: Elements, reassociation| src.reshape(&reassociation.collapse(src.sizes()).unwrap_or_default()),
    fold = |op, ir| reshaped_constant(op.src(ir), op.result(ir), ir),
    names = |op, ir, names| names.set(op.result(ir), "collapsed"),
)]
pub struct CollapseShape;

#[pattern(canonicalize = TensorDialect)]
fn simplify_regrouped_tensor(op: Regroup, rw: &mut Rewriter<'_>) -> Option<()> {
    let old = op.result_type(rw).cast::<RankedTensorType>()?;
    let (step, ty) = op.simpler(rw, |step| Some(*old.with_shape(&step.shape)))?;
    let value = match &step.sizes {
        _ if step.is_idle(rw) => step.source,
        Some(sizes) => rw.value(ExpandShape::build(step.source, step.groups, ty, sizes)),
        None => rw.value(CollapseShape::build(step.source, step.groups, ty)),
    };
    rw.replace_casting(op, value, Cast::create)
}

/// Gives `source` the sizes that are the elements of `shape`.
#[op(
    dialect = TensorDialect,
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    traits(NoMemoryEffect),
    verify = Reshape::verify_result,
    evaluate = |source: Elements, shape: Vec<i64>| source.reshape(&shape),
    fold = |op, ir| reshaped_constant(op.source(ir), op.result(ir), ir),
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
        ensure!(may_match(*source, *result), "needs as many elements in {result} as in {source}");
        check_shape_operand(self.shape(ir).ty(ir), *result)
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

rules! {
    canonicalize = TensorDialect;

    idle_reshape: op @ Reshape(x, _) if op.keeps_shape(ir) => x;
    merge_reshapes: Reshape(Reshape(x, _), shape) { result_type } if may_match(x.ty(ir), *result_type)
        => Reshape(x, shape, _);
    regroup_splat: Regroup(Splat(x, [])) { result_type } if result_type.has_static_shape() => Splat(x, [], _);
    regroup_elements: Regroup(FromElements(all)) { result_type }
        if result_type.element_count() == Some(all.len() as i64) => FromElements(&all, _);
}

/// Whether tensors of the two types could have the same number of elements.
fn may_match(a: Type, b: Type) -> bool {
    a.element_count().zip(b.element_count()).is_none_or(|(a, b)| a == b)
}

/// The constant `source` in the shape of `result`. Both share their bytes, so it may have any size.
fn reshaped_constant(source: Value, result: Value, ir: &Ir) -> Option<DenseElementsAttr> {
    source.constant_of::<DenseElementsAttr>(ir)?.reshape(result.ty(ir))
}
