//! A function, and the op that leaves it.

use ir_core::prelude::*;

use crate::Func;

/// A named function. Without a body it declares one that is defined elsewhere.
#[op(
    dialect = Func,
    name = "func",
    format = "custom<FunctionHeader>($sym_visibility, $sym_name, $function_type, $arg_attrs, $res_attrs)
              attr-dict-with-keyword ($body^)?",
    traits(Symbol, IsolatedFromAbove, AffineScope, AutomaticAllocationScope),
    default_dialect = Func,
)]
pub struct Function {
    #[attr]
    sym_name: SymbolName,
    #[attr]
    function_type: TypeOf<FunctionType>,
    #[attr]
    sym_visibility: Option<StringAttr>,
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
    /// Keeps its body out of its callers.
    #[attr]
    no_inline: Unit,
    #[region]
    body: Option<Region>,
}

#[model]
impl FunctionLike for Function {
    fn signature(&self, ir: &Ir) -> FunctionType {
        self.function_type(ir)
    }
}

/// Ends the function around it, with these results.
#[op(
    dialect = Func,
    format = "attr-dict ($values^ `:` type($values))?",
    traits(Pure, ReturnLike, HasParent<Function>),
)]
pub struct Return {
    #[operand]
    values: Vec<AnyType>,
}
