//! Attributes.

use ir_core::confined::DenseArray;
use ir_core::prelude::*;
use ir_core::{Keyword, Verbatim};

use super::{Kinds, Side};

// TODO(Kinds.td:75): `banks` is optional, where its default was `kUsualBanks`.
/// `#kinds.layout`.
#[attribute(dialect = Kinds, format = "`<` struct(params) `>`")]
pub struct LayoutAttr {
    order: DenseArray<I32>,
    #[param(name = "laneCount", default = -2)]
    lane_count: i32,
    #[param(default = Side::Left)]
    side: Keyword<Side>,
    r#type: Option<StringAttr>,
    banks: Option<u32>,
}

// TODO(Kinds.td:86): Write what was C++: its extra methods.
/// `#kinds.sides`.
#[attribute(dialect = Kinds, format = "`[` $value `]`")]
pub struct SidesAttr {
    value: Array<Keyword<Side>>,
}

// TODO(Kinds.td:88): It keeps its text, since the syntax of `value` is C++. Declare `value`,
// `type`, and write a `format` or `custom_syntax`.
/// `#kinds.wide`.
#[attribute(dialect = Kinds, format = "`` custom<Verbatim>($text)")]
pub struct WideAttr {
    /// All that follows its name.
    text: String,
    #[param(self_type)]
    ty: Type,
}
