//! What spellings gave when they were first read. A file repeats a few types and dictionaries over
//! and over, and to compare their text costs a tenth of reading it.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use super::Parser;
use super::lexer::position_of;
use crate::data::attrs::{Attr, NamedAttr};
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::context::Kind;

/// All that a parser remembers of spellings.
#[derive(Clone, Default)]
pub(crate) struct Seen<'s> {
    pub types: Memo<'s, Type>,
    pub attrs: Memo<'s, Attr>,
    pub entries: Memo<'s, Vec<NamedAttr>>,
    /// The kinds of types and attributes, by sigil, dialect and name.
    pub kinds: FxHashMap<(&'static str, Text<'s>, Text<'s>), Kind>,
}

/// Text as the key of a map, which is quicker to hash and compare than a `str`.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Text<'s>(pub &'s str);

impl PartialEq for Text<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        are_equal(self.0.as_bytes(), other.0.as_bytes())
    }
}

/// `a == b`, without the call that would take most of the time for a few bytes.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn at_both_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }

    match a.len() {
        length if length != b.len() => false,
        1 => at_both_ends::<1>(a, b),
        2..4 => at_both_ends::<2>(a, b),
        4..8 => at_both_ends::<4>(a, b),
        8..16 => at_both_ends::<8>(a, b),
        16..=32 => at_both_ends::<16>(a, b),
        _ => a == b,
    }
}

impl Hash for Text<'_> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.as_bytes());
    }
}

/// Spellings that end in a closing bracket, so that what follows one cannot be a part of it.
///
/// One is filed under its text up to a guess at that bracket, which is made without reading it.
/// Of several with the same start, the last is kept.
#[derive(Clone)]
pub(crate) struct Memo<'s, T>(HashTable<(u64, &'s [u8], T)>);

const LONGEST_SPELLING: usize = 512;
const MOST_SPELLINGS: usize = 4096;

impl<T> Default for Memo<'_, T> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

/// The hash of `text` up to the first `bracket` that looks like its end, if that is near.
#[inline]
fn key(text: &[u8], bracket: u8) -> Option<u64> {
    let text = &text[..text.len().min(LONGEST_SPELLING)];
    let mut end = position_of(bracket, text)?;
    // It is not if it is part of an arrow, or ends an inner list.
    while text[..end].ends_with(b"-") || (bracket == b']' && text[end..].starts_with(b"], [")) {
        end += 1 + position_of(bracket, &text[end + 1..])?;
    }
    let mut hasher = FxHasher::default();
    hasher.write(&text[..end]);
    Some(hasher.finish())
}

impl<'s> Parser<'s> {
    /// Runs `parse`, unless the text ahead was read before up to a `bracket`, and gives `take` the result.
    #[inline(always)]
    pub(crate) fn memoized<T, R>(
        &mut self,
        memo: impl Fn(&mut Self) -> &mut Memo<'s, T>,
        bracket: u8,
        parse: impl FnOnce(&mut Self) -> Result<T>,
        take: impl FnOnce(&T) -> R,
    ) -> Result<R> {
        let rest = self.rest();
        let key = key(rest, bracket);
        if let Some((_, spelling, known)) =
            key.and_then(|key| memo(self).0.find(key, |it| it.0 == key))
            && rest.get(..spelling.len()).is_some_and(|ahead| are_equal(ahead, spelling))
        {
            let (length, taken) = (spelling.len(), take(known));
            self.advance(length);
            return Ok(taken);
        }
        let (start, expanded) = (self.position, self.definitions.expanded);
        let parsed = parse(self)?;
        let (taken, spelling) = (take(&parsed), &rest[..self.last_end.saturating_sub(start)]);
        // Each use of a large alias must be counted, and each use of an unknown dialect refused.
        if let Some(key) = key
            && spelling.len() <= LONGEST_SPELLING
            && spelling.ends_with(&[bracket])
            && self.definitions.expanded == expanded
            && self.definitions.refusal.is_none()
        {
            memo(self).insert(key, spelling, parsed);
        }
        Ok(taken)
    }
}

impl<'s, T> Memo<'s, T> {
    #[inline(never)]
    fn insert(&mut self, key: u64, spelling: &'s [u8], parsed: T) {
        if self.0.len() == MOST_SPELLINGS {
            self.0.clear();
        }
        self.0.entry(key, |it| it.0 == key, |it| it.0).insert((key, spelling, parsed));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_is_compared() {
        for length in 0..40 {
            let text = vec![b'a'; length];
            assert!(super::are_equal(&text, &text.clone()));
            assert!(!super::are_equal(&text, &vec![b'a'; length + 1]));
            for at in 0..length {
                let mut other = text.clone();
                other[at] = b'b';
                assert!(!super::are_equal(&text, &other), "byte {at} of {length}");
            }
        }
    }
}
