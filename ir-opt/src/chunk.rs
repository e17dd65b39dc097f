//! Cuts the input at split markers.

use ir_core::Diagnostic;

use crate::input::Place;

/// A piece of a file that is treated as a file of its own, but keeps its line numbers.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'s> {
    pub file: &'s str,
    pub text: &'s str,
    pub start: Place,
}

impl<'s> Chunk<'s> {
    pub fn whole(file: &'s str, text: &'s str) -> Self {
        Self { file, text, start: Place::START }
    }

    /// The pieces between the markers, which count anywhere in a line.
    pub fn split(self, marker: &str) -> Vec<Self> {
        if marker.is_empty() {
            return vec![self];
        }
        let mut next = self.start;
        let piece = |text| {
            let start = next;
            next = start.after(text).after(marker);
            Self { text, start, ..self }
        };
        self.text.split(marker).map(piece).collect()
    }

    /// Warnings for the lines that are `marker` but for its last one or two characters.
    pub fn near_misses(self, marker: &str) -> Vec<Diagnostic> {
        let is_near = |line: &str| {
            let missing = marker.strip_prefix(line).map(str::len);
            line.len() > 2 && matches!(missing, Some(1 | 2))
        };
        let warn = |(_, place): (&str, Place)| {
            let message = format!("this does not split the file: the marker is `{marker}`");
            Diagnostic::warning(message).at(place.in_file(self.file))
        };
        self.lines().filter(|(line, _)| is_near(line.trim())).map(warn).collect()
    }

    /// Each line, with the place where it starts.
    pub fn lines(self) -> impl Iterator<Item = (&'s str, Place)> {
        self.text.split_inclusive('\n').scan(self.start, |next, line| {
            Some((line.trim_end(), std::mem::replace(next, next.after(line))))
        })
    }
}
