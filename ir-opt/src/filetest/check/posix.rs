//! Translates POSIX extended regular expressions into the syntax of `regex-lite`.
//!
//! The two look alike, but in POSIX a backslash only quotes (`\d` is `d`) and is itself within
//! brackets, `{` is itself unless a digit follows, and `[^a]` does not match a newline.

use std::ops::RangeInclusive;

use regex_lite::escape;

use crate::filetest::eat;

/// The named classes, each as pairs of a first and a last character.
const CLASSES: [(&str, &str); 12] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("blank", "  \t\t"),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "  \t\r"),
    ("upper", "AZ"),
    ("xdigit", "09AFaf"),
];

const NEWLINE: u128 = 1 << b'\n';

#[derive(Default)]
pub(super) struct Expression {
    /// The translation. It captures nothing.
    pub source: String,
    /// Whether it has a `|` or repeats more than one character, so that greedy matching may miss
    /// the longest match.
    pub has_choice: bool,
    /// A bit for each ASCII character that a match may contain.
    alphabet: u128,
}

/// What was read last, which decides what may follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Open,
    Bar,
    Character,
    Group,
    Unrepeatable,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut expression = Self::default();
        match expression.translate(text) {
            Ok(()) => Ok(expression),
            Err(cause) => Err(format!("`{text}` is no POSIX regular expression: {cause}")),
        }
    }

    /// Whether a match may contain `byte`. In doubt it may.
    pub fn may_contain(&self, byte: u8) -> bool {
        let has = |byte: u8| self.alphabet >> byte & 1 == 1;
        !byte.is_ascii() || has(byte) || has(byte.to_ascii_uppercase())
    }

    fn translate(&mut self, mut rest: &str) -> Result<(), &'static str> {
        let (mut depth, mut last) = (0_usize, Last::Bar);
        while let Some(character) = next(&mut rest) {
            let is_bound = character == '{' && rest.starts_with(|it: char| it.is_ascii_digit());
            last = match character {
                _ if is_bound || matches!(character, '*' | '+' | '?') => {
                    if !matches!(last, Last::Character | Last::Group) {
                        return Err("a repetition has nothing to repeat");
                    }
                    self.has_choice |= last == Last::Group;
                    self.source.push(character);
                    if is_bound {
                        self.source += bounds(&mut rest)?;
                    }
                    Last::Unrepeatable
                }
                '(' => {
                    depth += 1;
                    self.push("(?:", Last::Open)
                }
                ')' if last == Last::Bar && depth > 0 => return Err("an alternative is empty"),
                ')' => {
                    depth = depth.checked_sub(1).ok_or("a `)` has no `(`")?;
                    self.push(")", Last::Group)
                }
                '|' if matches!(last, Last::Open | Last::Bar) => {
                    return Err("an alternative is empty");
                }
                '|' => {
                    self.has_choice = true;
                    self.push("|", Last::Bar)
                }
                '^' => self.push("^", Last::Unrepeatable),
                '$' => self.push("(?:$)", Last::Group),
                '.' => self.push_set(&[], true),
                '[' if eat(&mut rest, "[:<:]]") => self.push(r"(?:\b{start})", Last::Group),
                '[' if eat(&mut rest, "[:>:]]") => self.push(r"(?:\b{end})", Last::Group),
                '[' => {
                    let is_negated = eat(&mut rest, "^");
                    self.push_set(&bracket(&mut rest)?, is_negated)
                }
                '\\' => match next(&mut rest).ok_or("it ends in a backslash")? {
                    '1'..='9' => return Err("to repeat a match, use `[[X:regex]]` and `[[X]]`"),
                    quoted => self.push_set(&[quoted..=quoted], false),
                },
                _ => self.push_set(&[character..=character], false),
            };
        }
        match last {
            _ if depth > 0 => Err("a `(` has no `)`"),
            Last::Bar => Err("it, or its last alternative, is empty"),
            _ => Ok(()),
        }
    }

    fn push(&mut self, source: &str, last: Last) -> Last {
        self.source += source;
        last
    }

    fn push_set(&mut self, ranges: &[RangeInclusive<char>], is_negated: bool) -> Last {
        self.source += if is_negated { r"[^\n" } else { "[" };
        let mut members = 0_u128;
        for range in ranges {
            let [first, last] = [range.start(), range.end()].map(|it| escape(&it.to_string()));
            self.source.extend([&first, "-", &last]);
            let (first, last) = (u32::from(*range.start()), u32::from(*range.end()));
            members = (first..=last.min(127)).fold(members, |set, code| set | 1 << code);
        }
        self.alphabet |= if is_negated { !(members | NEWLINE) } else { members };
        self.push("]", Last::Character)
    }
}

/// Reads the `2,5}` of `{2,5}`.
fn bounds<'a>(rest: &mut &'a str) -> Result<&'a str, &'static str> {
    let end = rest.find('}').ok_or("a `{` has no `}`; write `{{(a{2})}}` for `{{a{2}}}`")?;
    let (least, most) = rest[..end].split_once(',').unwrap_or((&rest[..end], ""));
    let most = if most.is_empty() { least } else { most };
    match (least.parse::<u8>(), most.parse::<u8>()) {
        (Ok(least), Ok(most)) if least <= most => {
            let bounds;
            (bounds, *rest) = rest.split_at(end + 1);
            Ok(bounds)
        }
        _ => Err("the bounds of a repetition must be in order, and at most 255"),
    }
}

/// Reads the members of `[...]`, and its end. A `]` in first place is a member, and so is a `-` in
/// first or last place.
fn bracket(rest: &mut &str) -> Result<Vec<RangeInclusive<char>>, &'static str> {
    let mut ranges = Vec::new();
    if let Some(first) = rest.chars().next().filter(|it| matches!(it, ']' | '-')) {
        ranges.push(first..=first);
        next(rest);
    }
    while !eat(rest, "]") {
        if eat(rest, "[:") {
            let (name, after) = rest.split_once(":]").ok_or("a `[:` has no `:]`")?;
            let (_, pairs) = CLASSES.iter().find(|it| it.0 == name).ok_or("a class is unknown")?;
            ranges.extend(pairs.as_bytes().chunks(2).map(|it| it[0].into()..=it[1].into()));
            *rest = after;
            continue;
        }
        let starts_range = |rest: &str| rest.starts_with('-') && !rest.starts_with("-]");
        if starts_range(rest) {
            return Err("a `-` that is no range must come first or last in its brackets");
        }
        let first = member(rest)?;
        let last = if starts_range(rest) && eat(rest, "-") { member(rest)? } else { first };
        if last < first {
            return Err("a range runs backwards");
        }
        ranges.push(first..=last);
    }
    Ok(ranges)
}

/// Reads a character within brackets, which may be spelled `[.c.]` or `[=c=]`.
fn member(rest: &mut &str) -> Result<char, &'static str> {
    let end = [("[.", ".]"), ("[=", "=]")].into_iter().find(|it| eat(rest, it.0));
    let character = next(rest).ok_or("a `[` has no `]`")?;
    if end.is_some_and(|it| !eat(rest, it.1)) {
        return Err("`[.` and `[=` take one character");
    }
    Ok(character)
}

fn next(rest: &mut &str) -> Option<char> {
    let character = rest.chars().next()?;
    *rest = &rest[character.len_utf8()..];
    Some(character)
}
