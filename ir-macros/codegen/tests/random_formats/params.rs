//! Types and attributes with random parameters and formats, alone and in the format of an op.

use ir_core::descriptor::{Def, Element, FormatElement, OpDecl, OpForm, ParamDef, Parametric};
use ir_core::descriptor::{Syntax, ValueDef};
use ir_core::prelude::*;
use ir_core::{DialectRegistry, Param};
use quote::quote;
use syn::Expr;

use super::dice::Dice;
use super::format::{decorate, literal};
use super::kinds::{KINDS, Kind};
use super::round_trip::{Tally, check, context_with, parse};
use super::table::{format_table, index, list, string, variant};

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Optional,
    Default,
}

type Parameter = (&'static str, &'static Kind, Need);

/// Draws a type, an attribute or a typed attribute with its format, and reads some instances back.
pub fn of_symbol(dice: &mut Dice) -> Result<Tally, String> {
    let (sort, count) = (dice.below(3), 1 + dice.below(4));
    let needs = [Need::Required, Need::Required, Need::Optional, Need::Default];
    let draw = |name| (name, dice.pick(KINDS), *dice.pick(&needs));
    let params: Vec<Parameter> = ["a", "b", "by", "to"].into_iter().take(count).map(draw).collect();
    let self_type = if sort == 2 { "#[param(self_type)] ty: Type" } else { "" };
    let source =
        format!("struct T {{ {} {self_type} }}", params.iter().map(field).collect::<String>());
    let format = (!dice.one_in(6)).then(|| format(&params, dice));
    let case = format!("sort {sort}: {source}\nformat = {format:?}");

    let (argument, expand) =
        (format.iter(), [ir_macros_codegen::ty, ir_macros_codegen::attribute][sort.min(1)]);
    let syntax = match format_table(expand(
        quote!(dialect = R, #(format = #argument)*),
        source.parse().unwrap(),
    )) {
        Ok(table) => list(&table, element),
        Err(error) if format.is_none() => return Err(format!("{case}\n{error}")),
        Err(_) => return Ok(Tally::default()),
    };
    let self_type = (sort == 2).then(|| ParamDef::of::<Type>("ty"));
    let rows = &*Vec::leak(params.iter().map(row).chain(self_type).collect());
    let tally = if sort == 0 {
        let def = &*Box::leak(Box::new(Def::new("r", "t", rows, Syntax::Format(syntax))));
        let context = context_for(ir_core::Kind::Type(def), dice);
        instances(&context, def, &params, dice, Type::parse, |ty| {
            format!(r#"%r = "r.op"() {{u.type = tuple<{ty}, {ty}>}} : () -> {ty}"#)
        })
    } else {
        let def = Def::new("r", "t", rows, Syntax::Format(syntax));
        let def = &*Box::leak(Box::new(if sort == 2 { def.with_type_param(count) } else { def }));
        let context = context_for(ir_core::Kind::Attr(def), dice);
        instances(&context, def, &params, dice, Attr::parse, |attr| {
            format!(r#"%r = "r.op"() {{u.attr = [{attr}, {attr}]}} : () -> i1"#)
        })
    };
    tally.map_err(|problem| format!("{case}\n{problem}"))
}

/// A context with `kind`, and with an op whose format has a literal after its result's type.
fn context_for(kind: ir_core::Kind, dice: &mut Dice) -> Context {
    let mut result = ValueDef::of::<AnyType>("result");
    if let ir_core::Kind::Type(def) = kind {
        result.kind = Some(def);
    }
    let field = ResultField(0).into();
    let ty = *dice.pick(&[FormatElement::Type(field), FormatElement::QualifiedType(field)]);
    let after = FormatElement::Literal(literal(dice).leak().trim_matches('`'));
    let syntax = OpForm::Format(
        vec![FormatElement::AttrDict, FormatElement::Literal("of"), ty, after].leak(),
    );
    let decl = OpDecl { results: vec![result].leak(), syntax, ..OpDecl::EMPTY };
    let context = context_with(|dialect| dialect.declared_op("op", decl).map(drop));
    let mut registry = DialectRegistry::new();
    registry.insert_kind(kind).unwrap();
    context.append(&registry).unwrap();
    context
}

fn instances<H: Parametric>(
    context: &Context,
    def: &'static Def<H>,
    params: &[Parameter],
    dice: &mut Dice,
    read: fn(&Context, &str) -> Result<H>,
    in_op: fn(&str) -> String,
) -> Result<Tally, String> {
    let mut tally = Tally::default();
    for _ in 0..6 {
        let entry = |(name, kind, need): &Parameter| {
            // Each reading of a distinct attribute makes another one.
            let value = dice.pick(kind.instances).replace("distinct[0]<1>", "2");
            let value = if value == "unit" && kind.name != "Attr" && dice.one_in(2) {
                "false"
            } else {
                &value
            };
            (*need == Need::Required || dice.one_in(2)).then(|| format!("{name} = {value}"))
        };
        let mut entries: Vec<_> = params.iter().filter_map(entry).collect();
        if def.params.len() > params.len() {
            entries.push(format!("ty = {}", dice.pick(&["none", "i8"])));
        }
        let generic = format!("{}r<\"t\" {{{}}}>", H::SIGIL, entries.join(", "));
        // A `String` refuses what it cannot hold.
        let Ok(instance) = read(context, &generic) else { continue };
        let text = instance.to_string();
        if read(context, &text).ok() != Some(instance) {
            return Err(format!("{generic} is printed as {text}"));
        }
        let ir = parse(context, &in_op(&generic)).map_err(|error| format!("{generic}: {error}"))?;
        let again = parse(context, &check(&ir, dice)?).unwrap();
        let [own, read] = [&ir, &again].map(|ir| {
            let op = ir.root().walk(ir).last().unwrap();
            (op.discardable_attrs(ir), op.results(ir)[0].ty(ir))
        });
        if own != read {
            return Err(format!("{generic} changes in\n{ir}"));
        }
        *if text.contains("r<\"t\"") {
            &mut tally.in_generic_form
        } else {
            &mut tally.in_custom_form
        } += 1;
    }
    Ok(tally)
}

fn field((name, kind, need): &Parameter) -> String {
    match need {
        Need::Required => format!("{name}: {}, ", kind.name),
        Need::Optional => format!("{name}: Option<{}>, ", kind.name),
        Need::Default => format!("#[param(default = {})] {name}: {}, ", kind.default, kind.name),
    }
}

fn row((name, kind, need): &Parameter) -> ParamDef {
    match need {
        Need::Required => (kind.param)(name),
        Need::Optional => (kind.param)(name).optional(),
        Need::Default => (kind.param)(name).with_default(kind.default_param),
    }
}

fn format(params: &[Parameter], dice: &mut Dice) -> String {
    let (mut parts, mut members) = (Vec::<(String, bool)>::new(), Vec::new());
    let is_whole = dice.one_in(5);
    for &(name, kind, need) in params.iter().filter(|_| !is_whole) {
        let it = match dice.below(6) {
            4 => format!("qualified(${name})"),
            5 if kind.name == "i64" => format!("custom<Sized>(${name})"),
            _ => format!("${name}"),
        };
        let is_optional = need != Need::Required;
        let choice = dice.below(if is_optional { 9 } else { 4 });
        let [open, other] = [(); 2].map(|()| literal(dice));
        let beside = parts.pop_if(|part| part.1 && choice > 3 && dice.one_in(3));
        let beside = beside.map_or(String::new(), |part| decorate(&part.0, dice));
        let part = match choice {
            0 | 1 => it,
            2 => format!("`[` {it} `]`"),
            3 => {
                members.push(it);
                continue;
            }
            4 => format!("({it}^ {beside})?"),
            5 => format!("({open} {it}^):({other} {beside})?"),
            6 => format!("({open} {beside}):({other} {it}^)?"),
            _ => format!("({open} {it}^ {beside})?"),
        };
        parts.push((part, is_optional));
    }
    let directive = match members.is_empty() {
        _ if is_whole => Some(dice.pick(&["params", "struct(params)"]).to_string()),
        true => None,
        false => Some(format!("struct({})", members.join(", "))),
    };
    let mut parts: Vec<_> = parts.into_iter().map(|part| part.0).collect();
    parts.extend(
        directive.map(|it| if dice.one_in(4) { format!("({} {it}^)?", literal(dice)) } else { it }),
    );
    dice.shuffle(&mut parts);
    let mut parts: Vec<_> = parts.iter().map(|part| decorate(part, dice)).collect();
    if !dice.one_in(4) {
        parts.insert(
            if dice.one_in(4) { dice.below(parts.len()) } else { parts.len() },
            "`>`".into(),
        );
        parts.insert(0, "`<`".into());
    }
    parts.join(" ")
}

/// `custom<Sized>` for the parameter at `AT`, which is written as a dimension: `4x`.
const fn sized<const AT: u8>() -> Element {
    Element::Custom(
        &[AT],
        |p, params| {
            if let Some(size) = p.optional_dimension()? {
                params[usize::from(AT)] = Param::Int(size);
                p.expect_x()?;
            }
            Ok(())
        },
        |p, params| {
            if let Param::Int(size) = params[usize::from(AT)] {
                write!(p, "{size}x");
            }
        },
    )
}

fn element(expr: &Expr) -> Element {
    let (name, args) = variant(expr);
    match (name.as_str(), &args[..]) {
        ("Literal", [text]) => Element::Literal(string(text)),
        ("Space", []) => Element::Space,
        ("NoSpace", []) => Element::NoSpace,
        ("Newline", []) => Element::Newline,
        ("Param", [at]) => Element::Param(index(at)),
        ("Qualified", [at]) => Element::Qualified(index(at)),
        ("Params", [members]) => Element::Params(list(members, element)),
        ("Struct", [members]) => Element::Struct(list(members, element)),
        ("Anchor", [inner]) => Element::Anchor(Box::leak(Box::new(element(inner)))),
        ("Group", [then, otherwise]) => {
            Element::Group(list(then, element), list(otherwise, element))
        }
        ("Custom", [params, _, _]) => [sized::<0>(), sized::<1>(), sized::<2>(), sized::<3>()]
            [usize::from(list(params, index)[0])],
        _ => panic!("unknown element `{name}`"),
    }
}
