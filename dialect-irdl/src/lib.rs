//! The `irdl` dialect.

use ir_core::prelude::*;

/// The `irdl` dialect.
#[dialect(name = "irdl")]
pub struct Irdl;
