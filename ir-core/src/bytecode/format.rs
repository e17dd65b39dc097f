//! The constants of the format, and the limits that the reader holds a file to.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::data::text::{EXPANSION_ALLOWANCE, EXPANSION_FACTOR};
use crate::data::types::Signedness;
use crate::number::FloatFormat;
use crate::stack;

pub(super) const MAGIC: &[u8] = b"ML\xEFR";
pub(super) const PADDING: u8 = 0xCB;

/// The first version that has each feature.
pub(super) mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    /// The regions of an isolated op are in a section of their own.
    pub const NESTED_SECTIONS: u64 = 2;
    pub const USE_ORDERS: u64 = 3;
    /// An argument may leave its location out, and the number of op names is given.
    pub const OPTIONAL_LOCATIONS: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    /// Segment sizes are numbers among the properties, and no attribute.
    pub const NATIVE_SEGMENTS: u64 = 6;
}

pub(super) const LATEST: u64 = 6;

pub(super) mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTRIES: u8 = 2;
    pub const ENTRY_SIZES: u8 = 3;
    pub const IR: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const DIALECT_VERSION: u8 = 7;
    pub const PROPERTIES: u8 = 8;
    pub const COUNT: usize = 9;
    /// Set in the id of a section that states an alignment.
    pub const IS_ALIGNED: u8 = 0x80;
}

/// The bits that say which parts an op has.
pub(super) mod has {
    pub const ATTRS: u8 = 1;
    pub const RESULTS: u8 = 2;
    pub const OPERANDS: u8 = 4;
    pub const SUCCESSORS: u8 = 8;
    pub const REGIONS: u8 = 16;
    pub const USE_ORDERS: u8 = 32;
    pub const PROPERTIES: u8 = 64;
}

pub(super) mod resource {
    pub const BLOB: u8 = 0;
    pub const BOOL: u8 = 1;
    pub const STRING: u8 = 2;
}

/// The codes of the builtin attributes and locations. Those that have none are stored as text.
pub(super) mod attr {
    pub const ARRAY: u64 = 0;
    pub const DICTIONARY: u64 = 1;
    pub const STRING: u64 = 2;
    pub const TYPED_STRING: u64 = 3;
    pub const FLAT_SYMBOL: u64 = 4;
    pub const SYMBOL: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const UNIT: u64 = 7;
    pub const INTEGER: u64 = 8;
    pub const FLOAT: u64 = 9;
    pub const CALL_SITE: u64 = 10;
    pub const FILE_PLACE: u64 = 11;
    pub const FUSED: u64 = 12;
    pub const FUSED_WITH_METADATA: u64 = 13;
    pub const NAME: u64 = 14;
    pub const UNKNOWN: u64 = 15;
    pub const DENSE_RESOURCE: u64 = 16;
    pub const DENSE_ARRAY: u64 = 17;
    pub const DENSE_NUMBERS: u64 = 18;
    pub const DENSE_STRINGS: u64 = 19;
    pub const SPARSE: u64 = 20;
    pub const DISTINCT: u64 = 21;
    pub const FILE_RANGE: u64 = 22;
}

/// The codes of the builtin types. Those that have none are stored as text.
pub(super) mod ty {
    pub const INTEGER: u64 = 0;
    pub const INDEX: u64 = 1;
    pub const FUNCTION: u64 = 2;
    /// The codes from here on are those of [`FLOATS`](super::FLOATS).
    pub const FIRST_FLOAT: u64 = 3;
    pub const LAST_FLOAT: u64 = 8;
    pub const COMPLEX: u64 = 9;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_IN_SPACE: u64 = 11;
    pub const NONE: u64 = 12;
    pub const TENSOR: u64 = 13;
    pub const ENCODED_TENSOR: u64 = 14;
    pub const TUPLE: u64 = 15;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_IN_SPACE: u64 = 17;
    pub const UNRANKED_TENSOR: u64 = 18;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
}

pub(super) const FLOATS: [FloatFormat; 6] = {
    use FloatFormat::{BF16, F16, F32, F64, F80, F128};
    [BF16, F16, F32, F64, F80, F128]
};

/// By the low two bits of an integer type.
pub(super) const SIGNEDNESS: [Signedness; 3] =
    [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];

/// How deep an entry may nest. Text counts neither an op's dictionary nor a number and its type.
pub(super) const MAX_DEPTH: usize = stack::MAX_DEPTH + 4;

/// Limits what the references in a file stand for, as the parser does for aliases: entries that
/// refer to each other can stand for exponentially more than the file holds.
///
/// The *size* of an entry is its bytes plus the sizes of all that it refers to, without the numbers
/// of dense elements. Each reference from an op or a location to something large adds its size to
/// a sum, and so does each use of a long string or name in an entry. Locations themselves are not
/// added, since they are printed as aliases.
#[derive(Default)]
pub(super) struct Expansion(AtomicUsize);

impl Expansion {
    /// References to no more than this can grow a file only by a constant factor.
    const SMALL: usize = 1 << 10;

    /// Adds a reference to something of this size, and tells whether that counts.
    #[inline]
    pub fn add(&self, size: usize) -> bool {
        let counts = size > Self::SMALL;
        if counts {
            self.0.update(Relaxed, Relaxed, |sum| sum.saturating_add(size));
        }
        counts
    }

    /// How long a file must be to stand for all that was added.
    pub fn least_length(&self) -> usize {
        Self::least_length_for(self.0.load(Relaxed))
    }

    pub fn least_length_for(size: usize) -> usize {
        size.saturating_sub(EXPANSION_ALLOWANCE).div_ceil(EXPANSION_FACTOR)
    }
}
