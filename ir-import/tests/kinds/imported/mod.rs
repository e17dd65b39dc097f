//! The dialect `kinds`.

mod attributes;
mod binary;
mod constraints;
mod enums;
mod external;
mod interfaces;
mod ops;
mod patterns;
mod traits;
mod types;

pub use self::attributes::*;
pub use self::binary::*;
pub use self::constraints::*;
pub use self::enums::*;
pub use self::external::*;
pub use self::interfaces::*;
pub use self::ops::*;
pub use self::patterns::*;
pub use self::traits::*;
pub use self::types::*;

use ir_core::hooks::UnknownTypes;
use ir_core::{dialect, model};

/// The dialect `kinds`.
#[dialect]
pub struct Kinds;

// TODO(Kinds.td:11): The dialect has types that this TableGen does not define. They keep their
// text until you declare them and remove this model.
#[model]
impl UnknownTypes for Kinds {}
