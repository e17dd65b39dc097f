//! Declares what lowered code needs from outside its function, once for each module.

use std::hash::{DefaultHasher, Hasher};

use dialect_llvm::{self as llvm, ArrayType, FuncType, Linkage};
use ir_core::prelude::*;

use crate::types::pointer;

/// The module that the rewriter is in.
pub(crate) fn enclosing_table(rw: &Rewriter<'_>) -> Op {
    let around = rw.block().parent_op(rw).and_then(|op| op.symbol_table(rw));
    around.unwrap_or(rw.root())
}

/// Has `create` make the symbol `name` at the start of the module, unless that has one. If threads
/// share the module, this happens once they are done.
pub(crate) fn declare(
    rw: &mut Rewriter<'_>,
    name: StringAttr,
    create: impl FnOnce(&mut Rewriter<'_>) + Send + Sync + 'static,
) {
    let module = enclosing_table(rw);
    rw.defer(move |ir| {
        if let (None, Some(body)) = (module.symbol(ir, name), module.regions(ir)[0].entry(ir)) {
            let (start, location) = (InsertPoint::start(ir, body), module.location(ir));
            create(&mut Rewriter::new(ir, start, location));
        }
    });
}

/// Calls the C function `name`, and returns its result if it has a `result` type. It is declared in the
/// module, with the types of `arguments`, unless it is there.
pub fn call_external(
    rw: &mut Rewriter<'_>,
    name: &str,
    arguments: &[Value],
    result: Option<Type>,
) -> Option<Value> {
    let inputs: Vec<Type> = arguments.iter().map(|argument| argument.ty(rw)).collect();
    let name = StringAttr::new(name);
    // A program may have declared it with a result that this call does not need.
    let declared =
        enclosing_table(rw).symbol(rw, name).and_then(|it| it.cast::<llvm::Function>(rw));
    let ty = FuncType::of(&inputs, result.or_else(|| declared?.function_type(rw).returned()));
    declare(rw, name, move |rw| _ = rw.create(llvm::Function::build(name, ty)));
    let call = rw.create(llvm::Call::direct(name, ty, arguments));
    result.and(call.result(rw))
}

/// The address of a constant that holds `text` and a zero byte.
pub(crate) fn c_string(rw: &mut Rewriter<'_>, text: &[u8]) -> Value {
    // A name that follows from the text needs no word between threads.
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    let name = StringAttr::new(format!("string_{:016x}", hasher.finish()));
    let bytes = StringAttr::new([text, &[0]].concat());
    declare(rw, name, move |rw| {
        let ty = ArrayType::new(Type::i8(), bytes.as_bytes().len() as u64);
        rw.create(
            llvm::Global::build(name, *ty, Linkage::Private)
                .constant(true)
                .value(Attr::from(bytes)),
        );
    });
    rw.value(llvm::AddressOf::build(name, pointer()))
}
