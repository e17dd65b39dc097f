//! Which ops one run bufferizes, and by what means.

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flow::is_parallel;

/// The functions whose signatures are bufferized, each with the index of its unit.
pub(super) type Functions = FxHashMap<Op, usize>;

/// What is bufferized on its own: a function or another isolated op, or the ops directly in a module.
pub(super) struct Unit {
    pub op: Op,
    /// The ops that the filter excludes. Those that preparation adds never are.
    pub excluded: FxHashSet<Op>,
    /// Whether any op in it has a tensor.
    pub has_tensors: bool,
    /// The functions that it calls with or for tensors.
    pub callees: Vec<Op>,
    /// The symbols that it makes values of.
    pub referenced: Vec<Op>,
}

impl Unit {
    pub fn new(op: Op) -> Self {
        let excluded = FxHashSet::default();
        Self { op, excluded, has_tensors: false, callees: Vec::new(), referenced: Vec::new() }
    }

    /// `root` and the isolated ops in it that are reached through modules, outer ones first.
    pub fn roots(root: Op, ir: &Ir) -> Vec<Op> {
        let (mut roots, mut next) = (vec![root], 0);
        while let Some(&outer) = roots.get(next) {
            if outer.has_trait::<SymbolTable>(ir) {
                let ops = outer.regions(ir).iter().flat_map(|region| region.ops(ir));
                roots.extend(ops.filter(|op| op.has_trait::<IsolatedFromAbove>(ir)));
            }
            next += 1;
        }
        roots
    }

    /// Whether `op`, which is in this unit's op, is a unit of its own.
    pub fn leaves_out(&self, op: Op, ir: &Ir) -> bool {
        op.has_trait::<IsolatedFromAbove>(ir)
            && op.parent_op(ir) == Some(self.op)
            && self.op.has_trait::<SymbolTable>(ir)
    }

    /// Calls `visit` with its ops, each before those in it.
    pub fn for_each_op(&self, ir: &Ir, mut visit: impl FnMut(Op)) {
        let is_module = self.op.has_trait::<SymbolTable>(ir);
        let mut walk = self.op.walk(ir);
        walk.next();
        while let Some(op) = walk.next() {
            if is_module && self.leaves_out(op, ir) { walk.skip_regions() } else { visit(op) }
        }
    }

    pub fn allows(&self, op: Op) -> bool {
        !self.excluded.contains(&op)
    }

    /// The model of `op`, unless it is excluded.
    pub fn model(&self, op: Op, ir: &Ir) -> Result<Option<Box<dyn Bufferizable>>> {
        if self.allows(op) { <dyn Bufferizable>::of(op, ir) } else { Ok(None) }
    }

    /// The edges of `op`, if its regions run one at a time and need no model.
    pub fn region_branch(&self, op: Op, ir: &Ir) -> Option<Box<dyn RegionBranch>> {
        let edges = op.interface::<dyn RegionBranch>(ir)?;
        let is_own =
            !has_tensors(op, ir) || self.allows(op) && !op.implements::<dyn Bufferizable>(ir);
        (is_own && !is_parallel(op, ir)).then_some(edges)
    }

    /// Whether every write goes to a copy.
    pub fn skips_analysis(&self, options: &Options, ir: &Ir) -> bool {
        let is_named = |name: StringAttr| {
            options.unanalyzed_functions.iter().any(|it| it.as_bytes() == name.as_bytes())
        };
        options.copy_before_write || self.op.symbol_name(ir).is_some_and(is_named)
    }
}

pub(super) fn has_tensors(op: Op, ir: &Ir) -> bool {
    op.result_types(ir).any(Type::is_tensor) || op.operand_types(ir).any(Type::is_tensor)
}

/// The op before which things are made ready for `op`. A terminator's region takes no other ops.
pub(super) fn anchor(op: Op, ir: &Ir) -> Op {
    op.parent_op(ir).filter(|parent| parent.has_trait::<Terminator>(ir)).unwrap_or(op)
}
