//! The tables of strings, dialects and op names.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::buffer::{Buffer, Put};
use crate::bytecode::format::{section, since};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::ir::context::Context;
use crate::ir::context::hooks::Versioned;
use crate::ir::op::OpDef;

/// Items in the order in which they were first met.
pub(super) struct Table<T> {
    pub items: Vec<T>,
    indices: FxHashMap<T, u64>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub fn index(&mut self, item: T) -> u64 {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u64 - 1
        })
    }
}

/// The index of the builtin dialect.
pub(super) const BUILTIN: u64 = 0;

pub(super) struct Names {
    pub strings: Table<&'static [u8]>,
    pub dialects: Table<&'static str>,
    pub ops: Table<&'static OpDef>,
}

/// The dialect of an op, and the rest of its name. A name with no rest is all dialect.
fn split(def: &'static OpDef) -> (&'static str, &'static str) {
    def.name().split_once('.').filter(|(_, rest)| !rest.is_empty()).unwrap_or((def.name(), ""))
}

impl Names {
    pub fn new() -> Self {
        let (strings, mut dialects, ops) = (Table::default(), Table::default(), Table::default());
        dialects.index("builtin");
        Self { strings, dialects, ops }
    }

    pub fn dialect_section(&mut self, context: &Context, version: u64) -> Result<Buffer> {
        let mut ops = Vec::new();
        if version >= since::OPTIONAL_LOCATIONS {
            ops.count(self.ops.items.len());
        }
        for group in self.ops.items.chunk_by(|a, b| split(a).0 == split(b).0) {
            ops.number(self.dialects.index(split(group[0]).0));
            ops.count(group.len());
            for def in group {
                let name = self.strings.index(split(def).1.as_bytes());
                ops.flagged_if(version >= since::PROPERTIES, name, !def.decl.is_open);
            }
        }

        let mut out = Buffer::default();
        out.bytes.count(self.dialects.items.len());
        for name in &self.dialects.items {
            let (stated, has_versions) =
                (dialect_version(context, name), version >= since::DIALECT_VERSIONS);
            out.bytes.flagged_if(
                has_versions,
                self.strings.index(name.as_bytes()),
                stated.is_some(),
            );
            let Some(stated) = stated else { continue };
            ensure!(
                has_versions,
                "bytecode version {version} cannot state the version of the dialect `{name}`"
            );
            out.section(section::DIALECT_VERSION, stated, 1);
        }
        out.share(ops);
        Ok(out)
    }

    pub fn string_section(&self) -> Vec<u8> {
        let (strings, mut out) = (&self.strings.items, Vec::new());
        out.count(strings.len());
        strings.iter().rev().for_each(|string| out.count(string.len() + 1));
        for string in strings {
            out.extend(*string);
            out.push(0);
        }
        out
    }
}

/// The encoded version of a dialect: its own, or for an unknown one what a file stated.
fn dialect_version(context: &Context, name: &str) -> Option<Vec<u8>> {
    let Some(hook) = context.dialect_interface::<dyn Versioned>(name) else {
        return context.resources().dialect_version(name);
    };
    let mut bytes = Vec::new();
    hook.version().iter().for_each(|&number| bytes.number(number));
    Some(bytes)
}
