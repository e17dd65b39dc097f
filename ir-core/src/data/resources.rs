//! Data that a file carries outside its ops, such as weights. It belongs to a context, and is freed
//! with it.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;

use crate::data::attrs::StringAttr;
use crate::data::attrs::elements::hex;
use crate::data::file_bytes::FileBytes;

/// Bytes, with the alignment that they need when they are loaded. Cheap to clone.
#[derive(Clone)]
pub struct Blob {
    /// It may be a whole file, of which the blob is a part.
    buffer: FileBytes,
    range: Range<usize>,
    /// Present if that part is hexadecimal digits. Most runs only pass them through.
    decoded: Option<Arc<OnceLock<Vec<u8>>>>,
    alignment: u32,
}

impl Blob {
    /// A blob that owns `bytes`.
    pub fn new(bytes: Vec<u8>, alignment: u32) -> Self {
        let range = 0..bytes.len();
        Self::within(bytes.into(), range, alignment)
    }

    pub(crate) fn within(buffer: FileBytes, range: Range<usize>, alignment: u32) -> Self {
        Self { buffer, range, decoded: None, alignment }
    }

    /// The blob that `digits` stand for, if they are valid. It shares `file` if they are a part of that.
    pub(crate) fn from_hex(digits: &str, file: Option<&FileBytes>, alignment: u32) -> Option<Self> {
        let start = file.and_then(|file| file.element_offset(digits.as_bytes().first()?));
        let Some((file, start)) = file.zip(start) else {
            return Some(Self::new(hex::decode(digits)?, alignment));
        };
        let blob = Self::within(file.clone(), start..start + digits.len(), alignment);
        hex::is_valid(digits).then(|| Self { decoded: Some(Arc::default()), ..blob })
    }

    /// The data.
    pub fn bytes(&self) -> &[u8] {
        let stored = &self.buffer[self.range.clone()];
        let decode = || hex::decode(stored).expect("the digits were checked");
        self.decoded.as_ref().map_or(stored, |decoded| decoded.get_or_init(decode))
    }

    /// The length of the data, which need not be decoded for that.
    pub(crate) fn len(&self) -> usize {
        self.range.len() / if self.decoded.is_some() { 2 } else { 1 }
    }

    pub(crate) fn write_hex(&self, out: &mut impl Write) -> io::Result<()> {
        let stored = &self.buffer[self.range.clone()];
        if self.decoded.is_some() { hex::copy(out, stored) } else { hex::write(out, stored) }
    }

    /// The alignment in bytes.
    pub fn alignment(&self) -> u32 {
        self.alignment
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        (self.alignment, self.bytes()) == (other.alignment, other.bytes())
    }
}

impl Eq for Blob {}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blob")
            .field("bytes", &self.bytes())
            .field("alignment", &self.alignment)
            .finish()
    }
}

/// An entry of a file's `external_resources`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExternalResource {
    /// The tool or topic that it belongs to.
    pub group: StringAttr,
    /// Its name in the group.
    pub key: StringAttr,
    /// What it holds.
    pub value: ResourceValue,
}

/// What an [`ExternalResource`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceValue {
    /// `true` or `false`
    Bool(bool),
    /// A string of bytes.
    String(Vec<u8>),
    /// `"0x.."`
    Blob(Blob),
}

/// The blobs that `dense_resource` attributes name, and the external resources of parsed files.
#[derive(Default)]
pub struct Resources(Mutex<State>);

#[derive(Default)]
struct State {
    /// A name may be declared and have no data.
    blobs: FxHashMap<StringAttr, Option<Blob>>,
    /// The last suffix that was tried for each name that was taken.
    suffixes: FxHashMap<StringAttr, u64>,
    external: Vec<ExternalResource>,
    /// The encoded versions that bytecode stated for dialects that the context does not know.
    #[cfg(feature = "bytecode")]
    dialect_versions: FxHashMap<String, Vec<u8>>,
}

/// The resources of one dialect or one external tool, by their keys.
pub(crate) type Group = (StringAttr, Vec<(StringAttr, ResourceValue)>);

impl Resources {
    fn state(&self) -> MutexGuard<'_, State> {
        crate::intern::lock(&self.0)
    }

    /// Reserves `name` with no data, or a name like it if it is taken, and returns that.
    pub fn declare(&self, name: impl Into<StringAttr>) -> StringAttr {
        let (name, mut state) = (name.into(), self.state());
        let mut unique = name;
        while state.blobs.contains_key(&unique) {
            let suffix = state.suffixes.entry(name).or_default();
            *suffix += 1;
            unique = StringAttr::new([name.as_bytes(), format!("_{suffix}").as_bytes()].concat());
        }
        state.blobs.insert(unique, None);
        unique
    }

    /// Adds a blob under `name`, or under a name like it if that is taken, and returns its name.
    pub fn insert(&self, name: impl Into<StringAttr>, blob: Blob) -> StringAttr {
        let name = self.declare(name);
        self.set(name, blob);
        name
    }

    /// Gives the resource `name` new data.
    pub fn set(&self, name: StringAttr, blob: Blob) {
        self.state().blobs.insert(name, Some(blob));
    }

    /// The data of the resource `name`, if it has any.
    pub fn blob(&self, name: StringAttr) -> Option<Blob> {
        self.state().blobs.get(&name)?.clone()
    }

    /// Adds an entry to print under `external_resources`.
    pub fn add_external(&self, group: StringAttr, key: StringAttr, value: ResourceValue) {
        self.state().external.push(ExternalResource { group, key, value });
    }

    /// Removes the external resources of `group`, and returns them.
    pub fn take_external(&self, group: StringAttr) -> Vec<ExternalResource> {
        self.state().external.extract_if(.., |entry| entry.group == group).collect()
    }

    /// The external resources, in the order they were added.
    pub fn external(&self) -> Vec<ExternalResource> {
        self.state().external.clone()
    }

    /// The external resources, with those of one group together.
    pub(crate) fn external_groups(&self) -> Vec<Group> {
        let (mut groups, mut indices) = (Vec::<Group>::new(), FxHashMap::default());
        for entry in self.external() {
            let index = *indices.entry(entry.group).or_insert_with(|| {
                groups.push((entry.group, Vec::new()));
                groups.len() - 1
            });
            groups[index].1.push((entry.key, entry.value));
        }
        groups
    }
}

/// The ops of an unknown dialect pass through unchanged, so its version must too.
#[cfg(feature = "bytecode")]
impl Resources {
    pub(crate) fn keep_dialect_version(
        &self,
        name: &str,
        version: &[u8],
    ) -> crate::data::diagnostic::Result {
        let mut state = self.state();
        let kept = state.dialect_versions.entry(name.into()).or_insert_with(|| version.into());
        crate::ensure!(
            kept == version,
            "the context has read another version of the unknown dialect `{name}`"
        );
        Ok(())
    }

    pub(crate) fn dialect_version(&self, name: &str) -> Option<Vec<u8>> {
        self.state().dialect_versions.get(name).cloned()
    }
}
