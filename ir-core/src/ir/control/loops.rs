//! Ops that may run their regions more than once.

use ir_macros::interface;

use crate::data::attrs::IntegerAttr;
use crate::ir::op::Mixed;
use crate::ir::storage::{Ir, Op, Rewriter, Value};

/// The range of one induction variable: from `lower` up to, but not including, `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopBounds {
    /// The induction variable.
    pub variable: Value,
    /// Its first value.
    pub lower: Mixed,
    /// Where it stops.
    pub upper: Mixed,
    /// What is added each time.
    pub step: Mixed,
}

impl LoopBounds {
    /// The first value, the step and the number of values, if all are known.
    fn constants(&self, ir: &Ir) -> Option<(i64, i64, u64)> {
        let [lower, upper, step] =
            [self.lower, self.upper, self.step].map(|it| it.constant_int(ir));
        let (lower, step) = (lower?, step.filter(|&step| step > 0)?);
        Some((lower, step, upper?.max(lower).abs_diff(lower).div_ceil(step.unsigned_abs())))
    }
}

/// What [`LoopLike::coarsen`] has made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coarsened {
    /// The value of the induction variable in each iteration that is now skipped. They are computed at
    /// the start of the body.
    pub variables: Vec<Value>,
    /// The loop for the iterations that are left over, if there can be any.
    pub rest: Option<Op>,
}

/// An op that may run its regions more than once.
#[interface]
pub trait LoopLike {
    /// The range of each induction variable, as far as that is known.
    fn bounds(&self, _ir: &Ir) -> Vec<LoopBounds> {
        Vec::new()
    }

    /// Whether its bounds are compared as unsigned numbers.
    fn is_unsigned(&self, _ir: &Ir) -> bool {
        false
    }

    /// Whether iterations may run at the same time.
    fn is_parallel(&self, _ir: &Ir) -> bool {
        false
    }

    /// How often the body runs, if that is known. By default it follows from constant bounds, which are
    /// taken as signed.
    fn iteration_count(&self, ir: &Ir) -> Option<u64> {
        let bounds = self.bounds(ir);
        if bounds.is_empty() {
            return None;
        }
        bounds.iter().try_fold(1u64, |count, it| count.checked_mul(it.constants(ir)?.2))
    }

    /// The induction variables in the iteration with this number, where the last varies fastest. It may
    /// create ops. By default they follow from constant bounds.
    fn variables_at(&self, rw: &mut Rewriter<'_>, mut iteration: u64) -> Option<Vec<Mixed>> {
        let mut variables = Vec::new();
        for bounds in self.bounds(rw).iter().rev() {
            let (lower, step, count) = bounds.constants(rw)?;
            let value = lower.wrapping_add(step.wrapping_mul(iteration.checked_rem(count)? as i64));
            variables.insert(0, IntegerAttr::new(bounds.variable.ty(rw), value).into());
            iteration /= count;
        }
        Some(variables)
    }

    /// Prepares [unrolling](Rewriter::unroll_by) a loop with one variable: multiplies its step by `factor`,
    /// and leaves the iterations that fill no such step to a [second loop](Rewriter::continue_loop). If it
    /// cannot, it changes nothing.
    fn coarsen(&self, _rw: &mut Rewriter<'_>, _factor: u64) -> Option<Coarsened> {
        None
    }
}
