//! The types and attributes of other dialects that this one names.

use ir_core::prelude::*;

/// `#arith.overflow`.
#[attribute(external = "arith.overflow")]
pub struct WrapAttr;
