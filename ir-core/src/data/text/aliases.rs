//! Chooses the aliases of a file: what gets one, its name, and where it is defined.
//!
//! An alias is defined after those that it uses. Among aliases of one depth, types come first, and
//! then names in alphabetical order; equal names are numbered in the order of their first visit.

use std::borrow::Cow;
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::print_element::Style;
use super::printer::Piece;
use super::{Printer, Spelling};
use crate::data::param::SubElement;
use crate::ir::context::Context;
use crate::ir::context::hooks::AliasNames;
use crate::ir::interface::DialectInterfaces;
use crate::stack;

/// The dialects that name aliases.
pub(super) struct Namers {
    dialects: DialectInterfaces<dyn AliasNames>,
    /// The spellings that were chosen with these aliases.
    pub spellings: Mutex<FxHashMap<SubElement, Spelling>>,
}

impl Namers {
    pub(super) fn of(context: &Context) -> Option<Self> {
        let dialects = context.dialect_interfaces::<dyn AliasNames>();
        (!dialects.is_empty()).then(|| Self { dialects, spellings: Mutex::default() })
    }
}

impl Printer {
    /// The name that `element` asks for, before it is made valid and unique.
    #[inline]
    pub(super) fn alias_name(&self, element: SubElement) -> Option<Cow<'static, str>> {
        let mut namers = self.namers.iter().flat_map(|namers| namers.dialects.iter());
        let name = match element {
            SubElement::Location(_) => return Some("loc".into()),
            SubElement::Type(ty) => {
                namers.find_map(|(_, it)| it.type_alias(ty)).or_else(|| ty.def().alias?(ty))
            }
            SubElement::Attr(attr) => {
                namers.find_map(|(_, it)| it.attr_alias(attr)).or_else(|| attr.def().alias?(attr))
            }
        };
        name.filter(|name| !name.is_empty()).map(Cow::Owned)
    }
}

pub(super) struct Alias {
    /// With its sigil, once the table is complete.
    pub name: String,
    pub definition: Piece,
    /// Whether it is defined at the end of the file, because only the locations of ops use it.
    pub deferred: bool,
    is_type: bool,
    /// How many levels lie between it and the deepest alias that it uses, plus that one's depth.
    depth: u32,
    uses: Vec<usize>,
}

#[derive(Default)]
pub(super) struct AliasTable {
    /// In the order of their first visit.
    aliases: Vec<Alias>,
    indices: FxHashMap<SubElement, usize>,
    order: Vec<usize>,
}

impl AliasTable {
    pub(super) fn new(printer: &Printer) -> Self {
        let mut table = Self::default();
        for visit in &printer.visits {
            let index = table.visit(printer, visit.element);
            if !visit.deferrable {
                table.define_early(index);
            }
        }
        let aliases = &table.aliases;
        table.order = (0..aliases.len()).collect();
        table.order.sort_by_key(|&index| {
            (aliases[index].depth, !aliases[index].is_type, &aliases[index].name)
        });
        table.assign_names();
        table
    }

    fn visit(&mut self, settings: &Printer, element: SubElement) -> usize {
        let index = *self.indices.entry(element).or_insert(self.aliases.len());
        if index < self.aliases.len() {
            return index;
        }
        let mut printer = settings.fork();
        printer.without_alias(element, Style::Full);
        self.aliases.push(Alias {
            name: sanitize(&settings.alias_name(element).unwrap_or_default()),
            definition: printer.piece,
            deferred: true,
            is_type: matches!(element, SubElement::Type(_)),
            depth: 1,
            uses: Vec::new(),
        });
        for visit in printer.visits {
            let used = stack::grow(|| self.visit(settings, visit.element));
            let depth = self.aliases[used].depth + visit.level;
            let alias = &mut self.aliases[index];
            alias.depth = alias.depth.max(depth);
            alias.uses.push(used);
        }
        index
    }

    fn define_early(&mut self, index: usize) {
        let (mut next, mut pending) = (Some(index), Vec::new());
        while let Some(index) = next {
            let alias = &mut self.aliases[index];
            if std::mem::take(&mut alias.deferred) {
                pending.append(&mut alias.uses);
            }
            next = pending.pop();
        }
    }

    fn assign_names(&mut self) {
        let (mut taken, mut counts) = (FxHashSet::default(), FxHashMap::<String, usize>::default());
        for &index in &self.order {
            let alias = &mut self.aliases[index];
            let mut name = alias.name.clone();
            let gap = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
            let count = counts.entry(name.clone()).or_default();
            while taken.contains(&name) {
                *count += 1;
                name = format!("{}{gap}{count}", alias.name);
            }
            alias.name = format!("{}{name}", if alias.is_type { '!' } else { '#' });
            taken.insert(name);
        }
    }

    /// The aliases in the order of their definitions.
    pub(super) fn in_order(&self) -> impl Iterator<Item = &Alias> {
        self.order.iter().map(|&index| &self.aliases[index])
    }

    /// The alias of `element`, with its sigil, if it was visited.
    pub(super) fn name(&self, element: SubElement) -> Option<&str> {
        self.indices.get(&element).map(|&index| &*self.aliases[index].name)
    }
}

/// `name` with only the characters that an alias may have.
fn sanitize(name: &str) -> String {
    let mut valid =
        String::from(if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" });
    for byte in name.bytes() {
        match byte {
            b' ' => valid.push('_'),
            _ if byte.is_ascii_alphanumeric() || b"$_-".contains(&byte) => valid.push(byte.into()),
            _ => valid += &format!("{}{byte:X}", if valid.is_empty() { "_" } else { "" }),
        }
    }
    valid
}
