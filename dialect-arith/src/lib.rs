//! The `arith` dialect.

use ir_core::prelude::*;

/// The `arith` dialect.
#[dialect(name = "arith")]
pub struct Arith;
