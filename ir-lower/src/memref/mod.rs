//! The `memref` dialect. A view costs only the arithmetic for the fields that its type does not state.

mod access;
mod alloc;
mod copy;
mod expand;
mod global;
mod layout;
mod repeat;
mod unranked;
mod view;

use dialect_llvm::Llvm;
use dialect_scf::Scf;
use ir_core::ConversionPattern;
use ir_core::prelude::*;

pub(crate) use self::alloc::{Allocator, inline_alloca_scope};
pub use self::expand::{ExpandStridedMetadata, MemrefExpand};
use crate::convert::{self, IndexBitwidth, patterns};

pub(crate) fn patterns(allocator: Allocator) -> Vec<ConversionPattern> {
    patterns![
        access::patterns(),
        alloc::patterns(allocator),
        copy::patterns(),
        global::patterns(),
        unranked::patterns(),
        view::patterns(),
        crate::descriptor::lower_cast,
    ]
}

/// Converts the memref dialect to the llvm dialect. Views need not be expanded first.
#[pass(creates(Llvm, Scf))]
#[non_exhaustive]
pub struct FinalizeMemrefToLlvm {
    /// Allocates with `aligned_alloc`, and not with `malloc`.
    pub use_aligned_alloc: bool,
    /// Calls `_mlir_memref_to_llvm_alloc`, `_mlir_memref_to_llvm_aligned_alloc` and
    /// `_mlir_memref_to_llvm_free`, and not the C library.
    pub use_generic_functions: bool,
    /// The width of an index.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for FinalizeMemrefToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let allocator = Allocator {
            is_aligned: self.use_aligned_alloc,
            is_generic: self.use_generic_functions,
        };
        convert::to_llvm(patterns(allocator), op, ir, state)
    }
}
