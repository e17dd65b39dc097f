//! Reads attributes and attribute dictionaries.

use super::{CommaList, Number, NumberKind, Parser};
use crate::data::attrs::{
    AffineMapAttr, ArrayAttr, Attr, AttrKind, DictionaryAttr, DistinctAttr, FloatAttr, IntegerAttr,
    IntegerSetAttr, LocationAttr, NamedAttr, StridedLayoutAttr, SymbolRefAttr, TypeAttr, UnitAttr,
    elements,
};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::param::ParamSyntax;
use crate::data::types::{FloatType, IntegerType, Signedness, Type};
use crate::number::{Float, Int};

fn parse_as<T: ParamSyntax + Into<Attr>>(p: &mut Parser<'_>) -> Result<Attr> {
    T::parse(p).map(Into::into)
}

impl<'s> Parser<'s> {
    /// Takes an attribute.
    pub fn attr(&mut self) -> Result<Attr> {
        self.optional_attr()?.ok_or_else(|| self.expected("an attribute"))
    }

    /// Takes an attribute if one is next.
    pub fn optional_attr(&mut self) -> Result<Option<Attr>> {
        self.optional_attr_with_type(None)
    }

    /// Takes an attribute whose type is known, and so is not written after it.
    pub fn attr_with_type(&mut self, ty: impl Into<Type>) -> Result<Attr> {
        self.optional_attr_with_type(Some(ty.into()))?.ok_or_else(|| self.expected("an attribute"))
    }

    /// Takes an attribute if one is next. If `ty` is given, no type is written after it.
    pub fn optional_attr_with_type(&mut self, ty: Option<Type>) -> Result<Option<Attr>> {
        let start = self.position;
        let memoized =
            |parse: fn(&mut Self) -> Result<Attr>, p: &mut Self| p.bracketed_attr(b'>', parse);
        let parsed = match (self.peek_byte(), self.peek_keyword()) {
            (b'0'..=b'9' | b'-', _) => match self.optional_number() {
                Some(number) => self.number_attr(start, number, ty),
                None => return Ok(None),
            },
            (b'"', _) => self.string_attr(ty),
            (b'[', _) => self.bracketed_attr(b']', parse_as::<ArrayAttr>),
            (b'{', _) if self.peek("{") => self.nested(parse_as::<DictionaryAttr>),
            (b'@', _) => parse_as::<SymbolRefAttr>(self),
            (b'#', _) => self.hash_attr(ty),
            (_, Some(word @ ("true" | "false"))) => {
                self.advance(word.len());
                Ok(Attr::of::<bool>(word == "true"))
            }
            (_, Some("unit")) => parse_as::<UnitAttr>(self),
            (_, Some("affine_map")) => memoized(parse_as::<AffineMapAttr>, self),
            (_, Some("affine_set")) => parse_as::<IntegerSetAttr>(self),
            (_, Some("strided")) => memoized(parse_as::<StridedLayoutAttr>, self),
            (_, Some("array")) => {
                memoized(|p| elements::DenseArrayAttr::parse(p).map(Attr::from), self)
            }
            (_, Some("dense")) => {
                self.nested(|p| elements::DenseElementsAttr::parse(p, ty)).map(Attr::from)
            }
            (_, Some("sparse")) => {
                self.nested(|p| elements::SparseElementsAttr::parse(p, ty)).map(Attr::from)
            }
            (_, Some("dense_resource")) => {
                self.nested(|p| elements::DenseResourceAttr::parse(p, ty)).map(Attr::from)
            }
            (_, Some("distinct")) => self.nested(parse_as::<DistinctAttr>),
            (_, Some("loc")) => parse_as::<LocationAttr>(self),
            _ => return Ok(self.optional_ty()?.map(|ty| TypeAttr::new(ty).into())),
        };
        self.locate(start, parsed).map(Some)
    }

    #[inline(never)]
    fn bracketed_attr(&mut self, end: u8, parse: fn(&mut Self) -> Result<Attr>) -> Result<Attr> {
        self.memoized(|p| &mut p.seen.attrs, end, |p| p.nested(parse), |&attr| attr)
    }

    /// Takes an attribute of kind `K`, spelled as in a format, and gives what it holds.
    pub fn attr_of<K: AttrKind + ?Sized>(&mut self) -> Result<K::Value<'static>> {
        let start = self.position;
        let attr = K::parse(self)?;
        self.check_attr::<K>(start, attr)
    }

    /// What `parse` reads if `accepts` that; else nothing is read.
    pub(crate) fn attempt(
        &mut self,
        parse: fn(&mut Parser<'_>) -> Result<Attr>,
        accepts: impl Fn(Attr) -> bool,
    ) -> Result<Option<Attr>> {
        let start = self.position;
        if matches!(
            self.peek_byte(),
            0 | b'%' | b'^' | b',' | b':' | b')' | b']' | b'}' | b'>' | b'='
        ) {
            return Ok(None);
        }
        let is_location = self.peek("loc");
        match parse(self) {
            // The location of an op may name an alias that is not defined yet.
            Err(_) if is_location && !accepts(Location::UNKNOWN.into()) => self.reset(start),
            Ok(attr) if self.position > start && accepts(attr) => {
                return Ok(Some(attr));
            }
            Err(error) if !self.is_something_else(start, &error) => return Err(error),
            _ => self.reset(start),
        }
        Ok(None)
    }

    /// Whether `error` only shows that the text at `start` is not meant as the attribute that was
    /// tried, and so is no mistake.
    fn is_something_else(&mut self, start: usize, error: &Error) -> bool {
        let is_at_first_token = self.position == start && error.location == self.location();
        self.reset(start);
        match self.peek_byte() {
            _ if self.is_at_depth_limit() => false,
            // A bracket may also open a region, or a list of operands.
            b'{' => true,
            b'(' | b'[' => {
                self.advance(1);
                is_at_first_token || self.peek(")") || error.location == self.location()
            }
            b'#' | b'!' => is_at_first_token && self.attr().is_ok(),
            _ => is_at_first_token,
        }
    }

    /// What `attr`, which was read at `position`, holds as a `K`.
    pub(crate) fn check_attr<K: AttrKind + ?Sized>(
        &self,
        position: usize,
        attr: Attr,
    ) -> Result<K::Value<'static>> {
        K::unwrap(attr).ok_or_else(|| {
            self.error_at(position, format_args!("expected {}, but found `{attr}`", K::describe()))
        })
    }

    /// `known`, or else the type after a colon if there is one.
    pub(crate) fn type_suffix(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        if known.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    fn string_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let string = self.string()?;
        Ok(self.type_suffix(ty)?.map_or(string, |ty| string.with_type(ty)).into())
    }

    fn number_attr(&mut self, start: usize, number: Number<'s>, ty: Option<Type>) -> Result<Attr> {
        let Number { negative, kind, text } = number;
        let is_float = kind == NumberKind::Float;
        let ty = self.type_suffix(ty)?.unwrap_or_else(if is_float { Type::f64 } else { Type::i64 });
        let invalid = |problem: &dyn std::fmt::Display| {
            self.error_at(start, format_args!("invalid `{ty}` value: {problem}"))
        };
        if let Some(float) = ty.cast::<FloatType>() {
            let value = Float::from_literal(text, negative, float.format());
            return Ok(FloatAttr::new(value.map_err(|error| invalid(&error))?).into());
        }
        let (width, signedness) = match ty.cast::<IntegerType>() {
            _ if is_float => return Err(invalid(&"a number with a point needs a float type")),
            Some(integer) => (integer.width(), integer.signedness()),
            None if ty.is_index() => (64, Signedness::Signed),
            None => return Err(invalid(&"a number needs an integer, index or float type")),
        };
        if negative && signedness == Signedness::Unsigned {
            return Err(invalid(&"an unsigned integer cannot be negative"));
        }
        let value = Int::from_literal(text, negative, width, signedness == Signedness::Signed);
        Ok(IntegerAttr::from_int(ty, value.map_err(|error| invalid(&error))?).into())
    }

    /// Takes the dictionary of an op or an argument, and puts what `attr_entries` gives in `entries`.
    pub(crate) fn attr_dict_into(&mut self, entries: &mut Vec<NamedAttr>) -> Result {
        self.memoized(
            |p| &mut p.seen.entries,
            b'}',
            Self::attr_entries,
            |it| entries.clone_from(it),
        )
    }

    /// Takes `{name = value, flag}`, and gives its entries in the order written. No name may stand
    /// twice in it.
    pub fn attr_entries(&mut self) -> Result<Vec<NamedAttr>> {
        const SEARCHED: usize = 16;
        let (mut entries, mut later_names) =
            (Vec::<NamedAttr>::new(), rustc_hash::FxHashSet::default());
        self.each_in("{", "}", |p| {
            let start = p.position;
            let name = p.keyword_or_string()?;
            if name.as_bytes().is_empty() {
                return Err(p.error_at(start, "an attribute's name cannot be empty"));
            }
            if entries.iter().take(SEARCHED).any(|entry| entry.name == name)
                || (entries.len() >= SEARCHED && !later_names.insert(name))
            {
                return Err(
                    p.error_at(start, format_args!("{name} stands twice in this dictionary"))
                );
            }
            p.locate(start, p.load_dialect_of(name))?;
            let value = if p.eat("=") { p.attr()? } else { UnitAttr::new().into() };
            entries.push(NamedAttr { name, value });
            Ok(())
        })?;
        Ok(entries)
    }
}
