//! Which values may be the dimensions and the symbols of a map.
//!
//! A symbol does not change while the nearest op with the [`AffineScope`] trait runs. A dimension is
//! an affine function of symbols and of the induction variables of affine loops.

use dialect_memref::{Alloc, Cast, SubView, View};
use ir_core::DimLike;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Affine, Apply, DelinearizeIndex, Extremum, For, LinearizeIndex, Parallel};

/// Whether `value` may be a symbol in the scope that defines it.
pub fn is_valid_symbol(value: Value, ir: &Ir) -> bool {
    Scope::of(value, ir).accepts(Role::Symbol, value, ir)
}

/// Whether `value` may be a dimension in the scope that defines it.
pub fn is_valid_dim(value: Value, ir: &Ir) -> bool {
    Scope::of(value, ir).accepts(Role::Dim, value, ir)
}

#[model]
impl Inlining for Affine {
    /// A function's own values are symbols only where they come to stand directly in a scope again.
    fn may_copy(&self, op: Op, ir: &Ir, region: Region) -> bool {
        let is_valid_anywhere = |&value: &Value| {
            !value.ty(ir).is_index()
                || value.constant(ir).is_some()
                || is_induction_variable(value, ir)
        };
        is_scope(region, ir) || op.operands(ir).iter().all(is_valid_anywhere)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Dim,
    Symbol,
}

/// The region of the nearest op with the [`AffineScope`] trait.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Scope(Option<Region>);

/// Whether a value is fit for a role in a scope, where that took a search.
#[derive(Default)]
struct Verdicts(FxHashMap<(Scope, Role, Value), bool>);

/// What a value's fitness for a role comes down to.
enum Verdict<'a> {
    Known(bool),
    /// These values must be fit for that role.
    Depends(Role, &'a [Value]),
    /// This value must be a symbol.
    Symbol(Value),
}

impl Scope {
    pub fn around(op: Op, ir: &Ir) -> Self {
        Self::from_region(op.parent_region(ir), ir)
    }

    pub fn of(value: Value, ir: &Ir) -> Self {
        Self::from_region(value.parent_region(ir), ir)
    }

    fn from_region(region: Option<Region>, ir: &Ir) -> Self {
        let mut regions = std::iter::successors(region, |it| it.parent_op(ir)?.parent_region(ir));
        Self(regions.find(|&region| is_scope(region, ir)))
    }

    /// Whether `value` is defined directly in this scope or in a region around it.
    fn is_outermost(self, value: Value, ir: &Ir) -> bool {
        let outer = |region: &Region| {
            let op = region.parent_op(ir).filter(|op| !op.has_trait::<IsolatedFromAbove>(ir));
            op?.parent_region(ir)
        };
        let home = value.parent_region(ir);
        std::iter::successors(self.0, outer).any(|region| Some(region) == home)
    }

    pub fn accepts(self, role: Role, value: Value, ir: &Ir) -> bool {
        match self.judge(role, value, ir) {
            Verdict::Known(verdict) => verdict,
            _ => ir.with_memo(|known| self.search(role, value, ir, known)),
        }
    }

    fn search(self, role: Role, value: Value, ir: &Ir, Verdicts(verdicts): &mut Verdicts) -> bool {
        // A search in depth. Each value on the path has the length of `pending` below its operands.
        let (mut path, mut pending, mut next) = (Vec::new(), Vec::new(), Some((role, value)));
        while let Some((role, value)) = next {
            let key = (self, role, value);
            let known = verdicts.get(&key).map(|&verdict| Verdict::Known(verdict));
            let below = pending.len();
            match known.unwrap_or_else(|| self.judge(role, value, ir)) {
                Verdict::Known(true) => {}
                Verdict::Known(false) => {
                    verdicts.extend(path.into_iter().map(|(key, _)| (key, false)));
                    return false;
                }
                Verdict::Depends(role, values) => {
                    pending.extend(values.iter().map(|&it| (role, it)))
                }
                Verdict::Symbol(other) => pending.push((Role::Symbol, other)),
            }
            if pending.len() > below {
                verdicts.insert(key, true);
                path.push((key, below));
            }
            while path.pop_if(|(_, below)| *below >= pending.len()).is_some() {}
            next = pending.pop();
        }
        true
    }

    fn judge(self, role: Role, value: Value, ir: &Ir) -> Verdict<'_> {
        if !value.ty(ir).is_index() {
            return Verdict::Known(false);
        }
        if self.is_outermost(value, ir) {
            return Verdict::Known(true);
        }
        let Some(op) = value.defining_op(ir) else {
            return Verdict::Known(role == Role::Dim && is_induction_variable(value, ir));
        };
        if op.is::<Apply>(ir) || op.is::<LinearizeIndex>(ir) || op.is::<DelinearizeIndex>(ir) {
            Verdict::Depends(role, op.operands(ir))
        } else if let Some(verdict) = judge_size(op, ir) {
            verdict
        } else if is_function(op, ir) {
            Verdict::Depends(Role::Symbol, op.operands(ir))
        } else {
            Verdict::Known(false)
        }
    }

    /// Checks that the first `dim_count` of `operands` are dimensions at `op`, and the others symbols.
    pub fn verify(op: Op, operands: &[Value], dim_count: usize, ir: &Ir) -> Result {
        if operands.is_empty() {
            return Ok(());
        }
        let scope = Self::around(op, ir);
        for (index, &operand) in operands.iter().enumerate() {
            match index.checked_sub(dim_count) {
                None => ensure!(
                    scope.accepts(Role::Dim, operand, ir),
                    "needs a symbol or an affine function of loop variables as dimension {index}"
                ),
                Some(index) => ensure!(
                    scope.accepts(Role::Symbol, operand, ir),
                    "needs a value that is the same throughout its scope as symbol {index}"
                ),
            }
        }
        Ok(())
    }
}

fn is_scope(region: Region, ir: &Ir) -> bool {
    region.parent_op(ir).is_some_and(|op| op.has_trait::<AffineScope>(ir))
}

fn is_induction_variable(value: Value, ir: &Ir) -> bool {
    let Definition::Argument(block, index) = value.definition(ir) else { return false };
    block.parent_op(ir).is_some_and(|op| op.is::<Parallel>(ir) || (index == 0 && op.is::<For>(ir)))
}

/// Whether the results depend on the operands alone. As in MLIR, a division that may trap does not count.
fn is_function(op: Op, ir: &Ir) -> bool {
    let may_trap = || match op.operands(ir) {
        [lhs, rhs] if lhs.ty(ir).is_index() && !op.has_trait::<Pure>(ir) => {
            !op.is::<Extremum>(ir) && matches!(rhs.constant_int(ir), None | Some(0 | -1))
        }
        _ => false,
    };
    op.has_trait::<NoMemoryEffect>(ir) && op.is_effect_free(ir) && !may_trap()
}

/// The verdict on a `dim` op, whose result is a symbol if that size is known throughout the scope.
fn judge_size(op: Op, ir: &Ir) -> Option<Verdict<'static>> {
    let dim = op.interface::<dyn DimLike>(ir)?;
    if op.operands(ir).first()?.parent_region(ir).is_some_and(|region| is_scope(region, ir)) {
        return Some(Verdict::Known(true));
    }
    let (source, dim) = dim.measured(ir)?;
    let source = source.defined_by::<Cast>(ir).map_or(source, |cast| cast.source(ir));
    let maker = source.defining_op(ir)?;
    (maker.is::<Alloc>(ir) || maker.is::<View>(ir) || maker.is::<SubView>(ir)).then_some(())?;
    Some(source.known_size(ir, dim)?.as_value().map_or(Verdict::Known(true), Verdict::Symbol))
}

/// Checks that `what`, which has `found` operands, has one for each input of `map`.
pub(crate) fn verify_input_count(what: &str, map: AffineMap, found: usize) -> Result {
    let wanted = map.input_count();
    ensure!(found == wanted, "needs {wanted} operands for {what}, found {found}");
    Ok(())
}

/// Checks that `operands` are the dimensions and symbols of `map`, which is `what` to `op`.
pub(crate) fn verify_inputs(
    op: Op,
    ir: &Ir,
    what: &str,
    map: AffineMap,
    operands: &[Value],
) -> Result {
    verify_input_count(what, map, operands.len())?;
    Scope::verify(op, operands, map.dim_count(), ir)
}
