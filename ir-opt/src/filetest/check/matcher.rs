//! Decides where in the output each directive searches, and what its match must satisfy.
//!
//! Labels cut the output into blocks. Within a block a search starts where the last match ended,
//! and a `-NOT` looks at the gap between two matches, so the output is read a fixed number of times.
//! Only the members of a `-DAG` group all start from the same place.

use std::borrow::Cow;
use std::ops::Range;

use super::directive::{Directive, Kind};
use super::options::Options;
use super::report::Report;
use super::search::{self, Part};
use super::variables::Variables;
use crate::filetest::command::Failure;

type Span = Range<usize>;

const START: &str = "the search started here";
const MATCH: &str = "the match is here";

struct Matcher<'a> {
    options: &'a Options,
    output: &'a str,
    /// The output as it is searched, which is in lower case with `--ignore-case`.
    searched: Cow<'a, str>,
    implicit_nots: &'a [Directive<'a>],
    variables: Variables,
    /// Those of the latest search, for a report.
    substitutions: Vec<String>,
}

pub(super) fn run(
    directives: &[Directive<'_>],
    output: &str,
    options: &Options,
) -> Result<(), Failure> {
    let implicit_nots = options.implicit_check_not.iter().map(|it| Directive::implicit_not(it));
    let implicit_nots: Vec<_> =
        implicit_nots.collect::<Result<_, _>>().map_err(Failure::Misused)?;
    let mut matcher = Matcher {
        options,
        output,
        searched: if options.ignore_case {
            output.to_ascii_lowercase().into()
        } else {
            output.into()
        },
        implicit_nots: &implicit_nots,
        variables: options.variables.clone(),
        substitutions: Vec::new(),
    };

    let (mut start, mut rest) = (0, directives);
    while let Some(label) = rest.iter().position(|it| it.kind == Kind::Label) {
        let end = matcher.expect(&rest[label], start..output.len())?.end;
        matcher.block(&rest[..=label], start..end)?;
        (start, rest) = (end, &rest[label + 1..]);
        if options.enable_var_scope {
            matcher.variables.forget_locals();
        }
    }
    matcher.block(rest, start..output.len())
}

impl Matcher<'_> {
    /// Matches the directives up to and including a label, or those after the last label.
    fn block(&mut self, directives: &[Directive<'_>], mut rest: Span) -> Result<(), Failure> {
        let implicit_nots = self.implicit_nots;
        let mut nots: Vec<_> = implicit_nots.iter().collect();
        for group in directives.chunk_by(|a, b| a.kind == Kind::Dag && b.kind == Kind::Dag) {
            let directive = &group[0];
            let found = match directive.kind {
                Kind::Not => {
                    nots.push(directive);
                    continue;
                }
                Kind::Dag => self.in_any_order(group, rest.clone())?,
                Kind::Count(count) => self.repeatedly(directive, count, rest.clone())?,
                Kind::Next | Kind::Empty => self.lines_below(directive, 1, rest.clone())?,
                Kind::Same => self.lines_below(directive, 0, rest.clone())?,
                Kind::Label => self.expect(directive, rest.clone())?,
            };
            self.forbid(nots.drain(..), rest.start..found.start)?;
            rest.start = found.end;
            match directive.kind {
                Kind::Label => return Ok(()),
                Kind::Dag => {}
                _ => nots.extend(implicit_nots),
            }
        }
        self.forbid(nots, rest)
    }

    /// Returns the span from the first match to the last.
    fn repeatedly(
        &mut self,
        check: &Directive<'_>,
        count: u32,
        rest: Span,
    ) -> Result<Span, Failure> {
        let mut all = self.expect(check, rest.clone())?;
        for done in 1..count {
            let rest = all.end..rest.end;
            match self.find(check, rest.clone())? {
                // Each further search would find this again.
                Some(found) if found.end == all.end => break,
                Some(found) => all.end = found.end,
                None => return Err(self.missing(check, &format!("only {done} matched"), rest)),
            }
        }
        Ok(all)
    }

    /// The first match, which must be `lines` lines below the previous one.
    fn lines_below(
        &mut self,
        check: &Directive<'_>,
        lines: usize,
        rest: Span,
    ) -> Result<Span, Failure> {
        let found = self.expect(check, rest.clone())?;
        let message = match self.output[rest.start..found.start].matches('\n').count() {
            distance if distance == lines => return Ok(found),
            0 => "the match is on the same line as the previous one".to_owned(),
            1 => "the match is on the line after the previous one".to_owned(),
            distance => format!("the match is {distance} lines after the previous one"),
        };
        Err(self.failure(check, &message, &[(rest.start, START), (found.start, MATCH)]))
    }

    /// Gives each member of `group` its first match that overlaps none of an earlier member, and
    /// returns the span of them all.
    fn in_any_order(&mut self, group: &[Directive<'_>], rest: Span) -> Result<Span, Failure> {
        // In order and disjoint, unless overlaps are allowed.
        let mut taken: Vec<Span> = Vec::new();
        for check in group {
            let mut found = self.expect(check, rest.clone())?;
            let mut index = 0;
            while !self.options.allow_dag_overlap {
                index += taken[index..].partition_point(|other| other.end <= found.start);
                let Some(other) = taken.get(index).filter(|it| it.start < found.end) else { break };
                let Some(next) = self.find(check, other.end..rest.end)? else {
                    let marks = [(rest.start, START), (found.start, "the last match is here")];
                    return Err(self.failure(check, "earlier checks took every match", &marks));
                };
                (found, index) = (next, index + 1);
            }
            taken.insert(index, found);
        }
        let hull = taken.into_iter().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Ok(hull.expect("a group has a member"))
    }

    fn forbid<'d>(
        &mut self,
        nots: impl IntoIterator<Item = &'d Directive<'d>>,
        gap: Span,
    ) -> Result<(), Failure> {
        for not in nots {
            if let Some(found) = self.find(not, gap.clone())? {
                let marks = [(gap.start, START), (found.start, MATCH)];
                return Err(self.failure(not, "this must not match, but it does", &marks));
            }
        }
        Ok(())
    }

    fn expect(&mut self, check: &Directive<'_>, rest: Span) -> Result<Span, Failure> {
        self.find(check, rest.clone())?.ok_or_else(|| self.missing(check, "no match", rest))
    }

    /// Finds the first match, and sets the variables that it defines.
    fn find(&mut self, check: &Directive<'_>, within: Span) -> Result<Option<Span>, Failure> {
        self.substitutions.clear();
        self.try_find(check, within).map_err(|it| Failure::Misused(self.report(check, &it, &[])))
    }

    fn try_find(&mut self, check: &Directive<'_>, within: Span) -> Result<Option<Span>, String> {
        if check.kind == Kind::Empty {
            let text = &self.output[within.clone()];
            let newline = text.find("\n\n").or(text.strip_suffix('\n').map(str::len));
            return Ok(newline.map(|it| within.start + it + 1).map(|start| start..start));
        }
        let mut pattern = check.pattern.resolve(&self.variables)?;
        self.substitutions = pattern.substitutions;
        // A pattern that is only an empty variable would check nothing.
        if pattern.definitions.is_empty() && pattern.parts.iter().all(|it| it.text() == Some("")) {
            return Ok(None);
        }
        let ignore_case = self.options.ignore_case;
        for part in &mut pattern.parts {
            if ignore_case && let Part::Text(text) = part {
                text.make_ascii_lowercase();
            }
        }
        let Some(found) = search::find(&pattern.parts, &self.searched, within, ignore_case)? else {
            return Ok(None);
        };
        for definition in pattern.definitions {
            let text = &self.output[found.part(definition.part)];
            self.variables.set(definition.name, text, definition.format)?;
        }
        Ok(Some(found.range()))
    }

    fn missing(&self, check: &Directive<'_>, message: &str, rest: Span) -> Failure {
        let mut marks = vec![(rest.start, START)];
        if rest.end < self.output.len() {
            marks.push((rest.end, "it ended here, with the next label"));
        }
        self.failure(check, message, &marks)
    }

    fn failure(&self, check: &Directive<'_>, message: &str, marks: &[(usize, &str)]) -> Failure {
        Failure::Failed(self.report(check, message, marks))
    }

    fn report(&self, check: &Directive<'_>, message: &str, marks: &[(usize, &str)]) -> String {
        let Self { options, output, substitutions, .. } = self;
        Report { file: &options.check_file, check, message, substitutions, output, marks }
            .to_string()
    }
}
