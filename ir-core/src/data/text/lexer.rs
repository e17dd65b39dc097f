//! White space, punctuation, keywords and names.

use super::Parser;
use crate::data::attrs::StringAttr;
use crate::data::diagnostic::Result;

/// For each byte, whether it may stand in a keyword after the first letter.
const IN_KEYWORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
        byte += 1;
    }
    table
};

#[inline]
fn in_keyword(byte: u8) -> bool {
    IN_KEYWORD[usize::from(byte)]
}

/// How many of the first bytes pass `test`.
#[inline]
pub(super) fn run_length(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    let mut length = 0;
    while length < bytes.len() && test(bytes[length]) {
        length += 1;
    }
    length
}

/// The length of the keyword that `bytes` start with, or 0.
#[inline]
pub(super) fn keyword_length(bytes: &[u8]) -> usize {
    match bytes.first() {
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => run_length(bytes, in_keyword),
        _ => 0,
    }
}

/// The length of the name after a `%`, `^`, `#` or `!`, or 0.
#[inline]
fn suffix_length(bytes: &[u8]) -> usize {
    match run_length(bytes, |byte| byte.is_ascii_digit()) {
        0 => run_length(bytes, |byte| in_keyword(byte) || byte == b'-'),
        digits => digits,
    }
}

/// Whether all of `text` is one keyword.
pub(crate) fn is_keyword(text: impl AsRef<[u8]>) -> bool {
    keyword_length(text.as_ref()) == text.as_ref().len().max(1)
}

/// Whether the token that ends `text` would run on into the one that starts `after`.
#[inline]
pub(super) fn would_fuse(text: &[u8], after: &[u8]) -> bool {
    let &[next, ref rest @ ..] = after else { return false };
    if !in_keyword(next) && !matches!(next, b'-' | b'<' | b'>') {
        return next == b'#' && text.ends_with(b"{-");
    }
    let last = |test: fn(u8) -> bool| {
        text.split_at(text.len() - text.iter().rev().take_while(|&&byte| test(byte)).count())
    };
    if let ([.., sigil @ (b'%' | b'^' | b'!' | b'#')], [first, ..]) =
        last(|byte| in_keyword(byte) || byte == b'-')
        && !first.is_ascii_digit()
    {
        return next != b'>' && (next != b'<' || matches!(sigil, b'!' | b'#'));
    }
    match (last(in_keyword), next) {
        (([.., b'-'], []), b'>') => true,
        ((_, b"0"), b'x') => rest.first().is_some_and(u8::is_ascii_hexdigit),
        // `4x` is two tokens, as shapes need.
        ((_, word), b'x') => !word.iter().all(u8::is_ascii_digit),
        ((_, word), _) => !word.is_empty() && in_keyword(next),
    }
}

impl<'s> Parser<'s> {
    #[inline]
    pub(crate) fn rest(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.position..]
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek_byte(&self) -> u8 {
        self.source.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// Takes `length` bytes as a token, and moves on to the next one.
    #[inline]
    pub(crate) fn advance(&mut self, length: usize) {
        let bytes = self.source.as_bytes();
        let mut at = self.position + length;
        self.last_end = at;
        while at < bytes.len() {
            match bytes[at] {
                b' ' | b'\n' | b'\t' | b'\r' | 0 => at += 1,
                b'/' if bytes.get(at + 1) == Some(&b'/') => {
                    at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at);
                }
                _ => break,
            }
        }
        self.position = at;
    }

    #[inline]
    pub(super) fn take(&mut self, length: usize) -> &'s str {
        let token = &self.source[self.position..self.position + length];
        self.advance(length);
        token
    }

    /// Roughly the next token, for messages.
    pub(super) fn token_text(&self) -> &'s str {
        const LONGEST: usize = 40;
        let rest = &self.source[self.position..];
        let length = match self.rest() {
            [b'-', b'>', ..] => 2,
            [b'"', tail @ ..] => 2 + run_length(tail, |byte| !matches!(byte, b'"' | b'\n')),
            [b'%' | b'^' | b'#' | b'!' | b'@', tail @ ..] => 1 + run_length(tail, in_keyword),
            bytes => run_length(bytes, in_keyword).max(1),
        };
        rest[..rest.ceil_char_boundary(length.min(LONGEST))].trim_end()
    }

    /// Whether the next token is the given punctuation or keyword.
    #[inline]
    pub fn peek(&self, token: &str) -> bool {
        let Some(after) = self.rest().strip_prefix(token.as_bytes()) else { return false };
        match token.as_bytes() {
            b"-" => after.first() != Some(&b'>'),
            b"{" => !after.starts_with(b"-#"),
            [first, ..] if in_keyword(*first) && *first != b'.' => {
                !after.first().is_some_and(|&byte| in_keyword(byte))
            }
            _ => true,
        }
    }

    /// Takes the given punctuation or keyword if it is next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Takes the given punctuation or keyword, which must be next.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    /// Takes `keyword<..>`, and reads the inside with `parse`.
    pub fn angled<T>(
        &mut self,
        keyword: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(keyword)?;
        self.expect("<")?;
        let inside = parse(self)?;
        self.expect(">").map(|()| inside)
    }

    /// The next token, if it is a keyword: any bare identifier.
    #[inline]
    pub fn peek_keyword(&self) -> Option<&'s str> {
        let length = keyword_length(self.rest());
        (length > 0).then(|| &self.source[self.position..self.position + length])
    }

    /// Takes a keyword if one is next.
    #[inline]
    pub fn optional_keyword(&mut self) -> Option<&'s str> {
        self.peek_keyword().inspect(|keyword| self.advance(keyword.len()))
    }

    /// Takes any keyword.
    pub fn keyword(&mut self) -> Result<&'s str> {
        self.optional_keyword().ok_or_else(|| self.expected("a keyword"))
    }

    /// Takes a keyword or a string, as in the key of a dictionary.
    pub fn keyword_or_string(&mut self) -> Result<StringAttr> {
        match self.optional_keyword() {
            Some(keyword) => Ok(StringAttr::new(keyword)),
            None => self.optional_string()?.ok_or_else(|| self.expected("a name")),
        }
    }

    /// The name after `sigil`, if the next token is such a name.
    #[inline]
    pub(super) fn peek_sigil_name(&self, sigil: u8) -> Option<&'s str> {
        self.sigil_name_at(self.position, sigil)
    }

    #[inline]
    pub(super) fn sigil_name_at(&self, position: usize, sigil: u8) -> Option<&'s str> {
        let (&first, name) = self.source.as_bytes().get(position..)?.split_first()?;
        let length = if first == sigil { suffix_length(name) } else { 0 };
        (length > 0).then(|| &self.source[position + 1..=position + length])
    }

    #[inline]
    fn optional_sigil_name(&mut self, sigil: u8) -> Option<&'s str> {
        self.peek_sigil_name(sigil).inspect(|name| self.advance(1 + name.len()))
    }

    /// Takes `%name` if it is next, and gives the name without its `%`.
    #[inline]
    pub(crate) fn optional_value_name(&mut self) -> Option<&'s str> {
        self.optional_sigil_name(b'%')
    }

    /// Takes `^name` if it is next, and gives the name without its `^`.
    #[inline]
    pub(crate) fn optional_block_name(&mut self) -> Option<&'s str> {
        self.optional_sigil_name(b'^')
    }

    /// Takes the `#1` of `%name#1` if it is next.
    #[inline]
    pub(crate) fn optional_result_number(&mut self) -> Result<Option<u32>> {
        // An alias may follow a value too, as when its definition starts the next line.
        if !matches!(self.rest(), [b'#', b'0'..=b'9', ..]) {
            return Ok(None);
        }
        let start = self.position;
        let number = self.optional_sigil_name(b'#').map(str::parse).transpose();
        number.map_err(|_| self.error_at(start, "this result number is too large"))
    }

    /// Takes `@name` or `@"name"` if it is next.
    pub fn optional_symbol_name(&mut self) -> Result<Option<StringAttr>> {
        let [b'@', name @ ..] = self.rest() else { return Ok(None) };
        if keyword_length(name) == 0 && name.first() != Some(&b'"') {
            return Err(self.error("`@` must be followed by a letter, `_` or a string"));
        }
        self.position += 1;
        self.keyword_or_string().map(Some)
    }

    /// Takes `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<StringAttr> {
        self.optional_symbol_name()?.ok_or_else(|| self.expected("a symbol name such as `@name`"))
    }
}
