//! Compiles IR to machine code with Cranelift, and calls it.
//!
//! ```
//! use ir_core::{Context, Ir, ParseOptions};
//! use ir_run::{Array, Engine};
//!
//! let text = "func.func @square(%x: tensor<?xf32>) -> tensor<?xf32> {
//!   %y = arith.mulf %x, %x : tensor<?xf32>
//!   return %y : tensor<?xf32>
//! }";
//! let mut ir = Ir::parse(&Context::new()?, text, "square.mlir", ParseOptions::default())?;
//! let engine = Engine::compile(&mut ir)?;
//! let squares: Array<f32> = engine.function("square")?.call(&[1.0f32, 2.0, 3.0][..])?;
//! assert_eq!(squares.data, [1.0, 4.0, 9.0]);
//! # Ok::<(), ir_core::Error>(())
//! ```
//!
//! A [`Compiler`] sets options, defines host functions and writes object files. [`main`] is the
//! `ir-run` tool, for whatever dialects are linked.
//!
//! # The way to machine code
//!
//! `prepare` bufferizes and lowers to the llvm dialect. `program` finds what the entry points reach,
//! `translate` turns each such function into Cranelift's IR, and `data` lays out the globals. `link`
//! puts the pieces into memory or into an object file. At run time, `runtime` serves the code's
//! requests, and `native` holds all that is `unsafe`.
//!
//! A failed check of `--lower-to-llvm=checked` calls `@ir_check_failed(!llvm.ptr, !llvm.ptr)`, with a
//! message and a place as C strings. An engine never runs that function's body. It leaves machine code,
//! and returns the message as an error at the call's location.

#[cfg(not(all(unix, target_pointer_width = "64", target_endian = "little")))]
compile_error!("ir-run needs a 64-bit, little-endian Unix system");

mod compiler;
mod data;
mod engine;
mod layout;
mod link;
mod native;
mod prepare;
mod program;
mod runtime;
mod tool;
mod translate;
mod values;

#[cfg(doctest)]
#[doc = include_str!("../../docs/running.md")]
mod manual {}

pub use self::compiler::Compiler;
pub use self::engine::{Engine, Function};
pub use self::tool::main;
pub use self::values::{Arguments, Array, Outputs, Scalar, View, ViewMut};
