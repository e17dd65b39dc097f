//! Replays a plan, to catch a mistake of the analysis before it becomes a wrong program.
//!
//! The analysis reasons about all paths at once, and backwards from the reads. The checker shares no
//! code with it, and does the opposite. It *runs* the unit along a few random paths, with concrete
//! buffers and concrete indices, but with no contents: each buffer only logs which parts were written.
//! A tensor remembers how long that log was when it was defined, so a read can tell whether it still
//! finds its tensor there.
//!
//! ```text
//! %b = tensor.insert %x into %a[%i]    // in place: logs a write to the buffer of %a
//! %v = tensor.extract %a[%i]           // error: that was written since %a was defined
//! ```
//!
//! Every path that it takes is one that the analysis must allow for, so what it reports is a mistake.
//! It samples paths, so it can miss one.

mod address;
mod control;
mod machine;
mod ops;
#[cfg(test)]
mod tests;

use ir_core::bufferize::Options;
use ir_core::prelude::*;
use rustc_hash::FxHashMap;

use self::machine::Machine;
use super::plan::{Action, OperandPlan, Plan, Treatment};
use super::scope::Unit;
use super::summary::Summary;

/// How many paths are taken through each unit.
const RUNS: u64 = 8;

/// A plan, arranged by what it is about.
struct Script<'a> {
    unit: &'a Unit,
    ops: FxHashMap<Op, (&'a [OperandPlan], &'a Treatment)>,
    /// The uses of each tensor that read its snapshot.
    snapshots: FxHashMap<Value, &'a [Use]>,
    /// What the analysis says that the unit does, and what it was told of the callees.
    summary: Option<&'a Summary>,
    callees: FxHashMap<Op, &'a Summary>,
    checks_races: bool,
}

/// Fails if a read would not find its tensor under `plan`, or if the unit does more than its summary says.
pub(super) fn replay<'a>(
    unit: &'a Unit,
    plan: &'a Plan,
    summary_of: impl Fn(Op) -> Option<&'a Summary>,
    options: &Options,
    ir: &Ir,
) -> Result {
    let ((ops, snapshots), summary) = (Default::default(), summary_of(unit.op));
    let callees = unit.callees.iter().filter_map(|&it| Some((it, summary_of(it)?))).collect();
    let mut script = Script {
        unit,
        ops,
        snapshots,
        summary,
        callees,
        checks_races: options.check_parallel_regions,
    };
    for action in &plan.actions {
        match action {
            Action::Op { op, operands, treatment } => {
                _ = script.ops.insert(*op, (operands, treatment))
            }
            Action::Snapshot { uses, .. } => _ = script.snapshots.insert(uses[0].value(ir), uses),
        }
    }
    let mut size = 0;
    unit.for_each_op(ir, |_| size += 1);
    (0..RUNS).try_for_each(|seed| Machine::new(&script, ir, seed, 4 * size + 256).run()).map_err(
        |error| error.prefixed(format_args!("the bufferization plan is wrong, which is a bug: ")),
    )
}
