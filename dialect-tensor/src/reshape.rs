//! Ops that give the same elements, in the same order, another shape.

use ir_core::prelude::*;

/// Splits each dimension of `src` into a group of dimensions.
#[op(
    dialect = crate::TensorDialect,
    format = "$src $reassociation `output_shape` \
              custom<DynamicIndexList>($output_shape, $static_output_shape) \
              attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = ExpandShape::verify_result,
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
        self.reassociation(ir).verify(shape, self.src_type(ir).shape())
    }
}

/// Merges each group of dimensions of `src` into one.
#[op(
    dialect = crate::TensorDialect,
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    traits(Pure),
    verify = |op, ir| op.reassociation(ir).verify(op.src_type(ir).shape(), op.result_type(ir).shape()),
)]
pub struct CollapseShape {
    #[operand]
    src: RankedTensor,
    #[attr]
    reassociation: Reassociation,
    #[result(view_of = src, same_element = src, print_as = "collapsed")]
    result: RankedTensor,
}

/// Gives `source` the sizes that are the elements of `shape`.
#[op(
    dialect = crate::TensorDialect,
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure),
    verify = Reshape::verify_result,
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
}
