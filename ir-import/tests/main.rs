//! The importer as a user runs it, and the modules that it writes, at work.
//!
//! `wave/imported` and `kinds/imported` are what it makes of the TableGen beside them. They are kept
//! so that they can be tested without LLVM; `tablegen.rs` checks that they are up to date.

mod dumps;
#[path = "kinds/imported/mod.rs"]
pub mod kinds;
mod tablegen;
#[path = "wave/imported/mod.rs"]
pub mod wave;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use {dialect_arith as _, dialect_func as _};

/// Runs the importer in `folder`, and gives its output, or the message with which it exits with 1.
fn import(folder: &Path, args: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ir-import"));
    let output = command.current_dir(folder).args(args).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn files(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap()))
        .collect()
}

#[test]
fn imported_dialects_pass_their_file_tests() {
    ir_opt::filetest::run(["tests"]);
}
