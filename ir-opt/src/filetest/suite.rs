//! Finds the tests in folders, and gives each its verdict.

use std::io::Write;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::command::{Call, Commands, Failure, decode};
use super::script::{self, Line, Script};
use super::session::Session;
use super::{builtin, snapshot};
use crate::Tool;

/// What file tests may use, in the role of `lit.cfg.py`.
///
/// ```no_run
/// use ir_opt::filetest::{Failure, Suite};
///
/// Suite::new()
///     .tool("my-compiler", ir_opt::Tool::new())
///     .substitute("ROUNDTRIP", "my-opt %s | my-opt | FileCheck %s")
///     .feature("gpu")
///     .command("shout", |call| {
///         let [file] = call.args else { return Err(Failure::Misused("give one file".into())) };
///         call.stdout = call.read(file)?.to_ascii_uppercase();
///         Ok(())
///     })
///     .run(["tests"]);
/// ```
#[must_use]
pub struct Suite {
    commands: Commands,
    substitutions: Vec<(String, String)>,
    features: Vec<String>,
}

/// How a test ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Verdict {
    /// It passed, or it failed as its `XFAIL` line says.
    Passed,
    /// It did not run, because of this `REQUIRES` or `UNSUPPORTED` condition.
    Skipped(String),
    /// It failed, with this report.
    Failed(String),
}

impl Default for Suite {
    fn default() -> Self {
        let system = std::env::consts::OS.replace("macos", "darwin");
        let features = vec![format!("system-{system}")];
        Self { commands: builtin::commands(), substitutions: Vec::new(), features }
    }
}

impl Suite {
    /// A suite with the built-in commands, and a feature such as `system-linux`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the program `name` run `tool`. A name that ends in `-opt` runs [`Tool::new`] without
    /// this.
    pub fn tool(self, name: impl Into<String>, tool: Tool) -> Self {
        self.command(name, move |call| builtin::driver(tool.clone(), call))
    }

    /// Makes the program `name` call `command`, also in place of a built-in one.
    pub fn command(
        mut self,
        name: impl Into<String>,
        command: impl Fn(&mut Call<'_>) -> Result<(), Failure> + 'static,
    ) -> Self {
        self.commands.insert(name.into(), Box::new(command));
        self
    }

    /// Replaces the text `name` in commands. `value` may use `%s` and the like, and substitutions
    /// that are added later.
    pub fn substitute(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.substitutions.push((name.into(), value.into()));
        self
    }

    /// Makes `name` true in `REQUIRES`, `UNSUPPORTED` and `XFAIL` lines.
    pub fn feature(mut self, name: impl Into<String>) -> Self {
        self.features.push(name.into());
        self
    }

    /// Runs the tests in these folders, at any depth.
    ///
    /// # Panics
    /// If a test fails, after all have run; or if a folder has no test.
    #[track_caller]
    pub fn run(&self, folders: impl IntoIterator<Item = impl AsRef<Path>>) {
        let folders: Vec<_> = folders.into_iter().collect();
        assert!(!folders.is_empty(), "no folder of tests was given");
        let filter = std::env::var("FILETEST").unwrap_or_default();
        let mut failures = Vec::new();
        for folder in folders {
            let tests = tests_in(folder.as_ref()).unwrap_or_else(|message| {
                failures.push(message);
                Vec::new()
            });
            for test in tests.iter().filter(|test| test.to_string_lossy().contains(&filter)) {
                match self.run_file(test) {
                    Verdict::Passed => {}
                    // `cargo test` would swallow `eprintln!`, and a skip must be seen.
                    Verdict::Skipped(reason) => {
                        _ = writeln!(std::io::stderr(), "skipped {} ({reason})", test.display());
                    }
                    Verdict::Failed(report) => {
                        failures.push(format!("FAILED: {}\n{}", test.display(), report.trim_end()));
                    }
                }
            }
        }
        assert!(failures.is_empty(), "file tests failed:\n\n{}\n", failures.join("\n\n"));
    }

    /// Runs one test, whatever the name of its file.
    pub fn run_file(&self, test: impl AsRef<Path>) -> Verdict {
        self.verdict(test.as_ref()).unwrap_or_else(Verdict::Failed)
    }

    fn verdict(&self, test: &Path) -> Result<Verdict, String> {
        let unreadable = |cause| format!("cannot read `{}`: {cause}", test.display());
        let text = decode(&std::fs::read(test).map_err(unreadable)?);
        let test = &std::path::absolute(test).map_err(unreadable)?;
        let script = Script::parse(&text, &self.features, &self.substitutions)
            .map_err(|(line, message)| format!("{}:{line}: {message}", test.display()))?;
        if script.flags.is_empty() && script.commands.is_empty() {
            return Err("the test has no `RUN:` line".to_owned());
        }
        let has_snapshot = test.with_extension("expected").exists();
        if has_snapshot && script.flags.is_empty() && !text.contains(".expected") {
            return Err("nothing reads its `.expected` file, which needs `// RUN: flags`".into());
        }
        if let Some(reason) = script.skipped_by {
            return Ok(Verdict::Skipped(reason));
        }
        match (self.execute(test, &text, &script), script.is_expected_to_fail) {
            (Ok(()), false) | (Err(Failure::Failed(_)), true) => Ok(Verdict::Passed),
            (Ok(()), true) => Err("the test passes, but its `XFAIL:` line says it fails".into()),
            (Err(failure), _) => Err(failure.into_text()),
        }
    }

    fn execute(&self, test: &Path, text: &str, script: &Script) -> Result<(), Failure> {
        if !script.flags.is_empty() {
            snapshot::run(test, &script.flags, script.commands.is_empty().then_some(text))?;
        }
        let session = Session::new(test, &self.commands).map_err(|cause| {
            Failure::Misused(format!("cannot make a temporary folder: {cause}"))
        })?;
        for Line { number, text } in &script.commands {
            let place = |report| format!("{}:{number}: RUN: {text}\n{report}", test.display());
            session.run(text).map_err(|failure| failure.map(place))?;
        }
        Ok(())
    }
}

/// The `.mlir` files under `folder` that are meant as tests. The others are their inputs.
fn tests_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let is_test = |path: &Path| {
        // A file that cannot be read is reported when it runs.
        path.with_extension("expected").exists()
            || std::fs::read(path).map_or(true, |bytes| script::is_test(&decode(&bytes)))
    };
    let mut tests = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.map_err(|cause| format!("cannot read tests: {cause}"))?.into_path();
        if path.extension().is_some_and(|it| it == "mlir") && !path.is_dir() && is_test(&path) {
            tests.push(path);
        }
    }
    if tests.is_empty() {
        return Err(format!("`{}` has no `.mlir` file with a `RUN:` line", folder.display()));
    }
    Ok(tests)
}
