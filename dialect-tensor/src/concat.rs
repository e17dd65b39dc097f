//! Joining tensors.

use ir_core::Extent;
use ir_core::prelude::*;

use crate::Cast;
use crate::cast::merge_shape;

/// Puts its inputs one after the other along dimension `dim`.
#[op(
    dialect = crate::TensorDialect,
    format = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
    traits(NoMemoryEffect),
    verify = Concat::verify_result,
    speculatable = |op, ir| op.operand_types(ir).all(Type::has_static_shape),
    evaluate = |dim, inputs: Vec<Elements>| concat(dim as usize, &inputs),
    canonicalize(Concat::make_static),
)]
pub struct Concat {
    #[attr]
    dim: NonNegative<i64>,
    #[operand(read, same_element = result)]
    inputs: Vec<RankedTensor>,
    #[result(alloc, print_as = "concat")]
    result: RankedTensor,
}

impl Concat {
    /// All that the types of the inputs say about the shape of the result, or why they do not fit.
    pub fn infer_shape(dim: usize, inputs: impl IntoIterator<Item = Type>) -> Result<Vec<i64>> {
        let mut shapes = inputs.into_iter().map(|ty| (ty, ty.shape().unwrap_or_default()));
        let Some((first, shape)) = shapes.next() else { bail!("needs at least one input") };
        ensure!(
            dim < shape.len(),
            "cannot join along dimension {dim}, which {first} does not have"
        );
        let mut joined = shape.to_vec();
        for (ty, shape) in shapes {
            ensure!(
                shape.len() == joined.len(),
                "needs inputs of one rank, found {first} and {ty}"
            );
            for (at, (size, &other)) in joined.iter_mut().zip(shape).enumerate() {
                let (known, other) = (Extent(*size), Extent(other));
                ensure!(
                    at == dim || known.may_equal(other),
                    "has inputs of sizes {known} and {other} in dimension {at}"
                );
                *size =
                    if at == dim { (known + other).0 } else { known.known().unwrap_or(other.0) };
            }
        }
        Ok(joined)
    }

    fn verify_result(self, ir: &Ir) -> Result {
        let found = self.result_type(ir);
        let wanted =
            found.with_shape(&Self::infer_shape(self.dim(ir) as usize, self.operand_types(ir))?);
        ensure!(wanted.can_cast_to(found), "`result` must fit {wanted}, found {found}");
        Ok(())
    }

    /// Takes up what casts of the inputs forget, and gives the result the sizes that follow.
    fn make_static(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let inputs: Vec<_> =
            self.inputs(rw).iter().map(|&it| it.more_static(rw).unwrap_or(it)).collect();
        let shape =
            Self::infer_shape(self.dim(rw) as usize, inputs.iter().map(|it| it.ty(rw))).ok()?;
        let old = self.result_type(rw);
        let ty = merge_shape(old, &shape).filter(|&ty| ty != old || inputs != self.inputs(rw))?;
        self.set_inputs(rw, &inputs);
        rw.retype(self.result(rw), ty, Cast::create);
        Some(())
    }
}

fn concat(dim: usize, inputs: &[Elements]) -> Result<Elements> {
    let mut sizes = inputs[0].sizes().to_vec();
    sizes[dim] = inputs.iter().fold(0, |sum, input| input.sizes()[dim].saturating_add(sum));
    let joined = Elements::new(inputs[0].element(), &sizes)?;
    let (mut offsets, strides) = (vec![0; sizes.len()], vec![1; sizes.len()]);
    for input in inputs {
        sizes[dim] = input.sizes()[dim];
        joined.slice(&offsets, &sizes, &strides)?.copy_from(input)?;
        offsets[dim] = offsets[dim].saturating_add(sizes[dim]);
    }
    Ok(joined)
}

rules! {
    canonicalize = crate::TensorDialect;

    concat_of_one: Concat([x]) { result_type } => Cast::create(rw, x, result_type);
}
