//! `--convert-func-to-llvm` and `--llvm-request-c-wrappers`.

mod convention;
mod wrapper;

use dialect_func::{Call, CallIndirect, Constant, Function, Return};
use dialect_llvm::{self as llvm, Linkage, Llvm};
use ir_core::prelude::*;
use ir_core::{ConversionPattern, UnrealizedConversionCast as Cast};

pub(crate) use self::convention::Convention;
use self::wrapper::{EMIT_C_INTERFACE, add_c_interface};
use crate::cf::convert_arguments;
use crate::convert::{self, IndexBitwidth, patterns};
use crate::types::pointer;

/// Lowers functions, calls and returns to the llvm dialect, with MLIR's calling convention.
#[pass(on = Module, creates(Llvm))]
#[non_exhaustive]
pub struct ConvertFuncToLlvm {
    /// Passes a memref, whose type must state its whole layout, as the address of its elements.
    pub use_bare_ptr_memref_call_conv: bool,
    /// The width of an `index`.
    pub index_bitwidth: IndexBitwidth,
}

impl Pass for ConvertFuncToLlvm {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        convert::to_llvm(patterns(self.use_bare_ptr_memref_call_conv), op, ir, state)
    }
}

/// Asks `--convert-func-to-llvm` for a `_mlir_ciface_` wrapper of each function.
#[pass(on = Function, creates(Llvm))]
pub struct LlvmRequestCWrappers;

impl Pass for LlvmRequestCWrappers {
    fn run(&self, function: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        function.set_attr(ir, EMIT_C_INTERFACE, UnitAttr::new());
        Ok(())
    }
}

pub(crate) fn patterns(has_bare_pointers: bool) -> Vec<ConversionPattern> {
    let default =
        if has_bare_pointers { Convention::BarePointers } else { Convention::Descriptors };
    patterns![
        ConversionPattern::new("function", move |op, rw| function(op, rw, default)),
        ConversionPattern::new("call", move |op, rw| call(op, rw, default)),
        ConversionPattern::new("call_indirect", move |op, rw| call_indirect(op, rw, default)),
        ConversionPattern::new("return", move |op, rw| leave(op, rw, default)),
        constants,
        crate::descriptor::lower_cast,
    ]
}

rules! {
    conversion = constants;

    function_address: Constant { value } => llvm::AddressOf(value, pointer());
}

fn function(op: Function, rw: &mut Converter<'_>, default: Convention) -> Option<()> {
    let (convention, signature) = (default.of(Some(*op), rw), op.function_type(rw));
    let ty = convention.function_type(rw, signature)?;
    let is_variadic = op.attr(rw, "func.varargs").and_then(Attr::cast::<bool>) == Some(true);
    let linkage = op.attr(rw, "llvm.linkage").and_then(Attr::cast::<Linkage>);
    let new = llvm::Function::build(op.sym_name(rw), if is_variadic { ty.variadic() } else { ty })
        .linkage(linkage.unwrap_or(Linkage::External))
        .sym_visibility(op.sym_visibility(rw))
        .no_inline(op.no_inline(rw));
    let attrs = op.discardable_attrs(rw).iter().filter(|entry| {
        !matches!(entry.name.as_bytes(), b"func.varargs" | b"llvm.linkage" | b"llvm.readnone")
    });
    let new = attrs.fold(new.into_state(rw), |new, entry| new.attr(entry.name, entry.value));
    let new: llvm::Function = rw.create(new).cast(rw)?;

    // Attributes stay with what is still one value.
    let kept = |(index, &ty): (usize, &Type)| match convention.argument_types(ty).len() {
        1 => vec![op.argument_attrs(rw, index)],
        count => vec![&[][..]; count],
    };
    let argument_attrs: Vec<_> = signature.inputs().iter().enumerate().flat_map(kept).collect();
    new.set_argument_attrs(rw, &argument_attrs);
    if signature.results().len() == 1 {
        let attrs = op.result_attrs(rw, 0);
        new.set_result_attrs(rw, &[attrs]);
    }

    if let Some(entry) = rw.move_blocks(op.regions(rw)[0], new.regions(rw)[0], None) {
        receive_arguments(rw, entry, convention);
        // Any other block is converted with the branches that lead to it.
        let blocks = new.regions(rw)[0].blocks(rw).skip(1);
        let unreachable: Vec<Block> =
            blocks.filter(|block| block.branches(rw).len() == 0).collect();
        unreachable.into_iter().for_each(|block| convert_arguments(rw, block));
    }
    if op.attr(rw, EMIT_C_INTERFACE).is_some() && convention == Convention::Descriptors {
        if is_variadic {
            return rw.fail(Error::new("takes any number of arguments, so it has no C interface"));
        }
        add_c_interface(rw, new, signature.inputs());
    }
    rw.erase(op);
    Some(())
}

fn receive_arguments(rw: &mut Rewriter<'_>, entry: Block, convention: Convention) {
    let (old, start) = (entry.arguments(rw).to_vec(), InsertPoint::start(rw, entry));
    let rw = &mut rw.at(start);
    for &argument in &old {
        let (ty, location) = (argument.ty(rw), argument.location(rw));
        let types = convention.argument_types(ty).into_iter();
        let new: Vec<Value> = types.map(|ty| entry.add_argument(rw, ty, location)).collect();
        let value = match convention.receive(rw, ty, &new)[..] {
            _ if !argument.is_used(rw) => continue,
            [same] if same.ty(rw) == ty => same,
            ref values => rw.value(Cast::build(values, &[ty])),
        };
        rw.replace_uses(argument, value);
    }
    entry.erase_arguments(rw, |index| index < old.len());
}

fn call(op: Call, rw: &mut Converter<'_>, default: Convention) -> Option<()> {
    let (name, arguments) = (op.callee(rw), op.arguments(rw).to_vec());
    let callee = op.resolve_symbol(rw, name);
    let is_variadic = callee
        .and_then(|it| it.cast::<llvm::Function>(rw))
        .is_some_and(|it| it.function_type(rw).is_variadic());
    replace_call(*op, rw, default.of(callee, rw), &arguments, |ty, arguments| {
        llvm::Call::direct(name, if is_variadic { ty.variadic() } else { ty }, arguments)
    })
}

fn call_indirect(op: CallIndirect, rw: &mut Converter<'_>, convention: Convention) -> Option<()> {
    let (address, arguments) = (op.callee(rw), op.arguments(rw).to_vec());
    let address = rw.converted_one(address)?;
    replace_call(*op, rw, convention, &arguments, |ty, arguments| {
        llvm::Call::indirect(address, ty, arguments)
    })
}

fn replace_call(
    op: Op,
    rw: &mut Converter<'_>,
    convention: Convention,
    arguments: &[Value],
    build: impl FnOnce(llvm::FuncType, &[Value]) -> llvm::CallBuilder,
) -> Option<()> {
    let inputs: Vec<Type> = arguments.iter().map(|argument| argument.ty(rw)).collect();
    let signature = FunctionType::new(&inputs, &Vec::from_iter(op.result_types(rw)));
    let ty = convention.function_type(rw, signature)?;
    let mut passed = Vec::new();
    for (&argument, ty) in arguments.iter().zip(inputs) {
        let values = rw.converted(argument);
        passed.extend(convention.pass(rw, ty, values));
    }
    let returned = rw.create(build(ty, &passed)).result(rw);
    let results = returned.map(|returned| convention.take(rw, op, returned));
    rw.replace_groups(op, &results.unwrap_or_default());
    Some(())
}

fn leave(op: Return, rw: &mut Converter<'_>, default: Convention) -> Option<()> {
    let function = op.parent_op(rw).filter(|it| it.is::<llvm::Function>(rw))?;
    let results = op.values(rw).to_vec();
    let returned = default.of(Some(function), rw).give(rw, &results);
    rw.replace_with(op, llvm::Return::build().value(returned));
    Some(())
}
