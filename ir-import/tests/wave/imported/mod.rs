//! Sound signals.

#![allow(dead_code, reason = "a program may use only a part of a dialect")]

mod effect;
mod enums;
mod ops;
mod patterns;
mod types;

#[allow(unused_imports)]
pub use self::{effect::*, enums::*, ops::*, patterns::*, types::*};

use ir_core::dialect;

/// Sound signals.
#[dialect]
pub struct Wave;
