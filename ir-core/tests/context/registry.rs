use super::*;
use ir_core::{Extension, OpDef};

#[test]
fn builtin_is_always_there() {
    assert_eq!(names(DialectRegistry::new().dialects()), ["builtin"]);
    assert_eq!(names(context_of(&[]).loaded_dialects()), ["builtin"]);
}

#[test]
fn the_linked_registry_has_every_declared_dialect_by_name() {
    let linked = names(DialectRegistry::linked().unwrap().dialects());
    assert!(["blue", "builtin", "green", "red"].iter().all(|name| linked.contains(name)));
    assert!(linked.is_sorted());
}

#[test]
fn inserting_twice_is_harmless() {
    let mut registry = registry_of(&[Blue::DEF]);
    registry.insert::<Blue>().unwrap();
    assert_eq!(names(registry.dialects()), ["blue", "builtin"]);
}

#[test]
fn two_dialects_of_one_name_are_an_error_that_names_both() {
    static RIVAL: DialectDef = DialectDef::new("blue", "rival::Blue", &[]);
    let mut registry = registry_of(&[Blue::DEF]);
    assert_fails(registry.insert_kind(Kind::Dialect(&RIVAL)), &["context::Blue", "rival::Blue"]);
    assert_fails(registry.append(&registry_of(&[Gray::DEF, &RIVAL])), &["defined twice"]);
    assert_eq!(names(registry.dialects()), ["blue", "builtin"]);
}

#[test]
fn two_ops_of_one_name_are_an_error_with_both_places() {
    use ir_core::descriptor::OpDecl;
    static RIVAL: OpDef = OpDef::new(OpDecl {
        dialect: Some(Blue::DEF),
        name: "paint",
        source: ("rival.rs", 7),
        ..OpDecl::EMPTY
    });
    let mut registry = registry_of(&[Blue::DEF]);
    registry.insert_kind(Kind::Op(&RIVAL)).unwrap();
    let context = Context::with_registry(&registry).unwrap();
    assert_fails(context.load::<Blue>(), &["blue.paint", "rival.rs:7", "mod.rs:"]);
}

#[test]
fn appends_to_a_registry_and_to_a_live_context() {
    let mut registry = registry_of(&[Gray::DEF]);
    registry.append(&registry_of(&[Blue::DEF])).unwrap();
    assert_eq!(names(registry.dialects()), ["blue", "builtin", "gray"]);

    let context = context_of(&[]);
    assert_fails(parse(&context, "%0 = unrealized_conversion_cast to !blue.shade"), &["`blue`"]);
    context.append(&registry).unwrap();
    parse(&context, "%0 = unrealized_conversion_cast to !blue.shade").unwrap();
}

#[test]
fn a_subset_has_no_other_dialect_or_extension() {
    let (mut small, mut large) = (registry_of(&[Blue::DEF]), registry_of(&[Blue::DEF, Gray::DEF]));
    assert!(small.is_subset_of(&large) && !large.is_subset_of(&small));
    let extension = Extension::new("extra", &[Blue::DEF], |_| Ok(()));
    small.insert_extension(extension.clone());
    assert!(!small.is_subset_of(&large));
    large.insert_extension(extension);
    assert!(small.is_subset_of(&large));
}

#[test]
fn a_dynamic_dialect_obeys_the_rule_for_namespaces() {
    let is_valid = |name| DialectRegistry::new().insert_dynamic(name, |_| Ok(())).is_ok();
    assert_eq!(["", "a.b", "9a", "a-b", "a<b", "$a", "é"].map(is_valid), [false; 7]);
    assert!(is_valid("_a9$"));
}

/// Lists that a program may well have. Every test here would panic if one clashed with ours.
mod common_names {
    #[linkme::distributed_slice]
    pub static EXTENSIONS: [u8];

    #[linkme::distributed_slice(EXTENSIONS)]
    static ENTRY: u8 = 7;
}

#[test]
fn a_program_may_have_a_linked_list_with_a_common_name() {
    DialectRegistry::linked().unwrap();
    assert_eq!(*common_names::EXTENSIONS, [7]);
}
