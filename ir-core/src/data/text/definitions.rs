//! What a file defines for its own use: aliases, distinct attributes and the names of resources.
//!
//! An alias is written once but printed at each use, so aliases that use each other can stand for
//! exponentially more text than the file holds. The parser counts that text and limits it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Parser, Text};
use crate::data::attrs::{AffineMapAttr, Attr, DistinctAttr, IntegerSetAttr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::param::{Def, IR_CORE_ATTR_DEFS, IR_CORE_TYPE_DEFS, Parametric, SubElement};
use crate::data::types::Type;
use crate::ir::context::{Context, Kind};
use crate::stack::MAX_DEPTH;

/// Aliases may stand for this many bytes, and [`EXPANSION_FACTOR`] more for each byte of the source.
pub(crate) const EXPANSION_ALLOWANCE: usize = 32 << 20;
pub(crate) const EXPANSION_FACTOR: usize = 32;
/// An alias no longer than this is not counted: its uses can only grow a file by a constant factor.
const SMALL_ALIAS: usize = 256;

/// Constants and fused locations may take this many bytes, and [`STORAGE_FACTOR`] more for each
/// byte of the source.
const STORAGE_ALLOWANCE: usize = 16 << 20;
const STORAGE_FACTOR: usize = 64;

/// The first number of a distinct attribute that holds across the fragments of a bytecode file.
pub(super) const FILE_WIDE: u64 = 1 << 32;

#[derive(Clone, Copy)]
pub(super) struct Alias<T> {
    pub value: T,
    /// The length of its text with the aliases in it replaced.
    size: usize,
}

pub(super) type Aliases<'s, T> = FxHashMap<Text<'s>, Alias<T>>;

#[derive(Clone, Default)]
pub(super) struct Names<'s> {
    types: Aliases<'s, Type>,
    pub attrs: Aliases<'s, Attr>,
    /// The aliases that name an unknown dialect, by sigil and name.
    refused: FxHashMap<(&'static str, &'s str), Error>,
    /// Those with numbers below [`FILE_WIDE`], and the others.
    pub distinct: [FxHashMap<u64, DistinctAttr>; 2],
    resources: FxHashMap<StringAttr, StringAttr>,
}

#[derive(Default)]
pub(super) struct Definitions<'s> {
    /// Shared with the parser's forks.
    pub names: Arc<Names<'s>>,
    /// Whether a location alias was used before its definition.
    pub has_pending_locations: bool,
    /// How many bytes the aliases used so far stand for.
    pub expanded: usize,
    pub stored: usize,
    /// The most that those two may come to.
    limits: (usize, usize),
    /// A fork cannot add names, since they are numbered in the order of the file.
    is_fork: bool,
    /// Whether this fork has met something that it cannot read.
    pub has_given_up: bool,
    in_definition: bool,
    /// Why the alias that is being defined cannot be used, if it cannot.
    pub refusal: Option<Error>,
}

impl<'s> Definitions<'s> {
    pub fn new(length: usize) -> Self {
        let (expanded, stored) = Self::limits(length);
        let limits = (
            expanded.saturating_add(EXPANSION_ALLOWANCE),
            stored.saturating_add(STORAGE_ALLOWANCE),
        );
        Self { limits, ..Self::default() }
    }

    /// Those of a fork that reads `length` bytes, and has only their share of the limits.
    pub fn fork(&self, length: usize) -> Self {
        let (names, limits) = (self.names.clone(), Self::limits(length));
        Self { names, limits, is_fork: true, ..Self::default() }
    }

    fn limits(length: usize) -> (usize, usize) {
        (length.saturating_mul(EXPANSION_FACTOR), length.saturating_mul(STORAGE_FACTOR))
    }

    pub fn names_mut(&mut self) -> Result<&mut Names<'s>> {
        self.has_given_up |= self.is_fork;
        crate::ensure!(!self.is_fork, "a name is defined out of order");
        Ok(Arc::make_mut(&mut self.names))
    }
}

/// A type or an attribute, as the parser needs to tell them apart.
pub(super) trait Aliasable: Parametric {
    fn aliases<'a, 's>(names: &'a Names<'s>) -> &'a Aliases<'s, Self>;
    fn aliases_mut<'a, 's>(names: &'a mut Names<'s>) -> &'a mut Aliases<'s, Self>;
    fn parse(p: &mut Parser<'_>) -> Result<Self>;
    fn parse_stripped(p: &mut Parser<'_>, def: &'static Def<Self>) -> Result<Self>;
    fn look_up(context: &Context, dialect: &str, name: &str) -> Result<Option<&'static Def<Self>>>;
    fn linked() -> &'static [&'static Def<Self>];
    fn kind(def: &'static Def<Self>) -> Kind;
    fn from_kind(kind: Kind) -> Option<&'static Def<Self>>;
    fn from_element(element: SubElement) -> Option<Self>;
}

impl Aliasable for Type {
    fn aliases<'a, 's>(names: &'a Names<'s>) -> &'a Aliases<'s, Self> {
        &names.types
    }

    fn aliases_mut<'a, 's>(names: &'a mut Names<'s>) -> &'a mut Aliases<'s, Self> {
        &mut names.types
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.ty()
    }

    fn parse_stripped(p: &mut Parser<'_>, def: &'static Def<Self>) -> Result<Self> {
        p.stripped_ty(Some(def))
    }

    fn look_up(context: &Context, dialect: &str, name: &str) -> Result<Option<&'static Def<Self>>> {
        context.type_def(dialect, name)
    }

    fn linked() -> &'static [&'static Def<Self>] {
        &IR_CORE_TYPE_DEFS
    }

    fn kind(def: &'static Def<Self>) -> Kind {
        Kind::Type(def)
    }

    fn from_kind(kind: Kind) -> Option<&'static Def<Self>> {
        if let Kind::Type(def) = kind { Some(def) } else { None }
    }

    fn from_element(element: SubElement) -> Option<Self> {
        if let SubElement::Type(ty) = element { Some(ty) } else { None }
    }
}

impl Aliasable for Attr {
    fn aliases<'a, 's>(names: &'a Names<'s>) -> &'a Aliases<'s, Self> {
        &names.attrs
    }

    fn aliases_mut<'a, 's>(names: &'a mut Names<'s>) -> &'a mut Aliases<'s, Self> {
        &mut names.attrs
    }

    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        p.attr()
    }

    fn parse_stripped(p: &mut Parser<'_>, def: &'static Def<Self>) -> Result<Self> {
        p.stripped_attr(def)
    }

    fn look_up(context: &Context, dialect: &str, name: &str) -> Result<Option<&'static Def<Self>>> {
        context.attr_def(dialect, name)
    }

    fn linked() -> &'static [&'static Def<Self>] {
        &IR_CORE_ATTR_DEFS
    }

    fn kind(def: &'static Def<Self>) -> Kind {
        Kind::Attr(def)
    }

    fn from_kind(kind: Kind) -> Option<&'static Def<Self>> {
        if let Kind::Attr(def) = kind { Some(def) } else { None }
    }

    fn from_element(element: SubElement) -> Option<Self> {
        match element {
            SubElement::Attr(attr) => Some(attr),
            SubElement::Location(location) => Some(location.into()),
            SubElement::Type(_) => None,
        }
    }
}

impl<'s> Parser<'s> {
    /// Takes `#name = attribute`, `!name = type` or `{-# metadata #-}` if one is next.
    pub(crate) fn parse_top_level_definition(&mut self) -> Result<bool> {
        match self.peek_byte() {
            b'#' => self.alias_definition::<Attr>()?,
            b'!' => self.alias_definition::<Type>()?,
            b'{' if self.peek("{-#") => self.file_metadata()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn alias_definition<H: Aliasable>(&mut self) -> Result {
        let (sigil, start) = (H::SIGIL, self.position);
        let name = self.peek_sigil_name(self.peek_byte());
        let name = name.ok_or_else(|| self.expected("the name of an alias"))?;
        if name.contains('.') {
            return Err(self.error("an alias cannot have a `.` in its name: that marks a dialect"));
        }
        if self.has_alias::<H>(name) {
            return Err(self.error(format_args!("the alias `{sigil}{name}` is already defined")));
        }
        self.advance(1 + name.len());
        self.expect("=")?;

        let (text_start, outside) = (self.position, std::mem::take(&mut self.definitions.expanded));
        self.definitions.in_definition = true;
        let value = H::parse(self)?;
        self.definitions.in_definition = false;
        if let Some(error) = self.definitions.refusal.take() {
            self.definitions.names_mut()?.refused.insert((sigil, name), error);
        }
        let inside = std::mem::replace(&mut self.definitions.expanded, outside);
        if value.node().depth as usize > MAX_DEPTH {
            return Err(self.too_deep(start));
        }
        let size = match value.into() {
            SubElement::Attr(it) if it.is::<AffineMapAttr>() || it.is::<IntegerSetAttr>() => 0,
            _ => self.last_end - text_start + inside,
        };
        H::aliases_mut(self.definitions.names_mut()?).insert(Text(name), Alias { value, size });
        Ok(())
    }

    pub(super) fn has_alias<H: Aliasable>(&self, name: &str) -> bool {
        H::aliases(&self.definitions.names).contains_key(&Text(name))
    }

    /// Takes the alias `name`, which is the next token.
    pub(super) fn use_alias<H: Aliasable>(&mut self, name: &'s str) -> Result<H> {
        if let Some(value) = self.rehearsal.and_then(|rehearsal| rehearsal.alias(name)) {
            self.advance(1 + name.len());
            return Ok(value);
        }
        let Some(&Alias { value, size }) = H::aliases(&self.definitions.names).get(&Text(name))
        else {
            return Err(self.error(format_args!("the alias `{}{name}` is not defined", H::SIGIL)));
        };
        if let Some(error) = self.definitions.names.refused.get(&(H::SIGIL, name)) {
            self.refuse_use(error.clone())?;
        }
        let definitions = &mut self.definitions;
        if size > SMALL_ALIAS || definitions.in_definition {
            definitions.expanded += size;
        }
        if definitions.expanded > definitions.limits.0 {
            let (allowance, factor) = (EXPANSION_ALLOWANCE >> 20, EXPANSION_FACTOR);
            return Err(self.error(format_args!(
                "aliases expand to too much text here; the limit is {allowance} MiB plus {factor} \
                 times the size of the input"
            )));
        }
        self.advance(1 + name.len());
        Ok(value)
    }

    /// The kind with this name, or `None` for an opaque one. Files keep aliases that they no longer
    /// use, so in the definition of one an unknown dialect is an error only where the alias is used.
    pub(super) fn look_up<H: Aliasable>(
        &mut self,
        dialect: &str,
        name: &str,
    ) -> Result<Option<&'static Def<H>>> {
        if let Some(rehearsal) = self.rehearsal {
            return Ok(rehearsal.def(dialect, name));
        }
        if let Some(&known) = self.seen.kinds.get(&(H::SIGIL, Text(dialect), Text(name))) {
            return Ok(H::from_kind(known));
        }
        match H::look_up(self.context, dialect, name) {
            Ok(Some(def)) => {
                self.seen.kinds.insert((H::SIGIL, Text(def.dialect), Text(def.name)), H::kind(def));
                Ok(Some(def))
            }
            Err(error) if self.context.dialect(dialect).is_none() => {
                self.refuse_use(error).map(|()| None)
            }
            other => other,
        }
    }

    fn refuse_use(&mut self, error: Error) -> Result {
        if !self.definitions.in_definition {
            return Err(error);
        }
        self.definitions.refusal.get_or_insert(error);
        Ok(())
    }

    /// Counts memory that can be far more than the text which asks for it, and limits the sum.
    pub(crate) fn charge(&mut self, bytes: usize) -> Result {
        self.definitions.stored = self.definitions.stored.saturating_add(bytes);
        crate::ensure!(
            self.definitions.stored <= self.definitions.limits.1,
            "constants and locations take too much memory here; the limit is {} MiB plus {STORAGE_FACTOR} times the size of the input",
            STORAGE_ALLOWANCE >> 20
        );
        Ok(())
    }

    /// The attribute that this file means by `distinct[id]<referenced>`.
    pub(crate) fn distinct(&mut self, id: u64, referenced: Attr) -> Result<DistinctAttr> {
        let scope = usize::from(id >= FILE_WIDE);
        let attr = match self.definitions.names.distinct[scope].get(&id) {
            _ if self.rehearsal.is_some() => {
                DistinctAttr::with_identity(referenced, id.cast_signed())
            }
            Some(&known) => known,
            None => {
                let distinct = &mut self.definitions.names_mut()?.distinct[scope];
                *distinct.entry(id).or_insert(DistinctAttr::new(referenced))
            }
        };
        let earlier = attr.referenced();
        crate::ensure!(earlier == referenced, "`distinct[{id}]` already refers to `{earlier}`");
        Ok(attr)
    }

    /// Takes the name of a resource, and gives its name in the context. The two differ if another
    /// file took the name first.
    pub fn resource_name(&mut self) -> Result<StringAttr> {
        let written = self.keyword_or_string()?;
        self.resource(written)
    }

    pub(super) fn resource(&mut self, written: StringAttr) -> Result<StringAttr> {
        let resources = self.context.resources();
        if let Some(&known) = self.definitions.names.resources.get(&written) {
            return Ok(known);
        }
        let names = self.definitions.names_mut()?;
        Ok(*names.resources.entry(written).or_insert(resources.declare(written)))
    }
}
