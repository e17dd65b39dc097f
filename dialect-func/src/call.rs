//! Calls, and functions as values.

use std::ops::Range;

use ir_core::OpDef;
use ir_core::prelude::*;

use crate::{Func, Function};

/// Calls a function of the same symbol table by its name.
#[op(
    dialect = Func,
    format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)",
)]
pub struct Call {
    #[attr]
    callee: FlatSymbolRef,
    #[operand]
    arguments: Vec<AnyType>,
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
    /// Keeps the function's body out of this place.
    #[attr]
    no_inline: Unit,
    #[result]
    outputs: Vec<AnyType>,
}

#[model]
impl CallLike for Call {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Symbol(Self::CALLEE.reference(**self, ir))
    }

    fn may_call(&self, kind: &OpDef) -> bool {
        kind == Function::DEF
    }
}

/// Calls a function that is a value.
#[op(dialect = Func, format = "$callee `(` $arguments `)` attr-dict `:` type($callee)")]
pub struct CallIndirect {
    #[operand]
    callee: FunctionType,
    #[operand(ty = callee.inputs().to_vec())]
    arguments: Vec<AnyType>,
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
    #[result(ty = callee.results().to_vec())]
    outputs: Vec<AnyType>,
}

rules! {
    canonicalize = Func;
    call_directly: CallIndirect(Constant { value }, arguments) { callee_type }
        => Call(value, &arguments, callee_type.results());
}

#[model]
impl CallLike for CallIndirect {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Value(self.callee(ir))
    }

    fn argument_range(&self, ir: &Ir) -> Range<usize> {
        Self::ARGUMENTS.range(**self, ir)
    }
}

/// The named function, as a value.
#[op(
    dialect = Func,
    format = "attr-dict $value `:` type($function)",
    traits(ConstantLike),
    verify = Constant::verify_type,
)]
pub struct Constant {
    #[attr]
    value: FlatSymbolRef,
    #[result(print_as = "f")]
    function: FunctionType,
}

impl Constant {
    fn verify_type(self, ir: &Ir) -> Result {
        let name = Self::VALUE.reference(*self, ir);
        let Some(function) = self.resolve_symbol(ir, name).and_then(|op| op.cast::<Function>(ir))
        else {
            bail!("names {name}, which is no function in its symbol table");
        };
        let (expected, found) = (function.function_type(ir), self.function_type(ir));
        ensure!(found == expected, "must have the function's type {expected}, found {found}");
        Ok(())
    }
}
