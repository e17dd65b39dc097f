//! Ids, arenas, symbols and threads.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ir_core::prelude::*;
use ir_core::{DialectRegistry, OpDef};

fn parse(text: &str) -> Ir {
    let context = Context::with_registry(&DialectRegistry::new()).unwrap();
    context.set_allow_unregistered_dialects(true);
    Ir::parse(&context, text, "test.mlir", ParseOptions::default()).unwrap()
}

fn children(op: Op, ir: &Ir) -> Vec<Op> {
    op.regions(ir)[0].ops(ir).collect()
}

fn panics<R>(work: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

#[test]
fn a_stale_or_foreign_id_is_caught() {
    let text = r#"%0 = "a.x"() : () -> i1  module @m { "a.y"() : () -> () }"#;
    let (mut ir, other) = (parse(text), parse(text));
    let [x, module] = children(ir.root(), &ir)[..] else { panic!() };
    let (value, y) = (x.results(&ir)[0], children(module, &ir)[0]);
    assert!(panics(|| x.name(&other)));

    let mut rw = Rewriter::before(&mut ir, x);
    rw.erase(x);
    rw.erase(module);
    rw.create(OpState::new(OpDef::unregistered("a.z")).results([Type::i1()]));
    assert!(x.is_erased(&ir) && y.is_erased(&ir) && value.is_erased(&ir));
    assert!(panics(|| x.name(&ir)) && panics(|| y.name(&ir)) && panics(|| value.ty(&ir)));
}

#[test]
fn the_verifier_reports_a_use_of_an_erased_value() {
    let mut ir = parse(r#"%0 = "a.x"() : () -> i1  "a.y"(%0) : (i1) -> ()"#);
    let x = children(ir.root(), &ir)[0];
    Rewriter::before(&mut ir, x).erase(x);
    assert!(ir.root().verify(&ir).unwrap_err().message.contains("was erased"));
    assert!(ir.to_string().contains("%<<unknown value>>"));
}

#[test]
fn order_survives_many_insertions_at_one_place() {
    let mut ir = parse(r#""a.first"() : () -> ()  "a.last"() : () -> ()"#);
    let first = children(ir.root(), &ir)[0];
    for _ in 0..20_000 {
        Rewriter::after(&mut ir, first).create(OpState::new(OpDef::unregistered("a.new")));
    }
    let ops = children(ir.root(), &ir);
    assert!(ops.windows(2).all(|it| it[0].is_before(&ir, it[1]) && !it[1].is_before(&ir, it[0])));
}

#[test]
fn a_walk_may_erase_as_it_goes() {
    let mut ir = parse(
        r#""a.x"() ({ "a.y"() : () -> () }) : () -> ()  "a.z"() : () -> ()  "a.w"() : () -> ()"#,
    );
    let mut seen = Vec::new();
    let visit = |op: Op, rw: &mut Rewriter<'_>| {
        seen.push(op.name(rw));
        if op.name(rw) == "a.x" {
            rw.erase(op.next(rw).unwrap());
            rw.erase(op);
        }
        Ok(())
    };
    ir.root().walk_mut(&mut ir, visit).unwrap();
    assert_eq!(seen, ["a.y", "a.x", "a.w", "builtin.module"]);
}

#[test]
fn symbol_tables_follow_every_edit() {
    let mut ir = parse("module @a { module @inner {} }  module @b {}  module @a_0 {}");
    let (root, [a, b, _]) = (ir.root(), children(ir.root(), &ir).try_into().unwrap());
    let inner = SymbolRefAttr::nested("a", ["inner".into()]);
    assert_eq!(root.resolve_symbol(&ir, inner), Some(children(a, &ir)[0]));
    assert_eq!(root.unused_symbol_name(&ir, "a").as_str(), "a_1");
    b.set_attr(&mut ir, "sym_name", StringAttr::new("c"));
    Rewriter::before(&mut ir, a).erase(a);
    assert_eq!(["a", "b", "c"].map(|name| root.symbol(&ir, name)), [None, None, Some(b)]);
}

#[test]
fn an_op_that_moves_into_an_isolated_op_is_cloned_there() {
    let mut ir =
        parse(r#""a.x"() ({ ^bb0(%a: i1): "a.y"(%a) : (i1) -> () }) : () -> ()  module @m {}"#);
    let [x, module] = children(ir.root(), &ir)[..] else { panic!() };
    let end = InsertPoint::End(Module::from_op(module).body(&ir));
    let moved = Rewriter::before(&mut ir, x).move_op(x, end);
    assert!(x.is_erased(&ir) && moved.parent_op(&ir) == Some(module));
    ir.root().verify(&ir).unwrap();
}

#[test]
fn workers_change_their_own_op_read_the_others_and_defer_the_rest() {
    let text: String =
        (0..200).map(|n| format!("module @m{n} {{ module @inner {{}} }}\n")).collect();
    let mut ir = parse(&text);
    let (root, modules) = (ir.root(), children(ir.root(), &ir));
    let sees_sibling = ir.for_each_isolated(&modules, |op, ir| {
        let (name, body) = (op.symbol_name(ir).unwrap(), Module::from_op(op).body(ir));
        op.set_attr(ir, "a.done", UnitAttr::new());
        let mut rw = Rewriter::at_end(ir, body);
        let new = rw.create(Module::build());
        rw.add_block(new.body_region(&rw), &[]);
        ir.defer(move |ir| {
            let state = OpState::new(OpDef::unregistered("a.global")).attr("for", name);
            let body = Module::from_op(root).body(ir);
            Rewriter::at_end(ir, body).create(state);
        });
        root.symbol(ir, "m7").is_some_and(|it| !it.regions(ir)[0].is_empty(ir))
    });
    assert!(sees_sibling.iter().all(|&it| it));
    root.verify(&ir).unwrap();
    for (module, global) in modules.iter().zip(&children(root, &ir)[200..]) {
        assert!(module.attr(&ir, "a.done").is_some() && children(*module, &ir).len() == 2);
        assert_eq!(global.attr(&ir, "for"), module.symbol_name(&ir).map(Attr::from));
    }
}

#[test]
fn a_memo_lasts_until_the_next_change() {
    let mut ir = Ir::new(&Context::new().unwrap());
    let count = |ir: &Ir| {
        ir.with_memo(|calls: &mut u32| {
            *calls += 1;
            *calls
        })
    };
    assert_eq!([count(&ir), count(&ir)], [1, 2]);
    ir.root().set_attr(&mut ir, "t.a", UnitAttr::new());
    assert_eq!(count(&ir), 1);
}

#[test]
fn a_walk_passes_over_empty_regions_and_stays_within_its_bounds() {
    let ir = parse(
        r#""a.outer"() ({}, {
             "a.first"() ({ ^bb0: }, { "a.inner"() : () -> () }, {}) : () -> ()
           ^bb1:
             module { "a.isolated"() : () -> () }
             "a.second"() : () -> ()
           }, { "a.third"() : () -> () }) : () -> ()
           "a.after"() : () -> ()"#,
    );
    let names = |ops: &mut dyn Iterator<Item = Op>| {
        Vec::from_iter(ops.map(|op| op.name(&ir).split_once('.').unwrap().1)).join(" ")
    };
    let outer = children(ir.root(), &ir)[0];
    let [empty, middle, _] = *outer.regions(&ir) else { panic!() };
    assert_eq!(names(&mut outer.walk(&ir)), "outer first inner module isolated second third");
    assert_eq!(names(&mut outer.ops_in_scope(&ir)), "first inner module second third");
    assert_eq!(names(&mut middle.walk(&ir)), "first inner module isolated second");
    assert_eq!(names(&mut middle.entry(&ir).unwrap().walk(&ir)), "first inner");
    assert_eq!(names(&mut empty.walk(&ir)), "");
}

#[test]
fn block_arguments_keep_their_order_through_insertion_and_erasure() {
    let mut ir =
        parse(r#""a.x"() ({ ^bb0(%a: i1, %b: i2): %c = "a.y"(%b) : (i2) -> i9 }) : () -> ()"#);
    let block = children(ir.root(), &ir)[0].regions(&ir)[0].entry(&ir).unwrap();
    block.add_argument(&mut ir, Type::i32(), Location::UNKNOWN);
    block.insert_argument(&mut ir, 1, Type::i8(), Location::UNKNOWN);
    block.erase_arguments(&mut ir, |position| position == 0);
    for (position, argument) in block.arguments(&ir).iter().enumerate() {
        assert!(matches!(argument.definition(&ir), Definition::Argument(_, at) if at == position));
    }
    assert!(ir.to_string().contains("^bb0(%arg0: i8, %arg1: i2, %arg2: i32):"), "{ir}");
    assert!(ir.to_string().contains(r#""a.y"(%arg1)"#), "{ir}");
}

#[test]
fn a_branch_out_of_its_region_is_an_error() {
    let region = r#"{ "a.br"()[^next] : () -> ()  ^next: %0 = "a.v"() : () -> i1
                      "a.br"()[^last] : () -> ()  ^last: "a.end"(%0) : (i1) -> () }"#;
    let mut ir = parse(&format!(r#""a.x"() ({region}, {region}) : () -> ()"#));
    let [own, other] = *children(ir.root(), &ir)[0].regions(&ir) else { panic!() };
    let (branch, foreign) = (own.ops(&ir).nth(2).unwrap(), other.last_block(&ir).unwrap());
    branch.set_successor(&mut ir, 0, foreign);
    assert!(ir.root().verify(&ir).unwrap_err().message.contains("not in its region"));
}
