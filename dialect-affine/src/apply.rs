//! `affine.apply`.

use ir_core::prelude::*;

use crate::identifier::{Role, Scope, verify_input_count};
use crate::meaning::{is_total, results};
use crate::syntax::MapOperands;
use crate::value_map::MapFields;
use crate::{Affine, AffineValueMap};

/// Gives the value of a map with one result.
#[op(
    dialect = Affine,
    format = "$map `` custom<MapOperands>($map_operands, ref($map)) attr-dict",
    traits(NoMemoryEffect),
    speculatable = |op, ir| is_total(op.map(ir)),
    verify = Apply::verify_map,
    evaluate = |map, map_operands: Vec<i64>| Ok(results(map, &map_operands)?.map(|it| it[0])),
    fold = |op, ir| op.value_map(ir).as_mixed(),
    canonicalize(Apply::simplify_map),
)]
pub struct Apply {
    #[attr]
    map: AffineMap,
    #[operand(name = "mapOperands")]
    map_operands: Vec<Index>,
    #[result]
    result: Index,
}

impl Apply {
    /// The value of `expr` over `operands`: its dimensions, followed by its symbols. An op is created
    /// only if the [simplified](AffineValueMap::simplified) expression is no number or operand.
    ///
    /// # Panics
    /// As [`AffineValueMap::from_mixed`] does.
    #[track_caller]
    pub fn composed(rw: &mut Rewriter, expr: AffineExpr, operands: &[Mixed]) -> Mixed {
        Self::create(rw, &AffineValueMap::from_mixed(&[expr], operands).simplified(rw))
    }

    /// The one result of `map`, computed by a new op if need be.
    pub(crate) fn create(rw: &mut Rewriter, map: &AffineValueMap) -> Mixed {
        match map.as_mixed() {
            Some(number @ Mixed::Attr(_)) => {
                dialect_arith::Constant::mixed_index(rw, number.to_static())
            }
            Some(value) => value,
            None => rw.value(Self::build(map.map(), map.operands())).into(),
        }
    }

    /// The map with its operands.
    pub fn value_map(self, ir: &Ir) -> AffineValueMap {
        AffineValueMap::new(self.map(ir), self.map_operands(ir))
    }

    /// Unlike other affine ops it takes any index, as long as no loop variable poses as a symbol.
    fn verify_map(self, ir: &Ir) -> Result {
        let (map, operands) = (self.map(ir), self.map_operands(ir));
        verify_input_count("its map", map, operands.len())?;
        ensure!(
            map.result_count() == 1,
            "needs a map with one result, found {}",
            map.result_count()
        );
        let scope = Scope::around(self.op(), ir);
        for (index, &symbol) in operands[map.dim_count()..].iter().enumerate() {
            ensure!(
                scope.accepts(Role::Symbol, symbol, ir) || !scope.accepts(Role::Dim, symbol, ir),
                "has a function of loop variables as symbol {index}; make it a dimension"
            );
        }
        Ok(())
    }

    fn simplify_map(self, rw: &mut Rewriter) -> Option<()> {
        MapFields(Self::MAP, Self::MAP_OPERANDS).simplify(self.op(), rw)
    }
}
