//! Number and string literals.

use std::borrow::Cow;

use super::Parser;
use super::lexer::run_length;
use crate::data::attrs::StringAttr;
use crate::data::diagnostic::Result;
use crate::number::{Float, FloatFormat};

/// A number as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Number<'s> {
    /// Whether a minus sign stands before it.
    pub negative: bool,
    /// How it is written.
    pub kind: NumberKind,
    /// Its text, without the sign but with any `0x`.
    pub text: &'s str,
}

/// How a [`Number`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberKind {
    /// `12`
    Decimal,
    /// `0x1F`
    Hex,
    /// `1.5e3`
    Float,
}

/// The kind and length of the number that `bytes`, whose first is a digit, start with.
#[inline]
fn scan_number(bytes: &[u8]) -> (NumberKind, usize) {
    let digits_end = |start: usize| start + run_length(&bytes[start..], |b| b.is_ascii_digit());
    if let [b'0', b'x', first, ..] = bytes
        && first.is_ascii_hexdigit()
    {
        return (NumberKind::Hex, 2 + run_length(&bytes[2..], |byte| byte.is_ascii_hexdigit()));
    }
    let whole = digits_end(0);
    if bytes.get(whole) != Some(&b'.') {
        return (NumberKind::Decimal, whole);
    }
    let fraction = digits_end(whole + 1);
    let end = match bytes[fraction..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_end(fraction + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(fraction + 2),
        _ => fraction,
    };
    (NumberKind::Float, end)
}

/// The byte that the text after a backslash stands for, and how long that text is.
fn escape(bytes: &[u8]) -> Option<(u8, usize)> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    match *bytes {
        [byte @ (b'"' | b'\\'), ..] => Some((byte, 1)),
        [b'n', ..] => Some((b'\n', 1)),
        [b't', ..] => Some((b'\t', 1)),
        [high, low, ..] => Some((digit(high)? << 4 | digit(low)?, 2)),
        _ => None,
    }
}

/// The bytes that the inside of a well-formed string stands for.
fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    let (mut bytes, mut rest) = (Vec::new(), raw);
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let (byte, length) = escape(&rest[at + 1..]).unwrap_or((b'\\', 0));
        bytes.extend_from_slice(&rest[..at]);
        bytes.push(byte);
        rest = &rest[at + 1 + length..];
    }
    if bytes.is_empty() {
        return Cow::Borrowed(raw);
    }
    bytes.extend_from_slice(rest);
    Cow::Owned(bytes)
}

impl<'s> Parser<'s> {
    /// Takes a number, with its minus sign, if one is next.
    #[inline]
    pub fn optional_number(&mut self) -> Option<Number<'s>> {
        let start = self.position;
        let negative = self.eat("-");
        if !self.peek_byte().is_ascii_digit() {
            self.position = start;
            return None;
        }
        let (kind, length) = scan_number(self.rest());
        Some(Number { negative, kind, text: self.take(length) })
    }

    /// Takes an integer if one is next. It must fit a `T`.
    #[inline]
    pub fn optional_integer<T: TryFrom<i128>>(&mut self) -> Result<Option<T>> {
        let start = self.position;
        if let Some(value) = self.optional_small_integer() {
            return Ok(Some(value));
        }
        let Some(Number { negative, kind, text }) = self.optional_number() else { return Ok(None) };
        let magnitude = match kind {
            NumberKind::Decimal => text.parse(),
            NumberKind::Hex => u64::from_str_radix(&text[2..], 16),
            NumberKind::Float => {
                self.position = start;
                return Ok(None);
            }
        };
        let value =
            magnitude.ok().map(i128::from).map(|value| if negative { -value } else { value });
        match value.and_then(|value| T::try_from(value).ok()) {
            None => {
                let target = std::any::type_name::<T>();
                Err(self.error_at(start, format_args!("this integer does not fit in `{target}`")))
            }
            value => Ok(value),
        }
    }

    /// Takes the commonest integers, which have a few decimal digits and no sign, in one scan.
    #[inline(always)]
    fn optional_small_integer<T: TryFrom<i128>>(&mut self) -> Option<T> {
        let mut value = 0u64;
        for (length, &byte) in self.rest().iter().enumerate().take(16) {
            match byte {
                b'0'..=b'9' => value = 10 * value + u64::from(byte - b'0'),
                _ if length == 0 || matches!(byte, b'x' | b'.') => break,
                _ => return T::try_from(value.into()).ok().inspect(|_| self.advance(length)),
            }
        }
        None
    }

    /// Takes an integer, which must fit a `T`.
    #[inline]
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        self.optional_integer()?.ok_or_else(|| self.expected("an integer"))
    }

    /// Takes a float, written as a decimal or as its bits in hexadecimal.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        let start = self.position;
        let number = self.optional_number().ok_or_else(|| self.expected("a float"))?;
        Float::from_literal(number.text, number.negative, format)
            .map_err(|error| self.error_at(start, error))
    }

    /// Where the string whose opening quote is at `start` ends, after its closing quote.
    pub(super) fn string_end(&self, start: usize) -> Result<usize> {
        let (bytes, mut at) = (self.source.as_bytes(), start + 1);
        loop {
            at += memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
            match bytes.get(at) {
                Some(b'"') => return Ok(at + 1),
                Some(b'\\') => {
                    let message =
                        r#"a backslash must be followed by `n`, `t`, `"`, `\` or two hex digits"#;
                    at += 1 + escape(&bytes[at + 1..]).ok_or_else(|| self.error_at(at, message))?.1;
                }
                _ => {
                    return Err(self.error_at(start, "this string has no closing `\"` on its line"));
                }
            }
        }
    }

    /// Takes a string if one is next, and gives the text between its quotes with escapes intact.
    pub(crate) fn optional_raw_string(&mut self) -> Result<Option<&'s str>> {
        if self.peek_byte() != b'"' {
            return Ok(None);
        }
        let quoted = self.take(self.string_end(self.position)? - self.position);
        Ok(Some(&quoted[1..quoted.len() - 1]))
    }

    /// Takes a string if one is next, and gives its bytes without uniquing them.
    pub fn optional_string_bytes(&mut self) -> Result<Option<Cow<'s, [u8]>>> {
        Ok(self.optional_raw_string()?.map(|raw| unescape(raw.as_bytes())))
    }

    /// Takes a string if one is next.
    pub fn optional_string(&mut self) -> Result<Option<StringAttr>> {
        Ok(self.optional_string_bytes()?.map(StringAttr::new))
    }

    /// Takes a string.
    pub fn string(&mut self) -> Result<StringAttr> {
        self.optional_string()?.ok_or_else(|| self.expected("a string"))
    }
}
