//! White space, punctuation, keywords and names.

use super::Parser;
use crate::data::attrs::StringAttr;
use crate::data::diagnostic::{Error, Result};

/// The class of the bytes that may stand in a keyword after its first letter.
const IN_KEYWORD: u8 = 1;
/// That of the bytes of a name after a `%`, `^`, `#` or `!`.
const IN_NAME: u8 = 2;
/// That of white space, and of the slash that may start a comment.
const MAY_BE_BLANK: u8 = 4;
/// That of punctuation that is a token whatever follows it.
const ALONE: u8 = 8;

const CLASSES: &[u8; 256] = &{
    let mut table = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'.' => IN_KEYWORD | IN_NAME,
            b'-' => IN_NAME,
            b' ' | b'\n' | b'\t' | b'\r' | 0 | b'/' => MAY_BE_BLANK,
            b'(' | b')' | b'[' | b']' | b'<' | b'>' | b'}' | b',' | b':' | b'=' => ALONE,
            _ => 0,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline(always)]
pub(crate) fn in_keyword(byte: u8) -> bool {
    is(IN_KEYWORD, byte)
}

#[inline(always)]
pub(crate) fn in_name(byte: u8) -> bool {
    is(IN_NAME, byte)
}

/// Where `byte` first is. It is mostly within a few words, where choosing among the routines of
/// `memchr` costs more than the search.
#[inline]
pub(super) fn position_of(byte: u8, text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    let words = text.as_chunks::<8>().0;
    for (index, &word) in words.iter().take(6).enumerate() {
        let difference = u64::from_le_bytes(word) ^ (ONES * u64::from(byte));
        let zeros = difference.wrapping_sub(ONES) & !difference & (ONES << 7);
        if zeros != 0 {
            return Some(8 * index + zeros.trailing_zeros() as usize / 8);
        }
    }
    memchr::memchr(byte, text)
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
    match bytes.first() {
        Some(b'0'..=b'9') => run_length(bytes, |byte| byte.is_ascii_digit()),
        _ => run_length(bytes, in_name),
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
    if let ([.., sigil @ (b'%' | b'^' | b'!' | b'#')], [first, ..]) = last(in_name)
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
    #[inline(always)]
    pub(crate) fn advance(&mut self, length: usize) {
        self.last_end = self.position + length;
        self.position = self.last_end;
        match self.source.as_bytes().get(self.position..self.position + 2) {
            Some(&[next, _]) if !is(MAY_BE_BLANK, next) => {}
            Some(&[b' ', next]) if !is(MAY_BE_BLANK, next) => self.position += 1,
            _ => self.skip_blanks(),
        }
    }

    #[inline(never)]
    fn skip_blanks(&mut self) {
        let mut rest = self.source.as_bytes().get(self.position..).unwrap_or_default();
        let length = rest.len();
        loop {
            rest = match rest {
                [b' ', b' ', b' ', b' ', rest @ ..] => rest,
                [b' ' | b'\n' | b'\t' | b'\r' | 0, rest @ ..] => rest,
                [b'/', b'/', ..] => &rest[run_length(rest, |it| !matches!(it, b'\n' | b'\r'))..],
                _ => break,
            };
        }
        self.position += length - rest.len();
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
    #[inline(always)]
    pub fn peek(&self, token: &str) -> bool {
        let bytes = self.source.as_bytes();
        match *token.as_bytes() {
            [first, ..] if bytes.get(self.position) != Some(&first) => false,
            [byte] if is(ALONE, byte) => true,
            [b'-'] => bytes.get(self.position + 1) != Some(&b'>'),
            [b'{'] => !self.rest().starts_with(b"{-#"),
            _ => self.peek_word(token.as_bytes()),
        }
    }

    #[inline]
    fn peek_word(&self, token: &[u8]) -> bool {
        let Some((ahead, after)) = self.rest().split_at_checked(token.len()) else { return false };
        let is_keyword = token.first().is_some_and(|&first| in_keyword(first) && first != b'.');
        ahead.iter().zip(token).all(|(a, b)| a == b)
            && !(is_keyword && after.first().is_some_and(|&byte| in_keyword(byte)))
    }

    /// Takes the given punctuation or keyword if it is next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Takes the given punctuation or keyword, which must be next.
    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result {
        match *token.as_bytes() {
            [byte] if is(ALONE, byte) => self.expect_byte(byte),
            _ => self.expect_other(token),
        }
    }

    #[inline(never)]
    fn expect_byte(&mut self, byte: u8) -> Result {
        if self.source.as_bytes().get(self.position) != Some(&byte) {
            return Err(self.expected_token(&char::from(byte)));
        }
        self.advance(1);
        Ok(())
    }

    #[inline(never)]
    fn expect_other(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(&token)) }
    }

    #[cold]
    #[inline(never)]
    fn expected_token(&self, token: &dyn std::fmt::Display) -> Error {
        self.expected(format_args!("`{token}`"))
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

    /// Takes `%name` if it is next, and gives the length of the name without its `%`.
    #[inline]
    pub(crate) fn optional_value_name(&mut self) -> Option<usize> {
        let [b'%', name @ ..] = self.rest() else { return None };
        let length = suffix_length(name);
        if length == 0 {
            return None;
        }
        self.advance(1 + length);
        Some(length)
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
