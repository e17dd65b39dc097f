//! Functions, calls and returns.

mod call;
mod function;

use ir_core::prelude::*;

pub use self::call::*;
pub use self::function::*;

/// Functions, calls and returns.
#[dialect(name = "func")]
pub struct Func;

#[model]
impl MaterializeConstant for Func {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        let (name, ty) = (value.cast::<FlatSymbolRef>()?, ty.cast::<FunctionType>()?);
        Some(rw.value(Constant::build(name, ty)))
    }
}
