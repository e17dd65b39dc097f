//! Ops that give the same bits another shape or type.

use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::tile::{Tile, vector};
use crate::{CreateMask, Rearrangement, VectorDialect};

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
#[op(family = Cast, verify = ShapeCast::verify_size, evaluate = |source: Tile| source)]
pub struct ShapeCast {
    #[family]
    rearrangement: Rearrangement,
}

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
    family = Rearrangement,
    dialect = VectorDialect,
    format = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
    traits(Pure),
    evaluate = transpose(vector, permutation, result),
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

fn transpose(source: Elements, order: &[i64], ty: VectorType) -> Result<Elements> {
    let strides: Indices = order.iter().map(|&dim| source.strides()[dim as usize]).collect();
    source.with_layout(source.offset(), ty.shape(), &strides)
}

/// Whether only dimensions of size 1 change places.
fn keeps_order(vector: VectorType, order: &[i64]) -> bool {
    order.iter().filter(|&&dim| vector.dims().nth(dim as usize) != Some((1, false))).is_sorted()
}

/// The same bits as elements of another type. The last dimension makes up for their width.
#[op(family = Cast, name = "bitcast", verify = BitCast::verify_bits, evaluate = bitcast(source, result))]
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

/// The first element of a row holds its lowest bits.
fn bitcast(source: Elements, ty: VectorType) -> Result<Elements> {
    let width = |element: Type| element.int_width().or(element.bit_width());
    let (Some(from), Some(to)) = (width(source.element()), width(ty.element())) else {
        bail!("cannot see the bits of {} as {}", source.element(), ty.element());
    };
    let lane = |index: &[i64]| {
        let (mut index, mut bits) = (Indices::from_slice(index), Int::zero(to));
        let start = index.last().map_or(0, |last| last * i64::from(to));
        let mut done = 0;
        while done < to {
            let at = start + i64::from(done);
            if let Some(last) = index.last_mut() {
                *last = at / i64::from(from);
            }
            let part = match source.get(&index)? {
                Datum::Int(int) => int,
                Datum::Float(float) => float.to_int_bits(),
                poison => return Ok(poison),
            };
            let skipped = (at % i64::from(from)) as u32;
            bits = bits | part.shift_right_unsigned(skipped).resize_unsigned(to).shift_left(done);
            done += from - skipped;
        }
        Ok(match ty.element().cast::<FloatType>() {
            Some(float) => Datum::Float(Float::from_int_bits(float.format(), &bits)),
            None => Datum::Int(bits),
        })
    };
    if source.is_splat() && to.is_multiple_of(from) {
        return Elements::splat(ty.element(), ty.shape(), lane(&vec![0; ty.rank()])?);
    }
    vector(ty, lane)
}

/// A contiguous buffer, seen with its trailing dimensions as one vector element.
#[op(
    dialect = VectorDialect,
    format = "$memref attr-dict `:` type($memref) `to` type($result)",
    traits(Pure),
    verify = TypeCast::verify_layout,
    evaluate = |memref: Elements, result: MemRefType| memref.reinterpret::<Datum>(0, result.element(), result.shape()),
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
    bitcast_twice: BitCast(BitCast(x)) => BitCast(x, _);
    transpose_nothing: Transpose(x) { permutation, vector_type, result_type }
        if vector_type == result_type && keeps_order(vector_type, permutation) => x;
    transpose_twice: Transpose(Transpose(x) { permutation: first }) { permutation }
        => Transpose(x, &Vec::from_iter(permutation.iter().map(|&dim| first[dim as usize])));
    transpose_mask: Transpose(CreateMask(bounds)) { permutation } if !permutation.is_empty()
        => CreateMask(&Vec::from_iter(permutation.iter().map(|&dim| bounds[dim as usize])), _);
}
