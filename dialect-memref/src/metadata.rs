//! Questions about a buffer that do not touch its elements.

use dialect_arith::Constant;
use ir_core::prelude::*;

use crate::StridedMemRef;

/// Gives the size of one dimension, which must exist.
#[op(
    dialect = crate::MemRefDialect,
    format = "attr-dict $source `,` $index `:` type($source)",
    traits(NoMemoryEffect),
)]
pub struct Dim {
    #[operand(shape_only)]
    source: And<AnyMemRef, Not<ir_core::Rank<AnyMemRef, 0>>>,
    #[operand]
    index: Index,
    #[result(exact, print_as = "dim")]
    result: Index,
}

#[model]
impl DimLike for Dim {
    fn measured(&self, ir: &Ir) -> Option<(Value, usize)> {
        Some((self.source(ir), self.index(ir).constant_int(ir)?.try_into().ok()?))
    }
}

impl Measure for Dim {
    fn measure(rw: &mut Rewriter<'_>, source: Value, dim: usize) -> Value {
        let index = rw.value(Constant::index(dim as i64));
        rw.value(Self::build(source, index))
    }
}

/// Gives the number of dimensions.
#[op(dialect = crate::MemRefDialect, format = "$memref attr-dict `:` type($memref)", traits(Pure))]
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
    verify = |op, ir| check_types("its sizes", op.sizes(ir).iter().map(|it| it.ty(ir)), index_per_dim(op.source_type(ir)).into_iter()),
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

fn base_type(source: MemRefType) -> Result<MemRefType> {
    MemRefType::from_parts(&[], source.element(), None, source.memory_space())
}

fn index_per_dim(source: MemRefType) -> Vec<Type> {
    vec![Type::index(); source.rank()]
}
