//! `--affine-loop-unroll`, and how the range of an `affine.for` is divided for it.

use ir_core::Coarsened;
use ir_core::prelude::*;
use rustc_hash::FxHashSet;

use crate::for_loop::{LOWER, UPPER};
use crate::value_map::Inputs;
use crate::{AffineValueMap, Apply, For};

/// Unrolls the innermost `affine.for` loops.
#[pass(creates(crate::Affine))]
#[non_exhaustive]
pub struct AffineLoopUnroll {
    /// How many iterations become one; -1 for all.
    #[option(default = 4)]
    pub unroll_factor: i64,
    /// Unroll a loop fully if it has fewer iterations than the factor.
    pub unroll_up_to_factor: bool,
    /// How often to unroll the loops that are innermost by then.
    #[option(default = 1)]
    pub unroll_num_reps: u32,
    /// With a factor of -1: unroll the loops of at most this many iterations, at any depth.
    pub unroll_full_threshold: Option<u64>,
    /// Unroll the loop for the iterations that are left over fully, if their number is known.
    pub cleanup_unroll: bool,
}

impl Pass for AffineLoopUnroll {
    fn run(&self, root: Op, ir: &mut Ir, _: &mut PassState) -> Result {
        let factor = self.unroll_factor;
        ensure!(
            factor > 0 || factor == -1,
            "`unroll-factor` must be positive or -1, found {factor}"
        );
        if let (-1, Some(most)) = (factor, self.unroll_full_threshold) {
            return root.walk_mut(ir, |op, rw| {
                op.cast(rw).map_or(Ok(()), |op| unroll_if_short(op, most, rw).map(drop))
            });
        }
        for _ in 0..self.unroll_num_reps {
            let mut changed = false;
            for op in innermost_loops(root, ir) {
                changed |= self.unroll(op, &mut Rewriter::before(ir, op))?;
            }
            if !changed {
                break;
            }
        }
        Ok(())
    }
}

impl AffineLoopUnroll {
    fn unroll(&self, op: For, rw: &mut Rewriter) -> Result<bool> {
        let Ok(factor) = u64::try_from(self.unroll_factor) else { return rw.unroll_fully(op) };
        match op.iteration_count(rw) {
            Some(count) if count == factor => return rw.unroll_fully(op),
            Some(count) if count < factor => {
                return Ok(
                    (self.unroll_up_to_factor || self.cleanup_unroll) && rw.unroll_fully(op)?
                );
            }
            _ => {}
        }
        let loops = rw.unroll_by(op, factor)?;
        let longest = [1, if self.cleanup_unroll { factor } else { 1 }];
        for (op, most) in loops.iter().zip(longest) {
            op.cast(rw).map_or(Ok(false), |op| unroll_if_short(op, most, rw))?;
        }
        Ok(!loops.is_empty())
    }
}

fn unroll_if_short(op: For, most: u64, rw: &mut Rewriter) -> Result<bool> {
    Ok(op.iteration_count(rw).is_some_and(|count| count <= most) && rw.unroll_fully(op)?)
}

fn innermost_loops(root: Op, ir: &Ir) -> Vec<For> {
    let mut loops: Vec<For> = root.walk(ir).filter_map(|op| op.cast(ir)).collect();
    let around = |op: &For| op.ancestors(ir).find(|outer| outer.is::<For>(ir));
    let outer: FxHashSet<Op> = loops.iter().filter_map(around).collect();
    loops.retain(|op| !outer.contains(&op.op()));
    loops
}

/// The range of a loop with one lower bound and a positive step.
pub(crate) struct Span {
    op: For,
    step: i64,
    /// The lower bound, followed by the upper ones.
    ends: AffineValueMap,
}

impl Span {
    pub fn of(op: For, ir: &Ir) -> Option<Self> {
        if op.lower_bound_map(ir).result_count() != 1 || op.step(ir) <= 0 {
            return None;
        }
        let mut inputs = Inputs::default();
        let mut ends = op.lower_bound(ir).results_over(&mut inputs);
        ends.extend(op.upper_bound(ir).results_over(&mut inputs));
        Some(Self { op, step: op.step(ir), ends: inputs.finish(&ends).simplified(ir) })
    }

    fn first(&self) -> AffineExpr {
        self.ends.map().results()[0]
    }

    /// How many steps lead to each upper bound. They are negative if that is below the lower one.
    fn trips(&self) -> impl Iterator<Item = AffineExpr> {
        let uppers = self.ends.map().results()[1..].iter();
        uppers.map(|&upper| (upper - self.first()).simplify().ceil_div(self.step))
    }

    pub fn trip_count(&self) -> Option<u64> {
        let counts: Option<Vec<_>> = self.trips().map(AffineExpr::as_constant).collect();
        Some(counts?.into_iter().min()?.max(0).unsigned_abs())
    }

    /// See [`LoopLike::coarsen`].
    pub fn coarsen(&self, rw: &mut Rewriter, factor: i64) -> Option<Coarsened> {
        let (op, step, trips) =
            (self.op, self.step.checked_mul(factor)?, Vec::from_iter(self.trips()));
        let rest = match trips[..] {
            _ if trips.iter().all(|it| it.is_multiple_of(factor)) => None,
            [trips] => Some(self.split(rw, self.first() + trips.floor_div(factor) * step)),
            // The rest would start at the least of several values, which no lower bound can say.
            _ => return None,
        };
        op.set_step(rw, step);
        let (variable, start) = (op.induction_var(rw), InsertPoint::start(rw, op.body(rw)));
        let later = |trips| {
            let map = AffineMap::from_results(&[AffineExpr::dim(0) + trips * self.step]);
            rw.at(start).value(Apply::build(map, &[variable]))
        };
        Some(Coarsened { variables: (1..factor).map(later).collect(), rest })
    }

    /// Stops the loop at `middle`, and gives a new one that goes on from there.
    fn split(&self, rw: &mut Rewriter, middle: AffineExpr) -> Op {
        let (op, rest) = (self.op.op(), rw.continue_loop(self.op));
        let bound = |ends: &[AffineExpr]| {
            self.ends.clone().with_results(ends.iter().copied()).simplified(rw)
        };
        let stop = bound(&[middle]);
        // In an empty range, `middle` may lie below both bounds.
        let is_past_first = self.trip_count().is_some_and(|count| count > 0);
        let start = if is_past_first { stop.clone() } else { bound(&[middle, self.first()]) };
        UPPER.update(op, rw, &stop);
        LOWER.update(rest, rw, &start);
        rest
    }
}
