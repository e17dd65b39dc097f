//! Builders take what an op must have, and infer the rest.

use ir_core::prelude::*;

use crate::text::*;

#[op(dialect = T, fold = |op, ir| op.bias(ir).is_none().then(|| op.input(ir)))]
struct Shift {
    #[operand]
    input: AnyType,
    #[operand(same_type = input)]
    bias: Option<AnyType>,
    #[attr]
    label: Option<String>,
    #[attr(default = 1)]
    times: i64,
    #[attr]
    exact: Unit,
    #[result(same_type = input)]
    output: AnyType,
}

#[test]
fn optional_parts_are_methods() {
    let ir = &mut parse("");
    let (mut rw, [a, b, ..]) = rewriter(ir);
    let plain = rw.create(Shift::build(a));
    let full = rw.create(Shift::build(plain.output(&rw)).bias(b).label("x").times(2).exact(true));
    rw.create(Shift::build(a).bias(None).label(None));
    assert_eq!(plain.output_type(ir), Type::i32());
    assert_eq!((plain.op().fold(ir), full.op().fold(ir)), (Some(a.into()), None));
    assert_eq!(full.op().cast::<Shift>(ir), Some(full));
    assert_eq!(full.op().cast::<Split>(ir), None);
    assert_eq!(
        print(ir, false),
        "%0 = t.shift %arg0 : i32\n\
         %1 = t.shift %0, %arg1 {exact, label = \"x\", times = 2 : i64} : i32\n\
         %2 = t.shift %arg0 : i32"
    );
}

#[op(dialect = T)]
struct Split {
    #[operand]
    inputs: Vec<AnyType>,
    #[attr]
    points: Vec<i64>,
    #[result]
    head: AnyType,
    #[result]
    count: Index,
    #[result]
    rest: Vec<AnyType>,
    #[region(single_block, no_terminator)]
    arms: Vec<Region>,
}

#[test]
fn results_that_cannot_be_inferred_are_given() {
    let ir = &mut parse("");
    let (mut rw, [a, _, x, ..]) = rewriter(ir);
    let op = rw.create(Split::build(&[a, x], &[3], Type::f16(), &[Type::i1()], 1));
    let arm = op.arms(&rw)[0];
    rw.add_block(arm, &[]);
    assert_eq!(
        print(ir, false),
        "%0:3 = t.split %arg0, %arg2 {points = array<i64: 3>} : (i32, f32) -> (f16, index, i1) {\n}"
    );
}

/// Field names that generated code might also want.
#[op(dialect = T, name = "awkward.names")]
struct Awkward {
    #[operand]
    ir: I32,
    #[operand]
    op: I32,
    #[operand]
    value: Option<I32>,
    #[attr]
    r#type: Type,
    #[result(ty = std::convert::identity(r#type))]
    fields: AnyType,
}

#[test]
fn any_name_will_do() {
    let ir = &mut parse("");
    let (mut rw, [a, b, ..]) = rewriter(ir);
    let op = rw.create(Awkward::build(a, b, Type::f64()).value(a));
    assert_eq!(
        (op.ir(ir), op.op(ir), op.r#type(ir), op.fields_type(ir)),
        (a, b, Type::f64(), Type::f64())
    );
    assert_eq!(print(ir, false), "%0 = t.awkward.names %arg0, %arg1, %arg0 {type = f64}");
}

#[test]
fn a_wrong_operand_is_left_to_the_verifier() {
    let ir = &mut parse("");
    let (mut rw, [a, _, x, ..]) = rewriter(ir);
    let op = rw.create(Shift::build(a).bias(x));
    assert!(
        op.verify(ir).unwrap_err().to_string().contains("`bias` must have the type of `input`")
    );
}
