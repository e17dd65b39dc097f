//! What a command of a `RUN` line is given, and how it ends.

use std::collections::BTreeMap;
use std::path::Path;

pub(super) type Command = Box<dyn Fn(&mut Call<'_>) -> Result<(), Failure>>;

/// Commands by name.
pub(super) type Commands = BTreeMap<String, Command>;

/// One use of a command: its arguments and its streams.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The arguments, without the program's name.
    pub args: &'a [String],
    /// The working directory, which is the test's temporary folder.
    pub directory: &'a Path,
    /// Standard input.
    pub stdin: &'a [u8],
    /// Standard output, for the command to fill.
    pub stdout: Vec<u8>,
    /// Standard error, for the command to fill.
    pub stderr: Vec<u8>,
}

impl Call<'_> {
    /// Reads the file that an argument names, where `-` is standard input.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Failure> {
        if path == "-" {
            return Ok(self.stdin.to_vec());
        }
        std::fs::read(self.directory.join(path))
            .map_err(|cause| Failure::Misused(format!("cannot read `{path}`: {cause}")))
    }
}

/// Why a command did not succeed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// It ran and failed, as `not` and `XFAIL` may expect. The text goes to standard error.
    Failed(String),
    /// The test is wrong, as with an unknown flag. This fails it even under `not` or `XFAIL`.
    Misused(String),
}

impl Failure {
    pub(super) fn into_text(self) -> String {
        let (Self::Failed(text) | Self::Misused(text)) = self;
        text
    }

    pub(super) fn map(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Failed(text) => Self::Failed(change(text)),
            Self::Misused(text) => Self::Misused(change(text)),
        }
    }
}

/// The text of a file, without a byte-order mark and with plain newlines.
pub(super) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n")
}
