//! `RUN` lines that hold only flags: the driver runs on the test, from the test's folder.

use std::panic::catch_unwind;
use std::path::Path;

use super::check;
use super::command::Failure;
use super::script::Line;
use crate::Tool;

/// Holds what all the runs print against the `CHECK` lines and the `.expected` file. `test` is an
/// absolute path, and `checks` its text, unless commands of the test see to its `CHECK` lines.
pub(super) fn run(test: &Path, lines: &[Line], checks: Option<&str>) -> Result<(), Failure> {
    let (folder, name) = test.parent().zip(test.file_name()).expect("a test is in a folder");
    let expected = test.with_extension("expected");
    let checks = checks.filter(|text| check::has_checks(text));
    let has_snapshot = checks.is_none() || expected.exists();

    let mut printed = String::new();
    for Line { number, text } in lines {
        let place = format!("{}:{number}", test.display());
        let Some(flags) = shlex::split(text) else {
            return Err(Failure::Misused(format!("{place}: a quote is not closed")));
        };
        let args = flags.into_iter().map(Into::into).chain([name.to_owned()]);
        let outcome = catch_unwind(|| Tool::new().in_directory(folder).run(args, ""))
            .map_err(|_| Failure::Failed(format!("{place}: the driver panicked")))?;
        // Only a snapshot can show that a run should fail, and recording a failure of
        // `--verify-diagnostics` would hide it.
        if !outcome.success && (!has_snapshot || text.contains("-verify-diagnostics")) {
            return Err(Failure::Failed(format!("{place}: the driver failed\n{}", outcome.stderr)));
        }
        printed += &(outcome.stdout + &outcome.stderr);
    }

    if let Some(checks) = checks {
        check::check(&test.display().to_string(), checks, &printed)?;
    }
    // This prints the difference, and panics.
    let compare = || expect_test::expect_file![&expected].assert_eq(&printed);
    if has_snapshot && catch_unwind(compare).is_err() {
        return Err(Failure::Failed(format!("the output differs from {}", expected.display())));
    }
    Ok(())
}
