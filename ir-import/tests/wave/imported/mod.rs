//! Sound signals.

mod effect;
mod enums;
mod ops;
mod patterns;
mod types;

pub use self::effect::*;
pub use self::enums::*;
pub use self::ops::*;
pub use self::patterns::*;
pub use self::types::*;

use ir_core::dialect;

/// Sound signals.
#[dialect]
pub struct Wave;
