//! The one error type, and the macros that return it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Diagnostic, Severity};
use crate::data::location::Location;

/// The result of anything that can fail.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A failure: a boxed [`Diagnostic`], to which it derefs.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
#[must_use]
pub struct Error(Box<Diagnostic>);

impl Error {
    /// An error with no place yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, message).into()
    }

    /// Sets the place.
    pub fn at(mut self, location: Location) -> Self {
        self.location = location;
        self
    }

    /// Sets the place unless the error has one.
    pub fn or_at(self, location: Location) -> Self {
        if self.location.is_unknown() { self.at(location) } else { self }
    }

    /// Adds a note about `location`, which may be unknown.
    pub fn note(self, location: Location, message: impl Into<String>) -> Self {
        self.0.note(location, message).into()
    }

    /// Puts `prefix` in front of the message, as it is.
    pub fn prefixed(mut self, prefix: impl fmt::Display) -> Self {
        self.message = format!("{prefix}{}", self.message);
        self
    }
}

impl Deref for Error {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.0
    }
}

/// The same as `Display`, so that `unwrap` and `fn main() -> Result` are readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        *error.0
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Returns an [`Error`] whose message is formatted as by `format!`.
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => {
        return ::core::result::Result::Err($crate::Error::new(::std::format!($($message)+)))
    };
}

/// Returns an [`Error`] unless the condition holds. The message is formatted only then.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => $crate::bail!($($message)+),
        }
    };
}
