//! Patterns, conversions and passes, on a small dialect of their own.

mod conversion;
mod greedy;
mod passes;

use expect_test::Expect;
use ir_core::prelude::*;

#[dialect]
struct Calc;

#[model]
impl MaterializeConstant for Calc {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, _: Type) -> Option<Value> {
        Some(rw.value(Number::build(value.cast::<i64>()?)))
    }
}

#[op(dialect = Calc, format = "$value attr-dict", traits(ConstantLike))]
struct Number {
    #[attr]
    value: i64,
    #[result]
    result: I64,
}

#[op(dialect = Calc, format = "$lhs `,` $rhs attr-dict", traits(Pure, Commutative), fold = Plus::sum)]
struct Plus {
    #[operand]
    lhs: I64,
    #[operand]
    rhs: I64,
    #[result]
    result: I64,
}

impl Plus {
    fn sum(self, ir: &mut Ir) -> Option<Attr> {
        let sum = self.lhs(ir).constant_int(ir)?.wrapping_add(self.rhs(ir).constant_int(ir)?);
        Some(Attr::of::<i64>(sum))
    }
}

#[op(dialect = Calc, format = "$input attr-dict", traits(Pure))]
struct Twice {
    #[operand]
    input: I64,
    #[result]
    result: I64,
}

#[op(dialect = Calc, format = "$input attr-dict", traits(Pure, Involution))]
struct Negate {
    #[operand]
    input: I64,
    #[result]
    result: I64,
}

#[op(dialect = Calc, format = "$parts attr-dict `:` functional-type($parts, $tuple)", traits(Pure))]
struct Pack {
    #[operand]
    parts: Vec<AnyType>,
    #[result]
    tuple: TupleType,
}

#[op(dialect = Calc, format = "$tuple attr-dict `:` functional-type($tuple, $parts)", traits(Pure))]
struct Unpack {
    #[operand]
    tuple: TupleType,
    #[result]
    parts: Vec<AnyType>,
}

#[op(
    dialect = Calc,
    format = "custom<FunctionHeader>($sym_visibility, $sym_name, $function_type, $arg_attrs, $res_attrs)
              attr-dict-with-keyword $body",
    traits(Symbol, IsolatedFromAbove),
    default_dialect = Calc,
)]
struct Def {
    #[attr]
    sym_name: SymbolName,
    #[attr]
    function_type: TypeOf<FunctionType>,
    #[attr]
    sym_visibility: Option<StringAttr>,
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
    #[region]
    body: Region,
}

#[model]
impl FunctionLike for Def {}

#[op(dialect = Calc, format = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)")]
struct Apply {
    #[attr]
    callee: FlatSymbolRef,
    #[operand]
    arguments: Vec<AnyType>,
    #[result]
    outputs: Vec<AnyType>,
}

#[model]
impl CallLike for Apply {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Symbol(self.callee(ir).into())
    }
}

#[op(dialect = Calc, format = "$dest `(` $values `:` type($values) `)` attr-dict")]
struct Jump {
    #[operand]
    values: Vec<AnyType>,
    #[successor(operands = values)]
    dest: Block,
}

#[op(dialect = Calc, format = "$values attr-dict `:` type($values)", traits(ReturnLike))]
struct Give {
    #[operand]
    values: Vec<AnyType>,
}

#[pattern]
fn twice_is_plus(op: Twice, rw: &mut Rewriter<'_>) -> Option<()> {
    rw.replace_with(op, Plus::build(op.input(rw), op.input(rw)));
    Some(())
}

#[pattern]
fn plus_is_twice(op: Plus, rw: &mut Rewriter<'_>) -> Option<()> {
    let input = Some(op.lhs(rw)).filter(|&lhs| lhs == op.rhs(rw))?;
    rw.replace_with(op, Twice::build(input));
    Some(())
}

fn parse(text: &str) -> Ir {
    let context = Context::new().unwrap();
    context.set_allow_unregistered_dialects(true);
    Ir::parse(&context, text, "in", ParseOptions::default()).unwrap()
}

/// Checks the IR that `work` leaves, which must be valid, or its error.
fn check<T>(text: &str, work: impl FnOnce(Op, &mut Ir) -> Result<T>, expected: Expect) {
    let mut ir = parse(text);
    let printed = match work(ir.root(), &mut ir) {
        Ok(_) => ir.root().verify(&ir).map(|()| ir.to_string()).unwrap(),
        Err(error) => error.to_string(),
    };
    expected.assert_eq(&format!("{}\n", printed.trim_end()));
}
