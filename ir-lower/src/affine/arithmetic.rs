//! Computes affine expressions with the ops of the arith dialect.
//!
//! Sums and products wrap, since a part of a sum may overflow where the whole does not.

use dialect_affine::AffineValueMap;
use dialect_arith::{AddI, AndI, CeilDivSI, CmpI, CmpIPredicate, Constant, FloorDivSI};
use dialect_arith::{MaxSI, MinSI, MulI, RemSI, Select, ShRSI, SubI};
use ir_core::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use ir_core::prelude::*;
use ir_core::{AffineKind, AffineOperator, stack};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Term {
    Number(i64),
    Difference(Value, Value),
    Binary(AffineOperator, Value, Mixed),
}

/// Computes each term once in a block, so it must be given the ops of a block in order.
#[derive(Default)]
pub(super) struct Arithmetic(FxHashMap<(Block, Term), Value>);

impl Arithmetic {
    /// Each result of `map`.
    pub fn results(&mut self, map: &AffineValueMap, rw: &mut Rewriter) -> Vec<Value> {
        map.map().results().iter().map(|&result| self.value(result, map, rw)).collect()
    }

    /// The least result of `map`.
    pub fn least(&mut self, map: &AffineValueMap, rw: &mut Rewriter) -> Value {
        let results = self.results(map, rw);
        results[1..].iter().fold(results[0], |best, &next| MinSI::build(best, next).value(rw))
    }

    /// The greatest result of `map`.
    pub fn greatest(&mut self, map: &AffineValueMap, rw: &mut Rewriter) -> Value {
        let results = self.results(map, rw);
        results[1..].iter().fold(results[0], |best, &next| MaxSI::build(best, next).value(rw))
    }

    pub fn number(&mut self, number: i64, rw: &mut Rewriter) -> Value {
        self.term(Term::Number(number), rw)
    }

    pub fn binary(
        &mut self,
        operator: AffineOperator,
        lhs: Value,
        rhs: Mixed,
        rw: &mut Rewriter,
    ) -> Value {
        self.term(Term::Binary(operator, lhs, rhs), rw)
    }

    fn value(&mut self, expr: AffineExpr, map: &AffineValueMap, rw: &mut Rewriter) -> Value {
        let found = self.mixed(expr, map, rw);
        self.materialize(found, rw)
    }

    fn materialize(&mut self, mixed: Mixed, rw: &mut Rewriter) -> Value {
        mixed.as_value().unwrap_or_else(|| self.number(mixed.to_static(), rw))
    }

    fn mixed(&mut self, expr: AffineExpr, map: &AffineValueMap, rw: &mut Rewriter) -> Mixed {
        let AffineKind::Binary(operator, lhs, rhs) = expr.kind() else {
            return map.leaf(expr).expect("it has no operator");
        };
        let negated = |it: AffineExpr| match it.operands_of(Mul) {
            Some((negated, factor)) if factor.as_constant() == Some(-1) => Some(negated),
            _ => None,
        };
        let term = stack::grow(|| match (operator, (lhs, negated(rhs)), (rhs, negated(lhs))) {
            (Add, (from, Some(less)), _) | (Add, _, (from, Some(less))) => {
                Term::Difference(self.value(from, map, rw), self.value(less, map, rw))
            }
            _ => Term::Binary(operator, self.value(lhs, map, rw), self.mixed(rhs, map, rw)),
        });
        self.term(term, rw).into()
    }

    fn term(&mut self, term: Term, rw: &mut Rewriter) -> Value {
        let key = (rw.block(), term);
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let value = match term {
            Term::Number(number) => Constant::index(number).value(rw),
            Term::Difference(lhs, rhs) => SubI::build(lhs, rhs).value(rw),
            Term::Binary(operator, lhs, rhs) => self.create(operator, lhs, rhs, rw),
        };
        self.0.insert(key, value);
        value
    }

    fn create(
        &mut self,
        operator: AffineOperator,
        lhs: Value,
        rhs: Mixed,
        rw: &mut Rewriter,
    ) -> Value {
        // A shift rounds down, as `floordiv` does.
        match (operator, rhs.constant_int(rw).filter(|&it| it > 0 && it.count_ones() == 1)) {
            (FloorDiv, Some(power)) => {
                return ShRSI::build(lhs, self.number(power.ilog2().into(), rw)).value(rw);
            }
            (Mod, Some(power)) => return AndI::build(lhs, self.number(power - 1, rw)).value(rw),
            _ => {}
        }
        let rhs = self.materialize(rhs, rw);
        match operator {
            Add => AddI::build(lhs, rhs).value(rw),
            Mul => MulI::build(lhs, rhs).value(rw),
            FloorDiv => FloorDivSI::build(lhs, rhs).value(rw),
            CeilDiv => CeilDivSI::build(lhs, rhs).value(rw),
            Mod => {
                let (zero, rest) = (self.number(0, rw), RemSI::build(lhs, rhs).value(rw));
                let is_negative = CmpI::build(CmpIPredicate::Slt, rest, zero).value(rw);
                Select::build(is_negative, AddI::build(rest, rhs).value(rw), rest).value(rw)
            }
        }
    }
}
