//! Removes the casts that conversions leave between each other.

use ir_macros::pass;

use crate::data::diagnostic::Result;
use crate::ir::builtin::UnrealizedConversionCast as Cast;
use crate::ir::op::AsOp;
use crate::ir::storage::{Ir, Op, Rewriter, SideTable, Value};
use crate::pass::{Pass, PassState};

/// Removes chains of `unrealized_conversion_cast` that end with the types they began with.
#[pass(title = "ReconcileUnrealizedCastsPass")]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let casts: Vec<Cast> = op.walk(ir).skip(1).filter_map(|op| op.cast(ir)).collect();
        state.preserve_all_unless(reconcile_casts(&casts, ir));
        Ok(())
    }
}

/// Bypasses those of `casts` that undo earlier ones, and erases the unused. Tells whether it did.
pub(crate) fn reconcile_casts(casts: &[Cast], ir: &mut Ir) -> bool {
    let mut changed = false;
    let mut pending = Vec::new();
    for &cast in casts {
        if cast.is_erased(ir) {
            continue;
        } else if !cast.is_used(ir) {
            Rewriter::before(ir, cast).erase(cast);
        } else if let Some(values) = origin(cast, ir) {
            Rewriter::before(ir, cast).replace(cast, values);
        } else {
            pending.push(cast.op());
            continue;
        }
        changed = true;
    }
    let mut is_own = SideTable::<Op, bool>::default();
    pending.iter().for_each(|&cast| is_own[cast] = true);
    while let Some(cast) = pending.pop() {
        if !cast.is_erased(ir) && !cast.is_used(ir) {
            let earlier = cast.operands(ir).iter().filter_map(|input| input.defining_op(ir));
            pending.extend(earlier.filter(|&op| is_own[op]));
            Rewriter::before(ir, cast).erase(cast);
            changed = true;
        }
    }
    changed
}

/// The values up the chain of `cast` that have the types of its results.
fn origin(cast: Cast, ir: &Ir) -> Option<Vec<Value>> {
    let (mut link, mut mark) = (cast, cast);
    for length in 1usize.. {
        let inputs = link.operands(ir);
        if link.operand_types(ir).eq(cast.result_types(ir)) {
            let is_own = inputs.iter().any(|input| input.defining_op(ir) == Some(cast.op()));
            return (!is_own).then(|| inputs.to_vec());
        }
        link = inputs.first()?.defined_by::<Cast>(ir).filter(|it| it.results(ir) == inputs)?;
        // In a graph region a chain may be a cycle, which Brent's method finds.
        if link == mark {
            break;
        } else if length.is_power_of_two() {
            mark = link;
        }
    }
    None
}
