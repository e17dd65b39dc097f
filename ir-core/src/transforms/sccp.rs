//! Sparse conditional constant propagation.

use ir_macros::pass;

use crate::analysis::dataflow::{Flat, Forward};
use crate::data::attrs::Attr;
use crate::data::diagnostic::Result;
use crate::eval::{Datum, constant_attr, evaluate_constants};
use crate::ir::context::DialectDef;
use crate::ir::storage::{Ir, Op, Value};
use crate::number::Int;
use crate::pass::{Pass, PassState};
use crate::rewrite::replace_with_constants;

/// Replaces the values that are the same constant whenever they are computed, also where that shows
/// only by following branches, loops and calls.
#[pass(title = "SCCP")]
pub struct Sccp;

impl Pass for Sccp {
    fn run(&self, op: Op, ir: &mut Ir, state: &mut PassState) -> Result {
        let facts = Propagation.solve(op, ir);
        let replaced = replace_with_constants(op, ir, |value, _| {
            facts.get(value)?.exactly().map(|constant| (constant.dialect, constant.attr))
        });
        state.count("num-constants", "Values that were replaced with constants", replaced);
        Ok(())
    }
}

#[derive(Clone)]
struct Constant {
    attr: Attr,
    datum: Datum,
    /// That of the constant op which it goes back to.
    dialect: &'static DialectDef,
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.attr == other.attr
    }
}

struct Propagation;

impl Forward for Propagation {
    type Fact = Flat<Constant>;

    fn unknown(&self, _: Value, _: &Ir) -> Self::Fact {
        Flat::Varies
    }

    fn transfer(&self, op: Op, ir: &Ir, operands: &[&Self::Fact]) -> Vec<Self::Fact> {
        let constants = || {
            if let Some(attr) = op.constant(ir) {
                let (datum, dialect) =
                    (op.results(ir)[0].constant_datum(ir)?, op.def(ir).dialect()?);
                return Some(vec![Flat::Exactly(Constant { attr, datum, dialect })]);
            }
            let dialect = operands.first()?.exactly()?.dialect;
            let data = operands.iter().map(|it| Some(it.exactly()?.datum.clone()));
            let data: Vec<Datum> = data.collect::<Option<_>>()?;
            if op.is_bound_to_parent(ir) {
                return None;
            }
            let constant = |(datum, ty)| {
                constant_attr(&datum, ty).map(|attr| Constant { attr, datum, dialect }).into()
            };
            let results = evaluate_constants(op, ir, &data)?.into_iter();
            Some(results.zip(op.result_types(ir)).map(constant).collect())
        };
        constants().unwrap_or_default()
    }

    fn as_constant(&self, fact: &Self::Fact) -> Option<Int> {
        if let Datum::Int(int) = &fact.exactly()?.datum { Some(int.clone()) } else { None }
    }
}
