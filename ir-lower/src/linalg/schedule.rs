//! Chooses the order of a nest's loops, and how many iterations of each are unrolled into one.
//!
//! As written, a matrix product or a convolution has its reductions innermost. Each addition then
//! waits for the one before, and one operand is read against the grain of memory. Floats do not
//! associate, so the cure must keep the order in which each element of an output is updated.
//!
//! The iterations of an *independent* loop write different elements, so such a loop may go anywhere.
//! All other loops are *ordered*, and keep their order among themselves. That leaves two good shapes:
//!
//! ```text
//! for i, k by 4, j:  C[i, j] += A[i, k..k+4] · B[k..k+4, j]
//! for f by 2, h, w by 4, c, kh, kw:  eight sums, which stay in registers
//! ```
//!
//! The first *streams*: a long independent loop that walks all operands in order is innermost, which
//! LLVM vectorizes. Without such a loop, the second *blocks*: the reductions stay innermost, and
//! several elements are summed side by side. Neither has a chain through one accumulator.
//!
//! Loops move only if the body has no effects and no output is seen to overlap another operand; an
//! overlap that does not show is a race between parallel iterations. An element stays in a register
//! only if its buffer is known to overlap nothing that could tell.

use dialect_bufferization::Overlap;
use ir_core::prelude::*;

use super::nest::{Nest, Operand};

/// The fewest iterations for which an innermost loop is better than a block.
const LONG: i64 = 32;
/// How many iterations a loop of unknown range is taken to have.
const USUAL_RANGE: i64 = 64;
/// The fewest iterations of a whole nest that are worth the code of unrolling it.
const HOT: i64 = 1 << 14;
/// The most ops in a body that is unrolled.
const SMALL_BODY: usize = 8;
/// How many sums hide the latency of an addition, and still fit in registers with their operands.
const ACCUMULATORS: i64 = 8;
/// The most by which one loop is unrolled, where another can share in the work.
const UNROLL: i64 = 4;

pub(super) struct Schedule {
    /// The loops, outermost first. One that is left out takes a single step.
    pub order: Vec<usize>,
    /// For each loop, how many of its iterations one run of the innermost body does. This divides
    /// its range.
    pub steps: Vec<i64>,
    /// For each operand, whether its elements stay in registers through the loops that it does not
    /// follow.
    pub is_held: Vec<bool>,
}

impl Schedule {
    pub fn as_written(nest: &Nest, _: &Ir) -> Self {
        let count = nest.ranges.len();
        Self {
            order: (0..count).collect(),
            steps: vec![1; count],
            is_held: vec![false; nest.operands.len()],
        }
    }

    pub fn for_speed(nest: &Nest, ir: &Ir) -> Self {
        let mut schedule = Self::as_written(nest, ir);
        schedule.order.retain(|&depth| nest.ranges[depth] != 1);
        if !nest.model.body(ir).ops(ir).all(|op| op.is_effect_free(ir)) {
            return schedule;
        }
        let (overlaps, may_reorder) = overlaps(nest, ir);
        // A held element is accessed even if an inner loop has no iterations, so it must exist.
        let always_runs = nest.ranges.iter().all(|&range| range > 0);
        let can_hold = |(it, overlap): (&Operand, Overlap)| {
            overlap == Overlap::Never && (it.map.is_projected_permutation() || always_runs)
        };
        schedule.is_held = nest.operands.iter().zip(overlaps).map(can_hold).collect();
        if may_reorder {
            schedule.reorder(nest, ir);
            schedule.order.retain(|&depth| nest.ranges[depth] != schedule.steps[depth]);
        }
        schedule
    }

    fn reorder(&mut self, nest: &Nest, ir: &Ir) {
        let (mut independent, ordered): (Vec<usize>, Vec<usize>) =
            self.order.iter().partition(|&&depth| nest.is_independent[depth]);
        let Some(&lane) = independent.iter().rev().min_by_key(|&&depth| jumps(nest, depth)) else {
            return;
        };
        let (can_unroll, streams) = (self.can_unroll(nest, ir), jumps(nest, lane) == 0);
        if let Some(&last) = ordered.last() {
            let is_long = streams && usual_range(nest, lane) >= LONG;
            let is_blocked = can_unroll && !is_long && self.block(nest, &independent, lane);
            let is_worse =
                jumps(nest, lane) > jumps(nest, last) || usual_range(nest, lane) < UNROLL;
            if is_blocked || is_worse {
                self.order = [independent, ordered].concat();
                return;
            }
            if can_unroll {
                self.steps[last] = divisor(nest.ranges[last], UNROLL);
            }
        }
        independent.retain(|&depth| depth != lane);
        self.order = [independent, ordered, vec![lane]].concat();
    }

    fn can_unroll(&self, nest: &Nest, ir: &Ir) -> bool {
        let work =
            self.order.iter().map(|&depth| usual_range(nest, depth)).fold(1, i64::saturating_mul);
        // Otherwise two copies of the body could hold one element under two names.
        let is_plain = |it: &Operand| !it.is_output || it.map.is_projected_permutation_with_zeros();
        let mut operands = nest.operands.iter().zip(&self.is_held).filter(|it| it.0.is_accessed());
        work >= HOT
            && nest.model.body(ir).walk(ir).nth(SMALL_BODY).is_none()
            && operands.all(|(operand, &is_held)| is_held && is_plain(operand))
    }

    /// Unrolls independent loops, and tells whether that gives several accumulators.
    fn block(&mut self, nest: &Nest, independent: &[usize], lane: usize) -> bool {
        // What `lane` has loaded is used again along a loop that leaves its operand in place.
        let reuses = |depth| nest.accessed().any(|it| it.follows(lane) && !it.follows(depth));
        let mut others: Vec<usize> =
            independent.iter().rev().copied().filter(|&it| it != lane).collect();
        others.sort_by_key(|&depth| !reuses(depth));
        self.steps[lane] =
            divisor(nest.ranges[lane], if others.is_empty() { ACCUMULATORS } else { UNROLL });
        let mut count = self.steps[lane];
        for depth in others {
            self.steps[depth] = divisor(nest.ranges[depth], ACCUMULATORS / count);
            count *= self.steps[depth];
        }
        count > 1
    }
}

/// For each operand, its worst overlap with another where one of the two is written. And whether the
/// only ones that show are between operands that are the same element in each iteration.
fn overlaps(nest: &Nest, ir: &Ir) -> (Vec<Overlap>, bool) {
    let (mut worst, mut may_reorder) = (vec![Overlap::Never; nest.operands.len()], true);
    let accessed = || nest.operands.iter().enumerate().filter(|it| it.1.is_accessed());
    for (second, output) in accessed().filter(|it| it.1.is_output) {
        for (first, other) in accessed().take_while(|it| it.0 < second) {
            let overlap = Overlap::of(output.value, other.value, ir);
            may_reorder &= overlap != Overlap::Likely
                || (output.value, output.map) == (other.value, other.map);
            [first, second].into_iter().for_each(|index| worst[index] = worst[index].max(overlap));
        }
    }
    (worst, may_reorder)
}

/// How bad the loop at `depth` is for the cache when it is innermost. A store counts twice.
fn jumps(nest: &Nest, depth: usize) -> usize {
    nest.accessed().filter(|it| it.jumps_with(depth)).map(|it| 1 + usize::from(it.is_output)).sum()
}

fn usual_range(nest: &Nest, depth: usize) -> i64 {
    if nest.ranges[depth] == DYNAMIC { USUAL_RANGE } else { nest.ranges[depth] }
}

/// The greatest number up to `most` that is known to divide `range`.
fn divisor(range: i64, most: i64) -> i64 {
    (2..=most).rfind(|it| range > 0 && range % it == 0).unwrap_or(1)
}
