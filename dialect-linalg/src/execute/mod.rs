//! Runs structured ops: one iteration after the other, in the order of their loops.

mod products;

use std::cell::Cell;
use std::rc::Rc;

use ir_core::eval::Indices;
use ir_core::prelude::*;

use crate::{LoopNest, LoopRanges, TensorOrMemRef};

/// The loop counters of the iteration that is being run.
pub(crate) struct Counters(pub Vec<Cell<i64>>);

/// A tensor or buffer that a nest goes over.
struct Looped {
    /// Its position among the operands.
    operand: usize,
    elements: Elements,
    map: AffineMap,
}

impl Looped {
    fn index_at(&self, iteration: &[i64]) -> Result<Indices> {
        let subscripts = self.map.results().iter().map(|it| it.evaluate(iteration, &[]));
        subscripts.collect::<Option<_>>().ok_or_else(|| {
            Error::new(format!("cannot apply the indexing map {} to {iteration:?}", self.map))
        })
    }
}

#[model]
impl Execute for LoopNest {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let (nest, values) = (self.nest(ir), self.operands(ir));
        let (mut operands, first_output) = (Vec::new(), nest.input_count(ir));
        let mut arguments = vec![Datum::POISON; values.len()];
        for (operand, (&value, map)) in values.iter().zip(nest.indexing_maps(ir)).enumerate() {
            if !value.ty(ir).is::<TensorOrMemRef>() {
                arguments[operand] = machine.get(value)?;
                continue;
            }
            let given: Elements = machine.get(value)?;
            let elements = match operand >= first_output && value.ty(ir).is_tensor() {
                true if nest.overwrites(ir, operand) => {
                    Elements::new(given.element(), given.sizes())?
                }
                true => given.copy()?,
                false => given,
            };
            operands.push(Looped { operand, elements, map });
        }
        let ranges = loop_ranges(&operands, nest.loop_count(ir))?;
        let outputs = &operands[operands.partition_point(|it| it.operand < first_output)..];
        if !ranges.contains(&0) && !products::try_run(machine, &*nest, &operands, &ranges)? {
            let read: Vec<_> = operands.iter().filter(|it| nest.reads(ir, it.operand)).collect();
            let counters = Rc::new(Counters(vec![Cell::new(0); ranges.len()]));
            machine.within(counters.clone(), |machine| {
                for_each_iteration(&ranges, |iteration| {
                    counters.0.iter().zip(iteration).for_each(|(counter, &now)| counter.set(now));
                    for it in &read {
                        arguments[it.operand] = it.elements.get(&it.index_at(iteration)?)?;
                    }
                    let yielded = machine.run(self.regions(ir)[0], arguments.clone())?;
                    let mut stores = outputs.iter().zip(yielded);
                    stores.try_for_each(|(it, new)| it.elements.set(&it.index_at(iteration)?, new))
                })
            })?;
        }
        let mut results = self.results(ir).iter().zip(outputs);
        results.try_for_each(|(&result, output)| machine.set(result, output.elements.clone()))
    }
}

/// All dimensions that a loop indexes by itself must have one size, which is its range.
fn loop_ranges(operands: &[Looped], count: usize) -> Result<LoopRanges> {
    let mut ranges = LoopRanges::from_elem(DYNAMIC, count);
    for Looped { operand, elements, map } in operands {
        for (dim, (subscript, &size)) in map.results().iter().zip(elements.sizes()).enumerate() {
            let Some(depth) = subscript.as_dim() else { continue };
            let range = std::mem::replace(&mut ranges[depth], size);
            ensure!(
                range == DYNAMIC || range == size,
                "dimension {dim} of operand #{operand} has size {size}, \
                 but loop d{depth} has {range} iterations"
            );
        }
    }
    ensure!(!ranges.contains(&DYNAMIC), "has a loop without a range");
    Ok(ranges)
}

/// The ranges must be positive.
fn for_each_iteration(ranges: &[i64], mut body: impl FnMut(&[i64]) -> Result) -> Result {
    let mut iteration = vec![0; ranges.len()];
    loop {
        body(&iteration)?;
        let Some(depth) = (0..ranges.len()).rfind(|&it| iteration[it] + 1 < ranges[it]) else {
            return Ok(());
        };
        iteration[depth] += 1;
        iteration[depth + 1..].fill(0);
    }
}
