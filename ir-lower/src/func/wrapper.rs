//! The `_mlir_ciface_` functions, through which C calls and is called.
//!
//! They take the address of each memref's struct. A result that is a struct is written to an address
//! that comes first.

use dialect_llvm::{self as llvm, FuncType, Linkage, StructType};
use ir_core::prelude::*;

use super::Convention::Descriptors;
use crate::build::stack_slot;
use crate::descriptor::{pack, unpack};
use crate::types::{llvm_type, pointer};

/// The attribute that asks for one.
pub(super) const EMIT_C_INTERFACE: &str = "llvm.emit_c_interface";

/// Adds the C interface of `function`, which had the types `inputs`. If the function has no body, it
/// gets one that calls the interface.
pub(super) fn add_c_interface(rw: &mut Rewriter<'_>, function: llvm::Function, inputs: &[Type]) {
    let (name, ty) = (function.sym_name(rw), function.function_type(rw));
    let by_address = ty.returned().filter(|it| it.is::<StructType>());
    let parameters =
        inputs.iter().map(|&ty| if ty.is_memref() { pointer() } else { llvm_type(ty) });
    let parameters: Vec<Type> =
        by_address.map(|_| pointer()).into_iter().chain(parameters).collect();
    let c_type = FuncType::of(&parameters, if by_address.is_some() { None } else { ty.returned() });
    let c_name = StringAttr::new([b"_mlir_ciface_", name.as_bytes()].concat());
    let interface = rw.create(llvm::Function::build(c_name, c_type));

    let body = function.regions(rw)[0];
    if body.is_empty(rw) {
        function.set_linkage(rw, Linkage::Private);
        rw.build_block(body, ty.inputs(), |rw, mut fields| {
            let out = by_address.map(|ty| stack_slot(rw, ty));
            let mut arguments = Vec::from_iter(out);
            for &ty in inputs {
                let own = fields.split_off(..Descriptors.argument_types(ty).len());
                let values = Descriptors.receive(rw, ty, own.expect("each input has its fields"));
                let packed = pack(rw, ty, &values);
                arguments.push(if ty.is_memref() { spill(rw, packed) } else { packed });
            }
            let returned = rw.create(llvm::Call::direct(c_name, c_type, &arguments)).result(rw);
            let loaded = out.zip(by_address).map(|(out, ty)| rw.value(llvm::Load::build(out, ty)));
            rw.create(llvm::Return::build().value(returned.or(loaded)));
        });
    } else {
        rw.build_block(interface.regions(rw)[0], &parameters, |rw, parameters| {
            let (out, parameters) = parameters.split_at(by_address.iter().len());
            let mut arguments = Vec::new();
            for (&ty, &it) in inputs.iter().zip(parameters) {
                let packed = if ty.is_memref() {
                    rw.value(llvm::Load::build(it, llvm_type(ty)))
                } else {
                    it
                };
                let values = unpack(rw, ty, packed);
                arguments.extend(Descriptors.pass(rw, ty, values));
            }
            let mut returned = rw.create(llvm::Call::direct(name, ty, &arguments)).result(rw);
            if let (&[out], Some(value)) = (out, returned) {
                rw.create(llvm::Store::build(value, out));
                returned = None;
            }
            rw.create(llvm::Return::build().value(returned));
        });
    }
}

/// The address of a copy of `value` on the stack.
fn spill(rw: &mut Rewriter<'_>, value: Value) -> Value {
    let ty = value.ty(rw);
    let slot = stack_slot(rw, ty);
    rw.create(llvm::Store::build(value, slot));
    slot
}
