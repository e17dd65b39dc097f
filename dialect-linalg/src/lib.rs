//! The `linalg` dialect.

use ir_core::prelude::*;

/// The `linalg` dialect.
#[dialect(name = "linalg")]
pub struct Linalg;
