//! The `cf` dialect.

use ir_core::prelude::*;

/// The `cf` dialect.
#[dialect(name = "cf")]
pub struct Cf;
