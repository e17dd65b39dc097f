//! Data that a file carries outside its ops, such as weights. It belongs to a context, and is freed
//! with it.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use crate::data::attrs::StringAttr;

/// Bytes, with the alignment that they need when they are loaded. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    bytes: Arc<Vec<u8>>,
    alignment: u32,
}

impl Blob {
    /// A blob that owns `bytes`.
    pub fn new(bytes: Vec<u8>, alignment: u32) -> Self {
        Self { bytes: Arc::new(bytes), alignment }
    }

    /// The data.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The alignment in bytes.
    pub fn alignment(&self) -> u32 {
        self.alignment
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
}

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
}
