//! The short sequences of llvm ops that many lowerings need.

use dialect_llvm as llvm;
use ir_core::prelude::*;

use crate::types::{llvm_type, pointer};
use crate::word::Word;

/// How many insertions are searched for a member.
const MAX_LOOK_BACK: usize = 256;

/// The constant `number` of an integer type, or a splat of it for a vector type of one dimension.
pub(crate) fn integer(rw: &mut Rewriter<'_>, number: i64, ty: Type) -> Value {
    let value = Attr::filled_with_i64(ty, number).expect("the type holds integers");
    rw.value(llvm::Constant::build(value, ty))
}

/// The same for floats.
pub(crate) fn float(rw: &mut Rewriter<'_>, number: f64, ty: Type) -> Value {
    let element = ty.element_or_self().cast::<FloatType>().expect("the type holds floats");
    let value = Attr::filled(ty, Float::from_f64(element.format(), number));
    rw.value(llvm::Constant::build(value.expect("the number has the type's format"), ty))
}

/// A value of type `ty` that is yet to be filled.
pub(crate) fn poison(rw: &mut Rewriter<'_>, ty: Type) -> Value {
    rw.value(llvm::Poison::build(ty))
}

/// The member of a struct or an array at `position`. With no position it is `container` itself.
pub(crate) fn extract(rw: &mut Rewriter<'_>, container: Value, position: &[i64]) -> Value {
    let (mut container, mut position) = (container, position);
    // Most aggregates were just put together, and need not be built at all.
    for _ in 0..MAX_LOOK_BACK {
        let Some(insertion) = container.defined_by::<llvm::InsertValue>(rw) else { break };
        let inserted_at = insertion.position(rw);
        if let Some(rest) = position.strip_prefix(inserted_at) {
            (container, position) = (insertion.value(rw), rest);
        } else if inserted_at.starts_with(position) {
            break;
        } else {
            container = insertion.container(rw);
        }
    }
    if position.is_empty() {
        container
    } else {
        rw.value(llvm::ExtractValue::build(container, position))
    }
}

/// `container` with `member` at `position`. With no position it is `member` itself.
pub(crate) fn insert(
    rw: &mut Rewriter<'_>,
    container: Value,
    member: Value,
    position: &[i64],
) -> Value {
    if position.is_empty() {
        member
    } else {
        rw.value(llvm::InsertValue::build(container, member, position))
    }
}

/// The struct or array of type `ty` that has these members.
pub(crate) fn aggregate(rw: &mut Rewriter<'_>, ty: Type, members: &[Value]) -> Value {
    let empty = poison(rw, ty);
    (0..).zip(members).fold(empty, |whole, (index, &member)| insert(rw, whole, member, &[index]))
}

/// The address `count` elements of the llvm type `element` after `base`.
pub(crate) fn offset_pointer(
    rw: &mut Rewriter<'_>,
    base: Value,
    element: Type,
    count: Word,
) -> Value {
    offset_with_flags(rw, base, element, count, llvm::GepFlags::NONE)
}

/// The same, with promises about the address.
pub(crate) fn offset_with_flags(
    rw: &mut Rewriter<'_>,
    base: Value,
    element: Type,
    count: Word,
    flags: llvm::GepFlags,
) -> Value {
    let index: llvm::GepIndex = match count {
        Word::Known(0) => return base,
        // MLIR keeps a constant index in 29 bits.
        Word::Known(known) if known.unsigned_abs() < 1 << 28 => (known as i32).into(),
        _ => count.value(rw).into(),
    };
    rw.value(llvm::GetElementPtr::at(base, element, [index]).flags(flags))
}

/// The distance in bytes between two elements of the llvm type `ty`.
pub(crate) fn size_of(rw: &mut Rewriter<'_>, ty: Type) -> Word {
    if let Some(bits @ 1..=64) = ty.bit_width() {
        return Word::Known(bits.div_ceil(8).next_power_of_two().into());
    }
    // The target decides how the others are padded.
    let null = rw.value(llvm::Zero::build(pointer()));
    let second = offset_pointer(rw, null, ty, Word::Known(1));
    rw.value(llvm::PtrToInt::build(second, Type::i64())).into()
}

/// The address of room for one `ty` in the frame of the function. It is allocated at the function's
/// start, so all rounds of a loop share it.
pub(crate) fn stack_slot(rw: &mut Rewriter<'_>, ty: Type) -> Value {
    let around = rw.block().parent_op(rw).expect("code is in an op");
    let function = [around]
        .into_iter()
        .chain(around.ancestors(rw))
        .find(|op| op.has_trait::<IsolatedFromAbove>(rw));
    let entry =
        function.and_then(|op| op.regions(rw)[0].entry(rw)).expect("code is in an isolated op");
    let start = InsertPoint::start(rw, entry);
    let rw = &mut rw.at(start);
    let one = integer(rw, 1, Type::i64());
    rw.value(llvm::Alloca::build(one, ty, pointer()))
}

/// Builds a value of the type that `ty` is converted to, from converted `operands`. For a vector of
/// several dimensions, `row` is called for each innermost vector, with its type and those of the
/// operands; an operand that is no array is the same for all. For any other type it is called once.
pub(crate) fn by_rows(
    rw: &mut Rewriter<'_>,
    ty: Type,
    operands: &[Value],
    row: &mut dyn FnMut(&mut Rewriter<'_>, Type, &[Value]) -> Value,
) -> Value {
    let ty = llvm_type(ty);
    let Some(array) = ty.cast::<llvm::ArrayType>() else { return row(rw, ty, operands) };
    let members: Vec<Value> = (0..array.count().cast_signed())
        .map(|index| {
            let part = |&operand: &Value| match operand.ty(rw).is::<llvm::ArrayType>() {
                true => extract(rw, operand, &[index]),
                false => operand,
            };
            let parts: Vec<Value> = operands.iter().map(part).collect();
            by_rows(rw, array.element(), &parts, row)
        })
        .collect();
    aggregate(rw, ty, &members)
}
