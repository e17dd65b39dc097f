//! Interfaces.

use ir_core::prelude::*;

/// The interface `Sized`.
#[interface(ty)]
pub trait Sized {
    /// How many bits it takes.
    fn bits(&self) -> u32;
}

/// The interface `Cheap`.
#[interface]
pub trait Cheap {}

// TODO(Kinds.td:42): Declare the method `getPlan`, whose types are C++.
/// The interface `Costly`.
#[interface]
pub trait Costly: Cheap {
    /// `match`.
    fn r#match(&self, ir: &Ir, r#type: Type) -> Vec<Value>;
}
