//! `affine.min` and `affine.max`.

use std::cmp::Reverse;
use std::collections::HashMap;

use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator};

use crate::identifier::verify_input_count;
use crate::meaning::{is_total, results};
use crate::syntax::LooseMapOperands;
use crate::value_map::{Inputs, MapFields, composable};
use crate::{Affine, AffineValueMap, Apply, ranges};

/// An op that gives the least or the greatest result of a map.
#[family(
    dialect = Affine,
    format = "$map `` custom<LooseMapOperands>($operands, ref($map)) attr-dict",
    traits(NoMemoryEffect),
    verify = |op, ir| {
        ensure!(op.map(ir).result_count() > 0, "needs a map with at least one result");
        verify_input_count("its map", op.map(ir), op.operands(ir).len())
    },
    fold = |op, ir| op.value_map(ir).as_mixed(),
    canonicalize(Extremum::simplify_choices),
)]
pub struct Extremum {
    #[attr]
    map: AffineMap,
    #[operand]
    operands: Vec<Index>,
    #[result]
    result: Index,
}

/// Gives the least result of a map.
#[op(family = Extremum, evaluate = |map, operands: Vec<i64>| Pick::Min.evaluate(map, &operands))]
pub struct Min;

/// Gives the greatest result of a map.
#[op(family = Extremum, evaluate = |map, operands: Vec<i64>| Pick::Max.evaluate(map, &operands))]
pub struct Max;

impl Min {
    /// As [`Apply::composed`], for the least of `exprs`.
    ///
    /// # Panics
    /// If there are no `exprs`, and as [`AffineValueMap::from_mixed`] does.
    #[track_caller]
    pub fn composed(rw: &mut Rewriter, exprs: &[AffineExpr], operands: &[Mixed]) -> Mixed {
        Pick::Min.create(rw, AffineValueMap::from_mixed(exprs, operands))
    }
}

impl Max {
    /// As [`Min::composed`], for the greatest of `exprs`.
    #[track_caller]
    pub fn composed(rw: &mut Rewriter, exprs: &[AffineExpr], operands: &[Mixed]) -> Mixed {
        Pick::Max.create(rw, AffineValueMap::from_mixed(exprs, operands))
    }
}

impl Extremum {
    /// The map with its operands.
    pub fn value_map(self, ir: &Ir) -> AffineValueMap {
        AffineValueMap::new(self.map(ir), self.operands(ir))
    }

    fn pick(self, ir: &Ir) -> Pick {
        if self.is::<Min>(ir) { Pick::Min } else { Pick::Max }
    }

    fn simplify_choices(self, rw: &mut Rewriter) -> Option<()> {
        let map = self.pick(rw).simplify(self.merged(rw), rw);
        if map.map().result_count() > 1 {
            return MapFields(Self::MAP, Self::OPERANDS).update(self.op(), rw, &sorted(map));
        }
        rw.replace_with(self, Apply::build(map.map(), map.operands()));
        Some(())
    }

    /// Its map, where each result that is the value of another such op is replaced with that op's results.
    fn merged(self, ir: &Ir) -> AffineValueMap {
        let map = self.value_map(ir);
        let producer = |&result: &AffineExpr| {
            let op = map.leaf(result)?.as_value()?.defining_op(ir)?.cast::<Self>(ir)?;
            if op.pick(ir) == self.pick(ir) { composable(op.op(), ir, op.map(ir)) } else { None }
        };
        let producers: Vec<_> = map.map().results().iter().map(producer).collect();
        if producers.iter().all(Option::is_none) {
            return map;
        }
        let mut inputs = Inputs::default();
        let own = map.results_over(&mut inputs).into_iter().zip(&producers);
        let mut results: Vec<_> = own.filter(|it| it.1.is_none()).map(|it| it.0).collect();
        results.extend(producers.iter().flatten().flat_map(|it| it.results_over(&mut inputs)));
        inputs.finish(&results)
    }
}

#[model]
impl Speculation for Extremum {
    fn is_speculatable(&self, ir: &Ir) -> bool {
        is_total(self.map(ir))
    }
}

/// Which result of a map counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    Min,
    Max,
}

impl Pick {
    /// The word before a bound with several results.
    pub fn keyword(self) -> &'static str {
        if self == Self::Min { "min" } else { "max" }
    }

    /// Whether `a` is chosen over `b`.
    fn prefers(self, a: i64, b: i64) -> bool {
        if self == Self::Min { a < b } else { a > b }
    }

    pub fn among(self, values: impl IntoIterator<Item = i64>) -> Option<i64> {
        values
            .into_iter()
            .reduce(|best, value| if self.prefers(value, best) { value } else { best })
    }

    fn evaluate(self, map: AffineMap, inputs: &[i64]) -> Result<Option<i64>> {
        Ok(results(map, inputs)?.and_then(|values| self.among(values)))
    }

    #[track_caller]
    fn create(self, rw: &mut Rewriter, map: AffineValueMap) -> Mixed {
        let map = self.simplify(map, rw);
        match (map.map().results(), self) {
            ([], _) => panic!("there is nothing to choose from"),
            ([_], _) => Apply::create(rw, &map),
            (_, Self::Min) => rw.value(Min::build(map.map(), map.operands())).into(),
            (_, Self::Max) => rw.value(Max::build(map.map(), map.operands())).into(),
        }
    }

    /// The [simplified](AffineValueMap::simplified) map, without results that are never chosen.
    pub fn simplify(self, map: AffineValueMap, ir: &Ir) -> AffineValueMap {
        let map = map.simplified(ir);
        let mut results = self.best_offsets(map.map().results());
        // For each result, the value at which it is most likely to be chosen, and least likely.
        let ends = |&expr: &AffineExpr| {
            let (least, greatest) = ranges::range(expr, &map, ir)?;
            Some(if self == Self::Min { (least, greatest) } else { (greatest, least) })
        };
        let ends: Vec<_> = results.iter().map(ends).collect();
        if let Some(bar) = self.among(ends.iter().flatten().map(|it| it.1)) {
            let keeper = ends.iter().position(|it| it.is_some_and(|it| it.1 == bar));
            let mut keep = (0..).zip(ends).map(|(index, ends)| {
                Some(index) == keeper || ends.is_none_or(|(best, _)| self.prefers(best, bar))
            });
            results.retain(|_| keep.next() == Some(true));
        }
        map.with_results(results).without_unused()
    }

    /// Of results that differ only by a constant, keeps the one that is chosen.
    fn best_offsets(self, results: &[AffineExpr]) -> Vec<AffineExpr> {
        let (mut places, mut kept) = (HashMap::new(), Vec::new());
        for &result in results {
            let sum = result.operands_of(AffineOperator::Add);
            let split = sum.and_then(|(rest, last)| Some((rest, last.as_constant()?)));
            let (rest, offset) = split.unwrap_or((result, 0));
            let place = *places.entry(rest).or_insert(kept.len());
            match kept.get_mut(place) {
                None => kept.push((result, offset)),
                Some(best) if self.prefers(offset, best.1) => *best = (result, offset),
                Some(_) => {}
            }
        }
        kept.into_iter().map(|(result, _)| result).collect()
    }
}

/// Orders linear results by their coefficients, so that equal choices are written alike.
fn sorted(map: AffineValueMap) -> AffineValueMap {
    let dim_count = map.map().dim_count();
    let keyed =
        map.map().results().iter().map(|&result| Some((coefficients(result, dim_count)?, result)));
    let Some(mut keyed) = keyed.collect::<Option<Vec<_>>>() else { return map };
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    map.with_results(keyed.into_iter().map(|(_, result)| result))
}

/// A coefficient that is not zero, with its position. Lists of them, which end in `Zeros`, compare as
/// the full rows do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Coefficient {
    Negative(usize, i64),
    Zeros,
    Positive(Reverse<usize>, i64),
}

/// The coefficients of a simplified sum: those of the inputs, and then the constant.
fn coefficients(sum: AffineExpr, dim_count: usize) -> Option<Vec<Coefficient>> {
    let (mut row, mut rest) = (vec![Coefficient::Zeros], Some(sum));
    while let Some(sum) = rest {
        let split = sum.operands_of(AffineOperator::Add);
        let term = split.map_or(sum, |(_, last)| last);
        let (input, scale) = term.operands_of(AffineOperator::Mul).unwrap_or((term, 1.into()));
        let (position, value) = match input.kind() {
            AffineKind::Constant(value) => (usize::MAX, value),
            AffineKind::Dim(position) => (position, scale.as_constant()?),
            AffineKind::Symbol(position) => (dim_count + position, scale.as_constant()?),
            AffineKind::Binary(..) => return None,
        };
        match value {
            ..0 => row.push(Coefficient::Negative(position, value)),
            0 => {}
            1.. => row.push(Coefficient::Positive(Reverse(position), value)),
        }
        rest = split.map(|(rest, _)| rest);
    }
    row.reverse();
    Some(row)
}
