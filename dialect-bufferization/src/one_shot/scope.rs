//! Which ops are bufferized together.

use std::ops::Range;

use ir_core::bufferize::Options;
use ir_core::descriptor::Storage;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::alias::{Models, is_token};

/// The functions whose signatures are bufferized, each with the index of its unit.
pub(super) type Functions = FxHashMap<Op, usize>;

/// What is bufferized on its own: a function or another isolated op, or the ops directly in a module.
pub(super) struct Unit {
    pub op: Op,
    pub models: Models,
    /// Whether any op in it has a tensor.
    pub has_tensors: bool,
    /// Whether an op in it gives a token that is a view of a tensor.
    pub has_tokens: bool,
    /// The functions that it calls with or for tensors.
    pub callees: Vec<Op>,
    /// The symbols that it makes values of.
    pub referenced: Vec<Op>,
}

impl Unit {
    pub fn new(op: Op) -> Self {
        let (models, callees, referenced) = Default::default();
        Self { op, models, has_tensors: false, has_tokens: false, callees, referenced }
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

/// The tokens among the results of `op` that are declared `view_of` a field, each with the indices of
/// that field's operands.
pub(super) fn token_views(op: Op, ir: &Ir) -> impl Iterator<Item = (Value, Range<usize>)> {
    op.results(ir).iter().enumerate().filter_map(move |(index, &result)| {
        if !is_token(result.ty(ir)) {
            return None;
        }
        match ResultField::holding(op, ir, index)?.1.storage {
            Storage::ViewOf(field) => Some((result, field.range(op, ir))),
            _ => None,
        }
    })
}

/// The op before which things are made ready for `op`. A terminator's region takes no other ops.
pub(super) fn anchor(op: Op, ir: &Ir) -> Op {
    op.parent_op(ir).filter(|parent| parent.has_trait::<Terminator>(ir)).unwrap_or(op)
}
