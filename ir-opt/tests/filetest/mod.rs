//! The file-test harness, tried on tests that are written to temporary folders.

mod checks;
mod folders;
mod run_lines;

use ir_opt::filetest::{Suite, Verdict};
use tempfile::TempDir;

/// A folder with these files. Its name has characters that mean something in a command.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::with_prefix("it's 100%s & more").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Runs the first of `files`.
fn run(suite: &Suite, files: &[(&str, &str)]) -> Verdict {
    suite.run_file(folder(files).path().join(files[0].0))
}

#[track_caller]
fn assert_fails(verdict: Verdict, part: &str) {
    let Verdict::Failed(report) = verdict else {
        panic!("{verdict:?}, not a failure with {part:?}")
    };
    assert!(report.contains(part), "no {part:?} in:\n{report}");
}
