//! What the lowerings of arith and math share: flags, and vectors of several dimensions.

use dialect_arith::{FastMathFlags, IntegerOverflowFlags};
use dialect_llvm::{self as llvm, LlvmFloat};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, UnrealizedConversionCast as Cast};

use crate::build::{extract, insert, poison};
use crate::convert::patterns;
use crate::types::{checked_llvm_type, llvm_type};

/// Makes `rules`, which are written for scalars, serve the ops of `D` on vectors of any rank, and
/// decline the types that llvm cannot compute with.
pub(crate) fn for_all_ranks<D: Dialect>(rules: Vec<ConversionPattern>) -> Vec<ConversionPattern> {
    let unroll = ConversionPattern::new("unroll", |op: dialect_ub::Strict, rw| {
        if op.def(rw).dialect() == Some(D::DEF) { unroll(*op, rw) } else { None }
    });
    patterns![Vec::from_iter(rules.into_iter().map(|rule| rule.guarded(is_computable))), unroll]
}

fn is_computable(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let is_number = |ty: Type| ty.is_int_or_index() || ty.is::<LlvmFloat>();
    let fits = |ty: &Type| match ty.cast::<VectorType>() {
        Some(vector) => vector.rank() <= 1 && is_number(vector.element()),
        None => is_number(*ty),
    };
    let unfit = op.operand_types(rw).chain(op.result_types(rw)).find(|ty| !fits(ty));
    unfit.map_or(Some(()), |ty| rw.decline(format_args!("llvm does not compute with {ty}")))
}

/// Replaces an elementwise op on vectors of several dimensions with one for each innermost vector.
pub(crate) fn unroll(op: Op, rw: &mut Converter<'_>) -> Option<()> {
    let whole = op.result_types(rw).next()?.cast::<VectorType>().filter(|it| it.rank() > 1)?;
    let row_type =
        |ty: Type| ty.cast::<VectorType>().map(|it| *it.with_dims(whole.dims().next_back()));
    checked_llvm_type(*whole)?;
    let operands: Vec<_> = op.operands(rw).iter().map(|&it| (it, row_type(it.ty(rw)))).collect();
    let types: Vec<Type> = op.result_types(rw).collect();
    let mut results: Vec<Value> = types.iter().map(|&ty| poison(rw, llvm_type(ty))).collect();
    let row_op = OpState::like(op, rw).results(types.into_iter().filter_map(row_type));

    let outer = &whole.shape()[..whole.rank() - 1];
    for number in 0..outer.iter().product() {
        let position = position_of(number, outer);
        let rows = operands.iter().map(|&(operand, row_type)| {
            let Some(ty) = row_type else { return operand };
            let array = rw.converted(operand)[0];
            let row = extract(rw, array, &position);
            if row.ty(rw) == ty { row } else { rw.value(Cast::build(&[row], &[ty])) }
        });
        let row_op = row_op.clone().operands(rows);
        let parts = rw.create(row_op).results(rw).to_vec();
        for (result, part) in results.iter_mut().zip(parts) {
            let part = rw.converted(part)[0];
            *result = insert(rw, *result, part, &position);
        }
    }
    rw.replace(op, results);
    Some(())
}

/// The indices of the element that is `number` in row-major order.
fn position_of(mut number: i64, shape: &[i64]) -> Vec<i64> {
    let mut position = shape.to_vec();
    for index in position.iter_mut().rev() {
        (*index, number) = (number % *index, number / *index);
    }
    position
}

/// The same freedoms, in llvm's flags.
pub(crate) fn fast(flags: FastMathFlags) -> llvm::FastMathFlags {
    let pairs = [
        (FastMathFlags::REASSOC, llvm::FastMathFlags::REASSOC),
        (FastMathFlags::NNAN, llvm::FastMathFlags::NNAN),
        (FastMathFlags::NINF, llvm::FastMathFlags::NINF),
        (FastMathFlags::NSZ, llvm::FastMathFlags::NSZ),
        (FastMathFlags::ARCP, llvm::FastMathFlags::ARCP),
        (FastMathFlags::CONTRACT, llvm::FastMathFlags::CONTRACT),
        (FastMathFlags::AFN, llvm::FastMathFlags::AFN),
    ];
    let set = pairs.into_iter().filter(|&(from, _)| flags.contains(from));
    set.fold(llvm::FastMathFlags::NONE, |all, (_, to)| all | to)
}

/// The same promises, in llvm's flags.
pub(crate) fn no_wrap(flags: IntegerOverflowFlags) -> llvm::OverflowFlags {
    let pairs = [
        (IntegerOverflowFlags::NSW, llvm::OverflowFlags::NSW),
        (IntegerOverflowFlags::NUW, llvm::OverflowFlags::NUW),
    ];
    let set = pairs.into_iter().filter(|&(from, _)| flags.contains(from));
    set.fold(llvm::OverflowFlags::NONE, |all, (_, to)| all | to)
}
