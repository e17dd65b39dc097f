//! MLIR's model in plain Rust.

extern crate self as ir_core;

pub mod number;
pub mod stack;

/// What generated code names. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use linkme;
}
