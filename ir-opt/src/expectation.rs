//! `--verify-diagnostics`: holds what was reported against the `expected-error {{..}}` comments.

use std::collections::BTreeMap;

use ir_core::{Diagnostic, Error, Location, Result, Severity, bail};
use regex_lite::Regex;

use crate::chunk::Chunk;
use crate::flags::Strictness;

const COMMENT: &str = r"expected-(error|warning|remark|note)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$";

struct Expectation<'s> {
    severity: Severity,
    text: &'s str,
    /// Set for the `-re` form.
    pattern: Option<Regex>,
    comment: Location,
    met: bool,
}

/// The expectations of one chunk, by the line they are about; `None` is for `@unknown`.
pub(crate) struct Expectations<'s> {
    file: &'s str,
    by_line: BTreeMap<Option<i64>, Vec<Expectation<'s>>>,
}

impl<'s> Expectations<'s> {
    pub fn read(chunk: Chunk<'s>) -> Result<Self> {
        let syntax = Regex::new(COMMENT).expect("the pattern is valid");
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        // `@above` and `@below` pass over the lines that hold expectations.
        let (mut last_plain, mut waiting) = (i64::from(chunk.start.line) - 1, Vec::new());
        for (text, place) in chunk.lines() {
            let line = i64::from(place.line);
            let start = text.find("expected-");
            let Some((start, parts)) =
                start.and_then(|at| Some((at, syntax.captures(&text[at..])?)))
            else {
                last_plain = line;
                if !waiting.is_empty() {
                    by_line.entry(Some(line)).or_default().append(&mut waiting);
                }
                continue;
            };
            let part = |index| parts.get(index).map_or("", |part| part.as_str());
            let comment = place.after(&text[..start]).in_file(chunk.file);
            let expectation = Expectation::new(part(1), part(4), !part(2).is_empty(), comment)?;
            let target = match part(3) {
                "below" => {
                    waiting.push(expectation);
                    continue;
                }
                "above" => Some(last_plain),
                "unknown" => None,
                "" => Some(line),
                offset => Some(line.saturating_add(offset.parse().unwrap_or(i64::MAX))),
            };
            by_line.entry(target).or_default().push(expectation);
        }
        by_line.entry(Some(i64::MAX)).or_default().append(&mut waiting);
        Ok(Self { file: chunk.file, by_line })
    }

    /// An error for each diagnostic that was not expected, then for each expectation not met.
    pub fn check(mut self, reported: &[Diagnostic], strictness: Strictness) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for diagnostic in reported.iter().flat_map(|it| std::iter::once(it).chain(&it.notes)) {
            if !self.meet(diagnostic) && strictness == Strictness::All {
                let message = format!("unexpected {}: {}", diagnostic.severity, diagnostic.message);
                failures.push(Error::new(message).at(diagnostic.location).into());
            }
        }
        for missed in self.by_line.into_values().flatten().filter(|it| !it.met) {
            let message = format!("no {} with \"{}\" was reported", missed.severity, missed.text);
            failures.push(Error::new(message).at(missed.comment).into());
        }
        failures
    }

    /// Marks the expectation that `diagnostic` meets, preferring one that is not met yet.
    fn meet(&mut self, diagnostic: &Diagnostic) -> bool {
        let line = match diagnostic.location.file_range() {
            Some(range) if range.file.as_bytes() != self.file.as_bytes() => return false,
            range => range.map(|range| i64::from(range.line)),
        };
        let candidates = self.by_line.get_mut(&line).into_iter().flatten();
        let best = candidates.filter(|it| it.matches(diagnostic)).min_by_key(|it| it.met);
        best.map(|it| it.met = true).is_some()
    }
}

impl<'s> Expectation<'s> {
    fn new(severity: &str, text: &'s str, is_pattern: bool, comment: Location) -> Result<Self> {
        let severity = match severity {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            "remark" => Severity::Remark,
            _ => Severity::Note,
        };
        let pattern = is_pattern.then(|| compile(text)).transpose().map_err(|it| it.at(comment))?;
        Ok(Self { severity, text, pattern, comment, met: false })
    }

    fn matches(&self, diagnostic: &Diagnostic) -> bool {
        let message = &diagnostic.message;
        self.severity == diagnostic.severity
            && self.pattern.as_ref().map_or(message.contains(self.text), |it| it.is_match(message))
    }
}

/// Plain text with regular expressions in `{{..}}`.
fn compile(mut text: &str) -> Result<Regex> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{") {
        let Some((expression, rest)) = rest.split_once("}}") else {
            bail!("a regular expression starts with `{{{{` but has no `}}}}`");
        };
        pattern += &format!("{}(?:{expression})", regex_lite::escape(plain));
        text = rest;
    }
    pattern += &regex_lite::escape(text);
    Regex::new(&pattern).map_err(|cause| Error::new(format!("invalid regular expression: {cause}")))
}
