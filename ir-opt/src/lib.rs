//! A command-line driver with `mlir-opt`'s flags, for whatever dialects and passes are linked.
//!
//! A tool for your own dialect is one function:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     ir_opt::main()
//! }
//! ```
//!
//! [`Tool`] runs the same driver on other streams or on another registry. The module `filetest`,
//! behind the default feature of that name, runs it on a folder of `.mlir` tests.

mod actions;
mod bytecode;
mod chunk;
#[doc(hidden)]
pub mod consume;
mod emit;
mod expectation;
#[cfg(feature = "filetest")]
pub mod filetest;
mod flags;
mod input;
mod interpret;
#[cfg(feature = "standard-dialects")]
mod irdl;
mod job;
mod passes;
#[cfg(feature = "testing")]
mod reduce;
mod reproducer;
#[cfg(feature = "standard-dialects")]
mod standard;
mod tool;

#[cfg(feature = "testing")]
pub use reduce::reduce;
pub use tool::{Outcome, Tool};

/// Runs the driver on this process's arguments and streams, as the last thing the process does.
pub fn main() -> std::process::ExitCode {
    Tool::new().main()
}
