//! The `func` dialect: functions, calls and returns.
//!
//! It depends on `ir-core` alone, so a dialect of your own can have functions at little cost. A
//! [`Function`] is `FunctionLike` and a [`Call`] is `CallLike`, which is all that passes know of them.

mod call;
mod function;

use ir_core::prelude::*;

pub use self::call::*;
pub use self::function::*;

/// Functions, calls and returns.
#[dialect(name = "func", trusted_syntax)]
pub struct Func;

#[model]
impl MaterializeConstant for Func {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        let (name, ty) = (value.cast::<FlatSymbolRef>()?, ty.cast::<FunctionType>()?);
        Some(rw.value(Constant::build(name, ty)))
    }
}

#[model]
impl Inlining for Func {
    fn may_inline_call(&self, call: Op, ir: &Ir, callee: Op) -> bool {
        !call.cast::<Call>(ir).is_some_and(|call| call.no_inline(ir))
            && !callee.cast::<Function>(ir).is_some_and(|callee| callee.no_inline(ir))
    }

    fn branch(&self, ir: &Ir, block: Block, operands: &[Value]) -> Option<OpState> {
        Some(dialect_cf::Branch::build(operands, block).into_state(ir))
    }
}
