//! Finds ops by their symbol names, in constant time.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Ir;
use super::arena::Arena;
use crate::data::attrs::{StringAttr, SymbolRefAttr};
use crate::ir::storage::Op;

/// The symbols directly in one region. Of several with one name, it has the first.
#[derive(Default)]
pub(super) struct Symbols {
    ops: FxHashMap<StringAttr, Op>,
    has_duplicates: bool,
}

impl Symbols {
    fn add(&mut self, name: StringAttr, op: Op) {
        self.has_duplicates |= *self.ops.entry(name).or_insert(op) != op;
    }
}

impl Arena {
    pub(super) fn forget_symbols(&mut self, region: u32) {
        if let Some(table) = self.regions[region as usize].symbols.get() {
            self.symbols[table as usize].take();
        }
    }
}

impl Ir {
    /// The op's name, and the table that was built for its region, if it has both.
    #[inline]
    fn listing(&mut self, op: Op) -> Option<(StringAttr, &mut OnceLock<Symbols>)> {
        let region = op.parent_region(self)?;
        let table = region.data(self).symbols.get()? as usize;
        self.arena(region.arena).symbols[table].get()?;
        let name = op.symbol_name(self)?;
        Some((name, &mut self.arena_mut(region.arena).symbols[table]))
    }

    #[inline]
    pub(super) fn list_symbol(&mut self, op: Op) {
        if let Some((name, cell)) = self.listing(op)
            && let Some(symbols) = cell.get_mut()
        {
            symbols.add(name, op);
        }
    }

    #[inline]
    pub(super) fn unlist_symbol(&mut self, op: Op) {
        let Some((name, cell)) = self.listing(op) else { return };
        match cell.get_mut().filter(|symbols| !symbols.has_duplicates) {
            Some(symbols) => drop(symbols.ops.remove(&name)),
            None => drop(cell.take()),
        }
    }
}

impl Op {
    /// Its `sym_name`, if it has one.
    #[inline]
    pub fn symbol_name(self, ir: &Ir) -> Option<StringAttr> {
        let attr = match self.layout(ir).symbol_name {
            Some(slot) => self.slots(ir)[slot],
            None => self.attr(ir, "sym_name"),
        };
        attr?.cast::<StringAttr>()
    }

    /// Whether it is a symbol that code outside its table may name: it has no other `sym_visibility`.
    pub fn is_public(self, ir: &Ir) -> bool {
        let visibility = self.attr(ir, "sym_visibility").and_then(|it| it.cast::<StringAttr>());
        visibility.is_none_or(|it| it.as_bytes() == b"public")
    }

    /// Whether it is a symbol that only code in its own table may name.
    pub fn is_private(self, ir: &Ir) -> bool {
        let visibility = self.attr(ir, "sym_visibility").and_then(|it| it.cast::<StringAttr>());
        visibility.is_some_and(|it| it.as_bytes() == b"private")
    }

    /// The nearest op with the [`SymbolTable`](crate::traits::SymbolTable) trait: this one, or one
    /// around it. An unregistered op on the way might be a table too, so it ends the search.
    pub fn symbol_table(self, ir: &Ir) -> Option<Op> {
        let mut op = self;
        while !op.layout(ir).is_symbol_table {
            if op.is_unknown_scope(ir) {
                return None;
            }
            op = op.parent_op(ir)?;
        }
        Some(op)
    }

    /// The symbol called `name` directly in this op. A symbol table finds it in constant time.
    pub fn symbol(self, ir: &Ir, name: impl Into<StringAttr>) -> Option<Op> {
        let region = *self.regions(ir).first()?;
        let Some(table) = region.data(ir).symbols.get() else {
            let name = Some(name.into());
            return region.ops(ir).find(|op| op.symbol_name(ir) == name);
        };
        let symbols = ir.arena(region.arena).symbols[table as usize].get_or_init(|| {
            let mut symbols = Symbols::default();
            let named = region.ops(ir).filter_map(|op| Some((op.symbol_name(ir)?, op)));
            named.for_each(|(name, op)| symbols.add(name, op));
            symbols
        });
        symbols.ops.get(&name.into()).copied()
    }

    /// The op that `reference` names, seen from this op. An unregistered op with one region counts
    /// as a table if it has the symbol, and is looked through if not.
    pub fn resolve_symbol(self, ir: &Ir, reference: impl Into<SymbolRefAttr>) -> Option<Op> {
        let reference: SymbolRefAttr = reference.into();
        let find = |op: Op, name| {
            let may_be_table = op.layout(ir).is_symbol_table || op.is_unknown_scope(ir);
            may_be_table.then(|| op.symbol(ir, name))?
        };
        let (mut scope, name) = (self, reference.root());
        loop {
            let def = scope.def(ir);
            let is_table = def.layout().is_symbol_table;
            match (is_table || !def.is_registered()).then(|| find(scope, name)).flatten() {
                Some(root) if reference.as_flat().is_some() => return Some(root),
                Some(root) => return reference.path().skip(1).try_fold(root, find),
                None if is_table => return None,
                None => scope = scope.parent_op(ir)?,
            }
        }
    }

    #[inline]
    fn is_unknown_scope(self, ir: &Ir) -> bool {
        !self.def(ir).is_registered() && self.regions(ir).len() == 1
    }

    /// `base`, or else the first of `base_0`, `base_1` and so on that no symbol in this op has.
    pub fn unused_symbol_name(self, ir: &Ir, base: &str) -> StringAttr {
        let numbered = |number: usize| StringAttr::new(format!("{base}_{number}"));
        let is_free = |name: StringAttr| self.symbol(ir, name).is_none();
        if is_free(StringAttr::new(base)) {
            return StringAttr::new(base);
        }
        // Names are mostly taken in order, so a search by doubling and halving finds the end.
        let (mut low, mut free) = (0, 0);
        while !is_free(numbered(free)) {
            (low, free) = (free + 1, free * 2 + 1);
        }
        while low < free {
            let middle = low.midpoint(free);
            if is_free(numbered(middle)) { free = middle } else { low = middle + 1 }
        }
        numbered(free)
    }
}
