//! The table of attributes, locations and types.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::buffer::{Buffer, Put};
use super::names::{Names, Table};
use crate::bytecode::format::{Expansion, MAX_DEPTH};
use crate::data::attrs::{Attr, DenseBytes, DistinctAttr, OpaqueAttr, StringAttr};
use crate::data::location::{Location, LocationKind};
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
    recent_places: Vec<Option<(Location, Reference)>>,
    /// Buffers that no entry is being written to.
    spare: Vec<Vec<u8>>,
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
    groups: Vec<(&'static str, u64, usize, Vec<u8>)>,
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
            names: Names::default(),
            resources: Table::default(),
            expansion: Expansion::default(),
            is_too_deep: false,
            attrs: List::default(),
            types: List::default(),
            known: FxHashMap::default(),
            recent_places: vec![None; RECENT_PLACES],
            spare: Vec::new(),
        }
    }

    /// The index of something that an op refers to, other than its location.
    #[inline]
    pub fn counted(&mut self, element: impl Into<SubElement>) -> u64 {
        let Reference { index, size } = self.refer(element.into());
        self.expansion.add(size);
        index
    }

    #[inline]
    pub fn refer(&mut self, element: SubElement) -> Reference {
        if let Some(&known) = self.known.get(&element) {
            return known;
        }
        let reference = stack::grow(|| self.add(element));
        self.known.insert(element, reference);
        reference
    }

    #[inline]
    pub fn location(&mut self, location: Location) -> Reference {
        if !matches!(location.kind(), LocationKind::File(_)) {
            return self.refer(location.into());
        }
        let slot = FxBuildHasher.hash_one(location) as usize % RECENT_PLACES;
        match self.recent_places[slot] {
            Some((recent, reference)) if recent == location => {
                // The reader decodes a place at each use.
                self.expansion.add(reference.size);
                reference
            }
            _ => {
                let reference = self.add(location.into());
                self.recent_places[slot].insert((location, reference)).1
            }
        }
    }

    fn add(&mut self, element: SubElement) -> Reference {
        if element.depth() as usize > MAX_DEPTH {
            self.is_too_deep = true;
            return Reference::default();
        }
        let bytes = self.spare.pop().unwrap_or_default();
        let mut entry = Entry { table: self, bytes, numbers: None, size: 0 };
        let is_binary = entry.builtin(element);
        if !is_binary {
            entry.text(element);
        }
        let Entry { mut bytes, numbers, size, .. } = entry;

        let list =
            if let SubElement::Type(_) = element { &mut self.types } else { &mut self.attrs };
        let (start, dialect) =
            (list.data.len(), if is_binary { "builtin" } else { dialect_of(element) });
        let reference = Reference { index: list.count, size: size.saturating_add(bytes.len()) };
        list.data.bytes.append(&mut bytes);
        numbers.into_iter().for_each(|numbers| list.data.share(numbers));
        list.count += 1;
        let (.., count, lengths) = match list.groups.last_mut() {
            Some(group) if group.0 == dialect => group,
            _ => list.groups.push_mut((dialect, self.names.dialects.index(dialect), 0, Vec::new())),
        };
        *count += 1;
        lengths.flagged((list.data.len() - start) as u64, is_binary);
        self.spare.push(bytes);
        reference
    }

    /// The section of the lengths, and that of the entries.
    pub fn into_sections(self) -> (Vec<u8>, Buffer) {
        let (mut sizes, mut data) = (Vec::new(), Buffer::default());
        sizes.number(self.attrs.count);
        sizes.number(self.types.count);
        for list in [self.attrs, self.types] {
            for (_, dialect, count, lengths) in list.groups {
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
        // A file states the version of each dialect that it lists.
        let mut distinct = FxHashMap::default();
        for part in element.walk() {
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
