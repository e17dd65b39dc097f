//! Ops that give the same bits another shape or type.

use ir_core::prelude::*;

use crate::constraint::{dims_of, vector_of};
use crate::{Broadcast, VectorDialect};

/// The same elements, in row-major order, in another shape.
#[op(
    dialect = VectorDialect,
    format = "$source attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = ShapeCast::verify_size,
    fold = ShapeCast::simplify,
    canonicalize(broadcast_directly::<ShapeCast>),
)]
pub struct ShapeCast {
    #[operand]
    source: Vector,
    #[result(same_element = source)]
    result: Vector,
}

impl ShapeCast {
    fn verify_size(self, ir: &Ir) -> Result {
        let (from, to) = (self.source_type(ir), self.result_type(ir));
        let size = |it: VectorType| (it.element_count(), it.dims().filter(|dim| dim.1).count());
        ensure!(size(from) == size(to), "{from} and {to} do not have the same number of elements");
        Ok(())
    }

    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let (source, ty) = (self.source(ir), self.result_type(ir));
        if source.ty(ir) == *ty {
            return Some(source.into());
        }
        if let Some(inner) = source.defined_by::<Self>(ir) {
            self.set_source(ir, inner.source(ir));
            return Some(Folded::InPlace);
        }
        source.constant_of::<DenseElementsAttr>(ir)?.reshape(ty).map(Folded::from)
    }
}

/// Moving the elements of a repeated scalar changes only its type.
#[pattern]
fn broadcast_directly<T: OpHandle>(op: T, rw: &mut Rewriter<'_>) -> Option<()> {
    let scalar = op.op().operands(rw)[0].defined_by::<Broadcast>(rw)?.source(rw);
    let ty = op.op().results(rw)[0].ty(rw);
    (!scalar.ty(rw).is_vector()).then(|| _ = rw.replace_with(op, Broadcast::build(scalar, ty)))
}

/// Reorders dimensions: the result's dimension `i` is the source's `permutation[i]`.
#[op(
    dialect = VectorDialect,
    format = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
    traits(Pure),
    fold = Transpose::simplify,
    canonicalize(broadcast_directly::<Transpose>),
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

impl Transpose {
    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let (vector, order, ty) = (self.vector(ir), self.permutation(ir), self.result_type(ir));
        let long = order
            .iter()
            .filter(|&&dim| self.vector_type(ir).dims().nth(dim as usize) != Some((1, false)));
        if vector.ty(ir) == *ty && long.is_sorted() {
            return Some(vector.into());
        }
        if let Some(inner) = vector.defined_by::<Self>(ir) {
            let both: Vec<i64> =
                order.iter().map(|&dim| inner.permutation(ir)[dim as usize]).collect();
            self.set_vector(ir, inner.vector(ir));
            self.set_permutation(ir, &both);
            return Some(Folded::InPlace);
        }
        let splat = vector.constant_of::<DenseElementsAttr>(ir)?.splat_value()?;
        Some(DenseElementsAttr::splat(ty, splat).into())
    }
}

/// The same bits as elements of another type. The last dimension makes up for their width.
#[op(
    dialect = VectorDialect,
    name = "bitcast",
    format = "$source attr-dict `:` type($source) `to` type($result)",
    traits(Pure),
    verify = BitCast::verify_bits,
    fold = BitCast::simplify,
)]
pub struct BitCast {
    #[operand]
    source: Vector,
    #[result]
    result: Vector,
}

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

    fn simplify(self, ir: &mut Ir) -> Option<Folded> {
        let source = self.source(ir);
        if source.ty(ir) == self.result(ir).ty(ir) {
            return Some(source.into());
        }
        self.set_source(ir, source.defined_by::<Self>(ir)?.source(ir));
        Some(Folded::InPlace)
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
