//! The `vector` dialect: ops on vectors of any rank, and transfers between vectors and memory.

mod bufferize;
mod constraint;
mod construct;
mod contract;
mod element;
mod mask;
mod memory;
mod print;
mod reduce;
mod reshape;
mod slice;
mod tile;
mod transfer;
mod view;

use dialect_arith::Arith;
use ir_core::prelude::*;

pub use self::constraint::*;
pub use self::construct::*;
pub use self::contract::*;
pub use self::element::*;
pub use self::mask::*;
pub use self::memory::*;
pub use self::print::*;
pub use self::reduce::*;
pub use self::reshape::*;
pub use self::slice::*;
pub use self::transfer::*;
pub use self::view::*;

/// Operations on vectors of any rank, and between vectors and memory.
#[dialect(name = "vector", trusted_syntax, requires(Arith, dialect_ub::Ub))]
pub struct VectorDialect;

#[model]
impl MaterializeConstant for VectorDialect {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        Arith.materialize(rw, value, ty)
    }
}

#[model]
impl Inlining for VectorDialect {}
