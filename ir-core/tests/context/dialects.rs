use ir_core::descriptor::Syntax;
use ir_core::{DynamicDialect, OpDef, Threading};

use super::*;

#[test]
fn load_lazily_by_name_or_type_with_a_cycle_of_dependencies() {
    let context = context_of(&[Red::DEF, Blue::DEF, Gray::DEF]);
    assert_eq!(names(context.available_dialects()), ["blue", "builtin", "gray", "green", "red"]);
    assert_eq!(names(context.loaded_dialects()), ["builtin"]);
    context.load_dialect("green").unwrap();
    assert_eq!(names(context.loaded_dialects()), ["builtin", "green", "red"]);
    Attr::parse(&context, "#blue.hue<3>").unwrap();
    assert_eq!(names(context.loaded_dialects()), ["blue", "builtin", "green", "red"]);
    context.load_all().unwrap();
    assert_eq!(context.loaded_dialects(), context.available_dialects());
}

#[test]
fn nothing_loads_while_threads_work_even_with_threading_off() {
    for threading in [Threading::Off, Threading::Shared] {
        let context = context_of(&[Blue::DEF]);
        context.set_threading(threading);
        let work = |()| (context.load::<Blue>(), context.append(&DialectRegistry::new()));
        for (load, append) in context.parallel_map(vec![(); 4], work) {
            assert_fails(load, &["`blue`", "threads are at work"]);
            assert_fails(append, &["threads are at work"]);
        }
        context.load::<Blue>().unwrap();
    }
}

#[test]
fn the_hash_follows_what_is_registered() {
    let [a, b] = [[Blue::DEF, Gray::DEF], [Gray::DEF, Blue::DEF]].map(|it| context_of(&it));
    assert_eq!(a.registry_hash(), b.registry_hash());
    a.append(&registry_of(&[Red::DEF])).unwrap();
    assert_ne!(a.registry_hash(), b.registry_hash());
}

#[test]
fn lists_and_looks_up_members() {
    let context = context_of(&[Blue::DEF]);
    assert_eq!(context.op_def("blue.paint").unwrap(), Paint::DEF);
    assert_eq!(context.type_def("blue", "shade").unwrap(), Some(ShadeType::new().def()));
    assert_eq!(context.attr_def("blue", "hue").unwrap(), Some(Hue::new(0).def()));
    let ops: Vec<_> = context.registered_ops().into_iter().map(OpDef::name).collect();
    assert_eq!(ops, ["blue.paint", "builtin.module", "builtin.unrealized_conversion_cast"]);
    assert!(context.registered_types().contains(&ShadeType::new().def()));
    assert!(context.registered_attrs().contains(&Hue::new(0).def()));
}

#[test]
fn unknown_names_come_with_advice() {
    let context = context_of(&[Blue::DEF]);
    assert_fails(context.op_def("blue.piant"), &["did you mean `blue.paint`?"]);
    assert_fails(context.op_def("blu.paint"), &["did you mean `blue`?", "use the_crate as _;"]);
}

#[test]
fn unregistered_dialects_round_trip_once_allowed() {
    let text = r#"%0 = "x.op"() <{p = 1 : i64}> {a = #x.attr<"(", 2>} : () -> !x.ty<a -> b>"#;
    let context = context_of(&[]);
    assert_fails(parse(&context, text), &["--allow-unregistered-dialect"]);
    context.set_allow_unregistered_dialects(true);
    assert_eq!(reprint(&context, text), text);
    assert!(!context.op_def("x.op").unwrap().is_registered());
}

#[test]
fn a_dynamic_dialect_verifies_its_ops_types_and_attributes() {
    let mut registry = DialectRegistry::new();
    let one = |params: &[Attr]| {
        ensure!(params.len() == 1, "takes one parameter");
        Ok(())
    };
    let fill = |dialect: &mut DynamicDialect| {
        dialect.ty("box", Syntax::AttrList, one)?;
        dialect.attr("tag", Syntax::AttrList, one)?;
        let make = dialect.op("make", |op, ir| {
            ensure!(op.results(ir).len() == 1, "gives one value");
            Ok(())
        });
        make.map(drop)
    };
    registry.insert_dynamic("dyn", fill).unwrap();
    let context = Context::with_registry(&registry).unwrap();
    let text = r#"%0 = "dyn.make"() {tag = #dyn.tag<"a">} : () -> !dyn.box<f32>"#;
    assert_eq!(reprint(&context, text), text);
    assert_fails(parse(&context, r#""dyn.make"() : () -> ()"#), &["`dyn.make` gives one value"]);
    assert_fails(Type::parse(&context, "!dyn.box<f32, f32>"), &["takes one parameter"]);
    assert_fails(Attr::parse(&context, "#dyn.tag"), &["takes one parameter"]);
}
