//! Errors, warnings and remarks: what they hold, who receives them and how they are shown.
//!
//! A failure is a value, [`Error`], that travels up through `?`. What does not stop the work is
//! handed to [`Context::emit`](crate::Context::emit).

mod error;
mod render;
pub(crate) mod trace;

use std::fmt;

pub use error::{Error, Result};
pub use render::Sources;

use crate::data::location::Location;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Adds to another diagnostic.
    Note,
    /// Tells what was done.
    Remark,
    /// Points at something doubtful.
    Warning,
    /// Points at something wrong.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Note => "note",
            Severity::Remark => "remark",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

/// A message about a place, with notes about related places.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What it is about; unknown until someone says.
    pub location: Location,
    /// One sentence, in lower case and without a full stop.
    pub message: String,
    /// Further diagnostics of severity [`Severity::Note`].
    pub notes: Vec<Diagnostic>,
    /// Whether the message names its op already, which the place cannot tell if that is unknown.
    pub(crate) is_blamed: bool,
    pub(crate) trace: trace::Trace,
}

impl Diagnostic {
    /// A diagnostic with no place yet.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let (location, trace) = (Location::UNKNOWN, trace::Trace::here(severity));
        Self {
            severity,
            location,
            message: message.into(),
            notes: Vec::new(),
            is_blamed: false,
            trace,
        }
    }

    /// A warning with no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A remark with no place yet.
    pub fn remark(message: impl Into<String>) -> Self {
        Self::new(Severity::Remark, message)
    }

    /// Sets the place.
    pub fn at(mut self, location: Location) -> Self {
        self.location = location;
        self
    }

    /// Adds a note about `location`, which may be unknown.
    pub fn note(mut self, location: Location, message: impl Into<String>) -> Self {
        self.notes.push(Self::new(Severity::Note, message).at(location));
        self
    }
}

/// `file:line:column: severity: message`, then a line for each note. [`Sources::render`] also shows
/// the source.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Sources::new().render(self).trim_end())
    }
}
