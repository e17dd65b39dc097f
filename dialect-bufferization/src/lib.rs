//! The `bufferization` dialect.

use ir_core::prelude::*;

/// The `bufferization` dialect.
#[dialect(name = "bufferization")]
pub struct Bufferization;
