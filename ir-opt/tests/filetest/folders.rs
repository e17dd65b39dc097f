//! Which files of a folder run, and how the run ends.

use std::panic::catch_unwind;
use std::path::Path;

use super::folder;

/// The message with which the run fails.
fn failure(folders: &[&Path]) -> Option<String> {
    catch_unwind(|| ir_opt::filetest::run(folders)).err().map(|panic| match panic.downcast() {
        Ok(message) => *message,
        Err(panic) => panic.downcast::<&str>().unwrap().to_string(),
    })
}

#[test]
fn each_folder_must_have_a_test() {
    let tests = folder(&[("deep/a.mlir", "// RUN: true"), ("Inputs/b.mlir", "module {}")]);
    let inputs = folder(&[("b.mlir", "module {}"), ("notes.txt", "RUN: false")]);
    assert_eq!(failure(&[tests.path()]), None);
    assert!(failure(&[tests.path(), inputs.path()]).unwrap().contains("has no `.mlir` file with"));
    assert!(failure(&[&tests.path().join("absent")]).unwrap().contains("cannot read"));
    assert!(failure(&[]).unwrap().contains("no folder"));
}

#[test]
fn all_failures_are_reported_together() {
    let tests = folder(&[
        ("a.mlir", "// RUN: false"),
        ("b.mlir", "// RUN: true"),
        ("c.mlir", "module {}"),
        ("c.expected", ""),
    ]);
    // This variable would leave the tests out.
    if std::env::var_os("FILETEST").is_none() {
        let message = failure(&[tests.path()]).unwrap();
        assert_eq!(
            ["a.mlir", "b.mlir", "c.mlir"].map(|it| message.contains(it)),
            [true, false, true]
        );
    }
}
