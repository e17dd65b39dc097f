//! Globals, which become nested arrays.

use dialect_llvm::{self as llvm, ArrayType, Linkage, PointerType};
use dialect_memref::{GetGlobal, Global};
use ir_core::ConversionPattern;
use ir_core::prelude::*;

use crate::convert::patterns;
use crate::descriptor::Descriptor;
use crate::types::{llvm_type, pointer_to};
use crate::word::Word;

pub(super) fn patterns() -> Vec<ConversionPattern> {
    patterns![lower_global, lower_get_global]
}

/// The type of the address of a global of the type `ty`. It declines unless that is an array.
fn address_type(rw: &mut Rewriter<'_>, ty: MemRefType) -> Option<PointerType> {
    let starts_at_zero = Descriptor::check(rw, *ty)?.strides_and_offset()?.1 == 0;
    let is_array = starts_at_zero && ty.contiguous_trailing_dims() == ty.rank();
    rw.require(is_array, "the elements of a global must lie row by row, with no gap or offset")?;
    pointer_to(*ty)?.cast::<PointerType>()
}

#[pattern]
fn lower_global(op: Global, rw: &mut Converter) -> Option<()> {
    let (ty, initial) = (op.ty(rw), op.initial_value(rw));
    let space = address_type(rw, ty)?.address_space().cast_signed();
    let nest = |inner: Type, &size: &i64| *ArrayType::new(inner, size.cast_unsigned());
    let array = ty.shape().iter().rev().fold(llvm_type(ty.element()), nest);
    // No other module can define a private one, so it gets its memory here even with no value.
    let is_private = op.sym_visibility(rw).is_some_and(|it| it != "public");
    let linkage = if is_private { Linkage::Private } else { Linkage::External };
    let value = initial.filter(|it| !it.is::<Unit>()).map(|value| match ty.rank() {
        0 => value.element_at(rw, &[]).unwrap_or(value),
        _ => value,
    });
    let global =
        llvm::Global::build(op.sym_name(rw), array, linkage).value(value).addr_space(space);
    let global = global.constant(op.constant(rw)).alignment(op.alignment(rw)).create(rw);
    if (is_private || initial.is_some()) && value.is_none() {
        let region = global.initializer(rw);
        rw.build_block(region, &[], |rw, _| {
            let zeros = rw.value(llvm::Zero::build(array));
            rw.create(llvm::Return::build().value(zeros));
        });
    }
    rw.erase(op);
    Some(())
}

#[pattern]
fn lower_get_global(op: GetGlobal, rw: &mut Converter) -> Option<()> {
    let ty = op.result_type(rw);
    let pointer = address_type(rw, ty)?;
    let address = llvm::AddressOf::build(op.name(rw), pointer).value(rw);
    let sizes = ty.shape().iter().copied().map(Word::Known).collect();
    Descriptor::contiguous(rw, llvm_type(ty.element()), address, address, sizes).replace(rw, op)
}
