//! The table of attributes, locations and types. An entry is decoded when it is first asked for.

use super::Strings;
use super::cursor::{Cursor, no_such};
use super::dialects::Dialects;
use crate::bytecode::format::{Expansion, MAX_DEPTH, attr};
use crate::data::attrs::{AffineMapAttr, Attr, AttrKind, IntegerSetAttr, StringAttr};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::{Location, SourceFile};
use crate::data::param::SubElement;
use crate::data::text::{EXPANSION_ALLOWANCE, EXPANSION_FACTOR, Fragments, Parser};
use crate::data::types::Type;
use crate::ir::context::Context;
use crate::{bail, ensure, stack};

pub(super) struct Entries<'a> {
    pub context: &'a Context,
    pub strings: &'a Strings<'a>,
    pub dialects: &'a Dialects<'a>,
    pub fragments: Fragments<'a>,
    /// The name in the context of each resource of the builtin dialect.
    pub resources: Vec<StringAttr>,
    data: Cursor<'a>,
    /// Where each entry starts, and where the last one ends. The attributes come before the types.
    starts: Vec<usize>,
    states: Vec<State>,
    attr_count: usize,
    decoded: Vec<Sized<SubElement>>,
    /// The file of the last place that was read, after its index and size.
    last_file: Option<(u64, usize, SourceFile)>,
    depth: usize,
    expansion: Expansion,
    file_length: usize,
}

#[derive(Clone, Copy)]
enum State {
    Builtin,
    Text,
    /// In an encoding of the dialect with this index.
    Foreign(u32),
    Decoding,
    /// An index into `decoded`.
    Decoded(u32),
}

/// A value with its size, as [`Expansion`] counts it.
pub(super) type Sized<T> = (T, usize);

impl<'a> Entries<'a> {
    pub fn read(
        sizes: &mut Cursor<'a>,
        data: Cursor<'a>,
        context: &'a Context,
        strings: &'a Strings<'a>,
        dialects: &'a Dialects<'a>,
        file_length: usize,
    ) -> Result<Self> {
        let (attr_count, type_count) = (sizes.number()?, sizes.number()?);
        let count = attr_count.saturating_add(type_count);
        ensure!(
            count <= sizes.rest().len().min(u32::MAX as usize) as u64,
            "the table is too short for {count} attributes and types"
        );
        let (count, mut rest) = (count as usize, data);
        let (mut starts, mut states) = (Vec::with_capacity(count + 1), Vec::with_capacity(count));
        while !sizes.is_empty() {
            let dialect = sizes.number()?;
            let is_builtin = dialects.name(dialect)? == b"builtin";
            let binary = if is_builtin { State::Builtin } else { State::Foreign(dialect as u32) };
            for _ in 0..sizes.number()? {
                let (size, is_binary) = sizes.flagged()?;
                starts.push(rest.position());
                states.push(if is_binary { binary } else { State::Text });
                rest.take(size)?;
            }
        }
        ensure!(
            states.len() == count,
            "expected {count} attributes and types, but found {}",
            states.len()
        );
        starts.push(rest.position());
        Ok(Self {
            context,
            strings,
            dialects,
            fragments: Fragments::new(context, file_length),
            resources: Vec::new(),
            data,
            starts,
            states,
            attr_count: attr_count as usize,
            decoded: Vec::new(),
            last_file: None,
            depth: 0,
            expansion: Expansion::default(),
            file_length,
        })
    }

    /// Counts a reference from an op or a location, and gives what it refers to.
    #[inline]
    pub fn counted<T>(&mut self, (value, size): Sized<T>) -> Result<T> {
        self.expansion.add(size);
        if self.expansion.least_length() > self.file_length { Err(too_large()) } else { Ok(value) }
    }

    /// Checks the size of one entry.
    #[inline]
    pub fn check_size(&self, size: usize) -> Result {
        if Expansion::least_length_for(size) > self.file_length { Err(too_large()) } else { Ok(()) }
    }

    #[inline]
    pub fn ty(&mut self, index: u64) -> Result<Sized<Type>> {
        if index >= (self.states.len() - self.attr_count) as u64 {
            return Err(no_such("type", index));
        }
        match self.entry(self.attr_count + index as usize)? {
            (SubElement::Type(ty), size) => Ok((ty, size)),
            _ => unreachable!("the entries after the attributes are decoded as types"),
        }
    }

    pub fn attr(&mut self, index: u64) -> Result<Sized<Attr>> {
        let (element, size) = self.entry(self.attr_slot(index)?)?;
        match element {
            SubElement::Attr(attr) => Ok((attr, size)),
            SubElement::Location(location) => Ok((location.into(), size)),
            SubElement::Type(_) => unreachable!("the first entries are decoded as attributes"),
        }
    }

    pub fn attr_of<K: AttrKind>(&mut self, index: u64) -> Result<Sized<K::Value<'static>>> {
        let (attr, size) = self.attr(index)?;
        match attr.cast::<K>() {
            Some(value) => Ok((value, size)),
            None => bail!("attribute number {index} must be {}", K::describe()),
        }
    }

    /// A string as a name, which has no type.
    pub fn name(&mut self, index: u64) -> Result<Sized<StringAttr>> {
        let (name, size) = self.attr_of::<StringAttr>(index)?;
        ensure!(name.is_untyped(), "a name cannot have a type");
        Ok((name, size))
    }

    /// Most entries are places in files, each for one op, so those are not remembered.
    #[inline]
    pub fn location(&mut self, index: u64) -> Result<Sized<Location>> {
        let slot = self.attr_slot(index)?;
        if let State::Builtin = self.states[slot] {
            let mut entry = self.cursor(slot);
            let length = entry.rest().len();
            if entry.number() == Ok(attr::FILE_PLACE) && self.depth == 0 {
                let (location, size) = entry.whole(|entry| self.file_place(entry))?;
                return Ok((location, size + length));
            }
        }
        match self.entry(slot)? {
            (SubElement::Location(location), size) => Ok((location, size)),
            _ => bail!("attribute number {index} must be a location"),
        }
    }

    /// Takes a file, a line and a column.
    #[inline]
    pub fn file_place(&mut self, entry: &mut Cursor<'a>) -> Result<Sized<Location>> {
        let index = entry.number()?;
        let (_, size, file) = match self.last_file {
            Some(last) if last.0 == index => last,
            _ => {
                let (name, size) = self.name(index)?;
                *self.last_file.insert((index, size, SourceFile::new(name)))
            }
        };
        let location = file.at(coordinate(entry)?, coordinate(entry)?);
        Ok((self.counted((location, size))?, size))
    }

    #[inline]
    fn attr_slot(&self, index: u64) -> Result<usize> {
        if index < self.attr_count as u64 {
            Ok(index as usize)
        } else {
            Err(no_such("attribute", index))
        }
    }

    #[inline]
    fn cursor(&self, slot: usize) -> Cursor<'a> {
        self.data.between(self.starts[slot], self.starts[slot + 1])
    }

    #[inline]
    fn entry(&mut self, slot: usize) -> Result<Sized<SubElement>> {
        match self.states[slot] {
            State::Decoded(index) => Ok(self.decoded[index as usize]),
            _ => stack::grow(|| self.cursor(slot).whole(|entry| self.decode(slot, entry))),
        }
    }

    fn decode(&mut self, slot: usize, entry: &mut Cursor<'a>) -> Result<Sized<SubElement>> {
        let too_deep = || Error::new(format!("nesting is limited to {} levels", stack::MAX_DEPTH));
        // An attribute that only wraps a type is an entry, but no level.
        if self.depth > 2 * MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let is_type = slot >= self.attr_count;
        let decoded = match std::mem::replace(&mut self.states[slot], State::Decoding) {
            State::Builtin if is_type => self.builtin_type(entry)?,
            State::Builtin => self.builtin_attr(entry, slot)?,
            State::Text => self.text(entry, is_type)?,
            State::Foreign(dialect) => bail!(
                "the dialect `{}` has its own binary encoding for this {}, which only its C++ can \
                 read; convert the file to text with a tool that has the dialect",
                self.dialects.name(dialect.into())?.escape_ascii(),
                if is_type { "type" } else { "attribute" },
            ),
            State::Decoding | State::Decoded(_) => bail!("an attribute or type contains itself"),
        };
        self.depth -= 1;
        if decoded.0.depth() as usize > MAX_DEPTH {
            return Err(too_deep());
        }
        self.states[slot] = State::Decoded(self.decoded.len() as u32);
        self.decoded.push(decoded);
        Ok(decoded)
    }

    fn text(&mut self, entry: &mut Cursor<'a>, is_type: bool) -> Result<Sized<SubElement>> {
        let bytes = entry.rest();
        let Some(Ok(text)) = bytes.strip_suffix(&[0]).map(str::from_utf8) else {
            bail!("expected UTF-8 text that ends with a null");
        };
        let parse = |p: &mut Parser<'a>| match is_type {
            true => p.ty().map(SubElement::from),
            false => p.attr().map(SubElement::from),
        };
        let element = self.fragments.parse(text, parse).map_err(|error| {
            error.prefixed(format_args!("in `{:.200}`: ", text.escape_debug().to_string()))
        })?;
        entry.take(bytes.len() as u64)?;
        // Maps and sets are printed as aliases.
        let is_alias = matches!(element, SubElement::Attr(it) if it.is::<AffineMapAttr>() || it.is::<IntegerSetAttr>());
        Ok((element, if is_alias { 0 } else { bytes.len() }))
    }
}

/// Takes a line or a column.
#[inline]
pub(super) fn coordinate(entry: &mut Cursor<'_>) -> Result<u32> {
    entry.number()?.try_into().map_err(|_| Error::new("a line or column must be less than 2^32"))
}

#[cold]
fn too_large() -> Error {
    Error::new(format!(
        "attributes and types expand to too much here; the limit is {} MiB plus {EXPANSION_FACTOR} \
         times the size of the input",
        EXPANSION_ALLOWANCE >> 20
    ))
}
