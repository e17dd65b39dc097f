//! Ops that give the same bits another shape or type.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::{Broadcast, VectorDialect};

#[family(
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
)]
struct Cast {
    #[operand]
    source: Vector,
    #[result]
    result: Vector,
}

/// The same elements, in row-major order, in another shape.
#[op(
    family = Cast,
    verify = ShapeCast::verify_size,
    fold = |op, ir| op.source(ir).constant_of::<DenseElementsAttr>(ir)?.reshape(op.result_type(ir)),
)]
pub struct ShapeCast;

impl ShapeCast {
    fn verify_size(self, ir: &Ir) -> Result {
        let (from, to) = (self.source_type(ir), self.result_type(ir));
        ensure!(
            from.element() == to.element(),
            "{from} and {to} do not have the same element type"
        );
        let size = |it: VectorType| (it.element_count(), it.dims().filter(|dim| dim.1).count());
        ensure!(size(from) == size(to), "{from} and {to} do not have the same number of elements");
        Ok(())
    }
}

/// Reorders dimensions: the result's dimension `i` is the source's `permutation[i]`.
#[op(
    dialect = VectorDialect,
    format = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
    traits(Pure),
)]
pub struct Transpose {
    #[operand]
    vector: Vector,
    #[attr]
    permutation: Vec<i64>,
    #[result(ty = transposed(vector, permutation))]
    result: Vector,
}

fn transposed(vector: VectorType, order: &[i64]) -> Result<VectorType> {
    let dims = dims_of(vector);
    let is_permutation = order.len() == dims.len() && AffineMap::permutation(order).is_some();
    ensure!(is_permutation, "{order:?} is no permutation of the dimensions of {vector}");
    vector_of(order.iter().map(|&dim| dims[dim as usize]), vector.element())
}

/// Whether only dimensions of size 1 change places.
fn keeps_order(vector: VectorType, order: &[i64]) -> bool {
    order.iter().filter(|&&dim| vector.dims().nth(dim as usize) != Some((1, false))).is_sorted()
}

/// The same bits as elements of another type. The last dimension makes up for their width.
#[op(family = Cast, name = "bitcast", verify = BitCast::verify_bits)]
pub struct BitCast;

impl BitCast {
    fn verify_bits(self, ir: &Ir) -> Result {
        let (from, to) = (self.source_type(ir), self.result_type(ir));
        let rows = |vector: VectorType| {
            let width = i128::from(vector.element().bit_width().unwrap_or(64));
            let (last, leading) = vector.shape().split_last().unzip();
            (leading, width * i128::from(last.copied().unwrap_or(1)))
        };
        ensure!(rows(from) == rows(to), "the rows of {from} and {to} differ in number or in bits");
        Ok(())
    }
}

/// A contiguous buffer, seen with its trailing dimensions as one vector element.
#[op(
    dialect = VectorDialect,
    format = "$memref attr-dict `:` type($memref) `to` type($result)",
    traits(Pure),
    verify = TypeCast::verify_layout,
)]
pub struct TypeCast {
    #[operand]
    memref: StaticShape<MemRef>,
    #[result(view_of = memref)]
    result: MemRef,
}

impl TypeCast {
    fn verify_layout(self, ir: &Ir) -> Result {
        let (from, to) = (self.memref_type(ir), self.result_type(ir));
        let is_plain = from.strides_and_offset() == from.with_layout(None).strides_and_offset();
        ensure!(
            is_plain && to.has_identity_layout(),
            "needs the identity layout in {from} and {to}"
        );
        let flat = |it: MemRefType| {
            let shape = [it.shape(), it.element().shape().unwrap_or_default()].concat();
            (shape, it.element().element_or_self(), it.memory_space())
        };
        ensure!(flat(from) == flat(to), "{from} and {to} differ in sizes, scalars or memory space");
        Ok(())
    }
}

rules! {
    canonicalize = VectorDialect;

    cast_to_same: Cast(x) { result_type } if x.ty(ir) == *result_type => x;
    shape_cast_twice: ShapeCast(ShapeCast(x)) => ShapeCast(x, _);
    shape_cast_repeated: ShapeCast(Broadcast(x)) if !x.ty(ir).is_vector() => Broadcast(x, _);
    bitcast_twice: BitCast(BitCast(x)) => BitCast(x, _);
    transpose_nothing: Transpose(x) { permutation, vector_type, result_type }
        if vector_type == result_type && keeps_order(vector_type, permutation) => x;
    transpose_twice: Transpose(Transpose(x) { permutation: first }) { permutation }
        => Transpose(x, &Vec::from_iter(permutation.iter().map(|&dim| first[dim as usize])));
    transpose_repeated: Transpose(Broadcast(x)) if !x.ty(ir).is_vector() => Broadcast(x, _);
    transpose_int_splat: Transpose(const(x: Int)) => const(x);
    transpose_float_splat: Transpose(const(x: Float)) => const(x);
}
