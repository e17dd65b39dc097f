//! The `index` dialect.

use ir_core::prelude::*;

/// The `index` dialect.
#[dialect(name = "index")]
pub struct IndexDialect;
