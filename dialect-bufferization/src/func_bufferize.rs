//! Turns the tensors at the boundaries of functions and blocks into memrefs.

use dialect_func::Constant;
use ir_core::prelude::*;

use crate::{Bufferization, ToBuffer, ToTensor};

/// Turns each tensor type into the memref type of its shape and element, with the identity layout.
/// `bufferization.to_tensor` and `to_buffer` join the two, so [`Bufferization`] must be loaded.
pub fn bufferize_type_converter() -> TypeConverter {
    let mut types = TypeConverter::new();
    types.map::<Tensor>(|tensor| {
        let memref = match tensor.shape() {
            Some(shape) => MemRefType::try_new(shape, tensor.element()).map(Type::from),
            None => UnrankedMemRefType::try_new(tensor.element(), None).map(Type::from),
        };
        memref.ok()
    });
    types.materialize_source(|rw, values, ty| match *values {
        [buffer] if buffer.ty(rw).is_memref() && ty.is_tensor() => {
            Some(rw.value(ToTensor::build(buffer, ty)))
        }
        _ => None,
    });
    types.materialize_target(|rw, tensor, types| match *types {
        [ty] if tensor.ty(rw).is_tensor() && ty.is_memref() => {
            Some(vec![rw.value(ToBuffer::build(tensor, ty))])
        }
        _ => None,
    });
    types
}

/// Turns tensors into memrefs in signatures, block arguments, calls, branches and returns, and
/// leaves all other ops as they are.
#[pass(on = Module, creates(Bufferization))]
pub struct FuncBufferize;

impl Pass for FuncBufferize {
    fn run(&self, module: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let types = bufferize_type_converter();
        let mut target = ConversionTarget::new();
        target.unknown_legal_if(|op, ir| types.has_legal_boundary(op, ir));
        // A function that is taken as a value cannot change its type behind the value's uses.
        target.legal_if(|constant: Constant, ir| {
            types.is_legal_signature(constant.function_type(ir))
        });
        Conversion::new(&types, &target).add_function_patterns().apply_full(module, ir)
    }
}
