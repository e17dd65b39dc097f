//! A dialect that promises an interface, and leaves the model to another crate.

use ir_core::prelude::*;
use latency::Latency;

/// The instructions of a chip.
#[dialect]
pub struct Chip;

/// Waits for some ticks.
#[op(dialect = Chip, format = "$ticks attr-dict", promises(Latency = "chip-latency"))]
pub struct Wait {
    #[attr]
    ticks: u32,
}
