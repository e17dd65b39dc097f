//! Finds the directives of a check file, such as `CHECK-NEXT: return`.

use std::collections::HashSet;

use super::options::Options;
use super::pattern::Pattern;

const BLANK: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `CHECK`, which matches once, and `CHECK-COUNT-n`.
    Count(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("EMPTY", Kind::Empty),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
];

pub(super) struct Directive<'a> {
    pub kind: Kind,
    /// What stands before the pattern, such as `CHECK-NEXT:`.
    pub name: &'a str,
    pub pattern: Pattern<'a>,
}

impl<'a> Directive<'a> {
    /// The directive that `--implicit-check-not=text` puts before and after each match.
    pub fn implicit_not(text: &'a str) -> Result<Self, String> {
        let pattern = Pattern { text: text.trim_end_matches(BLANK), ..Pattern::default() };
        if pattern.text.is_empty() {
            return Err("`--implicit-check-not` needs a pattern".to_owned());
        }
        Ok(Self { kind: Kind::Not, name: "--implicit-check-not:", pattern })
    }
}

/// A line, cut around the name of its directive.
struct Line<'a> {
    prefix: &'a str,
    name: &'a str,
    kind: Kind,
    is_literal: bool,
    rest: &'a str,
}

pub(super) fn parse<'a>(text: &'a str, options: &Options) -> Result<Vec<Directive<'a>>, String> {
    let file = &options.check_file;
    let keeps_blanks = options.strict_whitespace && options.match_full_lines;
    let mut directives = Vec::new();
    let mut used_prefixes = HashSet::new();
    let mut follows_match = false;
    for (number, line) in (1..).zip(text.lines()) {
        let error = |message: &str| format!("{file}:{number}: {message}\n    {}", line.trim());
        let Some(found) = find(line, options) else { continue };
        let Line { prefix, name, kind, is_literal, rest } = found.map_err(error)?;
        let text = if keeps_blanks { rest } else { rest.trim_matches(BLANK) };
        match kind {
            Kind::Empty if !text.is_empty() => return Err(error("`-EMPTY` takes no pattern")),
            Kind::Next | Kind::Same | Kind::Empty if !follows_match => {
                return Err(error("this needs an earlier check that is neither `-DAG` nor `-NOT`"));
            }
            _ if text.is_empty() && kind != Kind::Empty => {
                return Err(error("the pattern is missing"));
            }
            _ => {}
        }
        follows_match |= !matches!(kind, Kind::Dag | Kind::Not);
        used_prefixes.insert(prefix);
        let pattern = Pattern {
            text,
            line: Some(number),
            is_literal,
            is_label: kind == Kind::Label,
            is_full_line: options.match_full_lines && kind != Kind::Not,
            is_strict: options.strict_whitespace,
        };
        directives.push(Directive { kind, name, pattern });
    }

    let only_forbids = options.check_prefixes.is_empty() && !options.implicit_check_not.is_empty();
    let may_be_unused = only_forbids || (options.allow_unused_prefixes && !directives.is_empty());
    match options.check_prefixes().find(|prefix| !used_prefixes.contains(prefix)) {
        Some(prefix) if !may_be_unused => {
            Err(format!("{file}: no check has the prefix `{prefix}`"))
        }
        _ => Ok(directives),
    }
}

/// Whether `line` has a directive, well-formed or not.
pub(super) fn is_in(line: &str, options: &Options) -> bool {
    find(line, options).is_some()
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// The first directive in `line`, unless a comment such as `COM:` comes before it.
fn find<'a>(mut line: &'a str, options: &Options) -> Option<Result<Line<'a>, &'static str>> {
    loop {
        line = &line[line.find(is_word_character)?..];
        let prefixes = options.check_prefixes().chain(options.comment_prefixes());
        if let Some(prefix) = prefixes.filter(|it| line.starts_with(it)).max_by_key(|it| it.len()) {
            if options.comment_prefixes().all(|it| it != prefix) {
                if let Some(found) = cut(line, prefix.len()) {
                    return Some(found);
                }
            } else if line[prefix.len()..].starts_with(':') {
                return None;
            }
        }
        line = line.trim_start_matches(is_word_character);
    }
}

/// Reads what follows the prefix that `line` starts with. `CHECK-OTHER:` is no mistake, since it
/// may belong to another prefix.
fn cut(line: &str, prefix_length: usize) -> Option<Result<Line<'_>, &'static str>> {
    let (prefix, after) = line.split_at(prefix_length);
    let (suffix, after) =
        after.split_at(after.find(|it| !is_word_character(it)).unwrap_or(after.len()));
    let kind = if suffix.is_empty() {
        Kind::Count(1)
    } else {
        match kind(suffix.strip_prefix(['-', '_'])?, after)? {
            Ok(kind) => kind,
            Err(message) => return Some(Err(message)),
        }
    };
    let (is_literal, rest) = match after.strip_prefix('{') {
        None => (false, after.strip_prefix(':')?),
        Some(braced) => match braced.split_once("}:")? {
            (list, rest) if list.split(',').all(|it| it.trim() == "LITERAL") => (true, rest),
            _ => return None,
        },
    };
    if suffix.starts_with('_') {
        return Some(Err("a suffix is joined to its prefix by `-`, not `_`"));
    }
    Some(Ok(Line { prefix, name: &line[..line.len() - rest.len()], kind, is_literal, rest }))
}

fn kind(suffix: &str, after: &str) -> Option<Result<Kind, &'static str>> {
    if let Some(count) = suffix.strip_prefix("COUNT-") {
        return Some(match count.parse() {
            Ok(count @ 1..) if after.starts_with([':', '{']) => Ok(Kind::Count(count)),
            _ => Err("`-COUNT-` takes a positive number and a colon"),
        });
    }
    let named = |name| SUFFIXES.iter().find(|it| it.0 == name).map(|it| it.1);
    let beside_not = suffix.strip_prefix("NOT-").or(suffix.strip_suffix("-NOT")).and_then(named);
    match beside_not {
        Some(Kind::Next | Kind::Same | Kind::Empty | Kind::Dag) if after.starts_with(':') => {
            Some(Err("`-NOT` cannot be combined with another suffix"))
        }
        _ => named(suffix).map(Ok),
    }
}
