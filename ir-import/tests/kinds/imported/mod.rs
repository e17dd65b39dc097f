//! The dialect `kinds`.

#![allow(dead_code, reason = "a program may use only a part of a dialect")]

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

#[allow(unused_imports)]
pub use self::{
    attributes::*, binary::*, constraints::*, enums::*, external::*, interfaces::*, ops::*,
    patterns::*, traits::*, types::*,
};

use ir_core::hooks::UnknownTypes;
use ir_core::{dialect, model};

/// The dialect `kinds`.
#[dialect]
pub struct Kinds;

// TODO(Kinds.td:11): The dialect has types that this TableGen does not define. They keep their
// text until you declare them and remove this model.
#[model]
impl UnknownTypes for Kinds {}
