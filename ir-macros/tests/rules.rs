//! `rules!`, and what the drivers hold patterns to.

use ir_core::prelude::*;

use crate::text::{parse, print};

#[dialect]
struct R;

#[op(dialect = R, format = "$value attr-dict", traits(ConstantLike))]
struct Constant {
    #[attr]
    value: TypedAttr,
    #[result(same_type = value)]
    result: AnyType,
}

#[family(dialect = R, traits(Pure))]
struct Binary {
    #[operand]
    lhs: AnyType,
    #[operand(same_type = lhs)]
    rhs: AnyType,
    #[result(same_type = lhs)]
    result: AnyType,
}

#[op(family = Binary, traits(Commutative))]
struct Add;

#[op(family = Binary)]
struct Sub {
    #[attr]
    checked: Unit,
}

#[op(dialect = R, traits(Pure))]
struct Split {
    #[operand]
    input: AnyType,
    #[result(same_type = input)]
    low: AnyType,
    #[result(same_type = input)]
    high: AnyType,
}

#[op(dialect = R, traits(Pure))]
struct Join {
    #[operand]
    parts: Vec<AnyType>,
    #[result]
    whole: AnyType,
}

#[op(dialect = R)]
struct Typed {
    #[attr]
    ty: Type,
    #[attr]
    count: i32,
}

rules! {
    set = simplify;

    cancel: Add(Sub(x, y) { checked: false }, y) => x;
    same: Binary(x, x) { result_type } if result_type == Type::f32() => x;
    ones: Sub(x, -1) => Add(x, const(1));
    negative_zero: Add(x, -0.0) => x;
    #[benefit(2)]
    join: Join([Split(x).low, Split(x).high]) => x;
    triple: Join([a, b, c]) if a.ty(ir) == Type::i32() => Join([Sub(a, b).checked(true), Split(c).high], _);
    split: op @ Split(Join([a, b])) if op.low_type(ir) == a.ty(ir) => [a, b];
}

rules! {
    wrong_type: Join([x]) => x;
}

rules! {
    conversion = widen;

    widen_add: Add(x, y) => Add(x, y);
    widen_join: Join(parts) if parts.len() > 1 => Join(&parts, _);
}

fn keep(value: &str, ty: &str) -> String {
    format!("\"u.keep\"({value}) : ({ty}) -> ()")
}

fn rewritten(patterns: PatternSet, ops: &str) -> Result<String> {
    let mut ir = parse(ops);
    Greedy::new(patterns).run(ir.root(), &mut ir)?;
    Ok(print(&ir, false))
}

#[track_caller]
fn simplifies(ops: &str, ty: &str, expected: &str) {
    let text = rewritten(simplify(), &format!("{ops}\n{}", keep("%r", ty))).unwrap();
    assert!(text.contains(expected), "{text}");
}

fn set_of<Shape>(pattern: impl ir_core::IntoPattern<Shape>) -> PatternSet {
    let mut set = PatternSet::new();
    set.add(pattern);
    set
}

#[test]
fn a_commutative_op_matches_either_way_round() {
    let difference = "%d = r.sub %arg0, %arg1 : i32\n";
    simplifies(&format!("{difference}%r = r.add %d, %arg1 : i32"), "i32", "keep\"(%arg0)");
    simplifies(&format!("{difference}%r = r.add %arg1, %d : i32"), "i32", "keep\"(%arg0)");
    simplifies(&format!("{difference}%r = r.add %arg0, %d : i32"), "i32", "r.add");
    simplifies(
        "%d = r.sub %arg0, %arg1 {checked} : i32\n%r = r.add %d, %arg1 : i32",
        "i32",
        "r.add",
    );
}

#[test]
fn a_family_and_a_guard_match() {
    simplifies("%r = r.sub %arg2, %arg2 : f32", "f32", "keep\"(%arg2)");
    simplifies("%r = r.sub %arg0, %arg0 : i32", "i32", "r.sub");
}

#[test]
fn constants_match_by_their_bits_and_as_splats() {
    simplifies(
        "%c = r.constant 4294967295 : i32\n%r = r.sub %arg0, %c : i32",
        "i32",
        "r.constant 1 : i32",
    );
    simplifies("%c = r.constant -1 : i32\n%r = r.sub %c, %arg0 : i32", "i32", "r.sub");
    let add = |zero| {
        format!(
            "%c = r.constant dense<{zero}> : tensor<4xf32>\n%r = r.add %c, %arg3 : tensor<4xf32>"
        )
    };
    simplifies(&add("-0.0"), "tensor<4xf32>", "keep\"(%arg3)");
    simplifies(&add("0.0"), "tensor<4xf32>", "r.add");
}

#[test]
fn results_and_lists_are_told_apart() {
    let join =
        |parts| format!("%p:2 = r.split %arg0 : i32\n%r = r.join {parts} : (i32, i32) -> i32");
    simplifies(&join("%p#0, %p#1"), "i32", "keep\"(%arg0)");
    simplifies(&join("%p#1, %p#0"), "i32", "r.join");
    let built = "%0 = r.sub %arg0, %arg1 {checked} : i32\n%1:2 = r.split %arg0 : i32\n%2 = r.join %0, %1#1 : (i32, i32) -> i8";
    simplifies("%r = r.join %arg0, %arg1, %arg0 : (i32, i32, i32) -> i8", "i8", built);
    simplifies(
        "%j = r.join %arg0, %arg1 : (i32, i32) -> i32\n%l, %r = r.split %j : i32",
        "i32",
        "keep\"(%arg1)",
    );
}

#[track_caller]
fn fails(patterns: PatternSet, ops: &str, words: &str) {
    let error =
        rewritten(patterns, &format!("{ops}\n{}", keep("%r", "i8"))).unwrap_err().to_string();
    assert!(error.contains(words) && error.starts_with("test.mlir:3:"), "{error}");
}

const JOIN: &str = "%r = r.join %arg0 : (i32) -> i8";

#[test]
fn a_rule_cannot_change_a_type() {
    fails(
        set_of(wrong_type),
        JOIN,
        "`r.join` has the results [i8], but the rule `wrong_type` gives [i32]",
    );
}

#[test]
fn a_pattern_can_fail_but_cannot_change_and_decline() {
    let failing = Pattern::new("failing", |_: Join, rw| rw.fail(Error::new("is too wide")));
    fails(set_of(failing), JOIN, "`r.join` is too wide");
    let sloppy = Pattern::new("sloppy", |op: Join, rw| {
        op.set_parts(rw, &[]);
        None
    });
    fails(set_of(sloppy), JOIN, "was changed by the pattern `sloppy`, which then returned `None`");
    let hesitant = Pattern::new("hesitant", |op: Join, rw| {
        Add::build(op.parts(rw)[0], op.parts(rw)[0]).create(rw);
        None
    });
    assert!(
        !rewritten(set_of(hesitant), &format!("{JOIN}\n{}", keep("%r", "i8")))
            .unwrap()
            .contains("r.add")
    );
}

#[test]
#[should_panic = "this `r.join` op was erased, but the pattern `forgetful` still uses it"]
fn using_an_erased_op_names_it_and_the_pattern() {
    let forgetful = Pattern::new("forgetful", |op: Join, rw| {
        rw.erase(op);
        op.parts(rw).first().map(drop)
    });
    fails(set_of(forgetful), JOIN, "");
}

#[op(dialect = R, traits(Pure), fold = |op, ir| match op.kind(ir) {
    0 => Some(Mixed::from(op.input(ir))),
    _ => Some(Attr::of::<i8>(1).into()),
})]
struct Misfolded {
    #[operand]
    input: I32,
    #[attr]
    kind: i64,
    #[result]
    output: I8,
}

#[test]
fn what_a_folder_gives_is_never_dropped() {
    fails(
        PatternSet::new(),
        "%r = r.misfolded %arg0 {kind = 0}",
        "has a result of type i8, but its folder gives one of type i32",
    );
    fails(PatternSet::new(), "%r = r.misfolded %arg0 {kind = 1}", "impl MaterializeConstant");
}

fn converted(ops: &str, add: impl FnOnce(&mut Conversion)) -> Result<String> {
    let (mut ir, mut types, mut target) =
        (parse(ops), TypeConverter::new(), ConversionTarget::new());
    types.map::<I32>(|_| Some(Type::i64()));
    target
        .dialect_legal_if::<R>(|op, ir| types.is_legal_op(op, ir) && types.has_legal_attrs(op, ir));
    let mut conversion = Conversion::new(&types, &target);
    add(&mut conversion);
    conversion.apply_partial(ir.root(), &mut ir)?;
    Ok(print(&ir, false))
}

#[test]
fn conversion_rules_see_converted_values_and_say_why_they_decline() {
    let ops = format!(
        "%s = r.add %arg0, %arg0 : i32\n%r = r.join %s, %s : (i32, i32) -> i32\n{}",
        keep("%r", "i32")
    );
    let text = converted(&ops, |it| _ = it.add(widen)).unwrap();
    assert!(
        text.contains("%1 = r.add %0, %0 : i64\n%2 = r.join %1, %1 : (i64, i64) -> i64"),
        "{text}"
    );
    let error = converted(JOIN, |it| _ = it.add(widen)).unwrap_err().to_string();
    assert!(
        error.contains("`widen_join` does not apply: `parts.len() > 1` does not hold"),
        "{error}"
    );
}

#[pattern]
fn through_a_helper(op: Add, rw: &mut Converter, lhs: Value) -> Option<()> {
    fn helper(op: Add, rw: &mut Rewriter, value: Value) {
        rw.replace(op, [value]);
    }
    // Neither a getter in a builder nor one in a setter needs a variable.
    let copy = rw.create(Add::build(op.lhs(rw), op.rhs(rw)));
    copy.set_lhs(rw, op.rhs(rw));
    rw.erase(copy);
    helper(op, rw, lhs);
    Some(())
}

#[pattern]
fn any_op(op: Op, rw: &mut Converter) -> Option<()> {
    rw.convert_op(op).map(drop)
}

#[test]
fn a_conversion_keeps_every_op_well_typed() {
    let ops = format!("%r = r.add %arg0, %arg1 : i32\n{}", keep("%r", "i32"));
    assert_eq!(converted(&ops, |it| _ = it.add(through_a_helper)).unwrap(), keep("%arg0", "i32"));

    let mixed = Pattern::new("mixed", |op: Add, rw| {
        let wide = Constant::build(Attr::of::<i64>(0)).value(rw);
        Sub::build(op.lhs(rw), wide).replace(rw, op);
        Some(())
    });
    let error = converted(&ops, |it| _ = it.add(mixed)).unwrap_err().to_string();
    assert!(
        error.contains("`r.sub` `rhs` must have the type of `lhs`")
            && error.contains("`mixed` made it"),
        "{error}"
    );

    let error = converted("%r = r.misfolded %arg0 {kind = 0}", |it| _ = it.add(any_op))
        .unwrap_err()
        .to_string();
    assert!(error.contains("cannot hold the converted values"), "{error}");
}

#[test]
fn convert_op_converts_the_types_that_attributes_name() {
    let text = converted("r.typed {count = 1 : i32, ty = (i32) -> f32, u.more = [i32]}", |it| {
        _ = it.add(any_op)
    });
    assert_eq!(text.unwrap(), "r.typed {count = 1 : i32, ty = (i64) -> f32, u.more = [i64]}");
}
