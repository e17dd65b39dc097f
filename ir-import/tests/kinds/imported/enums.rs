//! Enums and flags.

use ir_core::prelude::*;

use super::Kinds;

/// Where to turn.
#[attribute(dialect = Kinds, format = "$value")]
#[repr(u64)]
pub enum Side {
    Left = 0,
    /// `a "b" '''`.
    #[case(name = "a \"b\"\n```")]
    SelfCase = 1,
    #[case(name = "Back")]
    Back = 4294967295,
}

/// What is allowed.
#[attribute(integer = I32, flags, separator = "|", quoted)]
pub enum Access {
    None = 0,
    Load = 1,
    Store = 0x10,
}
