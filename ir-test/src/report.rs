//! What a self-test has reached, or why it has failed.

use std::collections::BTreeSet;
use std::fmt;

use crate::generate::Catalog;
use crate::text::FILE;

/// What a self-test that has passed has reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How many programs were tried.
    pub programs: usize,
    /// How many of them were defined for some input.
    pub programs_run: usize,
    /// How many more were [left out](crate::SelfTest::skipping).
    pub programs_skipped: usize,
    /// The dialect's ops that were in no program.
    pub ops_not_built: BTreeSet<String>,
    /// Those that were never run. Only their text was tested.
    pub ops_not_run: BTreeSet<String>,
    /// The canonicalization patterns for its ops that never applied.
    pub patterns_not_applied: BTreeSet<String>,
}

impl Report {
    pub(crate) fn expecting(catalog: &Catalog<'_>) -> Self {
        let ops: BTreeSet<String> = catalog.kinds.iter().map(|kind| kind.name().into()).collect();
        let patterns = catalog.patterns.iter().map(|(name, _)| name.to_string()).collect();
        Self {
            programs: 0,
            programs_run: 0,
            programs_skipped: 0,
            ops_not_built: ops.clone(),
            ops_not_run: ops,
            patterns_not_applied: patterns,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} programs passed, of which {} could be run",
            self.programs, self.programs_run
        )?;
        if self.programs_skipped > 0 {
            write!(f, "; {} were skipped", self.programs_skipped)?;
        }
        let lists = [
            ("ops that were never built", self.ops_not_built.clone()),
            ("ops that were built but never run", &self.ops_not_run - &self.ops_not_built),
            ("patterns that never applied", self.patterns_not_applied.clone()),
        ];
        for (what, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            write!(f, "\n{what}: {}", Vec::from_iter(names).join(", "))?;
        }
        Ok(())
    }
}

/// Why a self-test has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The seed of the program, unless the test could not be run at all.
    pub seed: Option<u64>,
    /// What is wrong.
    pub message: String,
    /// The smallest program that was found to show it.
    pub program: String,
}

impl Failure {
    pub(crate) fn unready(message: &str) -> Self {
        Self { seed: None, message: message.into(), program: String::new() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, message, program } = self;
        let Some(seed) = seed else { return f.write_str(message) };
        write!(
            f,
            "{message}\n\n{FILE}, shrunk from that of `.seeds({seed}..{})`:\n{program}",
            seed + 1
        )
    }
}

impl std::error::Error for Failure {}
