//! Ops that go one of several ways.

use ir_macros::interface;

use crate::ir::storage::{Ir, Value};
use crate::number::Int;

/// An op at which one integer decides where control goes. Where that is a constant, an analysis
/// follows only that way.
#[interface]
pub trait Conditional {
    /// The operand that decides: the first, unless this is overridden.
    fn selector(&self, ir: &Ir) -> Value {
        self.op().operands(ir)[0]
    }

    /// The position of the way that is taken, among the op's successors, or else among the
    /// [edges](super::RegionBranch::edges) from it. Unless this is overridden, it is the first for
    /// `true` and the second for `false`.
    fn choose(&self, _ir: &Ir, selector: &Int) -> usize {
        selector.is_zero().into()
    }
}
