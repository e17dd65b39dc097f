//! The `index` dialect: arithmetic on integers whose width, 32 or 64 bits, the target decides.
//!
//! A constant has 64 bits, of which a 32-bit target keeps the low half. An op folds only where the
//! result is right for both, and the interpreter computes with 64 bits.

mod binary;
mod cast;
mod compare;
mod constant;
mod ranges;

use ir_core::prelude::*;

// The prelude has an `And` and an `Or` too, so a glob would not export these.
pub use self::binary::{And, Or, *};
pub use self::cast::*;
pub use self::compare::*;
pub use self::constant::*;

/// The `index` dialect.
#[dialect(name = "index")]
pub struct IndexDialect;

/// What a 32-bit target has for `value`.
fn low_half(value: &Int) -> Int {
    value.resize_signed(32)
}

#[model]
impl Inlining for IndexDialect {}
