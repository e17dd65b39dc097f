//! What folders and patterns share: reading constants, and computing with them.
//!
//! A rewrite may give a defined value where the op gave poison, but never the reverse. Where an op
//! is undefined for its constants, as a division by zero is, it stays.

use dialect_ub::{PoisonAttr, is_poison};
use ir_core::Scalar;
use ir_core::prelude::*;

use crate::Constant;

/// The most bits that a folder computes with. A few bytes of text can name an integer of megabytes.
const MAX_BITS: u32 = 1 << 16;

/// The first result of an op whose `N` operands are constants: `compute` applied to each element,
/// or poison if an operand is.
///
/// It works on scalars, splats and dense elements, and gives `None` if `compute` ever does.
pub fn fold_elementwise<T: Scalar, U: Scalar, const N: usize>(
    op: impl AsOp,
    ir: &Ir,
    compute: impl FnMut([T; N]) -> Option<U>,
) -> Option<Mixed> {
    fold_result(op.op(), ir, *op.op().results(ir).first()?, compute)
}

/// As [`fold_elementwise`], for integers. It leaves values of more than 65,536 bits alone.
pub fn fold_integers<const N: usize>(
    op: impl AsOp,
    ir: &Ir,
    compute: impl Fn([&Int; N]) -> Option<Int>,
) -> Option<Mixed> {
    fold_elementwise(op, ir, within_limit(compute))
}

/// As [`fold_elementwise`], for any result.
pub(crate) fn fold_result<T: Scalar, U: Scalar, const N: usize>(
    op: Op,
    ir: &Ir,
    result: Value,
    compute: impl FnMut([T; N]) -> Option<U>,
) -> Option<Mixed> {
    let operands: [Value; N] = op.operands(ir).try_into().ok()?;
    if operands.iter().any(|&operand| is_poison(ir, operand)) {
        return Some(PoisonAttr::new().into());
    }
    let mut constants = [operands[0].constant(ir)?; N];
    for (constant, operand) in constants.iter_mut().zip(operands) {
        *constant = operand.constant(ir)?;
    }
    Attr::elementwise(affordable(result.ty(ir))?, constants, compute).map(Mixed::from)
}

/// Makes `compute` refuse operands and results that are too large.
pub(crate) fn within_limit<const N: usize>(
    compute: impl Fn([&Int; N]) -> Option<Int>,
) -> impl Fn([Int; N]) -> Option<Int> {
    let fits =
        |int: &Int| int.width() <= MAX_BITS || int.abs().leading_zeros() > int.width() - MAX_BITS;
    move |operands| operands.iter().all(fits).then(|| compute(operands.each_ref()))?.filter(fits)
}

/// `int`, unless its unsigned value is too large: that of -1 has as many bits as its type.
pub(crate) fn unsigned(int: &Int) -> Option<&Int> {
    (int.width() <= MAX_BITS || !int.is_negative()).then_some(int)
}

/// Dense elements take their type's full width, however small their values are.
fn affordable(ty: Type) -> Option<Type> {
    (!ty.is_shaped() || ty.element_or_self().bit_width() <= Some(MAX_BITS)).then_some(ty)
}

/// The number that `value` is, or that each of its elements is.
pub(crate) fn uniform<T: Scalar>(ir: &Ir, value: Value) -> Option<T> {
    value.constant(ir)?.uniform()
}

/// Whether `value` is a [`uniform`] constant that passes `test`.
pub(crate) fn is<T: Scalar>(ir: &Ir, value: Value, test: impl FnOnce(&T) -> bool) -> bool {
    uniform(ir, value).is_some_and(|number| test(&number))
}

/// The constant that has the type of `like`, and `number` in each element.
pub(crate) fn filled(ir: &Ir, like: Value, number: i64) -> Option<Mixed> {
    Attr::filled_with_i64(affordable(like.ty(ir))?, number).map(Mixed::from)
}

/// Creates the constant of type `ty` that has `number` in each element.
pub(crate) fn create_uniform(rw: &mut Rewriter<'_>, ty: Type, number: Int) -> Option<Value> {
    let number = within_limit(|[number]| Some(number.clone()))([number])?;
    Some(rw.value(Constant::build(Attr::filled(affordable(ty)?, number)?)))
}

/// The `T` that defines `value`. In a graph region an op can be its own operand; looking through
/// such a one would never end, so it does not count.
pub(crate) fn producer<T: OpHandle>(ir: &Ir, value: Value) -> Option<T> {
    value.defined_by::<T>(ir).filter(|op| !op.op().operands(ir).contains(&value))
}

/// The operands of the binary `T` that defines `value`.
pub(crate) fn operands_of<T: OpHandle>(ir: &Ir, value: Value) -> Option<[Value; 2]> {
    Some(pair(ir, producer::<T>(ir, value)?))
}

/// The operand of the unary `T` that defines `value`.
pub(crate) fn input_of<T: OpHandle>(ir: &Ir, value: Value) -> Option<Value> {
    producer::<T>(ir, value)?.op().operands(ir).first().copied()
}

/// The two operands of a binary op.
pub(crate) fn pair(ir: &Ir, op: impl AsOp) -> [Value; 2] {
    let operands = op.op().operands(ir);
    [operands[0], operands[1]]
}

/// The one of two operands that is not `known`, if the other is.
pub(crate) fn other([a, b]: [Value; 2], known: Value) -> Option<Value> {
    (b == known).then_some(a).or((a == known).then_some(b))
}

/// The first answer of `rule` for two operands, in either order.
pub(crate) fn either_order<R>(
    [a, b]: [Value; 2],
    rule: impl Fn(Value, Value) -> Option<R>,
) -> Option<R> {
    rule(a, b).or_else(|| rule(b, a))
}

/// Folds an integer op that gives its left operand when the right one `is_neutral`, and that is
/// otherwise computed by `compute`.
pub(crate) fn fold_binary(
    op: impl AsOp,
    ir: &Ir,
    is_neutral: fn(&Int) -> bool,
    compute: impl Fn(&Int, &Int) -> Option<Int>,
) -> Option<Mixed> {
    let [lhs, rhs] = pair(ir, op.op());
    if is(ir, rhs, is_neutral) {
        return Some(lhs.into());
    }
    fold_integers(op, ir, |[a, b]| compute(a, b))
}

/// The right operand, if it is a constant that `absorbs` any other, as zero does in a product.
pub(crate) fn absorbing(op: impl AsOp, ir: &Ir, absorbs: fn(&Int) -> bool) -> Option<Mixed> {
    let [_, rhs] = pair(ir, op);
    is(ir, rhs, absorbs).then(|| rhs.into())
}
