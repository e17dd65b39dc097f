//! `arith.select`.

use dialect_ub::Poison;
use ir_core::prelude::*;

use crate::CmpIPredicate::{Eq, Ne};
use crate::{Arith, BoolLike, CmpI, ExtUI, XOrI, bool_like};

/// One of two values. A condition with a shape chooses element by element.
#[op(
    dialect = Arith,
    format = "$condition `,` $true_value `,` $false_value attr-dict \
              `:` custom<SelectTypes>(type($condition), type($result))",
    traits(Pure, Elementwise),
    verify = Select::verify_condition,
    evaluate = |condition: bool, true_value: Datum, false_value: Datum| {
        if condition { true_value } else { false_value }
    },
    fold = Select::known_choice,
)]
pub struct Select {
    #[operand]
    condition: BoolLike,
    #[operand]
    true_value: AnyType,
    #[operand(same_type = true_value)]
    false_value: AnyType,
    #[result(same_type = true_value)]
    result: AnyType,
}

impl Select {
    fn verify_condition(self, ir: &Ir) -> Result {
        let (condition, ty) = (self.condition_type(ir), self.result_type(ir));
        ensure!(
            condition == Type::i1() || condition == bool_like(ty),
            "`condition` must be i1, or have an i1 for each element of {ty}, found {condition}"
        );
        Ok(())
    }

    fn known_choice(self, ir: &mut Ir) -> Option<Value> {
        let (yes, no) = (self.true_value(ir), self.false_value(ir));
        Some(if yes == no || self.condition(ir).constant_as(ir)? { yes } else { no })
    }
}

rules! {
    canonicalize = Arith;

    select_or_poison: Select(_, x, Poison) => x;
    select_poison_or: Select(_, Poison, y) => y;
    select_if_equal: Select(CmpI(a, b) { predicate: Eq }, x, y)
        if [a, b] == [x, y] || [a, b] == [y, x] => y;
    select_if_unequal: Select(CmpI(a, b) { predicate: Ne }, x, y)
        if [a, b] == [x, y] || [a, b] == [y, x] => x;
    select_if_not: Select(XOrI(c, true), x, y) => Select(c, y, x);
    select_again_if: Select(c, Select(c, x, _), y) => Select(c, x, y);
    select_again_else: Select(c, x, Select(c, _, y)) => Select(c, x, y);

    select_bool: Select(c, true, false) { condition_type: ty, result_type: ty } => c;
    select_not_bool: Select(c, false, true) { condition_type: ty, result_type: ty }
        => XOrI(c, const(true));
    select_bit: Select(c, 1, 0) { result_type } if is_wider_than_bool(result_type) => ExtUI(c, _);
    select_not_bit: Select(c, 0, 1) { result_type } if is_wider_than_bool(result_type)
        => ExtUI(XOrI(c, const(true, Type::i1())), _);
}

fn is_wider_than_bool(ty: Type) -> bool {
    ty.is_signless_integer() && ty.bit_width() > Some(1)
}

/// The result's type, after that of the condition unless that is `i1`.
struct SelectTypes;

impl SelectTypes {
    fn parse(p: &mut OpParser, condition: TypeField, result: TypeField) -> Result {
        let first = p.ty()?;
        let types = if p.eat(",") { (first, p.ty()?) } else { (Type::i1(), first) };
        p.set_type(condition, types.0);
        p.set_type(result, types.1);
        Ok(())
    }

    fn print(p: &mut OpPrinter, condition: TypeField, result: TypeField) {
        let (op, ir) = (p.op(), p.ir());
        let [condition, result] = [condition, result].map(|field| field.values(op, ir)[0].ty(ir));
        p.types(condition.is_shaped().then_some(condition).into_iter().chain([result]));
    }
}
