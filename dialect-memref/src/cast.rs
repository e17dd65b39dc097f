//! Ops that give a buffer another type, or say more about it, and leave its elements where they are.

use ir_core::ShapeCasting;
use ir_core::eval::Each;
use ir_core::prelude::*;

/// Adds or forgets static facts about a rank, sizes, strides or an offset. The new facts must hold.
#[op(
    dialect = crate::MemRefDialect,
    family = ShapeCasting<AnyMemRef>,
    verify = |op, ir| {
        let (from, to) = (op.source_type(ir), op.dest_type(ir));
        ensure!(from.has_rank() || to.has_rank(), "needs a rank on one side, found {from} and {to}");
        Ok(())
    },
)]
pub struct Cast;

impl Cast {
    /// `value` with the type `ty`: itself, or a new cast of it.
    pub fn create(rw: &mut Rewriter<'_>, value: Value, ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        if value.ty(rw) == ty { value } else { rw.value(Self::build(value, ty)) }
    }
}

/// Gives the same buffer as seen from another memory space.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(Pure),
    verify = |op, ir| {
        let (from, to) = (op.source_type(ir), op.dest_type(ir));
        let form = |ty: ShapedType| ty.cast::<MemRefType>().map(|it| (it.shape(), it.layout()));
        ensure!(form(from) == form(to), "can change only the memory space, found {from} and {to}");
        Ok(())
    },
    evaluate = |source: Datum| source,
)]
pub struct MemorySpaceCast {
    #[operand]
    source: AnyMemRef,
    #[result(view_of = source, same_element = source, print_as = "memspacecast")]
    dest: AnyMemRef,
}

/// Gives `memref` back, with the promise that its address is a multiple of `alignment`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref `,` $alignment attr-dict `:` type($memref)",
    traits(Pure),
    evaluate = |memref: Datum| memref,
)]
pub struct AssumeAlignment {
    #[operand]
    memref: MemRef,
    #[attr]
    alignment: PowerOfTwo<i32>,
    #[result(view_of = memref, same_type = memref, print_as = "assume_align")]
    result: MemRef,
}

/// Gives its operands back, with the promise that no two of them overlap.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memrefs attr-dict `:` type($memrefs)",
    traits(Pure),
    verify = |op, ir| {
        ensure!(!op.memrefs(ir).is_empty(), "needs at least one operand");
        Ok(())
    },
    evaluate = |memrefs: Vec<Datum>| Each(memrefs),
)]
pub struct DistinctObjects {
    #[operand(name = "operands")]
    memrefs: Vec<MemRef>,
    #[result(name = "results", view_of = memrefs, same_type = memrefs)]
    distinct: Vec<MemRef>,
}

rules! {
    canonicalize = crate::MemRefDialect;

    same_space: MemorySpaceCast(x) { dest_type } if x.ty(ir) == *dest_type => x;
    merge_space_casts: MemorySpaceCast(MemorySpaceCast(x)) => MemorySpaceCast(x, _);
    already_aligned: AssumeAlignment(x @ AssumeAlignment { alignment: known }) { alignment }
        if known >= alignment => x;
}
