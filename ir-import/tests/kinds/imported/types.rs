//! Types.

use ir_core::Verbatim;
use ir_core::prelude::*;

use super::Kinds;

/// `!kinds.token`.
#[ty(dialect = Kinds)]
pub struct TokenType;

// TODO(Kinds.td:58): Implement `Sized`.
/// `!kinds.box`.
#[ty(dialect = Kinds, format = "`<` $value_type `>`")]
pub struct BoxType {
    #[param(name = "valueType")]
    value_type: Type,
}

// TODO(Kinds.td:64): Implement `ShapedType`.
/// `!kinds.tile`.
#[ty(dialect = Kinds, format = "`<` $element_type `>`")]
pub struct TileType {
    #[param(name = "elementType")]
    element_type: Type,
}

// TODO(Kinds.td:70): It keeps its text, since its syntax is C++. Declare `inputs`, and write a
// `format` or `custom_syntax`.
/// `!kinds.fn`.
#[ty(dialect = Kinds, name = "fn", format = "`` custom<Verbatim>($text)")]
pub struct KindsFunctionType {
    /// All that follows its name.
    text: String,
}
