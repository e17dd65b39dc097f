//! Enums and flags.

use ir_core::prelude::*;

/// The form of one period.
#[attribute(integer = I32)]
pub enum Shape {
    Sine = 0,
    Square = 1,
}
