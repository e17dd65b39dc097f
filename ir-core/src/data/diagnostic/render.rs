//! Shows a diagnostic as `file:line:column: severity: message`, over its line of source and a caret.

use std::cell::OnceCell;
use std::fmt::Write;

use super::{Diagnostic, Severity};
use crate::data::location::{FileRange, Location, LocationKind};

/// How many bytes of a line are shown on either side of the caret. A line of weights has millions.
const REACH: usize = 160;

/// How many callers of a call site are shown.
const CALLERS: usize = 10;

/// The files that locations may point into. A location in any other file is shown without source.
#[derive(Default)]
pub struct Sources<'s> {
    files: Vec<File<'s>>,
    colored: bool,
}

struct File<'s> {
    name: &'s str,
    text: &'s [u8],
    line_starts: OnceCell<Vec<usize>>,
}

impl<'s> Sources<'s> {
    /// No files, and no colour.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the file that locations call `name`.
    #[must_use]
    pub fn with_file(mut self, name: &'s str, text: &'s str) -> Self {
        self.files.push(File { name, text: text.as_bytes(), line_starts: OnceCell::new() });
        self
    }

    /// Sets whether to use a terminal's colours.
    #[must_use]
    pub fn colored(mut self, colored: bool) -> Self {
        self.colored = colored;
        self
    }

    /// The diagnostic and its notes, as whole lines.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let mut out = String::new();
        self.entry(&mut out, diagnostic.severity, diagnostic.location, &diagnostic.message, true);
        let callers = std::iter::successors(caller(diagnostic.location), |&callee| caller(callee));
        for location in callers.take(CALLERS).filter(|location| location.file_range().is_some()) {
            self.entry(&mut out, Severity::Note, location, "called from here", true);
        }
        let mut shown = diagnostic.location;
        for note in &diagnostic.notes {
            self.entry(
                &mut out,
                note.severity,
                note.location,
                &note.message,
                note.location != shown,
            );
            shown = note.location;
        }
        out
    }

    fn entry(&self, out: &mut String, severity: Severity, at: Location, text: &str, quote: bool) {
        let color = match severity {
            Severity::Error => "\x1b[1;31m",
            Severity::Warning => "\x1b[1;35m",
            Severity::Remark | Severity::Note => "\x1b[1;36m",
        };
        let [color, bold, plain] =
            if self.colored { [color, "\x1b[1m", "\x1b[0m"] } else { [""; 3] };
        let range = at.file_range();
        let place = match (range, at.kind()) {
            (Some(FileRange { file, line, column, .. }), _) => {
                format!("{}:{line}:{column}: ", String::from_utf8_lossy(file.as_bytes()))
            }
            (None, LocationKind::Name { name, .. }) => format!("{name}: "),
            (None, _) => String::new(),
        };
        let _ = writeln!(out, "{bold}{place}{color}{severity}:{plain} {bold}{text}{plain}");
        if let Some((before, after)) = range.filter(|_| quote).and_then(|range| self.excerpt(range))
        {
            // Tabs stay tabs, so that the caret lines up however wide they are.
            let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
            let _ = writeln!(out, "{before}{after}\n{indent}{color}^{plain}");
        }
    }

    /// The text of a line before and after a place.
    fn excerpt(&self, range: FileRange) -> Option<(String, String)> {
        let file = self.files.iter().find(|file| file.name.as_bytes() == range.file.as_bytes())?;
        let line = file.line(range.line)?;
        let (before, after) =
            line.split_at((range.column.saturating_sub(1) as usize).min(line.len()));
        let (start, end) = (before.len().saturating_sub(REACH), after.len().min(REACH));
        let dots = |clipped: bool| if clipped { "..." } else { "" };
        Some((
            format!("{}{}", dots(start > 0), printable(&before[start..])),
            format!("{}{}", printable(&after[..end]), dots(end < after.len())),
        ))
    }
}

impl File<'_> {
    fn line(&self, number: u32) -> Option<&[u8]> {
        let starts = self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text).map(|newline| newline + 1);
            std::iter::once(0).chain(later).collect()
        });
        let start = *starts.get((number as usize).checked_sub(1)?)?;
        let end = starts.get(number as usize).map_or(self.text.len(), |next| next - 1);
        let line = &self.text[start..end];
        Some(line.strip_suffix(b"\r").unwrap_or(line))
    }
}

/// The text without control characters, which would garble a terminal.
fn printable(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

fn caller(mut location: Location) -> Option<Location> {
    loop {
        match location.kind() {
            LocationKind::CallSite { caller, .. } => return Some(caller),
            LocationKind::Name { child, .. } => location = child,
            _ => return None,
        }
    }
}
