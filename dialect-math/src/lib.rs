//! The `math` dialect.

use ir_core::prelude::*;

/// The `math` dialect.
#[dialect(name = "math")]
pub struct Math;
