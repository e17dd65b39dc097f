//! `affine.min` and `affine.max`.

use std::cmp::Reverse;
use std::collections::HashMap;

use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator};

use crate::apply::evaluate;
use crate::identifier::verify_input_count;
use crate::syntax::LooseMapOperands;
use crate::value_map::{HasMap, Inputs, MapFields, composable};
use crate::{Affine, AffineValueMap, Apply, ranges};

macro_rules! extremum {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[op(
            dialect = Affine,
            format = "$map `` custom<LooseMapOperands>($operands, ref($map)) attr-dict",
            traits(Pure),
            verify = |op, ir| {
                ensure!(op.map(ir).result_count() > 0, "needs a map with at least one result");
                verify_input_count("its map", op.map(ir), op.operands(ir).len())
            },
            fold = |op, ir| Extremum::$name.fold(op.op(), ir, op.value_map(ir)),
            canonicalize($name::simplify_choices),
        )]
        pub struct $name {
            #[attr]
            map: AffineMap,
            #[operand]
            operands: Vec<Index>,
            #[result]
            result: Index,
        }

        impl HasMap for $name {
            const FIELDS: MapFields = MapFields(Self::MAP, Self::OPERANDS);
        }

        impl $name {
            /// As [`Apply::composed`], for a choice among `exprs`.
            ///
            /// # Panics
            /// If there are no `exprs`, and as [`AffineValueMap::from_mixed`] does.
            #[track_caller]
            pub fn composed(rw: &mut Rewriter, exprs: &[AffineExpr], operands: &[Mixed]) -> Mixed {
                let map = Extremum::$name.simplify(AffineValueMap::from_mixed(exprs, operands), rw);
                match map.map().results() {
                    [] => panic!("there is nothing to choose from"),
                    [_] => Apply::create(rw, &map),
                    _ => rw.value(Self::build(map.map(), map.operands())).into(),
                }
            }

            /// The map with its operands.
            pub fn value_map(self, ir: &Ir) -> AffineValueMap {
                Self::FIELDS.get(self.op(), ir)
            }

            fn simplify_choices(self, rw: &mut Rewriter) -> Option<()> {
                let map = Extremum::$name.simplify(merge::<Self>(self.value_map(rw), rw), rw);
                if map.map().result_count() > 1 {
                    return Self::FIELDS.update(self.op(), rw, &sorted(map));
                }
                rw.replace_with(self, Apply::build(map.map(), map.operands()));
                Some(())
            }
        }
    };
}

extremum! {
    /// Gives the least result of a map.
    Min
}

extremum! {
    /// Gives the greatest result of a map.
    Max
}

/// Which result of a map counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extremum {
    Min,
    Max,
}

impl Extremum {
    /// Whether `a` is chosen over `b`.
    fn prefers(self, a: i64, b: i64) -> bool {
        if self == Self::Min { a < b } else { a > b }
    }

    fn pick(self, values: impl IntoIterator<Item = i64>) -> Option<i64> {
        values
            .into_iter()
            .reduce(|best, value| if self.prefers(value, best) { value } else { best })
    }

    fn fold(self, op: Op, ir: &Ir, map: AffineValueMap) -> Option<Mixed> {
        map.as_mixed().or_else(|| self.pick(evaluate(op, ir, map.map())?).map(Mixed::index))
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
        if let Some(bar) = self.pick(ends.iter().flatten().map(|it| it.1)) {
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

/// Replaces each result that is the value of another op of kind `T` with that op's results.
fn merge<T: HasMap>(map: AffineValueMap, ir: &Ir) -> AffineValueMap {
    let producer = |&result: &AffineExpr| {
        let op = map.leaf(result)?.as_value()?.defined_by::<T>(ir)?.op();
        composable(op, ir, T::FIELDS.0.value(op, ir))
    };
    let producers: Vec<_> = map.map().results().iter().map(producer).collect();
    if producers.iter().all(Option::is_none) {
        return map;
    }
    let mut inputs = Inputs::default();
    let own = map.results_over(&mut inputs).into_iter().zip(&producers);
    let mut results: Vec<_> = own.filter(|it| it.1.is_none()).map(|it| it.0).collect();
    results.extend(producers.iter().flatten().flat_map(|inner| inner.results_over(&mut inputs)));
    inputs.finish(&results)
}
