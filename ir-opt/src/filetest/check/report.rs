//! Shows a failed check, and the output around the places where its search stood.

use std::fmt::{self, Display, Formatter};

use super::directive::Directive;

const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 8;
/// How many bytes of a long line are shown on either side of a mark.
const MARGIN: usize = 160;

pub(super) struct Report<'a> {
    pub file: &'a str,
    pub check: &'a Directive<'a>,
    pub message: &'a str,
    pub substitutions: &'a [String],
    pub output: &'a str,
    /// Offsets in the output, in order, with what to say of each.
    pub marks: &'a [(usize, &'a str)],
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Directive { name, pattern, .. } = self.check;
        let line = pattern.line.map(|line| format!(":{line}")).unwrap_or_default();
        writeln!(f, "{}{line}: {}\n    {name} {}", self.file, self.message, pattern.text)?;
        for substitution in self.substitutions {
            writeln!(f, "    where {substitution}")?;
        }
        if self.marks.is_empty() { Ok(()) } else { self.excerpt(f) }
    }
}

impl Report<'_> {
    fn excerpt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let place = |&(offset, label): &(usize, _)| {
            let before = &self.output[..offset];
            let column = offset - before.rfind('\n').map_or(0, |it| it + 1);
            (1 + before.matches('\n').count(), column, label)
        };
        let marks: Vec<_> = self.marks.iter().map(place).collect();
        let is_shown = |number: usize| {
            marks.iter().any(|it| number + LINES_BEFORE >= it.0 && number <= it.0 + LINES_AFTER)
        };
        writeln!(f, "  in the output:")?;
        for (number, line) in (1..).zip(self.output.split('\n')) {
            if !is_shown(number) {
                if is_shown(number - 1) && number > 1 {
                    writeln!(f, "{:>6}", "...")?;
                }
                continue;
            }
            let mut shown = None;
            let mut show = |f: &mut Formatter<'_>, column: usize| {
                let start = line.floor_char_boundary(column.saturating_sub(MARGIN));
                if shown.replace(start) != Some(start) {
                    let end = line.floor_char_boundary(start + 2 * MARGIN);
                    let more = if end < line.len() { "..." } else { "" };
                    writeln!(f, "{number:>6} | {}{more}", &line[start..end])?;
                }
                Ok(line[start..column].chars().count())
            };
            if marks.iter().all(|it| it.0 != number) {
                show(f, 0)?;
            }
            for (_, column, label) in marks.iter().filter(|it| it.0 == number) {
                let indent = show(f, *column)?;
                writeln!(f, "{:>6} | {:indent$}^ {label}", "", "")?;
            }
        }
        Ok(())
    }
}
