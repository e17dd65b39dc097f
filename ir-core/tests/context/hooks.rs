use ir_core::OpaqueType;
use ir_core::hooks::*;

use super::*;

#[dialect]
pub struct Loose;

#[op(
    dialect = Loose,
    format = "custom<FunctionHeader>($sym_visibility, $sym_name, $function_type, $arg_attrs, $res_attrs)
              attr-dict-with-keyword ($body^)?",
    traits(Symbol),
)]
pub struct Routine {
    #[attr]
    sym_name: SymbolName,
    #[attr]
    function_type: TypeOf<FunctionType>,
    #[attr]
    sym_visibility: Option<StringAttr>,
    #[attr]
    arg_attrs: Option<Array<DictionaryAttr>>,
    #[attr]
    res_attrs: Option<Array<DictionaryAttr>>,
    #[region]
    body: Option<Region>,
}

#[model]
impl FunctionLike for Routine {}

#[op(dialect = Loose, format = "$value attr-dict", traits(ConstantLike))]
pub struct Literal {
    #[attr]
    value: i64,
    #[result]
    result: I64,
}

#[op(dialect = Loose, traits(Pure), fold = |_, _| Some(Attr::of::<i64>(42)))]
pub struct Answer {
    #[result]
    result: I64,
}

#[model]
impl MaterializeConstant for Loose {
    fn materialize(&self, rw: &mut Rewriter<'_>, value: Attr, _: Type) -> Option<Value> {
        Some(rw.value(Literal::build(value.cast::<i64>()?)))
    }
}

#[model]
impl VerifyAttributes for Loose {
    fn on_op(&self, _: Op, _: &Ir, attr: NamedAttr) -> Result {
        bail!("cannot be {}", attr.name)
    }

    fn on_argument(&self, _: Op, _: &Ir, index: usize, _: NamedAttr) -> Result {
        bail!("has a bad argument {index}")
    }

    fn on_result(&self, _: Op, _: &Ir, index: usize, _: NamedAttr) -> Result {
        bail!("has a bad result {index}")
    }
}

#[model]
impl UnknownOps for Loose {
    fn has_syntax(&self, name: &str) -> bool {
        name == "loose.say"
    }

    fn parse(&self, _: &str, p: &mut OpParser) -> Result {
        p.string().map(|text| p.set_named_attr("text", text))
    }

    fn print(&self, op: Op, p: &mut OpPrinter) {
        let text = op.attr(p.ir(), "text").unwrap();
        write!(p, " {text}");
    }
}

#[model]
impl UnknownTypes for Loose {
    fn parse(&self, name: &str, _: &mut Parser<'_>) -> Result<Option<Type>> {
        Ok((name == "word").then(Type::i32))
    }
}

#[model]
impl UnknownAttributes for Loose {}

#[model]
impl AliasNames for Loose {
    fn type_alias(&self, ty: Type) -> Option<String> {
        ty.is::<ShadeType>().then(|| "shade".into())
    }

    fn attr_alias(&self, attr: Attr) -> Option<String> {
        attr.is::<Hue>().then(|| "hue".into())
    }
}

#[test]
fn verifies_its_attributes_on_ops_arguments_and_results() {
    let check = |text, part| assert_fails(parse(&context_of(&[Loose::DEF]), text), &[part]);
    check("module attributes {loose.x} {}", "`builtin.module` cannot be \"loose.x\"");
    check("loose.routine private @f(i1, i1 {loose.x})", "has a bad argument 1");
    check("loose.routine private @f() -> (i1 {loose.x})", "has a bad result 0");
}

#[test]
fn allows_unknown_ops_types_and_attributes() {
    let context = context_of(&[Loose::DEF]);
    let text = "loose.say \"hi\"\n%0 = \"loose.new\"() {a = #loose.odd<1>} : () -> !loose.odd<2>";
    assert_eq!(reprint(&context, text), text);
    assert_eq!(Type::parse(&context, "!loose.word").unwrap(), Type::i32());
    assert!(Type::parse(&context, "!loose.odd<2>").unwrap().is::<OpaqueType>());
    assert_fails(parse(&context, "loose.new"), &["has no custom form"]);
}

#[test]
fn materializes_what_its_ops_fold_to() {
    let text = "%0 = loose.answer\n\"loose.use\"(%0) : (i64) -> ()";
    let mut ir = parse(&context_of(&[Loose::DEF]), text).unwrap();
    Greedy::new(PatternSet::new()).run(ir.root(), &mut ir).unwrap();
    assert_eq!(first_op(&ir).display(&ir).to_string(), "%0 = loose.literal 42");
}

#[test]
fn names_aliases() {
    let text = r#""loose.new"() {a = #blue.hue<1>, b = #blue.hue<2>} : () -> !blue.shade"#;
    let printed = parse(&context_of(&[Loose::DEF, Blue::DEF]), text).unwrap().to_string();
    assert!(
        printed.contains("#hue1 = #blue.hue<2>\n") && printed.contains("!shade = !blue.shade\n")
    );
    assert!(printed.contains("{a = #hue, b = #hue1} : () -> !shade"));
}

#[test]
fn a_collection_gathers_one_interface_and_finds_it_for_an_op() {
    let context = context_of(&[Loose::DEF, Blue::DEF]);
    assert!(context.dialect_interfaces::<dyn UnknownOps>().is_empty());
    let ir = parse(&context, "loose.say \"hi\"").unwrap();
    let all = context.dialect_interfaces::<dyn UnknownOps>();
    assert_eq!(names(all.iter().map(|(dialect, _)| dialect)), ["loose"]);
    assert!(all.for_op(first_op(&ir), &ir).unwrap().has_syntax("loose.say"));
    assert!(all.for_op(ir.root(), &ir).is_none());
}
