//! `arith.select`.

use ir_core::prelude::*;

use crate::{Arith, BoolLike, bool_like};

/// One of two values. A condition with a shape chooses element by element.
#[op(
    dialect = Arith,
    format = "$condition `,` $true_value `,` $false_value attr-dict \
              `:` custom<SelectTypes>(type($condition), type($result))",
    traits(Pure, Elementwise),
    verify = Select::verify_condition,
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
