//! Which form the printer takes where the declared one would be misread. That some form is read
//! back, whatever the format, is the subject of `codegen/tests/random_formats`.

use ir_core::prelude::*;

use crate::text::{context, find, forms, parse, print, rejects, rewriter};

#[dialect]
struct L;

/// Checks that `generic` stays as it is when the custom form is asked for.
#[track_caller]
fn stays_generic(generic: &str) {
    forms(generic, generic);
}

#[track_caller]
fn spelled(it: impl Into<Attr>, text: &str) {
    let attr = it.into();
    assert_eq!(attr.to_string(), text);
    assert_eq!(Attr::parse(&context(), text).unwrap(), attr);
}

#[attribute(dialect = L)]
struct Width {
    size: i64,
}

#[attribute(dialect = L)]
struct Height {
    size: i64,
}

#[op(dialect = L, format = "($width^)? ($height^)? attr-dict")]
struct Crop {
    #[attr]
    width: Option<Width>,
    #[attr]
    height: Option<Height>,
}

#[test]
fn an_attribute_keeps_its_name_where_another_field_would_take_it() {
    forms("l.crop <3>", r#""l.crop"() <{width = #l.width<3>}> : () -> ()"#);
    forms("l.crop #l.height<3>", r#""l.crop"() <{height = #l.height<3>}> : () -> ()"#);
}

#[op(dialect = L, format = "(`at` $start^ `as` $label)? (`if` $test^ `else` $other)? attr-dict")]
struct Mark {
    #[attr]
    start: Option<i64>,
    #[attr]
    label: Option<String>,
    #[operand]
    test: Option<I32>,
    #[operand]
    other: Option<I32>,
}

#[test]
fn a_field_beside_an_absent_anchor_is_kept() {
    let sizes = "operandSegmentSizes = array<i32: 0,";
    forms(
        r#"l.mark {label = "a"}"#,
        &format!(r#""l.mark"() <{{label = "a", {sizes} 0>}}> : () -> ()"#),
    );
    stays_generic(&format!(r#""l.mark"(%arg0) <{{{sizes} 1>}}> : (i32) -> ()"#));
}

#[op(dialect = L, custom_syntax, default_dialect = L)]
struct Hasty {
    #[region(no_terminator)]
    body: Region,
}

/// It forgets the attribute dictionary.
impl OpSyntax for Hasty {
    fn parse(p: &mut OpParser) -> Result {
        p.region(Self::BODY)
    }

    fn print(self, p: &mut OpPrinter) {
        p.text(" ");
        p.region(self.body(p.ir()));
    }
}

#[test]
fn hand_written_syntax_is_checked_too() {
    let body = "({\n\"l.crop\"() : () -> ()\n})";
    forms("l.hasty {\ncrop\n}", &format!(r#""l.hasty"() {body} : () -> ()"#));
    let generic = format!(r#""l.hasty"() {body} {{u.note}} : () -> ()"#);
    forms("\"l.hasty\"() ({\nl.crop\n}) {u.note} : () -> ()", &generic);
}

#[test]
fn nested_ops_are_rehearsed_once_each() {
    let text = format!("l.hasty {{\n{}crop{}", "hasty {\n".repeat(99), "\n}".repeat(100));
    assert_eq!(print(&parse(&text), false), text);
}

#[op(dialect = L, format = "custom<DynamicIndexList>($sizes, $statics) attr-dict")]
struct Resize {
    #[operand]
    sizes: Vec<I32>,
    #[attr]
    statics: Vec<i64>,
}

#[test]
fn a_directive_loses_no_operand() {
    stays_generic(r#""l.resize"(%arg0) <{statics = array<i64: 4>}> : (i32) -> ()"#);
    assert!(Resize::DEF.is_always_read_back() && !Mark::DEF.is_always_read_back());
}

type Flag = Unit;

#[op(dialect = L, format = "attr-dict")]
struct Flush {
    #[attr]
    now: Flag,
    #[attr(default = false)]
    twice: Flag,
    #[attr]
    limit: Option<usize>,
}

#[test]
fn values_survive_their_attributes() {
    let mut ir = parse("l.flush {now}");
    let flush = find::<Flush>(&ir);
    flush.set_now(&mut ir, false);
    flush.set_limit(&mut ir, usize::MAX);
    assert_eq!((flush.now(&ir), flush.limit(&ir)), (false, Some(usize::MAX)));
    assert_eq!(print(&ir, false), format!("l.flush {{limit = {} : ui64}}", usize::MAX));
    rejects("l.flush {now = false}", "must be `unit`");
    rejects("l.flush {limit = -1 : index}", "not negative");
}

#[test]
fn a_discardable_attribute_cannot_hide_behind_a_field() {
    let mut ir = parse("");
    let flush = rewriter(&mut ir).0.create(Flush::build(true));
    flush.set_discardable_attrs(&mut ir, &[NamedAttr::new("now", UnitAttr::new())]);
    assert!(flush.verify(&ir).unwrap_err().to_string().contains("the name of its field"));
}

#[attribute(dialect = L)]
struct Table {
    rows: Array<Vec<i64>>,
}

#[ty(dialect = L, format = "`<` $major `` $minor `>`")]
struct Version {
    major: i64,
    minor: i64,
}

#[ty(dialect = L)]
struct Switch {
    on: Unit,
    spare: Option<Unit>,
    label: Option<String>,
}

#[test]
fn types_and_attributes_have_longer_forms() {
    spelled(Table::new([&[1, 2][..]].into()), "#l.table<1, 2>");
    spelled(
        Table::new([&[1][..], &[2]].into()),
        r#"#l<"table" {rows = [array<i64: 1>, array<i64: 2>]}>"#,
    );
    spelled(*Version::new(1, -2), "!l.version<1-2>");
    spelled(*Version::new(1, 2), "!l.version<1 2>");
    let switch = Switch::new(false, Some(false), None);
    assert_eq!((switch.on(), switch.spare()), (false, Some(false)));
    spelled(*switch, "!l.switch<on = false, spare = false>");
}

#[attribute(dialect = L)]
struct Shelf {
    rows: Array<Vec<Attr>>,
}

#[test]
fn each_level_of_a_deep_attribute_has_its_own_form() {
    let deep = (0..300).fold(Attr::of::<i64>(0), |inner, level| {
        Shelf::new(List::new([&[inner][..], &[]].into_iter().take(1 + level % 2))).into()
    });
    let text = deep.to_string();
    assert_eq!(
        (text.matches("#l.shelf<").count(), text.matches("#l<\"shelf\"").count()),
        (150, 150)
    );
    assert_eq!(Attr::parse(&context(), &text).unwrap(), deep);
}

#[test]
fn the_generic_form_of_a_type_is_checked() {
    let error = |text| Type::parse(&context(), text).unwrap_err().to_string();
    assert!(error(r#"!l<"version" {major = 1}>"#).contains("`minor` is missing"));
    assert!(error(r#"!l<"version" {mayor = 1}>"#).contains("no parameter \"mayor\""));
    assert!(error(r#"!l<"verison" {}>"#).contains("did you mean `!l.version`"));
    assert!(error(r#"!l<"switch" {on, label = "a" : i8}>"#).contains("`label` must be a string"));
}

#[attribute(dialect = L, flags, separator = ", ")]
enum Rights {
    Edit = 3,
    Share = 5,
}

#[test]
fn flags_that_overlap_keep_all_bits() {
    spelled(Rights::EDIT | Rights::SHARE, "#l.rights<share, edit>");
    spelled(Rights::EDIT.without(Rights::SHARE), "#l.rights<2>");
    let error = Attr::parse(&context(), "#l.rights<edit, sell>").unwrap_err().to_string();
    assert!(error.contains("expected any of `edit`, `share`, but found `sell`"), "{error}");
}
