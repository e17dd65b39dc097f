//! `--convert-index-to-llvm`.

use dialect_index::{And, Or, *};
use dialect_llvm::ICmpPredicate::{self, Ne, Sge, Slt};
use dialect_llvm::{self as llvm, Llvm, intr};
use ir_core::prelude::*;

use crate::arith::{integer_predicate, resize};
use crate::build::integer;
use crate::convert::{self, IndexBitwidth};
use crate::types::llvm_type;

/// Lowers the index dialect to the llvm dialect.
#[pass(creates(Llvm))]
#[non_exhaustive]
pub struct ConvertIndexToLlvm {
    /// The width of an `index`.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for ConvertIndexToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::to_llvm(patterns(), op, ir, state)
    }
}

rules! {
    conversion = pub(crate) patterns;

    constant: Constant { value } => integer(rw, value, Type::i64());
    bool_constant: BoolConstant { value } => integer(rw, value.into(), Type::i1());
    size_of: SizeOf => integer(rw, 64, Type::i64());

    add: Add(a, b) => llvm::Add(a, b);
    subtract: Sub(a, b) => llvm::Sub(a, b);
    multiply: Mul(a, b) => llvm::Mul(a, b);
    and: And(a, b) => llvm::And(a, b);
    or: Or(a, b) => llvm::Or(a, b);
    xor: XOr(a, b) => llvm::XOr(a, b);
    shift_left: Shl(a, b) => llvm::Shl(a, b);
    shift_signed: ShrS(a, b) => llvm::AShr(a, b);
    shift_unsigned: ShrU(a, b) => llvm::LShr(a, b);
    max_signed: MaxS(a, b) => intr::SMax(a, b);
    max_unsigned: MaxU(a, b) => intr::UMax(a, b);
    min_signed: MinS(a, b) => intr::SMin(a, b);
    min_unsigned: MinU(a, b) => intr::UMin(a, b);
    divide_signed: DivS(a, b) => llvm::SDiv(a, b);
    divide_unsigned: DivU(a, b) => llvm::UDiv(a, b);
    remainder_unsigned: RemU(a, b) => llvm::URem(a, b);
    remainder_signed: RemS(a, b) => llvm::SRem(a, b);
    ceil_div_unsigned: CeilDivU(a, b)
        => llvm::Add(llvm::UDiv(a, b), llvm::ZExt(llvm::ICmp(Ne, llvm::URem(a, b), zero(rw)), _));
    ceil_div_signed: CeilDivS(a, b) => llvm::Add(llvm::SDiv(a, b), llvm::ZExt(is_rounded(rw, a, b, Sge), _));
    floor_div_signed: FloorDivS(a, b) => llvm::Sub(llvm::SDiv(a, b), llvm::ZExt(is_rounded(rw, a, b, Slt), _));

    compare: Cmp(a, b) { pred } => llvm::ICmp(integer_predicate(pred.into()), a, b);
    cast_signed: CastS(x) { output_type } => resize(rw, x, llvm_type(output_type), true);
    cast_unsigned: CastU(x) { output_type } => resize(rw, x, llvm_type(output_type), false);
}

fn zero(rw: &mut Rewriter) -> Value {
    integer(rw, 0, Type::i64())
}

/// Whether `a / b` is inexact, and its sign compares with zero as `sign` says.
fn is_rounded(rw: &mut Rewriter, a: Value, b: Value, sign: ICmpPredicate) -> Value {
    let is_inexact = llvm::ICmp::build(Ne, llvm::SRem::build(a, b).value(rw), zero(rw)).value(rw);
    let has_sign = llvm::ICmp::build(sign, llvm::XOr::build(a, b).value(rw), zero(rw)).value(rw);
    rw.value(llvm::And::build(is_inexact, has_sign))
}
