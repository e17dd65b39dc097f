//! The `memref` dialect.

use ir_core::prelude::*;

/// The `memref` dialect.
#[dialect(name = "memref")]
pub struct MemRefDialect;
