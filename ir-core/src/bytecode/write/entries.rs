//! The table of attributes, locations and types.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::buffer::{Buffer, Put};
use super::names::{BUILTIN, Names, Table};
use crate::bytecode::format::{Expansion, MAX_DEPTH, attr};
use crate::data::attrs::{Attr, DenseBytes, DistinctAttr, OpaqueAttr, StringAttr};
use crate::data::location::Location;
use crate::data::param::SubElement;
use crate::data::text::Printer;
use crate::data::types::OpaqueType;
use crate::ir::context::Context;
use crate::stack;

pub(super) struct Entries<'a> {
    pub context: &'a Context,
    pub names: Names,
    /// The blobs that attributes name.
    pub resources: Table<StringAttr>,
    pub expansion: Expansion,
    /// Whether an entry was left out, because it nests too deeply to be read.
    pub is_too_deep: bool,
    attrs: List,
    types: List,
    known: FxHashMap<SubElement, Reference>,
    /// Places in files, by their hash. Most belong to one op, and it does no harm to write one twice.
    recent_places: Vec<(Location, u64)>,
    last_file: Option<(StringAttr, Reference)>,
}

/// The index of an entry, and its size as [`Expansion`] counts it.
#[derive(Clone, Copy, Default)]
pub(super) struct Reference {
    pub index: u64,
    pub size: usize,
}

/// The attributes, or the types.
#[derive(Default)]
struct List {
    data: Buffer,
    count: u64,
    /// For each run of entries of one dialect: its index, their number and their lengths.
    groups: Vec<(u64, usize, Vec<u8>)>,
}

impl List {
    /// Makes an entry of the data from `start` on, and returns its index.
    #[inline]
    fn close(&mut self, start: usize, dialect: u64, is_binary: bool) -> u64 {
        let (_, count, lengths) = match self.groups.last_mut() {
            Some(group) if group.0 == dialect => group,
            _ => self.groups.push_mut((dialect, 0, Vec::new())),
        };
        *count += 1;
        lengths.flagged((self.data.len() - start) as u64, is_binary);
        self.data.make_room();
        self.count += 1;
        self.count - 1
    }
}

/// An entry that is being written.
pub(super) struct Entry<'e, 'a> {
    pub table: &'e mut Entries<'a>,
    pub bytes: Vec<u8>,
    /// The numbers of dense elements, which follow the bytes.
    pub numbers: Option<DenseBytes>,
    /// The sum of the sizes of what it refers to.
    pub size: usize,
}

const RECENT_PLACES: usize = 1 << 12;

impl<'a> Entries<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            names: Names::new(),
            resources: Table::default(),
            expansion: Expansion::default(),
            is_too_deep: false,
            attrs: List::default(),
            types: List::default(),
            known: FxHashMap::default(),
            recent_places: vec![(Location::UNKNOWN, 0); RECENT_PLACES],
            last_file: None,
        }
    }

    /// The index of something that an op refers to, other than its location.
    #[inline]
    pub fn counted(&mut self, element: impl Into<SubElement>) -> u64 {
        let Reference { index, size } = self.refer(element.into());
        self.expansion.add(size);
        index
    }

    #[inline(always)]
    pub fn refer(&mut self, element: SubElement) -> Reference {
        self.known.get(&element).copied().unwrap_or_else(|| self.remember(element))
    }

    #[inline(never)]
    fn remember(&mut self, element: SubElement) -> Reference {
        if let SubElement::Location(place) = element
            && place.as_place().is_some()
        {
            return self.location(place);
        }
        let reference = stack::grow(|| self.add(element));
        self.known.insert(element, reference);
        reference
    }

    #[inline]
    pub fn location(&mut self, location: Location) -> Reference {
        let Some((file, line, column)) = location.as_place() else {
            return self.refer(location.into());
        };
        let (file, slot) =
            (self.file(file), FxBuildHasher.hash_one(location) as usize % RECENT_PLACES);
        if self.recent_places[slot].0 != location {
            let start = self.attrs.data.len();
            [attr::FILE_PLACE, file, line.into(), column.into()]
                .into_iter()
                .for_each(|it| self.attrs.data.bytes.number(it));
            self.recent_places[slot] = (location, self.attrs.close(start, BUILTIN, true));
        }
        Reference { index: self.recent_places[slot].1, size: 1 }
    }

    #[inline]
    fn file(&mut self, name: StringAttr) -> u64 {
        let Reference { index, size } = match self.last_file {
            Some((last, reference)) if last == name => reference,
            _ => {
                let reference = self.refer(Attr::from(name.untyped()).into());
                self.last_file.insert((name, reference)).1
            }
        };
        self.expansion.add(size);
        index
    }

    fn add(&mut self, element: SubElement) -> Reference {
        if element.depth() as usize > MAX_DEPTH {
            self.is_too_deep = true;
            return Reference::default();
        }
        let mut entry = Entry { table: self, bytes: Vec::new(), numbers: None, size: 0 };
        let is_binary = entry.builtin(element);
        if !is_binary {
            entry.text(element);
        }
        let Entry { bytes, numbers, size, .. } = entry;
        let dialect =
            if is_binary { BUILTIN } else { self.names.dialects.index(dialect_of(element)) };
        let list =
            if let SubElement::Type(_) = element { &mut self.types } else { &mut self.attrs };
        let (start, size) = (list.data.len(), size.saturating_add(bytes.len()));
        list.data.share(bytes);
        numbers.into_iter().for_each(|numbers| list.data.share(numbers));
        Reference { index: list.close(start, dialect, is_binary), size }
    }

    /// The section of the lengths, and that of the entries.
    pub fn into_sections(self) -> (Vec<u8>, Buffer) {
        let (mut sizes, mut data) = (Vec::new(), Buffer::default());
        sizes.number(self.attrs.count);
        sizes.number(self.types.count);
        for list in [self.attrs, self.types] {
            for (dialect, count, lengths) in list.groups {
                sizes.number(dialect);
                sizes.count(count);
                sizes.extend(lengths);
            }
            data.append(list.data);
        }
        (sizes, data)
    }
}

impl Entry<'_, '_> {
    fn text(&mut self, element: SubElement) {
        let table = &mut *self.table;
        let mut distinct = FxHashMap::default();
        for part in element.walk() {
            // A file states the version of each dialect that it lists.
            table.names.dialects.index(dialect_of(part));
            if let SubElement::Attr(attr) = part
                && let Some(attr) = attr.cast::<DistinctAttr>()
            {
                distinct.insert(attr.identity(), table.refer(Attr::from(attr).into()).index as u32);
            }
        }
        let resources = Printer::fragment(table.context, element, &distinct, &mut self.bytes);
        resources.into_iter().for_each(|name| _ = table.resources.index(name));
        self.bytes.push(0);
    }
}

fn dialect_of(element: SubElement) -> &'static str {
    match element {
        SubElement::Type(ty) => {
            ty.cast::<OpaqueType>().map_or(ty.def().dialect, OpaqueType::dialect)
        }
        SubElement::Attr(attr) => {
            attr.cast::<OpaqueAttr>().map_or(attr.def().dialect, OpaqueAttr::dialect)
        }
        SubElement::Location(_) => "builtin",
    }
}
