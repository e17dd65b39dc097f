//! Runs the nests that only add up products of floats, such as matrix products and convolutions, on
//! native numbers. They are nearly all the work of a network.
//!
//! The operations and their order are those of the body. Whatever could tell the two ways apart is
//! left to the general one: poison, an access out of bounds, and an output that overlaps something.

use std::ops::{Add, Mul};

use dialect_arith::{AddF, MulF};
use ir_core::eval::Data;
use ir_core::prelude::*;

use super::Looped;
use crate::Structured;

/// The operands are copied to memory that no limit counts.
const MOST_ELEMENTS: i64 = 1 << 24;

/// A position in each of the three operands, once their elements are in row-major order.
type Positions = [i64; 3];

/// Runs a nest whose loops all have iterations, if it is such a one.
pub(super) fn try_run(
    machine: &mut Machine<'_>,
    nest: &dyn Structured,
    operands: &[Looped],
    ranges: &[i64],
) -> Result<bool> {
    let ir = machine.ir();
    let Ok(operands @ [left, right, sum]) = <&[Looped; 3]>::try_from(operands) else {
        return Ok(false);
    };
    let is_apart = |input: &Looped| !input.elements.shares_memory_with(&sum.elements);
    let is_plain = adds_product(nest.body(ir), ir).is_some()
        && is_apart(left)
        && is_apart(right)
        && sum.map.is_projected_permutation()
        && has_distinct_elements(&sum.elements);
    let (true, [Some(a), Some(b), Some(c)]) =
        (is_plain, operands.each_ref().map(|it| walk(it, ranges)))
    else {
        return Ok(false);
    };
    let loops = (0..ranges.len()).map(|it| (ranges[it], [a.1[it], b.1[it], c.1[it]]));
    let (loops, start) = (Vec::from_iter(loops.filter(|it| it.0 > 1)), [a.0, b.0, c.0]);
    match sum.elements.element() {
        ty if ty == Type::f32() => run::<f32>(machine, operands, &loops, start),
        ty if ty == Type::f64() => run::<f64>(machine, operands, &loops, start),
        _ => Ok(false),
    }
}

fn adds_product(body: Block, ir: &Ir) -> Option<()> {
    let (&[left, right, old], mut ops) = (body.arguments(ir), body.ops(ir)) else { return None };
    let (product, sum) = (ops.next()?.cast::<MulF>(ir)?, ops.next()?.cast::<AddF>(ir)?);
    let takes = |op: Op, a, b| op.operands(ir) == [a, b] || op.operands(ir) == [b, a];
    let is_all = takes(*product, left, right)
        && takes(*sum, old, product.result(ir))
        && ops.next()?.operands(ir) == [sum.result(ir)]
        && ops.next().is_none();
    is_all.then_some(())
}

/// Whether each dimension steps over all that the ones with smaller strides reach.
fn has_distinct_elements(view: &Elements) -> bool {
    let dims = view.strides().iter().zip(view.sizes()).filter(|it| *it.1 > 1);
    let mut dims: Vec<_> =
        dims.map(|(stride, &size)| (stride.unsigned_abs(), size as u64)).collect();
    dims.sort_unstable();
    dims.windows(2).all(|pair| pair[0].0.saturating_mul(pair[0].1) <= pair[1].0)
        && dims.first().is_none_or(|first| first.0 > 0)
}

/// The first position in `operand`, and how far each loop moves it. `None` unless all subscripts
/// are linear and stay in bounds.
fn walk(operand: &Looped, ranges: &[i64]) -> Option<(i64, Vec<i64>)> {
    let (mut start, mut steps, mut stride) = (0, vec![0; ranges.len()], 1i64);
    for (subscript, &size) in operand.map.results().iter().zip(operand.elements.sizes()).rev() {
        let next_stride = stride.checked_mul(size).filter(|&it| it <= MOST_ELEMENTS)?;
        let (factors, first) = subscript.linear_coefficients(ranges.len())?;
        let first = first.as_constant().filter(|it| (0..size).contains(it))?;
        let mut extremes = [first; 2];
        for (depth, factor) in factors.iter().enumerate().filter(|it| ranges[it.0] > 1) {
            let factor = factor.as_constant()?;
            let extreme = &mut extremes[usize::from(factor > 0)];
            let moved = extreme.checked_add(factor.checked_mul(ranges[depth] - 1)?);
            *extreme = moved.filter(|it| (0..size).contains(it))?;
            steps[depth] += factor * stride;
        }
        (start, stride) = (start + first * stride, next_stride);
    }
    Some((start, steps))
}

fn run<T: Data + Copy + Add<Output = T> + Mul<Output = T>>(
    machine: &mut Machine<'_>,
    operands: &[Looped; 3],
    loops: &[(i64, Positions)],
    start: Positions,
) -> Result<bool> {
    let numbers = operands.each_ref().map(|Looped { elements, .. }| {
        let number = |index: &[i64]| T::from_datum(&elements.get(index).ok()?, elements.element());
        elements.indices().map(|index| number(&index)).collect::<Option<Vec<T>>>()
    });
    let [Some(left), Some(right), Some(mut sums)] = numbers else { return Ok(false) };
    machine.spend(loops.iter().fold(1, |count, it| count.saturating_mul(it.0 as u64)))?;
    visit(loops, start, &mut |[a, b, c]| {
        sums[c as usize] = sums[c as usize] + left[a as usize] * right[b as usize];
    });
    let output = operands[2].elements.typed::<T>();
    output.indices().zip(sums).try_for_each(|(index, sum)| output.set(&index, sum))?;
    Ok(true)
}

fn visit(loops: &[(i64, Positions)], start: Positions, body: &mut impl FnMut(Positions)) {
    let Some((&(range, steps), inner)) = loops.split_first() else { return body(start) };
    for count in 0..range {
        let positions = std::array::from_fn(|it| start[it] + count * steps[it]);
        if inner.is_empty() { body(positions) } else { visit(inner, positions, body) }
    }
}
