//! Ops that call a function.

use std::ops::Range;

use ir_macros::interface;

use super::FunctionLike;
use super::edge::check_compatible;
use crate::bail;
use crate::data::attrs::SymbolRefAttr;
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::storage::{Ir, Op, Value};

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The function with this name.
    Symbol(SymbolRefAttr),
    /// Whichever function this value is.
    Value(Value),
}

/// An op that calls a function, and whose results are the function's. The verifier checks that
/// a name is that of a [`FunctionLike`] op, and the types against its signature.
#[interface]
pub trait CallLike {
    /// What it calls.
    fn target(&self, ir: &Ir) -> Callee;

    /// Which of its operands are the arguments: all, unless this is overridden.
    fn argument_range(&self, ir: &Ir) -> Range<usize> {
        0..self.op().operands(ir).len()
    }

    /// Whether it may call a function of this kind: any, unless this is overridden.
    fn may_call(&self, _kind: &OpDef) -> bool {
        true
    }

    /// Whether a value of type `from` may be passed or returned where one of another type, `to`, is
    /// expected: never, unless this is overridden. The inliner then needs a cast.
    fn are_compatible(&self, _from: Type, _to: Type) -> bool {
        false
    }

    /// The op that it calls, if it names one.
    fn resolve(&self, ir: &Ir) -> Option<Op> {
        match self.target(ir) {
            Callee::Symbol(name) => self.op().resolve_symbol(ir, name),
            Callee::Value(_) => None,
        }
    }
}

pub(crate) fn verify(call: &dyn CallLike, ir: &Ir) -> Result {
    let Callee::Symbol(name) = call.target(ir) else { return Ok(()) };
    let callee = call.resolve(ir).filter(|op| call.may_call(op.def(ir)));
    let Some(function) = callee.and_then(|op| op.interface::<dyn FunctionLike>(ir)) else {
        bail!("names {name}, which is no function in its symbol table");
    };
    let (op, signature) = (call.op(), function.signature(ir));
    let arguments = op.operands(ir)[call.argument_range(ir)].iter().map(|value| value.ty(ir));
    let (inputs, results) =
        (signature.inputs().iter().copied(), signature.results().iter().copied());
    check_compatible("its arguments", arguments, inputs, |from, to| call.are_compatible(from, to))?;
    check_compatible("its results", op.result_types(ir), results, |to, from| {
        call.are_compatible(from, to)
    })
}
