//! All that a dialect is usually written with: `use ir_core::prelude::*`.

pub use crate::directives::*;
pub use crate::hooks::MaterializeConstant;
pub use crate::traits::*;
pub use crate::*;
