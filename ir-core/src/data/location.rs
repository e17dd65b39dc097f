//! Source locations.
//!
//! Every parsed op has a `file:line:column`, so that form is packed into the handle itself and costs
//! no look-up and no memory. All other forms are uniqued, and the handle holds their index.

use std::fmt;

use crate::data::attrs::{Attr, StringAttr};
use crate::intern::Interner;

/// Where something came from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Location(u64);

/// What a [`Location`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocationKind<'a> {
    /// Nothing.
    Unknown,
    /// A place in a file, or a range of it.
    File(FileRange),
    /// A name for another location, which may be unknown.
    Name {
        /// The name.
        name: StringAttr,
        /// What it names.
        child: Location,
    },
    /// A place in a function, and the call that reached it.
    CallSite {
        /// The place in the function.
        callee: Location,
        /// The call.
        caller: Location,
    },
    /// Several locations at once.
    Fused {
        /// The locations, without repeats.
        locations: &'a [Location],
        /// Why they were fused.
        metadata: Option<Attr>,
    },
}

/// A range of a file. Lines and columns count from 1, and a single place ends where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    /// The file's name.
    pub file: StringAttr,
    /// The first line.
    pub line: u32,
    /// The column on the first line.
    pub column: u32,
    /// The last line.
    pub end_line: u32,
    /// The column on the last line.
    pub end_column: u32,
}

const PACKED: u64 = 1 << 63;
/// Marks a location that the parser has yet to see the definition of.
const PENDING: u64 = 1 << 62;
const FILE_BITS: u32 = 19;
const LINE_BITS: u32 = 24;
const COLUMN_BITS: u32 = 20;

struct Stored {
    kind: LocationKind<'static>,
    index: usize,
    depth: u32,
}

static STORED: boxcar::Vec<&Stored> = boxcar::Vec::new();
static FILES: boxcar::Vec<StringAttr> = boxcar::Vec::new();

/// A file name with the number that packed locations know it by.
#[derive(Clone, Copy)]
pub(crate) struct SourceFile {
    name: StringAttr,
    index: usize,
}

impl SourceFile {
    pub(crate) fn new(name: StringAttr) -> Self {
        static TABLE: Interner<SourceFile> = Interner::new();
        let make = |name| &*Box::leak(Box::new(Self { name, index: FILES.push(name) }));
        *TABLE.intern_by(name, |name, file| file.name == *name, make)
    }

    #[inline]
    pub(crate) fn at(self, line: u32, column: u32) -> Location {
        if self.index >> FILE_BITS == 0 && line >> LINE_BITS == 0 && column >> COLUMN_BITS == 0 {
            let place = u64::from(line) << COLUMN_BITS | u64::from(column);
            return Location(PACKED | (self.index as u64) << (LINE_BITS + COLUMN_BITS) | place);
        }
        let range = FileRange { file: self.name, line, column, end_line: line, end_column: column };
        Location::store(LocationKind::File(range))
    }
}

impl Location {
    /// No location.
    pub const UNKNOWN: Self = Self(0);

    /// A place in a file.
    pub fn file(file: impl Into<StringAttr>, line: u32, column: u32) -> Self {
        SourceFile::new(file.into()).at(line, column)
    }

    /// A range of a file.
    pub fn range(range: FileRange) -> Self {
        if (range.line, range.column) == (range.end_line, range.end_column) {
            return Self::file(range.file, range.line, range.column);
        }
        Self::store(LocationKind::File(range))
    }

    /// `child` under a name.
    pub fn name(name: impl Into<StringAttr>, child: Self) -> Self {
        Self::store(LocationKind::Name { name: name.into(), child })
    }

    /// The place `callee`, reached through the call at `caller`.
    pub fn call_site(callee: Self, caller: Self) -> Self {
        Self::store(LocationKind::CallSite { callee, caller })
    }

    /// All of `locations` at once. Unknown ones and repeats are dropped, and fused ones with the
    /// same metadata are flattened.
    pub fn fused(locations: impl IntoIterator<Item = Self>, metadata: Option<Attr>) -> Self {
        let mut parts = Vec::new();
        for location in locations {
            match location.kind() {
                LocationKind::Fused { locations, metadata: inner } if inner == metadata => {
                    parts.extend_from_slice(locations);
                }
                LocationKind::Unknown => {}
                _ => parts.push(location),
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        parts.retain(|&part| seen.insert(part));
        let locations = if parts.is_empty() { &[Self::UNKNOWN] } else { &parts[..] };
        match (locations, metadata) {
            (&[only], None) => only,
            _ => Self::store(LocationKind::Fused { locations, metadata }),
        }
    }

    /// What this location says.
    #[inline]
    pub fn kind(self) -> LocationKind<'static> {
        if self.0 & PACKED == 0 {
            return self.stored().map_or(LocationKind::Unknown, |stored| stored.kind);
        }
        let field = |shift: u32, bits: u32| (self.0 >> shift) as u32 & ((1 << bits) - 1);
        let file = FILES[field(LINE_BITS + COLUMN_BITS, FILE_BITS) as usize];
        let (line, column) = (field(COLUMN_BITS, LINE_BITS), field(0, COLUMN_BITS));
        LocationKind::File(FileRange { file, line, column, end_line: line, end_column: column })
    }

    /// The file, line and column, if this is a single place in a file.
    #[cfg(feature = "bytecode")]
    #[inline]
    pub(crate) fn as_place(self) -> Option<(StringAttr, u32, u32)> {
        let LocationKind::File(it) = self.kind() else { return None };
        ((it.line, it.column) == (it.end_line, it.end_column))
            .then_some((it.file, it.line, it.column))
    }

    /// Whether this is [`Location::UNKNOWN`].
    pub fn is_unknown(self) -> bool {
        self == Self::UNKNOWN
    }

    /// The first place in a file that this location is, or holds at any depth.
    pub fn file_range(self) -> Option<FileRange> {
        self.find(|kind| if let LocationKind::File(range) = kind { Some(range) } else { None })
    }

    /// The first name that this location has, or holds at any depth.
    pub(crate) fn first_name(self) -> Option<StringAttr> {
        self.find(|kind| if let LocationKind::Name { name, .. } = kind { Some(name) } else { None })
    }

    /// The first answer of `pick` for this location or one in it, outer ones first.
    fn find<T>(self, pick: fn(LocationKind<'static>) -> Option<T>) -> Option<T> {
        let (mut stack, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut next = self;
        loop {
            let kind = next.kind();
            if let Some(found) = pick(kind) {
                return Some(found);
            }
            if seen.insert(next) {
                stack.extend(kind.children().rev());
            }
            next = stack.pop()?;
        }
    }

    /// How many levels of locations and attributes this is, itself included.
    pub(crate) fn depth(self) -> u32 {
        self.stored().map_or(1, |stored| stored.depth)
    }

    /// A stand-in, which reads as unknown, for the forward reference at `position` in the text.
    pub(crate) fn pending(position: usize) -> Self {
        Self(PENDING | position as u64)
    }

    /// The inverse of [`Location::pending`].
    pub(crate) fn pending_position(self) -> Option<usize> {
        (self.0 & (PACKED | PENDING) == PENDING).then_some((self.0 & !PENDING) as usize)
    }

    fn stored(self) -> Option<&'static Stored> {
        (1..PENDING).contains(&self.0).then(|| STORED[self.0 as usize - 1])
    }

    fn store(kind: LocationKind<'_>) -> Self {
        static TABLE: Interner<Stored> = Interner::new();
        let make = |kind: LocationKind<'_>| {
            let (depth, kind) = (kind.deepest_child() + 1, kind.leak());
            STORED[STORED.push_with(|index| Box::leak(Box::new(Stored { kind, index, depth })))]
        };
        Self(TABLE.intern_by(kind, |kind, stored| stored.kind == *kind, make).index as u64 + 1)
    }
}

impl<'a> LocationKind<'a> {
    /// The locations directly inside this one.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Location> + 'a {
        let (pair, list) = match self {
            Self::Unknown | Self::File(_) => ([None, None], &[][..]),
            Self::Name { child, .. } => ([Some(child), None], &[][..]),
            Self::CallSite { callee, caller } => ([Some(callee), Some(caller)], &[][..]),
            Self::Fused { locations, .. } => ([None, None], locations),
        };
        pair.into_iter().flatten().chain(list.iter().copied())
    }

    fn deepest_child(self) -> u32 {
        let metadata = match self {
            Self::Fused { metadata: Some(metadata), .. } => metadata.0.depth,
            _ => 0,
        };
        self.children().map(Location::depth).fold(metadata, u32::max)
    }

    fn leak(self) -> LocationKind<'static> {
        match self {
            Self::Unknown => LocationKind::Unknown,
            Self::File(range) => LocationKind::File(range),
            Self::Name { name, child } => LocationKind::Name { name, child },
            Self::CallSite { callee, caller } => LocationKind::CallSite { callee, caller },
            Self::Fused { locations, metadata } => LocationKind::Fused {
                locations: locations.to_vec().leak(),
                metadata: metadata.map(Attr::persist),
            },
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
