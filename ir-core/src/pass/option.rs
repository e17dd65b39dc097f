//! The values of pass options, in MLIR's syntax: `name=value`, apart by spaces.

use crate::data::diagnostic::{Error, Result};
use crate::data::param::Enum;
use crate::{bail, ensure};

/// A type that an option of a pass can have.
#[diagnostic::on_unimplemented(
    message = "an option of a pass cannot be a `{Self}`",
    note = "use `bool`, a number, `String`, an `#[attribute(keyword)]` enum, or a `Vec` or `Option` \
            of one; or implement `OptionValue`"
)]
pub trait OptionValue: Sized {
    /// Reads the text after the `=`, which is empty if there is none.
    fn parse(text: &str) -> Result<Self>;

    /// The inverse of [`parse`](Self::parse), or `None` for a value that is said by leaving the
    /// option out.
    fn print(&self) -> Option<String>;

    /// What may be written, for the help: `true|false`.
    fn describe() -> String;
}

fn expected<T: OptionValue>(text: &str) -> Error {
    Error::new(format!("expected {}, found `{text}`", T::describe()))
}

impl OptionValue for bool {
    fn parse(text: &str) -> Result<Self> {
        match unwrap(text) {
            "" | "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err(expected::<Self>(text)),
        }
    }

    fn print(&self) -> Option<String> {
        Some(self.to_string())
    }

    fn describe() -> String {
        "true|false".into()
    }
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl OptionValue for $ty {
            fn parse(text: &str) -> Result<Self> {
                unwrap(text).parse().map_err(|_| expected::<Self>(text))
            }

            fn print(&self) -> Option<String> {
                Some(self.to_string())
            }

            fn describe() -> String {
                concat!("<", stringify!($ty), ">").into()
            }
        }
    )*};
}

numbers!(i32 i64 u32 u64 usize f64);

impl OptionValue for String {
    fn parse(text: &str) -> Result<Self> {
        Ok(unwrap(text).into())
    }

    fn print(&self) -> Option<String> {
        Some(wrap(self))
    }

    fn describe() -> String {
        "<text>".into()
    }
}

#[diagnostic::do_not_recommend]
impl<E: Enum> OptionValue for E {
    fn parse(text: &str) -> Result<Self> {
        let value = E::DEF.from_spelling(unwrap(text)).and_then(E::from_bits);
        value.ok_or_else(|| expected::<Self>(text))
    }

    fn print(&self) -> Option<String> {
        Some(wrap(&E::DEF.spell(self.to_bits())))
    }

    fn describe() -> String {
        E::DEF.cases().iter().map(|case| case.0).collect::<Vec<_>>().join("|")
    }
}

impl<T: OptionValue> OptionValue for Option<T> {
    fn parse(text: &str) -> Result<Self> {
        T::parse(text).map(Some)
    }

    fn print(&self) -> Option<String> {
        self.as_ref()?.print()
    }

    fn describe() -> String {
        T::describe()
    }
}

impl<T: OptionValue> OptionValue for Vec<T> {
    fn parse(text: &str) -> Result<Self> {
        let text = if text.starts_with('{') { unwrap(text) } else { text };
        split(text, |c| c == ',')?.into_iter().map(T::parse).collect()
    }

    fn print(&self) -> Option<String> {
        let items: Vec<_> = self.iter().filter_map(T::print).collect();
        (!items.is_empty()).then(|| format!("{{{}}}", items.join(",")))
    }

    fn describe() -> String {
        format!("{},...", T::describe())
    }
}

/// `text`, in braces or quotes if a pipeline would take it apart.
fn wrap(text: &str) -> String {
    if !text.contains(|c: char| c.is_whitespace() || ",(){}\"'".contains(c)) {
        return text.into();
    }
    let braced = format!("{{{text}}}");
    if group_length(&braced) == Ok(braced.len()) && split(text, |_| false).is_ok() {
        return braced;
    }
    let quote = if text.contains('"') { '\'' } else { '"' };
    format!("{quote}{text}{quote}")
}

/// Whether two texts are spellings of one value.
pub(super) fn is_same(text: &str, value: &str) -> bool {
    match value {
        "true" | "false" => bool::parse(text) == bool::parse(value),
        _ => unwrap(text) == unwrap(value),
    }
}

/// `text` without the quotes or braces around all of it.
pub(super) fn unwrap(text: &str) -> &str {
    let is_wrapped = text.starts_with(['{', '"', '\'']) && group_length(text) == Ok(text.len());
    if is_wrapped { text[1..text.len() - 1].trim() } else { text }
}

/// The length of the quoted or bracketed text that `text` starts with.
pub(super) fn group_length(text: &str) -> Result<usize> {
    let mut closers = Vec::new();
    for (at, c) in text.char_indices() {
        match c {
            _ if closers.last() == Some(&c) => drop(closers.pop()),
            _ if matches!(closers.last(), Some('"' | '\'')) => {}
            '"' | '\'' => closers.push(c),
            '{' => closers.push('}'),
            '(' => closers.push(')'),
            _ => {}
        }
        if closers.is_empty() {
            return Ok(at + c.len_utf8());
        }
    }
    bail!("a closing `{}` is missing after `{text}`", closers.last().unwrap_or(&')'))
}

/// The pieces of `text`, other than empty ones, between the separators that are in no quotes or
/// brackets.
pub(super) fn split(text: &str, is_separator: fn(char) -> bool) -> Result<Vec<&str>> {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(c) = text[at..].chars().next() {
        ensure!(c != ')' && c != '}', "the `{c}` in `{text}` closes nothing");
        let end = at + group_length(&text[at..])?;
        if is_separator(c) {
            pieces.push(text[start..at].trim());
            start = end;
        }
        at = end;
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    Ok(pieces)
}
