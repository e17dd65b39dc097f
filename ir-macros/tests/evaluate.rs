//! `evaluate`: folding, lifting, memory, and what the interpreter reports.

use ir_core::eval::{Data, Interpreter, Stop};
use ir_core::prelude::*;
use ir_core::traits::AllocatesOnStack;

use crate::text::context;

#[dialect]
struct E;

#[op(dialect = E, traits(Symbol, IsolatedFromAbove), default_dialect = E, format = "$sym_name `:` $function_type attr-dict-with-keyword $body")]
struct Def {
    #[attr]
    sym_name: SymbolName,
    #[attr]
    function_type: TypeOf<FunctionType>,
    #[region]
    body: Region,
}

#[model]
impl FunctionLike for Def {}

#[op(dialect = E, format = "$callee attr-dict")]
struct Call {
    #[attr]
    callee: FlatSymbolRef,
}

#[model]
impl CallLike for Call {
    fn target(&self, ir: &Ir) -> Callee {
        Callee::Symbol(self.callee(ir).into())
    }
}

#[op(dialect = E, traits(Pure, ReturnLike))]
struct Return {
    #[operand]
    values: Vec<AnyType>,
}

#[op(dialect = E, format = "$value attr-dict", traits(ConstantLike))]
struct Constant {
    #[attr]
    value: TypedAttr,
    #[result(same_type = value)]
    result: AnyType,
}

#[op(dialect = E, traits(NoMemoryEffect, Elementwise), evaluate = divide)]
struct Divide {
    #[operand]
    lhs: Like<AnyInteger>,
    #[operand(same_type = lhs)]
    rhs: Like<AnyInteger>,
    #[result(same_type = lhs)]
    quotient: Like<AnyInteger>,
    #[result(same_type = lhs)]
    remainder: Like<AnyInteger>,
}

fn divide(lhs: i64, rhs: i64) -> Result<(i64, i64)> {
    ensure!(rhs != 0, "divides by zero");
    Ok((lhs / rhs, lhs % rhs))
}

#[op(dialect = E, evaluate = |memory: ShapedType| Elements::<Datum>::new(memory.element(), memory.shape().unwrap()))]
struct New {
    #[result(alloc)]
    memory: StaticShape<Shaped>,
}

#[op(dialect = E, traits(AllocatesOnStack), evaluate = || vec![7])]
struct Local {
    #[result(alloc)]
    memory: MemRef,
}

#[op(dialect = E, evaluate = || ())]
struct Free {
    #[operand(free)]
    memory: MemRef,
}

#[op(dialect = E, evaluate = |dest: Elements, at: i64, value: Datum| dest.set(&[at], value))]
struct Put {
    #[operand(write)]
    dest: Shaped,
    #[operand]
    at: I64,
    #[operand(element_of = dest)]
    value: AnyType,
    #[result(in_place_of = dest)]
    result: Option<Tensor>,
}

#[op(dialect = E, evaluate = |source: Elements<i64>, at: i64| source.get(&[at]))]
struct Get {
    #[operand(read)]
    source: Shaped,
    #[operand]
    at: I64,
    #[result(element_of = source)]
    value: AnyType,
}

#[op(dialect = E, evaluate = |source: Elements<i64>| source.set(&[0], 1))]
struct Lie {
    #[operand(read)]
    source: Shaped,
}

#[op(dialect = E, format = "$id $body attr-dict", default_dialect = E)]
struct Both {
    #[region(single_block, no_terminator)]
    body: Region,
    #[argument]
    id: I64,
}

#[model]
impl Execute for Both {
    fn execute(&self, machine: &mut Machine<'_>) -> Result {
        let body = self.body(machine.ir());
        machine.in_parallel(0..2, |machine, id: i64| {
            machine.run(body, vec![id.into_datum(Type::i64())?]).map(drop)
        })
    }
}

#[ty(dialect = E)]
struct TextType;

#[derive(Clone, Debug, PartialEq)]
struct Text(String);

impl Object for Text {
    fn to_attr(&self, _: Type) -> Option<Attr> {
        Some(Attr::of::<String>(&self.0))
    }
}

#[op(dialect = E, format = "$value attr-dict", traits(ConstantLike), evaluate = |value| Text(value.into()))]
struct Word {
    #[attr]
    value: String,
    #[result(exact)]
    result: TextType,
}

#[op(dialect = E, traits(Pure), evaluate = |parts: Vec<Text>, twice| {
    Text(parts.iter().map(|part| part.0.repeat(1 + usize::from(twice))).collect())
})]
struct Concat {
    #[operand(exact)]
    parts: Vec<TextType>,
    #[attr]
    twice: Unit,
    #[result(exact)]
    result: TextType,
}

/// A function `@f` that gives `%r`, with the constants `%0`, `%1` and `%2`.
fn program(ops: &str, ty: &str) -> Ir {
    let constants = "%0 = constant 0\n%1 = constant 1\n%2 = constant 2";
    let text = format!("e.def @f : () -> {ty} {{\n{constants}\n{ops}\nreturn %r : {ty}\n}}");
    Ir::parse(&context(), &text, "test.mlir", ParseOptions::default()).unwrap()
}

fn run<T: Data>(ops: &str, ty: &str) -> Result<T> {
    Interpreter::new(&program(ops, ty)).call("f", ())
}

#[track_caller]
fn is_undefined(ops: &str, words: &str) {
    let ir = program(&format!("%m = new : memref<2xi64>\n{ops}\n%r = constant 0"), "i64");
    let mut interpreter = Interpreter::new(&ir);
    let error = interpreter.call::<i64>("f", ()).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
    assert_eq!(interpreter.stop(), Stop::Undefined);
}

fn folded(ops: &str, ty: &str) -> String {
    let mut ir = program(ops, ty);
    Greedy::new(PatternSet::new()).run(ir.root(), &mut ir).unwrap();
    ir.to_string()
}

#[test]
fn one_function_folds_and_runs_scalars_and_tensors() {
    let divide = |a: &str, b: &str, ty: &str| {
        format!("%a = constant {a} : {ty}\n%b = constant {b} : {ty}\n%q, %r = divide %a, %b : {ty}")
    };
    assert!(folded(&divide("7", "4", "i8"), "i8").contains("constant 3 : i8"));
    assert!(folded(&divide("7", "0", "i8"), "i8").contains("divide"));
    let ty = "tensor<2xi24>";
    let ops = divide("dense<[7, -9]>", "dense<4>", ty);
    assert!(folded(&ops, ty).contains("constant dense<[3, -1]>"));
    assert_eq!(run::<Vec<i32>>(&ops, ty).unwrap(), [3, -1]);
    let huge = "tensor<1000000000000xi8>";
    assert!(folded(&divide("dense<7>", "dense<4>", huge), huge).contains("constant dense<3>"));
}

#[test]
fn a_large_result_is_not_folded() {
    let put = |ty: &str| {
        folded(&format!("%t = constant dense<0> : {ty}\n%r = put %t, %1, %2 : {ty}"), ty)
    };
    assert!(put("tensor<2xi64>").contains("dense<[0, 2]>"));
    assert!(put("tensor<100000xi64>").contains("put"));
}

#[test]
fn a_type_of_ones_own_folds_and_runs() {
    let ops = "%a = word \"a\"\n%b = word \"b\"\n%r = concat %a, %b {twice}";
    assert_eq!(run::<Text>(ops, "!e.text").unwrap(), Text("aabb".into()));
    assert!(folded(ops, "!e.text").contains("word \"aabb\""));
}

#[test]
fn a_write_changes_a_buffer_but_no_tensor() {
    let ops = "%e = new : tensor<1xi64>\n%t = put %e, %0, %1 : tensor<1xi64>\n%u = put %t, %0, %2 : tensor<1xi64>";
    assert_eq!(run::<i64>(&format!("{ops}\n%r = get %t, %0 : tensor<1xi64>"), "i64").unwrap(), 1);
    assert_eq!(run::<i64>(&format!("{ops}\n%r = get %u, %0 : tensor<1xi64>"), "i64").unwrap(), 2);
    let ir = program(
        "%m = new : memref<1xi64>\nput %m, %0, %2 : memref<1xi64>\n%r = get %m, %0 : memref<1xi64>",
        "i64",
    );
    let mut interpreter = Interpreter::new(&ir);
    assert_eq!(interpreter.call::<i64>("f", ()).unwrap(), 2);
    assert_eq!(
        interpreter.leaks()[0].to_string(),
        "test.mlir:5:6: warning: this buffer of 8 bytes is never freed"
    );
}

#[test]
fn undefined_behaviour_is_an_error_at_its_op() {
    let ty = ": memref<2xi64>";
    is_undefined("%x:2 = divide %1, %0 : i64", "test.mlir:6:8: error: `e.divide` divides by zero");
    is_undefined(&format!("put %m, %2, %0 {ty}"), "writes out of bounds: index [2]");
    is_undefined(&format!("free %m {ty}\n%x = get %m, %0 {ty}"), "reads memory that was freed");
    is_undefined(&format!("free %m {ty}\nfree %m {ty}"), "frees memory a second time");
    is_undefined(
        "%l = local : memref<1xi64>\nfree %l : memref<1xi64>",
        "frees memory on the stack",
    );
    is_undefined(
        &format!("%x = get %m, %0 {ty}\n%y = get %m, %x {ty}"),
        "uses as `at` a value that is poison",
    );
    is_undefined(&format!("lie %m {ty}"), "writes an operand that is not declared `write`");
    is_undefined(
        &format!("both %i {{\nput %m, %0, %i {ty}\n}}"),
        "another iteration of a parallel loop writes",
    );
    is_undefined(
        &format!("both %i {{\n%x = get %m, %1 {ty}\nput %m, %i, %i {ty}\n}}"),
        "another iteration of a parallel loop reads",
    );
}

#[test]
fn poison_is_passed_around_until_it_is_returned() {
    let ops = "%m = new : tensor<2xi64>\n%x = get %m, %0 : tensor<2xi64>\n%q, %p = divide %x, %1 : i64\n\
               %t = put %m, %0, %q : tensor<2xi64>\n%u = put %t, %1, %2 : tensor<2xi64>";
    assert_eq!(run::<i64>(&format!("{ops}\n%r = get %u, %1 : tensor<2xi64>"), "i64").unwrap(), 2);
    let error = run::<i64>(&format!("{ops}\n%r = get %u, %0 : tensor<2xi64>"), "i64").unwrap_err();
    assert!(
        error.to_string().contains("returns a value that is poison or was never set"),
        "{error}"
    );
}

#[test]
fn limits_end_a_run_and_calls_are_shown() {
    let text = "e.def @f : () -> () {\ncall @f\nreturn\n}\n\
                e.def @g : () -> () {\n%m = new : memref<4000000000xi64>\nreturn\n}\n\
                e.def @h : () -> () {\n\"u.op\"() : () -> ()\nreturn\n}";
    let ir = Ir::parse(&context(), text, "test.mlir", ParseOptions::default()).unwrap();
    let mut interpreter = Interpreter::new(&ir);
    let mut failure = |name, steps| {
        interpreter.limits.max_steps = steps;
        (interpreter.call::<()>(name, ()).unwrap_err().to_string(), interpreter.stop())
    };
    for (name, steps, words) in
        [("f", u64::MAX, "max-depth"), ("f", 9, "max-steps"), ("g", 9, "max-memory")]
    {
        let (error, stop) = failure(name, steps);
        assert!(error.contains(words) && stop == Stop::Limit, "{error}");
        assert_eq!(error.contains("test.mlir:2:1: note: called from here"), name == "f");
    }
    assert_eq!(failure("h", 9).1, Stop::Unsupported);
}
