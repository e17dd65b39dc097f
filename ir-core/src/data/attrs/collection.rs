//! Arrays and dictionaries of attributes.

use std::sync::OnceLock;

use ir_macros::attribute;
use smallvec::SmallVec;

use crate::data::attrs::{Attr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::param::{Param, ParamSyntax, Verify, builtin};
use crate::data::text::{CommaList, Parser, PrintCommas, Printer};
use crate::ir::builtin::Builtin;

/// A list of any attributes: `[1, "two"]`.
#[attribute(dialect = Builtin, name = "array", summary = "an array", custom_syntax)]
pub struct ArrayAttr {
    /// The elements.
    elements: Vec<Attr>,
}

builtin! {
    /// Attributes by name, in the order of their names: `{count = 1, flag}`.
    attr DictionaryAttr, DICTIONARY, "dictionary", "a dictionary"
}

/// An entry of a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedAttr {
    /// The key.
    pub name: StringAttr,
    /// The value.
    pub value: Attr,
}

impl NamedAttr {
    /// `name = value`
    pub fn new(name: impl Into<StringAttr>, value: impl Into<Attr>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

impl ArrayAttr {
    /// The elements, one by one.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Attr> + ExactSizeIterator + Clone {
        self.elements().iter().copied()
    }

    /// The element at `index`.
    pub fn get(self, index: usize) -> Option<Attr> {
        self.elements().get(index).copied()
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.elements().len()
    }

    /// Whether there is no element.
    pub fn is_empty(self) -> bool {
        self.elements().is_empty()
    }
}

impl<A: Into<Attr>> FromIterator<A> for ArrayAttr {
    fn from_iter<I: IntoIterator<Item = A>>(elements: I) -> Self {
        Self::new(&elements.into_iter().map(Into::into).collect::<SmallVec<[_; 8]>>())
    }
}

impl ParamSyntax for ArrayAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self::new(&p.list("[", "]", Parser::attr)?))
    }

    fn print(self, p: &mut Printer) {
        p.text("[");
        p.commas(self.iter(), Printer::attr_without_default_type);
        p.text("]");
    }
}

impl DictionaryAttr {
    /// The dictionary of `entries`, in any order. Of two with one name the later counts.
    pub fn new(entries: &[NamedAttr]) -> Self {
        if entries.is_sorted_by(|a, b| a.name.as_bytes() < b.name.as_bytes()) {
            return Self(DICTIONARY.unchecked(&[Param::Entries(entries)]));
        }
        let mut sorted: SmallVec<[_; 8]> = entries.iter().rev().copied().collect();
        sorted.sort_by_key(|entry| entry.name.as_bytes());
        sorted.dedup_by_key(|entry| entry.name.as_bytes());
        Self(DICTIONARY.unchecked(&[Param::Entries(&sorted)]))
    }

    /// `{}`
    #[inline]
    pub fn empty() -> Self {
        static EMPTY: OnceLock<DictionaryAttr> = OnceLock::new();
        *EMPTY.get_or_init(|| Self::new(&[]))
    }

    /// The entries, sorted by name.
    #[inline]
    pub fn entries(self) -> &'static [NamedAttr] {
        if let Param::Entries(entries) = self.params()[0] { entries } else { &[] }
    }

    /// The entries, one by one.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = NamedAttr> + ExactSizeIterator + Clone {
        self.entries().iter().copied()
    }

    /// The value called `name`.
    pub fn get(self, name: impl AsRef<[u8]>) -> Option<Attr> {
        let found =
            self.entries().binary_search_by(|entry| entry.name.as_bytes().cmp(name.as_ref()));
        found.ok().map(|index| self.entries()[index].value)
    }

    /// Whether there is a value called `name`.
    pub fn contains(self, name: impl AsRef<[u8]>) -> bool {
        self.get(name).is_some()
    }

    /// The number of entries.
    pub fn len(self) -> usize {
        self.entries().len()
    }

    /// Whether there is no entry.
    pub fn is_empty(self) -> bool {
        self.entries().is_empty()
    }

    /// The same dictionary with one entry added or replaced.
    #[must_use]
    pub fn with(self, name: impl Into<StringAttr>, value: impl Into<Attr>) -> Self {
        self.iter().chain([NamedAttr::new(name, value)]).collect()
    }

    /// The same dictionary with no entry called `name`.
    #[must_use]
    pub fn without(self, name: impl AsRef<[u8]>) -> Self {
        self.iter().filter(|entry| entry.name.as_bytes() != name.as_ref()).collect()
    }
}

impl Default for DictionaryAttr {
    fn default() -> Self {
        Self::empty()
    }
}

impl FromIterator<NamedAttr> for DictionaryAttr {
    fn from_iter<I: IntoIterator<Item = NamedAttr>>(entries: I) -> Self {
        Self::new(&entries.into_iter().collect::<SmallVec<[_; 8]>>())
    }
}

impl Verify for DictionaryAttr {}

impl ParamSyntax for DictionaryAttr {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self::new(&p.attr_entries()?))
    }

    fn print(self, p: &mut Printer) {
        p.attr_entries(self.iter());
    }
}
