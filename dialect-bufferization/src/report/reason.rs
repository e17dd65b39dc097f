//! Why a copy is there.

use std::fmt;

use ir_core::LocationKind;
use ir_core::prelude::*;

const WRITE: &str = "write";
const DEFINITION: &str = "definition";
const READ: &str = "read";

/// Why bufferization made a copy. It is kept in the location of the copy's op, so it lasts through
/// later passes, and through text that is printed with locations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CopyReason {
    /// The reason in words, to follow "because".
    pub why: String,
    /// The op that needs the copy.
    pub write: Location,
    /// Where the tensor that must be kept is defined.
    pub definition: Option<Location>,
    /// The later read of that tensor.
    pub read: Option<Location>,
}

impl CopyReason {
    /// The reason for a copy that the op at `write` needs.
    pub fn new(why: impl Into<String>, write: Location) -> Self {
        Self { why: why.into(), write, definition: None, read: None }
    }

    /// Sets [`definition`](Self::definition).
    #[must_use]
    pub fn defined_at(self, location: Location) -> Self {
        Self { definition: Some(location), ..self }
    }

    /// Sets [`read`](Self::read).
    #[must_use]
    pub fn read_at(self, location: Location) -> Self {
        Self { read: Some(location), ..self }
    }

    /// The location to give the copy's op.
    pub fn into_location(self) -> Location {
        let parts = [(WRITE, Some(self.write)), (DEFINITION, self.definition), (READ, self.read)];
        let named =
            parts.into_iter().filter_map(|(name, place)| Some(Location::name(name, place?)));
        Location::fused(named, Some(StringAttr::new(self.why).into()))
    }

    /// The reason in the location of `op`, if it has one and is the copy. Other ops that were made beside
    /// the copy, such as an allocation or a free, may have the same location.
    pub fn of(op: Op, ir: &Ir) -> Option<Self> {
        let LocationKind::Fused { locations, metadata } = op.location(ir).kind() else {
            return None;
        };
        let why = String::from_utf8_lossy(metadata?.cast::<StringAttr>()?.as_bytes()).into_owned();
        let part = |wanted: &str| {
            locations.iter().find_map(|part| match part.kind() {
                LocationKind::Name { name, child } if name.as_bytes() == wanted.as_bytes() => {
                    Some(child)
                }
                _ => None,
            })
        };
        let reason =
            Self { why, write: part(WRITE)?, definition: part(DEFINITION), read: part(READ) };
        let has_two_buffers = op.operand_types(ir).filter(|ty| ty.is_memref()).count() >= 2;
        (has_two_buffers && !op.is_effect_free(ir)).then_some(reason)
    }
}

impl fmt::Display for CopyReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.why)
    }
}
