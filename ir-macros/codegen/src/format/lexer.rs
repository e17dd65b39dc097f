//! Splits a format into tokens.

use std::ops::Range;

use darling::Result;

use super::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// The text between backticks.
    Literal(&'a str),
    /// The text between double quotes.
    Quoted(&'a str),
    /// The name after `$`.
    Variable(&'a str),
    /// A directive's name, or a path.
    Word(&'a str),
    Punct(char),
    End,
}

pub(super) fn tokens(source: &Source) -> Result<Vec<(Token<'_>, Range<usize>)>> {
    let text = source.text();
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let error = |message: String| source.error(&(start..start + first.len_utf8()), message);
        let after = &rest[first.len_utf8()..];
        let (token, length) = match first {
            '`' | '"' => {
                let (inner, _) = after
                    .split_once(first)
                    .ok_or_else(|| error(format!("this {first} is never closed")))?;
                let token = if first == '`' { Token::Literal(inner) } else { Token::Quoted(inner) };
                (token, inner.len() + 2)
            }
            '$' => match word(after, "") {
                "" => return Err(error("expected a field's name after `$`".to_owned())),
                name => (Token::Variable(name), name.len() + 1),
            },
            '(' | ')' | '<' | '>' | ',' | ':' | '?' | '^' | '|' => (Token::Punct(first), 1),
            _ if first.is_alphabetic() || first == '_' => {
                let name = word(rest, "-");
                (Token::Word(name), name.len())
            }
            _ => return Err(error(stray(first))),
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// The message for punctuation outside backticks.
pub(super) fn stray(punctuation: char) -> String {
    format!("unexpected '{punctuation}'; to print it, put it in backticks: `{punctuation}`")
}

fn word<'a>(text: &'a str, also: &str) -> &'a str {
    let end = text.find(|c: char| !(c.is_alphanumeric() || c == '_' || also.contains(c)));
    &text[..end.unwrap_or(text.len())]
}
