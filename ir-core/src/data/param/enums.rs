//! Enums and bit flags, spelled as keywords.

use std::marker::PhantomData;

use super::Param;
use crate::data::attrs::{Attr, AttrKind, IntegerAttr, StringAttr};
use crate::data::diagnostic::Result;
use crate::data::text::{Edges, Parser, Printer, Token};
use crate::data::types::Type;

/// A Rust enum, or a set of bit flags, whose cases have keywords. `#[attribute]` implements it.
pub trait Enum: Copy + 'static {
    /// Its cases.
    const DEF: &'static EnumDef;

    /// The number of a case, or the bits of a set of flags.
    fn to_bits(self) -> u64;

    /// The inverse of [`to_bits`](Self::to_bits).
    fn from_bits(bits: u64) -> Option<Self>;
}

/// The keywords of an [`Enum`].
#[derive(Debug)]
pub struct EnumDef {
    cases: &'static [(&'static str, u64)],
    separator: Option<&'static str>,
    is_quoted: bool,
}

impl EnumDef {
    /// An enum that is exactly one of `cases`.
    pub const fn new(cases: &'static [(&'static str, u64)]) -> Self {
        Self { cases, separator: None, is_quoted: false }
    }

    /// Any union of `cases`, written with `separator` between them. A case may be zero, or a group
    /// of several bits.
    pub const fn flags(cases: &'static [(&'static str, u64)], separator: &'static str) -> Self {
        Self { cases, separator: Some(separator), is_quoted: false }
    }

    /// Has formats write a union of several flags as a string.
    #[must_use]
    pub const fn quoted(self, is_quoted: bool) -> Self {
        Self { is_quoted, ..self }
    }

    /// Each keyword with its number.
    pub const fn cases(&self) -> &'static [(&'static str, u64)] {
        self.cases
    }

    /// Whether `bits` is a case, or a union of flags.
    pub fn accepts(&self, bits: u64) -> bool {
        match self.separator {
            Some(_) => self.cases.iter().fold(bits, |rest, case| rest & !case.1) == 0,
            None => self.cases.iter().any(|case| case.1 == bits),
        }
    }

    /// The keywords for `bits`. Groups stand for their members, and come first. Bits that only a
    /// part of a group has come last, as a number.
    pub fn spell(&self, bits: u64) -> String {
        if let Some(case) = self.cases.iter().find(|case| case.1 == bits) {
            return case.0.into();
        }
        let groups = self.cases.iter().rev().filter(|case| case.1.count_ones() > 1);
        let singles = self.cases.iter().filter(|case| case.1.count_ones() == 1);
        let (mut rest, mut words) = (bits, Vec::new());
        // Groups that share a bit with an earlier one are the last resort.
        for may_overlap in [false, true] {
            for &(word, case) in groups.clone().chain(singles.clone()) {
                let available = if may_overlap { bits } else { rest };
                if available & case == case && rest & case != 0 {
                    rest &= !case;
                    words.push(word.to_owned());
                }
            }
        }
        words.extend((rest != 0).then(|| rest.to_string()));
        words.join(self.separator.unwrap_or_default())
    }

    /// The inverse of [`spell`](Self::spell).
    pub fn from_spelling(&self, text: &str) -> Option<u64> {
        let case = |word: &str| self.cases.iter().find(|case| case.0 == word).map(|case| case.1);
        let flag = |word: &str| case(word).or_else(|| self.unnamed(word.parse().ok()?));
        match self.separator {
            Some(_) if text.is_empty() => Some(0),
            Some(separator) => {
                text.split(separator.trim()).try_fold(0, |bits, it| Some(bits | flag(it.trim())?))
            }
            None => case(text).or_else(|| case(text.trim())),
        }
    }

    /// `bits`, if they are flags of which no keyword spells any.
    fn unnamed(&self, bits: u64) -> Option<u64> {
        let is_named = self.cases.iter().any(|case| case.1 != 0 && bits & case.1 == case.1);
        (self.separator.is_some() && bits != 0 && self.accepts(bits) && !is_named).then_some(bits)
    }

    pub(crate) fn describe(&self) -> String {
        let words: Vec<_> = self.cases.iter().map(|case| format!("`{}`", case.0)).collect();
        format!("{} of {}", if self.separator.is_some() { "any" } else { "one" }, words.join(", "))
    }

    pub(crate) fn edges(&self) -> Edges {
        let keywords = self.cases.iter().map(|case| Token::Literal(case.0));
        let separator = self.separator.map(|separator| Token::Literal(separator.trim()));
        Edges::new(&keywords.chain([Token::Attribute]).collect::<Vec<_>>(), separator.as_slice())
    }

    /// Takes one case, as a keyword, a string or a number, if one is next.
    fn optional_case(&self, p: &mut Parser<'_>) -> Result<Option<u64>> {
        let start = p.position();
        let bits = if let Some(word) = p.optional_keyword() {
            self.from_spelling(word)
        } else if let Some(bytes) = p.optional_string_bytes()? {
            str::from_utf8(&bytes).ok().and_then(|text| self.from_spelling(text))
        } else {
            p.optional_integer().unwrap_or(None).and_then(|bits| self.unnamed(bits))
        };
        if bits.is_none() {
            p.reset(start);
        }
        Ok(bits)
    }

    /// A separator before anything but a flag is left to the rest of the format.
    fn parse(&'static self, p: &mut Parser<'_>) -> Result<u64> {
        let mut bits = self.optional_case(p)?.ok_or_else(|| p.expected(self.describe()))?;
        loop {
            let end = p.position();
            if !self.separator.is_some_and(|separator| p.eat(separator.trim())) {
                return Ok(bits);
            }
            let Some(flag) = self.optional_case(p)? else {
                p.reset(end);
                p.spare_separator = Some((end, self));
                return Ok(bits);
            };
            bits |= flag;
        }
    }

    fn print(&self, p: &mut Printer, bits: u64) {
        match self.spell(bits) {
            text if self.separator.is_some() && !self.is_quoted && !text.is_empty() => {
                p.text(&text)
            }
            text => p.keyword_or_string(text),
        }
    }
}

/// The items that all kinds of enums share: in a format they are keywords.
macro_rules! spelled_as_keywords {
    () => {
        type Value<'a> = E;

        fn parse(p: &mut Parser<'_>) -> Result<Attr> {
            let bits = E::DEF.parse(p)?;
            E::from_bits(bits).map(Self::wrap).ok_or_else(|| p.expected(E::DEF.describe()))
        }

        fn print(p: &mut Printer, attr: Attr) {
            match Self::unwrap(attr) {
                Some(value) => E::DEF.print(p, value.to_bits()),
                None => p.attr(attr),
            }
        }

        #[inline]
        fn to_param<'a>(value: Self::Value<'a>) -> Param<'a> {
            Param::Int(value.to_bits().cast_signed())
        }

        #[inline]
        fn from_param(param: Param<'static>) -> Option<E> {
            if let Param::Int(bits) = param { E::from_bits(bits.cast_unsigned()) } else { None }
        }
    };
}

/// The enum `E`, stored as a string of its keywords.
pub struct Keyword<E>(PhantomData<E>);

impl<E: Enum> AttrKind for Keyword<E> {
    spelled_as_keywords!();

    fn wrap(value: E) -> Attr {
        StringAttr::new(E::DEF.spell(value.to_bits())).into()
    }

    fn unwrap(attr: Attr) -> Option<E> {
        E::from_bits(E::DEF.from_spelling(attr.cast::<String>()?)?)
    }

    fn describe() -> String {
        E::DEF.describe()
    }

    fn edges() -> Edges {
        E::DEF.edges().whole_if(|attr| Self::unwrap(attr).map(Self::wrap) == Some(attr))
    }
}

/// The enum `E`, stored as a signless integer of `WIDTH` bits.
pub struct StoredAsInteger<E, const WIDTH: u32 = 64>(PhantomData<E>);

impl<E: Enum, const WIDTH: u32> AttrKind for StoredAsInteger<E, WIDTH> {
    spelled_as_keywords!();

    fn wrap(value: E) -> Attr {
        IntegerAttr::new(Type::integer(WIDTH), value.to_bits().cast_signed()).into()
    }

    #[inline]
    fn unwrap(attr: Attr) -> Option<E> {
        E::from_bits(
            attr.cast::<IntegerAttr>().filter(|it| it.ty() == Type::integer(WIDTH))?.to_u64()?,
        )
    }

    fn describe() -> String {
        format!("an i{WIDTH} that stands for {}", E::DEF.describe())
    }

    fn edges() -> Edges {
        E::DEF.edges()
    }
}

/// Whether the number of an enum's case fits the integer that the enum is stored as.
pub struct CaseFits<const FITS: bool>;

/// Holds for `CaseFits<true>`.
#[diagnostic::on_unimplemented(
    message = "the number of this case does not fit the enum's `integer`",
    label = "it would be stored as another number",
    note = "choose a wider integer, or a smaller number"
)]
pub trait Fits {}

#[diagnostic::do_not_recommend]
impl Fits for CaseFits<true> {}

/// Compiles if `FITS`. Unlike an assertion, it can be given the place of the case.
pub const fn case_fits<const FITS: bool>()
where
    CaseFits<FITS>: Fits,
{
}
