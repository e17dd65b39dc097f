//! Copies, masked accesses, and the stack.

use ir_core::prelude::*;

use super::Intrinsic;
use crate::memory::check_alignment;
use crate::{AliasHints, ParameterAttrs, PointerType, VectorOf, bool_like};

/// An op that sets `length` bytes at `dest`.
#[family(family = Intrinsic, generic_syntax)]
pub struct Fill<Source> {
    #[operand]
    dest: PointerType,
    #[operand]
    source: Source,
    #[operand]
    length: SignlessInteger,
    #[attr(name = "isVolatile")]
    is_volatile: bool,
    #[family]
    hints: AliasHints,
    #[family]
    parameters: ParameterAttrs,
}

/// Copies bytes to a place that is the same, or does not overlap.
#[op(family = Fill<PointerType>, name = "intr.memcpy")]
pub struct Memcpy;

/// Copies bytes to a place that may overlap.
#[op(family = Fill<PointerType>, name = "intr.memmove")]
pub struct Memmove;

/// Sets each byte to `source`.
#[op(family = Fill<I8>, name = "intr.memset")]
pub struct Memset;

/// An access to the lanes of a vector whose bit in a mask is set.
#[family(family = Intrinsic, verify = |op, ir| check_alignment(Some(op.alignment(ir).into())))]
pub struct Masked {
    /// What each address is a multiple of, or 0 for the alignment of the type.
    #[attr]
    alignment: i32,
}

/// Reads neighbouring elements. The other lanes are those of `pass_thru`, or else poison.
#[op(
    family = Masked,
    name = "intr.masked.load",
    format = "operands attr-dict `:` functional-type(operands, results)",
    verify = |op, ir| check_pass_thru(ir, op.pass_thru(ir).as_slice(), op.result(ir)),
)]
pub struct MaskedLoad {
    #[operand]
    address: PointerType,
    #[operand(ty = bool_like(result))]
    mask: VectorOf<I1>,
    #[operand]
    pass_thru: Option<VectorOf>,
    #[attr]
    nontemporal: Unit,
    #[result]
    result: VectorOf,
}

/// Writes neighbouring elements.
#[op(
    family = Masked,
    name = "intr.masked.store",
    format = "$value `,` $address `,` $mask attr-dict \
              `:` type($value) `,` type($mask) `into` qualified(type($address))",
)]
pub struct MaskedStore {
    #[operand]
    value: VectorOf,
    #[operand]
    address: PointerType,
    #[operand(ty = bool_like(value))]
    mask: VectorOf<I1>,
}

/// Reads each lane from an address of its own. The others are those of `pass_thru`, or else poison.
#[op(
    family = Masked,
    name = "intr.masked.gather",
    format = "operands attr-dict `:` functional-type(operands, results)",
    verify = |op, ir| check_pass_thru(ir, op.pass_thru(ir).as_slice(), op.result(ir)),
)]
pub struct MaskedGather {
    #[operand(same_shape = result)]
    addresses: VectorOf<PointerType>,
    #[operand(ty = bool_like(result))]
    mask: VectorOf<I1>,
    #[operand]
    pass_thru: Option<VectorOf>,
    #[result]
    result: VectorOf,
}

/// Writes each lane to an address of its own, from the first lane to the last.
#[op(
    family = Masked,
    name = "intr.masked.scatter",
    format = "$value `,` $addresses `,` $mask attr-dict \
              `:` type($value) `,` type($mask) `into` type($addresses)",
)]
pub struct MaskedScatter {
    #[operand]
    value: VectorOf,
    #[operand(same_shape = value)]
    addresses: VectorOf<PointerType>,
    #[operand(ty = bool_like(value))]
    mask: VectorOf<I1>,
}

fn check_pass_thru(ir: &Ir, pass_thru: &[Value], result: Value) -> Result {
    let ty = result.ty(ir);
    ensure!(
        pass_thru.iter().all(|it| it.ty(ir) == ty),
        "`pass_thru` must have the result's type, {ty}"
    );
    Ok(())
}

/// Reads one element after another into the lanes whose bit is set. The others are those of `pass_thru`.
#[op(family = Intrinsic, name = "intr.masked.expandload", generic_syntax)]
pub struct ExpandLoad {
    #[operand]
    address: PointerType,
    #[operand(ty = bool_like(pass_thru))]
    mask: VectorOf<I1>,
    #[operand]
    pass_thru: VectorOf,
    #[family]
    parameters: ParameterAttrs,
    #[result(same_type = pass_thru)]
    result: VectorOf,
}

/// Writes the lanes whose bit is set, one after another.
#[op(family = Intrinsic, name = "intr.masked.compressstore", generic_syntax)]
pub struct CompressStore {
    #[operand]
    value: VectorOf,
    #[operand]
    address: PointerType,
    #[operand(ty = bool_like(value))]
    mask: VectorOf<I1>,
    #[family]
    parameters: ParameterAttrs,
}

/// Asks for an address to be brought into the cache.
#[op(family = Intrinsic, name = "intr.prefetch", generic_syntax, verify = |op, ir| {
    let is_valid = matches!((op.rw(ir), op.hint(ir), op.cache(ir)), (0..=1, 0..=3, 0..=1));
    ensure!(is_valid, "`rw` and `cache` must be 0 or 1, and `hint` from 0 to 3");
    Ok(())
})]
pub struct Prefetch {
    #[operand]
    address: PointerType,
    /// 0 for a read, 1 for a write.
    #[attr]
    rw: i32,
    /// How long it should stay there, from 0 to 3.
    #[attr]
    hint: i32,
    /// 0 for instructions, 1 for data.
    #[attr]
    cache: i32,
}

/// The top of the stack, for a [`StackRestore`].
#[op(family = Intrinsic, name = "intr.stacksave", format = "attr-dict `:` qualified(type($result))")]
pub struct StackSave {
    #[result]
    result: PointerType,
}

/// An op whose only operand is an address.
#[family(family = Intrinsic, format = "$address attr-dict `:` qualified(type($address))")]
pub struct AtAddress {
    #[operand]
    address: PointerType,
}

/// Frees what was allocated on the stack since a [`StackSave`].
#[op(family = AtAddress, name = "intr.stackrestore")]
pub struct StackRestore;

/// Says that a slot on the stack is used from here on.
#[op(family = AtAddress, name = "intr.lifetime.start")]
pub struct LifetimeStart;

/// Says that a slot on the stack is no longer used.
#[op(family = AtAddress, name = "intr.lifetime.end")]
pub struct LifetimeEnd;

/// Sets a `va_list` to the first of the function's further arguments.
#[op(family = AtAddress, name = "intr.vastart")]
pub struct VaStart;

/// Ends the use of a `va_list`.
#[op(family = AtAddress, name = "intr.vaend")]
pub struct VaEnd;

/// Copies a `va_list`.
#[op(family = Intrinsic, name = "intr.vacopy", format = "$source `to` $dest attr-dict `:` type(operands)")]
pub struct VaCopy {
    #[operand]
    dest: PointerType,
    #[operand]
    source: PointerType,
}

/// The address that a thread-local global has in this thread.
#[op(family = Intrinsic, name = "intr.threadlocal.address", generic_syntax)]
pub struct ThreadLocalAddress {
    #[operand]
    global: PointerType,
    #[result(same_type = global)]
    result: PointerType,
}
