//! Types.

use ir_core::prelude::*;

use super::Wave;

/// Samples at a fixed rate.
#[ty(dialect = Wave, format = "`<` $rate `>`")]
pub struct SignalType {
    rate: u32,
}
