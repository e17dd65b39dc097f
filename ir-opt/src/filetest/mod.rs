//! Tests that are `.mlir` files, written as for `lit` and `FileCheck`, and run in this process on
//! whatever dialects the test links.
//!
//! ```mlir
//! // RUN: my-opt %s --canonicalize | FileCheck %s
//!
//! // CHECK-LABEL: func @add_zero(
//! //  CHECK-SAME:     %[[X:.*]]: i32)
//! //  CHECK-NEXT:   return %[[X]]
//! func.func @add_zero(%x: i32) -> i32 {
//!   %zero = arith.constant 0 : i32
//!   %sum = arith.addi %x, %zero : i32
//!   return %sum : i32
//! }
//! ```
//!
//! ```no_run
//! // In a `#[test]`, which Cargo runs from the crate's folder:
//! ir_opt::filetest::run(["tests"]);
//! ```
//!
//! A program whose name ends in `-opt` is the driver, and [`Suite`] adds others. A line
//! `// RUN: flags`, with no program, runs the driver on the file. What that prints must satisfy the
//! file's `CHECK` lines, and equal the file of the same name that ends in `.expected`.
//!
//! | Variable | Effect |
//! |---|---|
//! | `UPDATE_EXPECT=1` | writes the `.expected` files |
//! | `FILETEST=text` | runs only the files with `text` in their path |
//!
//! The manual's page on file tests lists what `RUN` and `CHECK` lines may hold.

mod builtin;
mod check;
mod command;
mod condition;
mod script;
mod session;
mod shell;
mod snapshot;
mod suite;

use std::path::Path;

pub use command::{Call, Failure};
pub use suite::{Suite, Verdict};

/// Runs the tests in these folders, at any depth.
///
/// # Panics
/// If a test fails, after all have run; or if a folder has no test.
#[track_caller]
pub fn run(folders: impl IntoIterator<Item = impl AsRef<Path>>) {
    Suite::new().run(folders);
}

/// Takes `prefix` off `rest`, and tells whether it was there.
fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}
