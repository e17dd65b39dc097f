//! Lowers the vector dialect.
//!
//! LLVM's vectors have one dimension, so a vector becomes nested arrays of its innermost rows. Each op
//! goes to the llvm dialect in one step, row by row and with no branch: what must not be read or written
//! is masked off. So [`ConvertVectorToScf`] is never needed before [`ConvertVectorToLlvm`], but it gives
//! less code for a print, or for a write of many equal rows.

mod combine;
mod loops;
mod mask;
mod memory;
mod print;
mod rearrange;
mod rows;

use dialect_arith::{Arith, FastMathFlags};
use dialect_llvm::Llvm;
use dialect_vector::{Reduction, VectorDialect};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::convert::{self, patterns};
use crate::types::{checked_llvm_type, llvm_type};

pub(crate) fn patterns() -> Vec<ConversionPattern> {
    patterns![
        rearrange::rules,
        combine::rules,
        memory::rules,
        memory::lower_type_cast,
        mask::rules,
        print::rules
    ]
}

/// The patterns that make loops where [`patterns()`] would make much more code.
pub(crate) fn to_loops() -> Vec<ConversionPattern> {
    patterns![loops::fill_in_loop, loops::split_print]
}

/// Lowers vector ops to the llvm dialect.
#[pass(
    creates(Llvm),
    unsupported = "enable-amx=false enable-arm-bf16=false enable-arm-i8mm=false enable-arm-neon=false \
                   enable-arm-sve=false enable-x86vector=false use-vector-alignment=false \
                   vector-contract-lowering=dot vector-transpose-lowering=eltwise"
)]
#[non_exhaustive]
pub struct ConvertVectorToLlvm {
    /// Let LLVM add up the elements of a `vector.reduction` in any order.
    pub reassociate_fp_reductions: bool,
    /// Promise that the bounds of masks fit in 32 bits. The code is the same without the promise.
    #[option(name = "force-32bit-vector-indices", default = true)]
    pub force_32bit_vector_indices: bool,
}

impl Pass for ConvertVectorToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        if self.reassociate_fp_reductions {
            for sum in Vec::from_iter(op.walk(ir).filter_map(|it| it.cast::<Reduction>(ir))) {
                sum.set_fastmath(ir, sum.fastmath(ir) | FastMathFlags::REASSOC);
            }
        }
        convert::to_llvm(patterns(), op, ir, state)
    }
}

/// Splits transfers into ones of consecutive elements, and prints vectors element by element.
#[pass(
    creates(
        Arith,
        dialect_memref::MemRefDialect,
        dialect_scf::Scf,
        dialect_tensor::TensorDialect,
        VectorDialect
    ),
    unsupported = "lower-scalable=false"
)]
#[non_exhaustive]
pub struct ConvertVectorToScf {
    /// Make no loop for a transfer. Without this, there is one over elements that are not consecutive,
    /// and over many equal rows.
    pub full_unroll: bool,
    /// The most dimensions that a transfer keeps.
    #[option(default = 1)]
    pub target_rank: usize,
    /// Split the transfers of tensors too.
    pub lower_tensors: bool,
}

impl Pass for ConvertVectorToScf {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::rewrite(patterns![self.split_transfers(), loops::split_print], op, ir, state)
    }
}

/// The most elements of a vector, and the most rows of a contraction, that are spelled out.
const MOST_ELEMENTS: i64 = 1 << 20;

/// Declines unless the llvm dialect has all the types of `op`.
fn check_types(op: impl AsOp, rw: &mut Rewriter<'_>) -> Option<()> {
    let op = op.op();
    for ty in Vec::from_iter(op.operand_types(rw).chain(op.result_types(rw))) {
        let is_small = !ty.is_vector() || ty.element_count().is_some_and(|it| it <= MOST_ELEMENTS);
        rw.require(is_small, format_args!("{ty} has more than {MOST_ELEMENTS} elements"))?;
        rw.require(checked_llvm_type(ty).is_some(), format_args!("llvm has no type for {ty}"))?;
    }
    Some(())
}

/// Declines if `ty` is a scalable vector.
fn check_fixed(ty: impl Into<Type>, rw: &mut Rewriter<'_>) -> Option<()> {
    let ty = ty.into();
    let is_scalable = ty.cast::<VectorType>().is_some_and(VectorType::is_scalable);
    rw.require(!is_scalable, format_args!("it needs a fixed size, and {ty} is scalable"))
}

/// Declines for the small floats, of which the llvm dialect has only the bits.
fn check_number(element: Type, rw: &mut Rewriter<'_>) -> Option<()> {
    let is_number = llvm_type(element).is_float() || element.is_int_or_index();
    rw.require(is_number, format_args!("llvm cannot compute with {element}"))
}
