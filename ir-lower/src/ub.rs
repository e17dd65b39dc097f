//! `--convert-ub-to-llvm`.

use dialect_llvm::{self as llvm, Llvm};
use dialect_ub::{Poison, Unreachable};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::build;
use crate::convert::{self, IndexBitwidth, patterns};
use crate::types::checked_llvm_type;

/// Lowers the ub dialect to the llvm dialect.
#[pass(creates(Llvm))]
#[non_exhaustive]
pub struct ConvertUbToLlvm {
    /// The width of an `index`.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for ConvertUbToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::to_llvm(patterns(), op, ir, state)
    }
}

pub(crate) fn patterns() -> Vec<ConversionPattern> {
    patterns![poison, unreachable]
}

#[pattern]
pub(crate) fn poison(op: Poison, rw: &mut Converter) -> Option<()> {
    let ty = op.result_type(rw);
    checked_llvm_type(ty)?;
    let values: Vec<_> =
        rw.types().convert(ty).into_iter().map(|ty| build::poison(rw, ty)).collect();
    rw.replace_groups(op, &[values]);
    Some(())
}

#[pattern]
fn unreachable(op: Unreachable, rw: &mut Converter) -> Option<()> {
    rw.replace_with(op, llvm::Unreachable::build());
    Some(())
}
