//! The parts of structs, arrays and vectors.

use ir_core::prelude::*;

use crate::{Aggregate, ArrayType, Llvm, LlvmType, Scalar, StructType, VectorOf};

/// The type of what `position` selects in a struct or an array of type `ty`.
pub fn member_type(ty: Type, position: &[i64]) -> Result<Type> {
    position.iter().try_fold(ty, |ty, &index| {
        let member = match ty.cast::<ArrayType>() {
            Some(array) => {
                u64::try_from(index).is_ok_and(|it| it < array.count()).then(|| array.element())
            }
            None => ty
                .cast::<StructType>()
                .and_then(|it| it.fields().get(usize::try_from(index).ok()?).copied()),
        };
        member.ok_or_else(|| Error::new(format!("position {index} is not within {ty}")))
    })
}

/// A member of a struct or an array.
#[op(
    dialect = Llvm,
    name = "extractvalue",
    format = "$container `` $position attr-dict `:` type($container) ` `",
    traits(Pure),
    fold = ExtractValue::inserted,
)]
pub struct ExtractValue {
    #[operand]
    container: Aggregate,
    #[attr]
    position: Vec<i64>,
    #[result(ty = member_type(container, position))]
    result: LlvmType,
}

impl ExtractValue {
    /// How far back `inserted` looks, so that many reads of a long chain take linear time. It is
    /// enough for the descriptor of a memref of rank 30.
    const MAX_INSERTIONS: usize = 64;

    /// The value that was last put at its position.
    fn inserted(self, ir: &mut Ir) -> Option<Value> {
        let (mut container, position) = (self.container(ir), self.position(ir));
        for _ in 0..Self::MAX_INSERTIONS {
            let insert = container.defined_by::<InsertValue>(ir)?;
            let written = insert.position(ir);
            if written.iter().zip(position).all(|(a, b)| a == b) {
                return (written == position).then(|| insert.value(ir));
            }
            container = insert.container(ir);
        }
        None
    }
}

/// A struct or an array with one member replaced.
#[op(
    dialect = Llvm,
    name = "insertvalue",
    format = "$value `,` $container `` $position attr-dict `:` type($container) ` `",
    traits(Pure),
)]
pub struct InsertValue {
    #[operand]
    container: Aggregate,
    #[operand(ty = member_type(container, position))]
    value: LlvmType,
    #[attr]
    position: Vec<i64>,
    #[result(same_type = container)]
    result: Aggregate,
}

/// An element of a vector; poison if `position` is not within it.
#[op(
    dialect = Llvm,
    name = "extractelement",
    format = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    traits(Pure),
)]
pub struct ExtractElement {
    #[operand]
    vector: VectorOf,
    #[operand]
    position: SignlessInteger,
    #[result(element_of = vector)]
    result: Scalar,
}

/// A vector with one element replaced; poison if `position` is not within it.
#[op(
    dialect = Llvm,
    name = "insertelement",
    format = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
    traits(Pure),
)]
pub struct InsertElement {
    #[operand]
    vector: VectorOf,
    #[operand(element_of = vector)]
    value: Scalar,
    #[operand]
    position: SignlessInteger,
    #[result(same_type = vector)]
    result: VectorOf,
}

/// The elements that `mask` names, counting through `lhs` and then `rhs`. Any other entry, such as -1,
/// gives poison.
#[op(
    dialect = Llvm,
    name = "shufflevector",
    format = "$lhs `,` $rhs $mask attr-dict `:` type($lhs) ` `",
    traits(Pure),
)]
pub struct ShuffleVector {
    #[operand]
    lhs: VectorOf,
    #[operand(same_type = lhs)]
    rhs: VectorOf,
    #[attr]
    mask: Vec<i32>,
    #[result(ty = shuffled(lhs, mask))]
    result: VectorOf,
}

impl ShuffleVector {
    /// For each lane of the result, its place in `lhs` and `rhs` joined, unless it is poison.
    pub fn lanes(self, ir: &Ir) -> impl Iterator<Item = Option<u32>> + Clone + use<> {
        let end = self.lhs_type(ir).shape()[0].saturating_mul(2);
        self.mask(ir)
            .iter()
            .map(move |&lane| u32::try_from(lane).ok().filter(|&it| i64::from(it) < end))
    }
}

fn shuffled(input: VectorType, mask: &[i32]) -> Result<VectorType> {
    let is_splat = mask.iter().all(|&lane| lane == 0);
    ensure!(is_splat || !input.is_scalable(), "`mask` can name only the first element of {input}");
    VectorType::from_parts(&[mask.len() as i64], input.element(), &[input.is_scalable()])
}
