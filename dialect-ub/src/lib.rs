//! The `ub` dialect.

use ir_core::prelude::*;

/// The `ub` dialect.
#[dialect(name = "ub")]
pub struct Ub;
