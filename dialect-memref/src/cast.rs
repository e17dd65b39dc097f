//! Ops that give a buffer another type, or say more about it, and leave its elements where they are.

use ir_core::prelude::*;
use ir_core::traits::ShapeCast;

/// Adds or forgets static facts about a rank, sizes, strides or an offset. The new facts must hold.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(ShapeCast),
    verify = Cast::verify_types,
    fold = |op, ir| op.fold_shape_cast(ir),
)]
pub struct Cast {
    #[operand]
    source: AnyMemRef,
    #[result(view_of = source, print_as = "cast")]
    dest: AnyMemRef,
}

impl Cast {
    /// `value` with the type `ty`: itself, or a new cast of it.
    pub fn create(rw: &mut Rewriter<'_>, value: Value, ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        if value.ty(rw) == ty { value } else { rw.value(Self::build(value, ty)) }
    }

    fn verify_types(self, ir: &Ir) -> Result {
        let (source, dest) = (self.source_type(ir), self.dest_type(ir));
        ensure!(
            source.has_rank() || dest.has_rank(),
            "needs a rank on one side, found {source} and {dest}"
        );
        ensure!(source.can_cast_to(dest), "cannot cast {source} to {dest}");
        Ok(())
    }
}

/// Gives the same buffer as seen from another memory space.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    traits(Pure),
    verify = MemorySpaceCast::verify_types,
    fold = MemorySpaceCast::fold_chain,
)]
pub struct MemorySpaceCast {
    #[operand]
    source: AnyMemRef,
    #[result(view_of = source, same_element = source, print_as = "memspacecast")]
    dest: AnyMemRef,
}

impl MemorySpaceCast {
    fn verify_types(self, ir: &Ir) -> Result {
        let (source, dest) = (self.source_type(ir), self.dest_type(ir));
        let form = |ty: ShapedType| ty.cast::<MemRefType>().map(|it| (it.shape(), it.layout()));
        ensure!(
            form(source) == form(dest),
            "can change only the memory space, found {source} and {dest}"
        );
        Ok(())
    }

    fn fold_chain(self, ir: &mut Ir) -> Option<Folded> {
        let source = self.source(ir);
        if source.ty(ir) == self.dest(ir).ty(ir) {
            return Some(source.into());
        }
        let earlier = source.defined_by::<Self>(ir).filter(|&it| it != self)?.source(ir);
        self.set_source(ir, earlier);
        Some(Folded::InPlace)
    }
}

/// Gives `memref` back, with the promise that its address is a multiple of `alignment`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref `,` $alignment attr-dict `:` type($memref)",
    traits(Pure),
    fold = AssumeAlignment::fold_known,
)]
pub struct AssumeAlignment {
    #[operand]
    memref: MemRef,
    #[attr]
    alignment: PowerOfTwo<i32>,
    #[result(view_of = memref, same_type = memref, print_as = "assume_align")]
    result: MemRef,
}

impl AssumeAlignment {
    fn fold_known(self, ir: &mut Ir) -> Option<Value> {
        let earlier = self.memref(ir).defined_by::<Self>(ir)?;
        (earlier.alignment(ir) >= self.alignment(ir)).then(|| self.memref(ir))
    }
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
)]
pub struct DistinctObjects {
    #[operand(name = "operands")]
    memrefs: Vec<MemRef>,
    #[result(name = "results", view_of = memrefs, same_type = memrefs)]
    distinct: Vec<MemRef>,
}
