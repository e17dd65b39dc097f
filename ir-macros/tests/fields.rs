//! Each role and arity of field: how it is stored, read, changed and verified.

use ir_core::EffectKind;
use ir_core::prelude::*;

use crate::text::*;

#[op(dialect = T)]
struct Segments {
    #[operand]
    first: I32,
    #[operand]
    maybe: Option<F32>,
    #[operand]
    many: Vec<I32>,
    #[operand(segments = "group_sizes")]
    groups: Vec<Vec<I32>>,
}

#[test]
fn segment_sizes_are_kept() {
    let custom = "t.segments %arg0 many(%arg0, %arg1) groups((%arg1), ())";
    let properties = "group_sizes = array<i32: 1, 0>, operandSegmentSizes = array<i32: 1, 0, 2, 1>";
    let generic = format!(
        r#""t.segments"(%arg0, %arg0, %arg1, %arg1) <{{{properties}}}> : (i32, i32, i32, i32) -> ()"#
    );
    forms(custom, &generic);
    rejects(&generic.replace("1, 0, 2, 1", "1, 0, 2, 2"), "operandSegmentSizes");
    rejects(&generic.replace("1, 0>", "1, 1>"), "`groups`");

    let ir = &mut parse(custom);
    let (op, [a, b, x, ..]) = (find::<Segments>(ir), rewriter(ir).1);
    assert_eq!((op.first(ir), op.maybe(ir), op.many(ir)), (a, None, &[a, b][..]));
    assert_eq!(op.groups(ir), [&[b][..], &[]]);
    op.set_first(ir, b);
    op.set_maybe(ir, x);
    op.set_many(ir, &[]);
    op.set_groups(ir, &[&[a, a]]);
    assert_eq!(print(ir, false), "t.segments %arg1 maybe(%arg2) groups((%arg0, %arg0))");
}

#[op(dialect = T, equal_segments, format = "operands attr-dict `:` functional-type(operands, results)")]
struct Zip {
    #[operand]
    left: Vec<AnyType>,
    #[operand]
    right: Vec<AnyType>,
    #[result]
    pairs: Vec<AnyType>,
}

#[test]
fn equal_segments_store_no_sizes() {
    let custom = "t.zip %arg0, %arg1, %arg2, %arg2 : (i32, i32, f32, f32) -> ()";
    forms(custom, r#""t.zip"(%arg0, %arg1, %arg2, %arg2) : (i32, i32, f32, f32) -> ()"#);
    let ir = &mut parse(custom);
    let [.., x, _, _] = rewriter(ir).1;
    assert_eq!(find::<Zip>(ir).right(ir), [x, x]);
    rejects("t.zip %arg0 : (i32) -> ()", "`t.zip`");
}

#[op(dialect = T, format = "attr-dict `:` `[` type($some) `]` type($last)")]
struct Results {
    #[result(print_as = "some")]
    some: Vec<AnyType>,
    #[result(print_as = "last")]
    last: Option<AnyType>,
}

#[test]
fn results_have_segments_and_names() {
    forms(
        "%some:2, %last = t.results : [i1, i8] f32",
        r#"%0:3 = "t.results"() <{resultSegmentSizes = array<i32: 2, 1>}> : () -> (i1, i8, f32)"#,
    );
}

#[op(dialect = T)]
struct Attrs {
    #[attr(name = "in")]
    input: String,
    #[attr]
    maybe: Option<Positive<i32>>,
    #[attr(default = 7)]
    stored: i64,
    #[attr(default = &[1, 2])]
    implied: Option<Vec<i64>>,
    #[attr]
    flag: Unit,
}

#[test]
fn attributes_are_properties_with_defaults() {
    let custom = r#"t.attrs {in = "a", u.other}"#;
    forms(custom, r#""t.attrs"() <{in = "a", stored = 7 : i64}> {u.other} : () -> ()"#);
    rejects("t.attrs", "needs the attribute `in`");
    rejects(r#"t.attrs {in = "a", maybe = 0 : i32}"#, "must be an i32 integer that is positive");

    let ir = &mut parse(custom);
    let op = find::<Attrs>(ir);
    assert_eq!((op.input(ir), op.maybe(ir), op.stored(ir)), ("a", None, 7));
    assert_eq!((op.implied(ir), op.flag(ir)), (&[1, 2][..], false));
    op.set_input(ir, "b");
    op.set_maybe(ir, 3);
    op.set_flag(ir, true);
    assert_eq!(print(ir, false), r#"t.attrs {flag, in = "b", maybe = 3 : i32, u.other}"#);
    op.set_maybe(ir, None);
    op.set_flag(ir, false);
    assert_eq!(print(ir, false), r#"t.attrs {in = "b", u.other}"#);
}

#[op(dialect = T, traits(Terminator, HasParent<Regions>))]
struct Yield;

#[op(dialect = T, verify_regions = |op, ir| {
    ensure!(op.cases(ir).len() < 3, "has too many cases");
    Ok(())
})]
struct Regions {
    #[region(implicit_terminator = Yield, no_arguments)]
    body: Region,
    #[region(terminator = Yield)]
    otherwise: Option<Region>,
    #[region(single_block, no_terminator, graph)]
    cases: Vec<Region>,
}

#[test]
fn regions_are_as_declared() {
    round_trip("t.regions {\n}");
    round_trip(
        "t.regions {\n} otherwise {\nt.yield\n} cases {\n}, {\n%0 = \"u.loop\"(%0) : (i1) -> i1\n}",
    );
    let ir = parse("t.regions {} cases {}, {}");
    let op = find::<Regions>(&ir);
    assert!(op.body(&ir).terminator(&ir).is_some_and(|it| it.is::<Yield>(&ir)));
    assert_eq!((op.otherwise(&ir).is_empty(&ir), op.cases(&ir).len()), (true, 2));

    rejects("t.regions { ^bb0(%x: i1): }", "`body`");
    rejects("t.regions { t.yield ^bb1: t.yield }", "`body`");
    rejects(r#"t.regions {} otherwise { "u.end"() : () -> () }"#, "`t.yield`");
    rejects("t.regions {} cases {}, {}, {}", "`t.regions` has too many cases");
    rejects(r#""u.wrap"() ({ t.yield }) : () -> ()"#, "must stand directly in `t.regions`");
}

#[op(dialect = T, format = "$target `(` $values `)` (`else` $others^)? attr-dict")]
struct Branch {
    #[operand]
    values: Vec<I32>,
    #[successor(operands = values)]
    target: Block,
    #[successor]
    others: Vec<Block>,
}

#[test]
fn successors_take_their_operands() {
    let text = "t.branch ^bb1(%arg0)\n^bb1(%0: i32):  // pred: ^bb0\nt.branch ^bb2() else ^bb2\n^bb2:  // 2 preds: ^bb1, ^bb1";
    round_trip(text);
    let ir = parse(text);
    let op = find::<Branch>(&ir);
    assert_eq!((op.target(&ir).arguments(&ir).len(), op.others(&ir)), (1, &[][..]));
    assert!(op.has_trait::<Terminator>(&ir));
    rejects("t.branch ^bb1(%arg0) ^bb1(%x: f32):", "f32");
}

#[op(dialect = T)]
struct Transfer {
    #[operand(read)]
    source: Shaped,
    #[operand(write)]
    dest: Shaped,
    #[operand(free)]
    spent: Option<MemRef>,
    #[result(alloc)]
    fresh: Option<MemRef>,
}

#[test]
fn access_gives_the_effects_on_buffers() {
    let effects = |text| {
        let ir = parse(text);
        find::<Transfer>(&ir).own_effects(&ir).unwrap().iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    let on_buffers = "t.transfer %arg4, %arg4, %arg4 : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> memref<i1>";
    assert_eq!(
        effects(on_buffers),
        [EffectKind::Read, EffectKind::Write, EffectKind::Free, EffectKind::Allocate]
    );
    assert_eq!(effects("t.transfer %arg3, %arg3 : (tensor<4xf32>, tensor<4xf32>) -> ()"), []);
}

#[dialect]
struct Clash;

mod here {
    #[ir_core::op(dialect = super::Clash)]
    struct Twin;
}

mod there {
    #[ir_core::op(dialect = super::Clash)]
    struct Twin;
}

#[test]
fn two_ops_with_one_name_give_both_places() {
    let error =
        Ir::parse(&context(), "clash.twin", "", ParseOptions::default()).err().unwrap().to_string();
    assert!(error.contains("`clash.twin` is defined twice"), "{error}");
    assert_eq!(error.matches("tests/fields.rs:").count(), 2, "{error}");
}
