//! Ops that call a function.

use std::ops::Range;

use crate::{Ir, Op, SymbolRefAttr, Value, interface};

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The function with this name.
    Symbol(SymbolRefAttr),
    /// Whichever function this value is.
    Value(Value),
}

/// An op that calls a function, and whose results are the function's.
#[interface]
pub trait CallLike {
    /// What it calls.
    fn target(&self, ir: &Ir) -> Callee;

    /// Which of its operands are the arguments: all, unless this is overridden.
    fn argument_range(&self, ir: &Ir) -> Range<usize> {
        0..self.op().operands(ir).len()
    }

    /// The op that it calls, if it names one.
    fn resolve(&self, ir: &Ir) -> Option<Op> {
        match self.target(ir) {
            Callee::Symbol(name) => self.op().resolve_symbol(ir, name),
            Callee::Value(_) => None,
        }
    }
}
