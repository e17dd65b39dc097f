//! Allocating and freeing buffers.

use ir_core::prelude::*;
use ir_core::traits::AllocatesOnStack;

use crate::constraints::check_same_space;
use crate::{Alignment, Cast, RowMajor, Store};

/// Gives a new buffer, none of whose elements is set.
#[family(
    dialect = crate::MemRefDialect,
    format = "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)",
    verify = Allocation::verify_symbols,
    canonicalize(Allocation::inline_sizes, Allocation::erase_unread),
)]
pub struct Allocation {
    #[operand(name = "dynamicSizes", dynamic_sizes_of = memref)]
    dynamic_sizes: Vec<Index>,
    /// One for each symbol of the layout.
    #[operand(name = "symbolOperands")]
    symbol_operands: Vec<Index>,
    #[attr]
    alignment: Option<crate::Alignment>,
    #[result(alloc)]
    memref: MemRef,
}

impl Allocation {
    fn verify_symbols(self, ir: &Ir) -> Result {
        let (ty, found) = (self.memref_type(ir), self.symbol_operands(ir).len());
        let wanted = if ty.has_identity_layout() { 0 } else { ty.layout_map().symbol_count() };
        ensure!(
            wanted == found,
            "needs one operand for each symbol in the layout of {ty}, found {found}"
        );
        Ok(())
    }

    fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
        rw.inline_constant_sizes(self, self.key(rw, Self::DYNAMIC_SIZES), Cast::create)
    }

    fn erase_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
        erase_writers(self.memref(rw), rw).map(|()| rw.erase(self))
    }
}

/// Allocates a buffer on the heap, where it stays until a [`Dealloc`].
#[op(family = Allocation, names = |op, ir, names| names.set(op.memref(ir), "alloc"))]
pub struct Alloc;

/// Allocates a buffer on the stack, until the nearest [`AutomaticAllocationScope`] ends.
#[op(
    family = Allocation,
    traits(AllocatesOnStack),
    verify = |op, ir| {
        let is_scope = |op: Op| op.has_trait::<AutomaticAllocationScope>(ir) || !op.def(ir).is_registered();
        ensure!(op.ancestors(ir).any(is_scope), "must be in a function or another allocation scope");
        Ok(())
    },
    names = |op, ir, names| names.set(op.memref(ir), "alloca"),
)]
pub struct Alloca;

/// Moves the elements of `source` that fit into a buffer of another length, and frees `source`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    verify = |op, ir| check_same_space(*op.source_type(ir), *op.result_type(ir)),
    canonicalize(Realloc::free_unread),
)]
pub struct Realloc {
    #[operand(read, free)]
    source: RowMajor<Rank<MemRef, 1>>,
    #[operand(name = "dynamicResultSize", dynamic_sizes_of = result)]
    dynamic_result_size: Option<Index>,
    #[attr]
    alignment: Option<Alignment>,
    #[result(alloc, same_element = source)]
    result: RowMajor<Rank<MemRef, 1>>,
}

impl Realloc {
    fn free_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
        erase_writers(self.result(rw), rw)?;
        Dealloc::build(self.source(rw)).create(rw);
        rw.erase(self);
        Some(())
    }
}

/// Frees a buffer that an [`Alloc`] or a [`Realloc`] gave.
#[op(
    dialect = crate::MemRefDialect,
    format = "$memref attr-dict `:` type($memref)",
    fold = |op, ir| op.bypass_casts(ir, Dealloc::MEMREF),
)]
pub struct Dealloc {
    #[operand(free)]
    memref: AnyMemRef,
}

/// Erases the users of a new buffer, if all they do is store into it and free it.
fn erase_writers(buffer: Value, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_writer = |op: Op| {
        op.is::<Dealloc>(rw) || op.cast::<Store>(rw).is_some_and(|it| it.value(rw) != buffer)
    };
    let users: Vec<Op> =
        buffer.users(rw).map(|op| is_writer(op).then_some(op)).collect::<Option<_>>()?;
    users.into_iter().for_each(|op| rw.erase(op));
    Some(())
}
