//! The `tensor` dialect.

use ir_core::prelude::*;

/// The `tensor` dialect.
#[dialect(name = "tensor")]
pub struct TensorDialect;
