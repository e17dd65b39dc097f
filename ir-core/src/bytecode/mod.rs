//! MLIR's bytecode, in versions 0 to 6. The format is at <https://mlir.llvm.org/docs/BytecodeFormat>.
//!
//! A file is a list of sections. All but one are tables: of strings, of dialects and op names, of
//! attributes and types, of properties, and of resources. The IR section refers to them by index.
//! `format.rs` has the numbers that both directions share, and `properties.rs` the order of an op's
//! properties.

mod format;
mod properties;
mod read;
mod write;

pub use self::write::{Bytecode, BytecodeOptions};
