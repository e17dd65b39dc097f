//! The `memref` dialect: buffers, views of them, and access to their elements.
//!
//! What an op reads, writes, frees or is a view of is declared on its fields, which is where its
//! memory effects and the alias analysis get it from.

mod access;
mod alloc;
mod atomic;
mod cast;
mod constraints;
mod dma;
mod global;
mod metadata;
mod regroup;
mod scope;
mod subview;
mod view;

use ir_core::prelude::*;

pub use self::access::*;
pub use self::alloc::*;
pub use self::atomic::*;
pub use self::cast::*;
pub use self::constraints::{Alignment, RowMajor, StridedMemRef};
pub use self::dma::*;
pub use self::global::*;
pub use self::metadata::{Rank, *};
pub use self::regroup::*;
pub use self::scope::*;
pub use self::subview::*;
pub use self::view::*;

/// Ops on buffers.
#[dialect(name = "memref", trusted_syntax, requires(dialect_arith::Arith))]
pub struct MemRefDialect;

#[model]
impl MaterializeConstant for MemRefDialect {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        dialect_arith::Arith.materialize(rw, value, ty)
    }
}

#[model]
impl Inlining for MemRefDialect {}
