//! The `vector` dialect.

use ir_core::prelude::*;

/// The `vector` dialect.
#[dialect(name = "vector")]
pub struct VectorDialect;
