//! What a map gives at run time. It is poison if a result overflows, or an operand of a division does.
//! A part of a sum may, because simplification regroups sums. It is undefined to divide by zero, or to
//! take the remainder by a number that is not positive.

use ir_core::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator, stack};

use crate::AffineValueMap;

/// The results of `map`; `None` for poison.
pub(crate) fn results(map: AffineMap, inputs: &[i64]) -> Result<Option<Vec<i64>>> {
    let (dims, symbols) = inputs.split_at(map.dim_count());
    let results: Option<_> = map.results().iter().map(|&it| narrow(it, dims, symbols)).collect();
    if results.is_none() {
        for (operator, divisor) in divisions(map) {
            match narrow(divisor, dims, symbols) {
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

/// The value of `expr`, if it fits an index.
fn narrow(expr: AffineExpr, dims: &[i64], symbols: &[i64]) -> Option<i64> {
    wide(expr, dims, symbols)?.try_into().ok()
}

fn wide(expr: AffineExpr, dims: &[i64], symbols: &[i64]) -> Option<i128> {
    let AffineKind::Binary(operator, lhs, rhs) = expr.kind() else {
        return expr.evaluate(dims, symbols).map(i128::from);
    };
    let (wide, narrow) = (|it| wide(it, dims, symbols), |it| narrow(it, dims, symbols));
    stack::grow(|| match operator {
        Add => wide(lhs)?.checked_add(wide(rhs)?),
        Mul => wide(lhs)?.checked_mul(wide(rhs)?),
        _ => operator.evaluate(narrow(lhs)?, narrow(rhs)?).map(i128::from),
    })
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
