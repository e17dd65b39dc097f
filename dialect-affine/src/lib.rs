//! The `affine` dialect.

use ir_core::prelude::*;

/// The `affine` dialect.
#[dialect(name = "affine")]
pub struct Affine;
