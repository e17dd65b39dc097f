//! Tests that are `.mlir` files, run in this process on whatever dialects the test links.
//!
//! A test starts with one or more lines `// RUN: flags`. The driver is run on the file once for
//! each, from the file's folder. What it prints, standard output and then diagnostics, must equal
//! the file of the same name that ends in `.expected`. A `.mlir` file with neither is not a test.
//!
//! ```no_run
//! // In a `#[test]`, which Cargo runs from the crate's folder:
//! ir_opt::filetest::run(["tests"]);
//! ```
//!
//! | Variable | Effect |
//! |---|---|
//! | `UPDATE_EXPECT=1` | writes the `.expected` files |
//! | `FILETEST=text` | runs only the files with `text` in their path |

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Tool;
use crate::input::Input;

/// Runs the tests in these folders, at any depth.
///
/// # Panics
/// If a test fails, after all have run; or if there is none.
pub fn run(folders: impl IntoIterator<Item = impl AsRef<Path>>) {
    let entries = folders.into_iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let mut files: Vec<PathBuf> =
        entries.map(|entry| entry.expect("a test folder cannot be read").into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "mlir"));
    assert!(!files.is_empty(), "the test folders hold no .mlir file");

    let filter = std::env::var("FILETEST").unwrap_or_default();
    let mut failed = Vec::new();
    for file in files.iter().filter(|file| file.to_string_lossy().contains(&filter)) {
        if catch_unwind(|| check(file)).is_err() {
            println!("FAILED: {}\n", file.display());
            failed.push(file.display().to_string());
        }
    }
    assert!(failed.is_empty(), "these file tests failed:\n{}", failed.join("\n"));
}

fn check(file: &Path) {
    let file = std::path::absolute(file).expect("a test has a path");
    let (folder, name) = file.parent().zip(file.file_name()).expect("a test is in a folder");
    let expected = file.with_extension("expected");
    let input = Input::open(folder, name.as_ref()).expect("a test is readable");
    let text = input.text().expect("a test is text");
    let commands: Vec<_> = text.lines().map_while(|line| line.strip_prefix("// RUN:")).collect();
    if commands.is_empty() {
        assert!(!expected.exists(), "the test must start with `// RUN: flags`");
        return;
    }

    let mut printed = String::new();
    for command in commands {
        let flags = shlex::split(command).expect("the RUN line has an unclosed quote");
        let args = flags.into_iter().map(Into::into).chain([name.to_owned()]);
        let outcome = Tool::new().in_directory(folder).run(args, "");
        // Recording such a failure as the expected output would hide it.
        let is_broken = !outcome.success && command.contains("-verify-diagnostics");
        assert!(!is_broken, "{}", outcome.stderr);
        printed += &(outcome.stdout + &outcome.stderr);
    }
    expect_test::expect_file![expected].assert_eq(&printed);
}
