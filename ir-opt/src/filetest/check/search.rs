//! Finds the match that POSIX asks for: the leftmost, of those the longest, and in that one each
//! part as long as it can be.
//!
//! `regex-lite` finds the leftmost start too, but from there it takes the first match that greedy
//! matching reaches. That is the same match as long as the pattern only repeats single characters:
//! given two matches, taking the later bound between each pair of neighbouring repetitions gives a
//! third, so one match has the latest bounds throughout. Nearly all patterns are of that sort. For
//! the others `regex-lite` proposes starts, and `longest` decides.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};
use regex_lite::Regex;

use super::longest::Longest;
use super::posix::Expression;

pub(super) enum Part {
    Text(String),
    Regex(Expression),
    /// The text that the earlier part with this index matched.
    Again(usize),
}

impl Part {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    fn may_span_lines(&self) -> bool {
        match self {
            Self::Text(text) => text.contains('\n'),
            Self::Regex(expression) => expression.may_contain(b'\n'),
            Self::Again(_) => false,
        }
    }

    fn suits_greedy_matching(&self) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Regex(expression) => !expression.has_choice,
            Self::Again(_) => false,
        }
    }
}

/// Where each part of a match starts, and where the last one ends.
pub(super) struct Match(Vec<usize>);

impl Match {
    pub fn range(&self) -> Range<usize> {
        self.0[0]..self.0[self.0.len() - 1]
    }

    pub fn part(&self, index: usize) -> Range<usize> {
        self.0[index]..self.0[index + 1]
    }
}

/// The first match in `text[within]`, whose ends count as the ends of lines. With `ignore_case`,
/// `text` and the parts that are text must be in lower case.
pub(super) fn find(
    parts: &[Part],
    text: &str,
    within: Range<usize>,
    ignore_case: bool,
) -> Result<Option<Match>, String> {
    let (text, from) = (&text[..within.end], within.start);
    if let Some(whole) = parts.iter().map(Part::text).collect::<Option<String>>() {
        let start = memmem::find(&text.as_bytes()[from..], whole.as_bytes());
        return Ok(start.map(|start| lay_out(parts, from + start, std::iter::empty())));
    }

    let mut windows = windows(parts, text, from).peekable();
    if windows.peek().is_none() {
        return Ok(None);
    }
    let flags = if ignore_case { "(?mi)" } else { "(?m)" };
    let regex = compile(&(flags.to_owned() + &source(parts)))?;
    if parts.iter().all(Part::suits_greedy_matching) {
        return Ok(windows.find_map(|window| {
            let captures = regex.captures(&text[window.clone()])?;
            let mut groups = captures.iter().flatten();
            let start = window.start + groups.next()?.start();
            Some(lay_out(parts, start, groups.map(|group| group.len())))
        }));
    }

    let longest = Longest::new(parts, flags)?;
    for window in windows {
        if let Some(bounds) = longest.find(&text[window.clone()], &regex)? {
            return Ok(Some(Match(bounds.iter().map(|bound| window.start + bound).collect())));
        }
    }
    Ok(None)
}

pub(super) fn compile(source: &str) -> Result<Regex, String> {
    Regex::new(source).map_err(|cause| format!("the pattern is too complex: {cause}"))
}

/// The stretches of `text` that may hold a match: as a rule, the lines that have the pattern's
/// longest piece of text. Finding those is far quicker than running a regular expression.
fn windows(parts: &[Part], text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let spans_lines = parts.iter().any(Part::may_span_lines);
    let needle = parts.iter().filter_map(Part::text).max_by_key(|it| it.len()).unwrap_or_default();
    let (finder, text) = (memmem::Finder::new(needle), text.as_bytes());
    let mut next = from;
    std::iter::from_fn(move || {
        let hit = next + finder.find(text.get(next..)?)?;
        let mut window = next..text.len();
        if !spans_lines {
            window.start += memrchr(b'\n', &text[next..hit]).map_or(0, |it| it + 1);
            window.end = memchr(b'\n', &text[hit..]).map_or(text.len(), |it| hit + it);
        }
        next = window.end + 1;
        Some(window)
    })
}

/// A regular expression with a group for each `Part::Regex`. It takes any text for `Part::Again`.
fn source(parts: &[Part]) -> String {
    let source = |part: &Part| match part {
        Part::Text(text) => regex_lite::escape(text),
        Part::Regex(expression) => format!("({})", expression.source),
        Part::Again(index) if parts[*index].may_span_lines() => "(?s:.*)".to_owned(),
        Part::Again(_) => ".*".to_owned(),
    };
    parts.iter().map(source).collect()
}

/// The match at `start` in which the parts that are no text have these `lengths`.
fn lay_out(parts: &[Part], start: usize, mut lengths: impl Iterator<Item = usize>) -> Match {
    let ends = parts.iter().scan(start, |end, part| {
        *end += part.text().map(str::len).or_else(|| lengths.next())?;
        Some(*end)
    });
    Match(std::iter::once(start).chain(ends).collect())
}
