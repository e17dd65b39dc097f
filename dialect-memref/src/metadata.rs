//! Questions about a buffer that do not touch its elements.

use dialect_arith::{Constant, IndexCast};
use ir_core::eval::Each;
use ir_core::prelude::*;
use ir_core::{Dimension, Dominance, Extent, NonZeroRank};

use crate::{Load, Reshape, StridedMemRef};

/// Gives the size of one dimension, which must exist.
#[op(
    dialect = crate::MemRefDialect,
    family = Dimension<NonZeroRank<AnyMemRef>>,
    canonicalize(Dim::load_from_shape),
)]
pub struct Dim;

impl Dim {
    /// The size is read where the `reshape` read it, as its `shape` may be written later.
    fn load_from_shape(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let reshape = self.source(rw).defined_by::<Reshape>(rw)?;
        let (shape, index) = (reshape.shape(rw), self.index(rw));
        let mut there = Rewriter::after(rw, reshape);
        let index = match index.constant_int(&there) {
            Some(dim) => there.value(Constant::index(dim)),
            None => Dominance::new().is_available(&there, index, *reshape).then_some(index)?,
        };
        let mut size = there.value(Load::build(shape, &[index]));
        if !size.ty(&there).is_index() {
            size = there.value(IndexCast::build(size, Type::index()));
        }
        rw.replace(self, [size]);
        Some(())
    }
}

impl Measure for Dim {
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value {
        Self::build(source, Constant::index(dim as i64).value(rw)).value(rw)
    }
}

/// Gives the number of dimensions.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref attr-dict `:` type($memref)",
    traits(Pure),
    evaluate = |memref: Elements| memref.sizes().len(),
    fold = |op, ir| Some(Mixed::index(op.memref_type(ir).rank()? as i64)),
)]
pub struct Rank {
    #[operand(shape_only)]
    memref: AnyMemRef,
    #[result(exact)]
    result: Index,
}

/// Gives the address of the allocation that `source` is a view of.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `:` type($source) `->` type($aligned_pointer) attr-dict",
    traits(Pure),
    evaluate = |source: Elements| source.address(),
)]
pub struct ExtractAlignedPointerAsIndex {
    #[operand]
    source: AnyMemRef,
    #[result(exact, print_as = "intptr")]
    aligned_pointer: Index,
}

/// Takes a view apart, into what a [`ReinterpretCast`](crate::ReinterpretCast) would make it from.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source `:` type($source) `->` type(results) attr-dict",
    traits(Pure),
    equal_segments,
    evaluate = take_apart(source, source_type),
    fold = ExtractStridedMetadata::fold_cast,
    canonicalize(ExtractStridedMetadata::use_constants),
)]
pub struct ExtractStridedMetadata {
    #[operand]
    source: StridedMemRef,
    #[result(view_of = source, ty = base_type(source), print_as = "base_buffer")]
    base_buffer: ir_core::Rank<MemRef, 0>,
    #[result(exact, print_as = "offset")]
    offset: Index,
    #[result(ty = index_per_dim(source), print_as = "sizes")]
    sizes: Vec<Index>,
    #[result(ty = index_per_dim(source), print_as = "strides")]
    strides: Vec<Index>,
}

impl ExtractStridedMetadata {
    /// Its offset, sizes and strides, with a constant wherever the type of `source` has one.
    pub fn layout(self, ir: &Ir) -> Slice {
        let ty = self.source_type(ir);
        let (strides, offset) = ty.strides_and_offset().unwrap_or_default();
        let join = |known: &[i64], values: &[Value]| {
            let pick = |(&known, &value): (_, &Value)| {
                Extent(known).known().map_or(value.into(), Mixed::index)
            };
            known.iter().zip(values).map(pick).collect()
        };
        Slice {
            offsets: join(&[offset], &[self.offset(ir)]),
            sizes: join(ty.shape(), self.sizes(ir)),
            strides: join(strides, self.strides(ir)),
        }
    }

    fn fold_cast(self, ir: &mut Ir) -> Option<Folded> {
        // What only the cast knows is used first.
        let source =
            self.source(ir).cast_source(ir).filter(|it| it.ty(ir).is::<StridedMemRef>())?;
        self.known_results(ir).is_empty().then(|| self.set_source(ir, source))?;
        Some(Folded::InPlace)
    }

    /// The results that are used and constant.
    fn known_results(self, ir: &Ir) -> Vec<(Value, Mixed)> {
        let Slice { offsets, sizes, strides } = self.layout(ir);
        let all = self.results(ir)[1..].iter().copied().zip([offsets, sizes, strides].concat());
        all.filter(|(result, known)| result.is_used(ir) && known.as_value().is_none()).collect()
    }

    fn use_constants(self, rw: &mut Rewriter<'_>) -> Option<()> {
        let known = Some(self.known_results(rw)).filter(|known| !known.is_empty())?;
        for (result, constant) in known {
            let constant = Constant::materialize(rw, constant);
            rw.replace_uses(result, constant);
        }
        Some(())
    }
}

fn take_apart(view: Elements, ty: MemRefType) -> Result<(Elements, i64, Each<i64>, Each<i64>)> {
    // A stride that no access uses may differ from what the type states.
    let (strides, offset) = ty.strides_and_offset().unwrap_or_default();
    let pick = |(&stated, &found): (&i64, &i64)| Extent(stated).known().unwrap_or(found);
    let strides = strides.iter().zip(view.strides()).map(pick).collect();
    let (base, offset) = (view.with_layout(0, &[], &[])?, pick((&offset, &view.offset())));
    Ok((base, offset, Each(view.sizes().to_vec()), Each(strides)))
}

fn base_type(source: MemRefType) -> Result<MemRefType> {
    MemRefType::from_parts(&[], source.element(), None, source.memory_space())
}

fn index_per_dim(source: MemRefType) -> Vec<Type> {
    vec![Type::index(); source.rank()]
}
