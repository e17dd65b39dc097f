//! Types and attributes with parameters, and each directive of their formats.

use ir_core::prelude::*;

use crate::text::{T, context};

/// A type or attribute, as it is printed after `text` is read.
fn read(text: &str) -> Result<String> {
    Attr::parse(&context(), text).map(|attr| attr.to_string())
}

#[track_caller]
fn round_trip(texts: &[&str]) {
    texts.iter().for_each(|text| assert_eq!(read(text).unwrap(), *text));
}

#[track_caller]
fn rejects(text: &str, words: &str) {
    let error = read(text).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[ty(dialect = T, verify = |it| {
    ensure!(it.lanes().is_power_of_two(), "the lanes must be a power of two");
    Ok(())
})]
struct SimdType {
    lanes: u32,
    element: FloatType,
}

#[test]
fn instances_are_uniqued_and_verified() {
    let half = Type::f16().cast::<FloatType>().unwrap();
    let simd = SimdType::new(4, half).unwrap();
    assert_eq!((simd.lanes(), simd.element()), (4, half));
    assert_eq!(Type::parse(&context(), "!t.simd<4, f16>").unwrap(), simd.into());
    assert_eq!((simd.cast::<SimdType>(), Type::f16().cast::<SimdType>()), (Some(simd), None));
    assert_ne!(simd, SimdType::new_unchecked(8, half));
    assert!(SimdType::new(3, half).is_err());
    rejects("!t.simd<3, f16>", "the lanes must be a power of two");
    rejects("!t.simd<4, i16>", "`element` must be");
    rejects("!t.simd<-4, f16>", "negative");
}

#[attribute(dialect = T)]
struct OptionsAttr {
    #[param(name = "maxDepth")]
    depth: Option<i64>,
    #[param(default = "any")]
    target: String,
}

#[test]
fn optional_parameters_go_by_name() {
    round_trip(&[
        "#t.options",
        "#t.options<maxDepth = 2>",
        r#"#t.options<maxDepth = 2, target = "x">"#,
    ]);
    assert_eq!(
        read(r#"#t.options<target = "any", maxDepth = 2>"#).unwrap(),
        "#t.options<maxDepth = 2>"
    );
    rejects("#t.options<maxDepth = 1, maxDepth = 2>", "given twice");
    rejects("#t.options<maxDepth = 1, depth = 1>", "`maxDepth`, `target`");
    let options = Attr::parse(&context(), "#t.options").unwrap().cast::<OptionsAttr>().unwrap();
    assert_eq!((options.depth(), options.target()), (None, "any"));
    assert_eq!(options, OptionsAttr::new(None, "any"));
}

#[ty(dialect = T, name = "record", format = "`<` $name `[` $members `]` (`packed` $align^):(`loose`)? `>`")]
struct Struct {
    name: String,
    members: Vec<Type>,
    align: Option<u8>,
}

#[test]
fn lists_and_groups() {
    round_trip(&[
        r#"!t.record<"a"[] loose>"#,
        r#"!t.record<"a"[i1, !t.record<"b"[f32] loose>] packed 4>"#,
    ]);
    assert_eq!(Struct::new("a", &[Type::i1()], Some(2)).members(), [Type::i1()]);
}

#[attribute(dialect = T, format = "`<` params `>`")]
struct Span {
    start: i64,
    #[param(default = 1)]
    length: i64,
    #[param(default = 1)]
    step: i64,
}

#[attribute(dialect = T, format = "`<` $near `,` qualified($far) `>`")]
struct Pair {
    near: Span,
    far: Span,
}

#[test]
fn params_in_order_and_nested() {
    round_trip(&["#t.span<5>", "#t.span<5, 2>", "#t.span<5, 1, 2>", "#t.pair<<1>, #t.span<2>>"]);
    rejects("#t.span<>", "expected");
}

#[attribute(dialect = T, format = "`<` $base custom<Bounds>($low, $high, ref($base)) `>`", alias = |it| (it.base() > 0).then(|| "window".into()))]
struct Window {
    base: i32,
    low: i64,
    high: Option<i64>,
    #[param(self_type)]
    ty: Type,
}

/// `from low to high`, with `low` counted from zero and not from the base.
struct Bounds;

impl Bounds {
    fn parse(p: &mut Parser, base: i32) -> Result<(i64, Option<i64>)> {
        p.expect("from")?;
        let low = i64::from(p.integer::<i32>()?) - i64::from(base);
        Ok((low, if p.eat("to") { Some(p.integer()?) } else { None }))
    }

    fn print(p: &mut Printer, low: i64, high: Option<i64>, base: i32) {
        write!(p, "from {}", low + i64::from(base));
        high.iter().for_each(|high| write!(p, " to {high}"));
    }
}

#[test]
fn custom_directives_types_and_aliases() {
    round_trip(&["#t.window<0 from 3>", "#t.window<2 from 3 to 9> : index"]);
    let window = Attr::parse(&context(), "#t.window<2 from 3> : i8").unwrap();
    assert_eq!(
        (window, window.ty()),
        (Window::new(2, 1, None, Type::i8()).into(), Some(Type::i8()))
    );

    let mut ir = Ir::new(&context());
    ir.root().set_attr(&mut ir, "t.window", window);
    assert!(ir.to_string().starts_with("#window = #t.window<2 from 3> : i8\n"), "{ir}");
}

#[ty(dialect = T)]
struct Tile {
    sizes: Vec<i64>,
    width: u32,
}

#[attribute(dialect = T)]
struct Strides {
    #[param(default = &[1])]
    steps: Vec<i64>,
}

#[test]
fn a_list_may_be_empty_and_have_numbers_after_it() {
    round_trip(&["!t.tile<[2, 3], 8>", "!t.tile<[], 8>", "#t.strides", "#t.strides<steps = >"]);
    assert_eq!(read("#t.strides<steps = 1>").unwrap(), "#t.strides");
}

#[ty(dialect = T, format = "`<` $name (`,` `(` $fields^ `)`)? `>`")]
struct StructType {
    name: String,
    #[param(recursive)]
    fields: Option<Vec<Type>>,
}

#[test]
fn a_record_reaches_itself_through_others() {
    let record = |text: &str| Type::parse(&context(), text).unwrap().cast::<StructType>().unwrap();
    let next = |it: StructType| {
        it.fields().unwrap()[1].cast::<TupleType>().unwrap().types()[0]
            .cast::<StructType>()
            .unwrap()
    };
    let list = record(r#"!t.struct<"list", (i32, tuple<!t.struct<"list">>)>"#);
    assert_eq!(next(list), list);
    assert_eq!(StructType::new("list", list.stored_fields()), list);

    let nested = |outer, inner| {
        record(&format!(
            r#"!t.struct<"{outer}", (i1, tuple<!t.struct<"{inner}", (i1, tuple<!t.struct<"{outer}">>)>>)>"#
        ))
    };
    let (a, b) = (nested("a", "b"), nested("b", "a"));
    assert_eq!((next(a), next(b)), (b, a));
    assert_eq!(record(r#"!t.struct<"opaque">"#).fields(), None);
}
