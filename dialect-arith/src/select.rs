//! `arith.select`.

use dialect_ub::is_poison;
use ir_core::Scalar;
use ir_core::prelude::*;

use crate::fold::{is, other, pair, producer, uniform};
use crate::integer::complement_of;
use crate::{Arith, BoolLike, CmpI, CmpIPredicate, Constant, ExtUI, XOrI, bool_like};

/// One of two values. A condition with a shape chooses element by element.
#[op(
    dialect = Arith,
    format = "$condition `,` $true_value `,` $false_value attr-dict \
              `:` custom<SelectTypes>(type($condition), type($result))",
    traits(Pure, Elementwise),
    verify = Select::verify_condition,
    fold = Select::folded,
    canonicalize(swap_for_negation, skip_repeated_choice, extend_condition),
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

    /// The value for a condition that holds, and the other.
    fn choices(self, ir: &Ir) -> [Value; 2] {
        [self.true_value(ir), self.false_value(ir)]
    }

    fn folded(self, ir: &mut Ir) -> Option<Mixed> {
        self.chosen(ir).map(Mixed::from).or_else(|| self.merge_constants(ir).map(Mixed::from))
    }

    /// The operand that the result is, whatever happens at run time.
    fn chosen(self, ir: &Ir) -> Option<Value> {
        let (condition, [yes, no]) = (self.condition(ir), self.choices(ir));
        if let Some(bit) = uniform::<Int>(ir, condition) {
            return Some(if bit.is_zero() { no } else { yes });
        }
        if yes == no || is_poison(ir, no) {
            return Some(yes);
        }
        if is_poison(ir, yes) {
            return Some(no);
        }
        if yes.ty(ir) == condition.ty(ir) && is(ir, yes, Int::is_one) && is(ir, no, Int::is_zero) {
            return Some(condition);
        }
        // `a == b ? a : b` is `b` either way.
        let comparison = producer::<CmpI>(ir, condition)?;
        match comparison.predicate(ir) {
            _ if other(pair(ir, comparison), yes) != Some(no) => None,
            CmpIPredicate::Eq => Some(no),
            CmpIPredicate::Ne => Some(yes),
            _ => None,
        }
    }

    /// Picks each element from one of two constants.
    fn merge_constants(self, ir: &Ir) -> Option<Attr> {
        let condition = self.condition(ir).constant_of::<DenseElementsAttr>(ir)?;
        let [yes, no] = self.choices(ir).map(|choice| choice.constant(ir));
        let (ty, choices) = (self.result_type(ir), [yes?, no?]);
        // Two splats of a wide type are small, and their merged elements need not be.
        if ty.element_or_self().bit_width() > Some(512) {
            return None;
        }
        merge::<Int>(ty, condition, choices).or_else(|| merge::<Float>(ty, condition, choices))
    }
}

fn merge<T: Scalar>(ty: Type, condition: DenseElementsAttr, choices: [Attr; 2]) -> Option<Attr> {
    let bits = condition.scalars::<Int>()?;
    let [yes, no] = choices.map(|choice| choice.cast::<DenseElementsAttr>()?.scalars::<T>());
    let picked =
        bits.zip(yes?.zip(no?)).map(|(bit, (yes, no))| if bit.is_zero() { no } else { yes });
    DenseElementsAttr::from_scalars(ty, picked).ok().map(Attr::from)
}

/// `!c ? a : b` is `c ? b : a`.
#[pattern]
fn swap_for_negation(op: Select, rw: &mut Rewriter) -> Option<()> {
    let (condition, [yes, no]) = (complement_of(rw, op.condition(rw))?, op.choices(rw));
    rw.replace_with(op, Select::build(condition, no, yes));
    Some(())
}

/// `c ? (c ? a : b) : d` is `c ? a : d`.
#[pattern]
fn skip_repeated_choice(op: Select, rw: &mut Rewriter) -> Option<()> {
    let repeated =
        |value| producer::<Select>(rw, value).filter(|it| it.condition(rw) == op.condition(rw));
    match op.choices(rw).map(|choice| Some(repeated(choice)?.choices(rw))) {
        [Some([yes, _]), _] => op.set_true_value(rw, yes),
        [_, Some([_, no])] => op.set_false_value(rw, no),
        _ => return None,
    }
    Some(())
}

/// `c ? 1 : 0` is `c` as an integer, and `c ? 0 : 1` is `!c`.
#[pattern]
fn extend_condition(op: Select, rw: &mut Rewriter) -> Option<()> {
    let (mut bit, ty) = (op.condition(rw), op.result_type(rw));
    let width = ty.cast::<IntegerType>()?.width();
    let [yes, no] = op.choices(rw).map(|choice| uniform::<Int>(rw, choice)?.to_u64());
    match (yes?, no?) {
        _ if !ty.is_signless_integer() => return None,
        (1, 0) => {}
        (0, 1) => {
            let all_ones = rw.value(Constant::bool(true));
            bit = rw.value(XOrI::build(bit, all_ones));
        }
        _ => return None,
    }
    let extended = if width > 1 { rw.value(ExtUI::build(bit, ty)) } else { bit };
    rw.replace(op, [extended]);
    Some(())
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
