//! Finds the symbols that can be reached, and erases the others.

use ir_macros::pass;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::attrs::{Attr, SymbolRefAttr};
use crate::data::diagnostic::Result;
use crate::ensure;
use crate::ir::storage::{Ir, Op, Rewriter};
use crate::ir::traits::{Symbol, SymbolTable};
use crate::pass::{Pass, PassState};

/// Erases the symbols that are not public and that nothing public leads to.
#[pass(title = "SymbolDCE")]
pub struct SymbolDce;

impl Pass for SymbolDce {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        ensure!(op.has_trait::<SymbolTable>(ir), "`{}` is no symbol table", op.name(ir));
        let erased = erase_dead_symbols(op, ir, |_, _| true, |_, _| {});
        state.count("num-dce'd", "Symbols that were erased", erased);
        state.preserve_all_unless(erased > 0);
        Ok(())
    }
}

/// Erases the unreachable symbols in `root` that `may_erase` picks, and tells how many there
/// were. Each op of a table goes to `prepare` when it is reached, before its references are followed.
pub(super) fn erase_dead_symbols(
    root: Op,
    ir: &mut Ir,
    may_erase: fn(Op, &Ir) -> bool,
    mut prepare: impl FnMut(Op, &mut Ir),
) -> usize {
    let mut search = Search {
        may_erase,
        pending: Vec::new(),
        candidates: Vec::new(),
        unreached: FxHashSet::default(),
        references: FxHashMap::default(),
    };
    search.add_tables(root, ir);
    search.follow_attrs(root, root, ir);
    while let Some((op, table)) = search.pending.pop() {
        prepare(op, ir);
        search.follow(op, table, ir);
    }
    let dead = search.candidates.iter().filter(|op| search.unreached.contains(op));
    for &op in dead.rev() {
        if !op.is_erased(ir) {
            Rewriter::before(ir, op).erase(op);
        }
    }
    search.unreached.len()
}

struct Search {
    may_erase: fn(Op, &Ir) -> bool,
    /// Live ops, each with its table, whose references are still to be followed.
    pending: Vec<(Op, Op)>,
    /// The symbols that go unless they are reached, in order.
    candidates: Vec<Op>,
    unreached: FxHashSet<Op>,
    references: FxHashMap<Attr, Box<[SymbolRefAttr]>>,
}

impl Search {
    /// Sorts the ops of every table in `root` into those that are live anyway and the candidates.
    fn add_tables(&mut self, root: Op, ir: &Ir) {
        // A `nested` symbol may be named from outside `root`, if a path of names leads to it.
        let is_named = |table: Op| table.symbol_name(ir).is_some() && !table.is_private(ir);
        let is_exposed = |table: Op| {
            let mut path = std::iter::once(table).chain(table.ancestors(ir));
            root.parent_op(ir).is_some()
                && path.find(|&it| it == root || !is_named(it)).is_some_and(is_named)
        };
        for table in root.walk(ir).filter(|&op| op == root || op.has_trait::<SymbolTable>(ir)) {
            for op in table.regions(ir).iter().flat_map(|region| region.ops(ir)) {
                let is_symbol = op.has_trait::<Symbol>(ir) && op.symbol_name(ir).is_some();
                let is_hidden = || !op.is_public(ir) && (op.is_private(ir) || !is_exposed(table));
                if is_symbol && is_hidden() && !op.is_used(ir) && (self.may_erase)(op, ir) {
                    self.candidates.push(op);
                    self.unreached.insert(op);
                } else {
                    self.pending.push((op, table));
                }
            }
        }
        self.pending.reverse();
    }

    fn follow(&mut self, live: Op, table: Op, ir: &Ir) {
        let mut walk = live.walk(ir);
        while let Some(op) = walk.next() {
            self.follow_attrs(op, table, ir);
            if op.has_trait::<SymbolTable>(ir) {
                self.follow_attrs(op, op, ir);
                walk.skip_regions();
            }
        }
    }

    fn follow_attrs(&mut self, op: Op, table: Op, ir: &Ir) {
        for attr in op.all_attrs(ir) {
            let references =
                self.references.entry(attr).or_insert_with(|| attr.symbol_references().collect());
            for reference in references {
                let mut table = table;
                for name in reference.path() {
                    let Some(symbol) = table.symbol(ir, name) else { break };
                    if self.unreached.remove(&symbol) {
                        self.pending.push((symbol, table));
                    }
                    table = symbol;
                }
            }
        }
    }
}
