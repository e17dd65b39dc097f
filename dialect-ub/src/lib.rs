//! The `ub` dialect: values and places whose behaviour is undefined.

use ir_core::prelude::*;

/// The `ub` dialect.
#[dialect(name = "ub")]
pub struct Ub;

#[model]
impl MaterializeConstant for Ub {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, ty: Type) -> Option<Value> {
        value.is::<PoisonAttr>().then(|| rw.value(Poison::build(ty)))
    }
}

/// The constant that a [`Poison`] stands for: `#ub.poison`.
#[attribute(dialect = Ub, name = "poison")]
pub struct PoisonAttr;

/// A value that nothing may depend on. Most ops give poison for a poison operand.
#[op(
    dialect = Ub,
    format = "attr-dict (`<` qualified($value)^ `>`)? `:` type($result)",
    traits(ConstantLike),
    evaluate = || Datum::POISON,
)]
pub struct Poison {
    #[attr(default = PoisonAttr::new())]
    value: PoisonAttr,
    #[result]
    result: AnyType,
}

/// Whether `value` is known to be poison.
pub fn is_poison(ir: &Ir, value: Value) -> bool {
    value.constant_of::<PoisonAttr>(ir).is_some()
}

/// An op that works element by element, and gives poison if any operand is poison.
#[family(traits(Elementwise), canonicalize(propagate_poison))]
pub struct Strict;

#[pattern]
fn propagate_poison(op: Strict, rw: &mut Rewriter) -> Option<()> {
    if !op.operands(rw).iter().any(|&operand| is_poison(rw, operand)) {
        return None;
    }
    let types: Vec<Type> = op.result_types(rw).collect();
    let results: Vec<Value> = types.into_iter().map(|ty| rw.value(Poison::build(ty))).collect();
    rw.replace(op, results);
    Some(())
}

/// Ends a block that control never reaches.
#[op(dialect = Ub, format = "attr-dict", traits(Terminator))]
pub struct Unreachable {}

#[model]
impl Execute for Unreachable {
    fn execute(&self, _: &mut Machine<'_>) -> Result {
        bail!("is reached")
    }
}

#[model]
impl Inlining for Ub {}
