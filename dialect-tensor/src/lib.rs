//! The `tensor` dialect: making tensors, and taking them apart.
//!
//! Its ops are declared here with their text, meaning and patterns. The models that turn them into
//! those of `memref` are in `dialect-bufferization`.

mod cast;
mod concat;
mod create;
mod element;
mod extract_slice;
mod gather;
mod insert_slice;
mod pad;
mod reshape;
mod size;

use ir_core::prelude::*;

pub use self::cast::*;
pub use self::concat::*;
pub use self::create::*;
pub use self::element::*;
pub use self::extract_slice::*;
pub use self::gather::*;
pub use self::insert_slice::*;
pub use self::pad::*;
pub use self::reshape::*;
pub use self::size::{Rank, *};

/// Ops on tensors, whatever their elements are.
#[dialect(name = "tensor", trusted_syntax, requires(dialect_arith::Arith))]
pub struct TensorDialect;

#[model]
impl MaterializeConstant for TensorDialect {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        dialect_arith::Arith.materialize(rw, value, ty)
    }
}

#[model]
impl Inlining for TensorDialect {}
