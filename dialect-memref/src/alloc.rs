//! Allocating and freeing buffers.

use ir_core::check_dynamic_sizes;
use ir_core::prelude::*;
use ir_core::traits::AllocatesOnStack;

use crate::constraints::check_same_space;
use crate::{Alignment, Cast, RowMajor, Store};

macro_rules! allocations {
    ($($(#[$doc:meta])* $name:ident, $result:literal, $verify:expr $(, $marker:ident)?;)*) => {$(
        $(#[$doc])*
        #[op(
            dialect = crate::MemRefDialect,
            format = "`(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? attr-dict `:` type($memref)",
            traits($($marker)?),
            verify = $verify,
            canonicalize($name::inline_sizes, $name::erase_unread),
        )]
        pub struct $name {
            /// One for each dynamic dimension.
            #[operand(name = "dynamicSizes")]
            dynamic_sizes: Vec<Index>,
            /// One for each symbol of the layout.
            #[operand(name = "symbolOperands")]
            symbol_operands: Vec<Index>,
            #[attr]
            alignment: Option<Alignment>,
            #[result(alloc, print_as = $result)]
            memref: MemRef,
        }

        impl $name {
            fn verify_operands(self, ir: &Ir) -> Result {
                let ty = self.memref_type(ir);
                check_dynamic_sizes(*ty, self.dynamic_sizes(ir))?;
                let wanted = if ty.has_identity_layout() { 0 } else { ty.layout_map().symbol_count() };
                let found = self.symbol_operands(ir).len();
                ensure!(wanted == found, "needs one operand for each symbol in the layout of {ty}, found {found}");
                Ok(())
            }

            fn inline_sizes(self, rw: &mut Rewriter<'_>) -> Option<()> {
                rw.inline_constant_sizes(self, Self::DYNAMIC_SIZES, Cast::create)
            }

            fn erase_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
                erase_writers(self.memref(rw), rw).map(|()| rw.erase(self))
            }
        }

        #[model]
        impl ResultSizes for $name {
            fn result_size(&self, ir: &Ir, result: Value, dim: usize) -> Option<Mixed> {
                result.ty(ir).sizes_with(self.dynamic_sizes(ir)).get(dim).copied()
            }
        }
    )*};
}

allocations! {
    /// Allocates a buffer on the heap, where it stays until a [`Dealloc`].
    Alloc, "alloc", Alloc::verify_operands;
    /// Allocates a buffer on the stack, until the nearest [`AutomaticAllocationScope`] ends.
    Alloca, "alloca", Alloca::verify_scope, AllocatesOnStack;
}

impl Alloca {
    fn verify_scope(self, ir: &Ir) -> Result {
        let is_scope =
            |op: Op| op.has_trait::<AutomaticAllocationScope>(ir) || !op.def(ir).is_registered();
        ensure!(
            self.ancestors(ir).any(is_scope),
            "must be in a function or another allocation scope"
        );
        self.verify_operands(ir)
    }
}

/// Moves the elements of `source` that fit into a buffer of another length, and frees `source`.
#[op(
    dialect = crate::MemRefDialect,
    format = "$source (`(` $dynamic_result_size^ `)`)? attr-dict `:` type($source) `to` type($result)",
    verify = Realloc::verify_types,
    canonicalize(Realloc::free_unread),
)]
pub struct Realloc {
    #[operand(read, free)]
    source: RowMajor<Rank<MemRef, 1>>,
    #[operand(name = "dynamicResultSize")]
    dynamic_result_size: Option<Index>,
    #[attr]
    alignment: Option<Alignment>,
    #[result(alloc, same_element = source)]
    result: RowMajor<Rank<MemRef, 1>>,
}

impl Realloc {
    fn verify_types(self, ir: &Ir) -> Result {
        let result = self.result(ir).ty(ir);
        check_same_space(self.source(ir).ty(ir), result)?;
        check_dynamic_sizes(result, self.dynamic_result_size(ir).as_slice())
    }

    fn free_unread(self, rw: &mut Rewriter<'_>) -> Option<()> {
        erase_writers(self.result(rw), rw)?;
        let source = self.source(rw);
        rw.create(Dealloc::build(source));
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
