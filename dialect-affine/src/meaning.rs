//! What a map gives at run time. A result that overflows is poison. It is undefined to divide by zero,
//! or to take the remainder by a number that is not positive.

use ir_core::AffineOperator::{CeilDiv, FloorDiv, Mod};
use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator};

use crate::AffineValueMap;

/// The results of `map`; `None` for poison.
pub(crate) fn results(map: AffineMap, inputs: &[i64]) -> Result<Option<Vec<i64>>> {
    let results = map.evaluate(inputs);
    if results.is_none() {
        let (dims, symbols) = inputs.split_at(map.dim_count());
        for (operator, divisor) in divisions(map) {
            match divisor.evaluate(dims, symbols) {
                Some(0) => bail!("divides by zero"),
                Some(modulus @ ..0) if operator == Mod => {
                    bail!("needs a positive modulus, found {modulus}")
                }
                _ => {}
            }
        }
    }
    Ok(results)
}

/// The results of a map that gives indices or bounds, which must not be poison.
pub(crate) fn point(map: AffineMap, inputs: &[i64]) -> Result<Vec<i64>> {
    results(map, inputs)?.ok_or_else(|| Error::new(format!("overflows in `{map}`, for {inputs:?}")))
}

/// Whether `map` is defined for all inputs.
pub(crate) fn is_total(map: AffineMap) -> bool {
    divisions(map).all(|(_, divisor)| divisor.as_constant().is_some_and(|it| it > 0))
}

/// Each quotient and remainder in `map`, with its divisor.
fn divisions(map: AffineMap) -> impl Iterator<Item = (AffineOperator, AffineExpr)> {
    let parts = map.results().iter().flat_map(|result| result.walk());
    parts.filter_map(|part| match part.kind() {
        AffineKind::Binary(operator @ (Mod | FloorDiv | CeilDiv), _, rhs) => Some((operator, rhs)),
        _ => None,
    })
}

impl AffineValueMap {
    /// The results, for the values that the operands now have.
    pub fn run(&self, machine: &Machine<'_>) -> Result<Vec<i64>> {
        point(self.map(), &machine.get_all(self.operands())?)
    }
}
