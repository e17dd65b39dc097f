//! The `scf` dialect.

use ir_core::prelude::*;

/// The `scf` dialect.
#[dialect(name = "scf")]
pub struct Scf;
