//! The ops, with their text, their meaning and their rules.

use ir_core::NoneType;
use ir_core::eval::runner::general_float;
use ir_core::prelude::*;

/// The ops of Tally. Functions and calls are those of `func`.
#[dialect]
pub struct Tally;

#[model]
impl Inlining for Tally {}

/// A whole number, a real one, or `none` until that is inferred.
type Number = Or<Or<I64, F64>, NoneType>;

/// A number in the source text.
#[op(dialect = Tally, format = "$value attr-dict", traits(ConstantLike))]
pub struct Literal {
    #[attr]
    value: TypedAttr,
    #[result(same_type = value)]
    result: Or<I64, F64>,
}

/// The same number with another type. Before inference, that may be `none`.
#[op(
    dialect = Tally,
    format = "$input attr-dict `:` type($input) `to` type($result)",
    traits(Pure),
    verify = |op, ir| {
        ensure!(op.input_type(ir) != Type::f64() || op.result_type(ir) != Type::i64(), "cannot round");
        Ok(())
    },
    evaluate = |input: Datum, result: Type| match input {
        Datum::Int(whole) if result == Type::f64() => Some(real(whole.to_i64()? as f64)),
        same => Some(same),
    },
)]
pub struct Convert {
    #[operand]
    input: Number,
    #[result]
    result: Number,
}

fn real(value: f64) -> Datum {
    Datum::Float(value.into())
}

/// Two numbers of one type, and a third.
#[family(dialect = Tally, format = "$lhs `,` $rhs attr-dict `:` type($result)", traits(Pure))]
pub struct Binary<Operand> {
    #[operand]
    lhs: Operand,
    #[operand(same_type = lhs)]
    rhs: Operand,
    #[result(same_type = lhs)]
    result: Operand,
}

/// Whole numbers wrap. `None` is poison.
fn compute(
    operands: [Datum; 2],
    whole: fn(Int, Int) -> Int,
    real: fn(Float, Float) -> Float,
) -> Option<Datum> {
    match operands {
        [Datum::Int(a), Datum::Int(b)] => Some(Datum::Int(whole(a, b))),
        [Datum::Float(a), Datum::Float(b)] => Some(Datum::Float(real(a, b))),
        _ => None,
    }
}

/// The sum.
#[op(family = Binary<Number>, traits(Commutative), evaluate = |lhs: Datum, rhs: Datum| {
    compute([lhs, rhs], |a, b| a + b, |a, b| a + b)
})]
pub struct Add;

/// The difference.
#[op(family = Binary<Number>, evaluate = |lhs: Datum, rhs: Datum| {
    compute([lhs, rhs], |a, b| a - b, |a, b| a - b)
})]
pub struct Sub;

/// The product.
#[op(family = Binary<Number>, traits(Commutative), evaluate = |lhs: Datum, rhs: Datum| {
    compute([lhs, rhs], |a, b| a * b, |a, b| a * b)
})]
pub struct Mul;

/// The quotient, which is always real.
#[op(family = Binary<Or<F64, NoneType>>, evaluate = |lhs: f64, rhs: f64| lhs / rhs)]
pub struct Div;

// `0` matches a whole number only. For a real one the first rule would be wrong: -0.0 + 0.0 is 0.0.
rules! {
    canonicalize = Tally;

    add_zero: Add(x, 0) => x;
    times_one: Mul(x, 1) => x;
    halve: Div(x, 2.0) => Mul(x, const(0.5));
    convert_to_same: Convert(x) { input_type: ty, result_type: ty } => x;
}

/// Runs its body `count` times, each time on what it last yielded.
#[op(
    dialect = Tally,
    format = "$count `with` assign($state, $start) `:` type($start) $body attr-dict",
    traits(RecursiveMemoryEffects),
)]
pub struct Repeat {
    #[attr]
    count: NonNegative<i64>,
    #[operand]
    start: Number,
    #[result(same_type = start)]
    last: Number,
    #[region(single_block, terminator = Yield)]
    body: Region,
    #[argument(same_type = start)]
    state: Number,
}

#[model]
impl RegionBranch for Repeat {
    fn edges(&self, ir: &Ir, _: Op) -> Vec<RegionEdge> {
        vec![RegionEdge::enter(self.body(ir)), RegionEdge::exit()]
    }
}

#[model]
impl Execute for Repeat {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let ir = machine.ir();
        let mut state = vec![machine.get(self.start(ir))?];
        for _ in 0..self.count(ir) {
            state = machine.run(self.body(ir), state)?;
        }
        machine.set_results(state)
    }
}

/// Ends a round of [`Repeat`].
#[op(dialect = Tally, traits(Pure, ReturnLike, HasParent<Repeat>))]
pub struct Yield {
    #[operand]
    next: Number,
}

/// Writes a number on a line of its own.
#[op(dialect = Tally, traits(SideEffects))]
pub struct Print {
    #[operand]
    value: Number,
}

#[model]
impl Execute for Print {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let value = self.value(machine.ir());
        match value.ty(machine.ir()).is_float() {
            true => machine.print(format_args!("{}\n", general_float(machine.get(value)?))),
            false => machine.print(format_args!("{}\n", machine.get::<i64>(value)?)),
        }
    }
}
