//! The text of a dialect's own types and attributes.

use ir_core::prelude::*;

use super::{attr, lenient, parse, print, ty};

#[dialect(name = "lang")]
struct Lang;

#[ty(dialect = Lang, format = "`<` $inner (`,` $extra^)? `>`")]
struct BoxType {
    inner: Type,
    extra: Option<Type>,
}

#[ty(dialect = Lang, format = "`<` $members `>`", summary = "a record")]
struct RecordType {
    members: Vec<Type>,
}

#[ty(dialect = Lang, format = "`<` $name `,` $body `>`", alias = |it| Some(it.name().into()))]
struct NamedType {
    name: String,
    body: Attr,
}

#[ty(dialect = Lang, format = "`of` $count")]
struct SpacedType {
    count: i64,
}

#[attribute(dialect = Lang, format = "`<` struct(params) `>`")]
struct TileAttr {
    sizes: Vec<i64>,
    #[param(default = 1)]
    step: i64,
    note: Option<String>,
}

#[attribute(dialect = Lang)]
struct SeedAttr {
    value: u64,
    #[param(self_type)]
    ty: Type,
}

#[test]
fn both_forms_are_read_and_the_short_one_is_written_where_it_can_be() {
    for (written, printed) in [
        ("!lang<box<i1>>", "!lang.box<i1>"),
        ("!lang.box< !lang.record<> , (i1) -> i1 >", "!lang.box<!lang.record<>, (i1) -> i1>"),
        ("!lang< spaced of 3 >", "!lang<spaced of 3>"),
        ("#lang.tile<step = 1, sizes = 2, 3>", "#lang.tile<sizes = 2, 3>"),
        (
            "#lang.tile<sizes = 2, note = \"n\", step = -4>",
            "#lang.tile<sizes = 2, step = -4, note = \"n\">",
        ),
        ("#lang<seed<7>> : tensor<2xi8>", "#lang.seed<7> : tensor<2xi8>"),
        ("#lang.seed<7> : none", "#lang.seed<7>"),
    ] {
        assert_eq!(attr(written).to_string(), printed);
        assert_eq!(attr(printed), attr(written));
    }
}

#[test]
fn mistakes_are_reported_where_they_are() {
    for (text, column, words) in [
        ("!lang.box<1>", 11, "must be a type"),
        ("!lang.record<i1, tensor<x>>", 25, "expected a type"),
        ("!lang.record<i1, (tensor<x>) -> ()>", 26, "expected a type"),
        ("!lang.record<i1, !missing>", 18, "`!missing` is not defined"),
        ("!lang.record<i1,>", 16, "expected `>`"),
        ("#lang.tile<sizes = 1, sizes = 2>", 23, "given twice"),
        ("#lang.tile<size = 1>", 12, "one of `sizes`, `step`, `note`"),
        ("#lang.tile<step = 2>", 1, "`sizes` is missing"),
        ("#lang.seed<-1>", 12, "cannot be negative"),
        ("!lang<box<i1> i1>", 15, "expected `>`"),
        ("!lang.bux<i1>", 1, "did you mean `!lang.box`"),
    ] {
        let error = Attr::parse(&lenient(), text).unwrap_err();
        assert!(error.message.contains(words), "{text}: {error}");
        assert_eq!(error.location.file_range().unwrap().column, column, "{text}: {error}");
    }
    let error = Parser::new(&lenient(), "!lang.box<i1>", "").ty_of::<RecordType>().unwrap_err();
    assert!(error.message.contains("expected a record"), "{error}");
}

#[test]
fn aliases_get_valid_names_and_follow_what_they_use() {
    let named = |name: &str, body: &str| format!("!lang.named<\"{name}\", {body}>");
    let types = [
        named("z", &named("a1", "affine_map<() -> ()>")),
        named("a1", "1"),
        named("a1", "2"),
        named("9 lives.", "3"),
        named("map", "4"),
    ];
    let ir = parse(&format!("\"t.op\"() : () -> ({})", types.join(", "))).unwrap();
    let text = print(&ir, |_| ());
    let names: Vec<_> = text
        .lines()
        .filter_map(|line| line.split(' ').next().filter(|it| it.starts_with(['!', '#'])))
        .collect();
    assert_eq!(names, ["!_9_lives2E", "!a1", "!a1_1", "!map", "#map1", "!a1_2", "!z"]);
    assert_eq!(print(&parse(&text).unwrap(), |_| ()), text);
}

#[test]
fn nesting_is_limited_and_takes_linear_time() {
    for open in ["!lang.box<", "!lang.record<", "!lang.box<i1, ", "!lang.record<i1, "] {
        let nest = |depth: usize, inner: &str| open.repeat(depth) + inner + &">".repeat(depth);
        assert_eq!(ty(&nest(1000, "i1")).to_string(), nest(1000, "i1"));
        assert!(Type::parse(&lenient(), &nest(1000, "tensor<")).is_err());
        let error = Type::parse(&lenient(), &nest(5000, "i1")).unwrap_err();
        assert!(error.message.contains("1024"), "{error}");
    }
}
