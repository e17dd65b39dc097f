//! Types with random parameters and formats.

use fastrand::Rng;
use ir_core::descriptor::{Element, ParamDef, Syntax};
use ir_core::prelude::*;
use ir_core::{DialectRegistry, Kind, Param, TypeDef};
use quote::quote;
use syn::Expr;

use super::table::{format_table, index, list, string, variant};

/// A kind of parameter, some of its attributes, and a default for it.
struct Sort {
    name: &'static str,
    instances: &'static [&'static str],
    describe: fn(&'static str) -> ParamDef,
    default: (&'static str, fn() -> Param<'static>),
}

macro_rules! sorts {
    ($($ty:ty = $default:expr, $($instance:literal)*;)*) => {&[$(Sort {
        name: stringify!($ty),
        instances: &[$($instance),*],
        describe: ParamDef::of::<$ty>,
        default: (stringify!($default), || <$ty>::to_param($default).to_static()),
    }),*]};
}

const SORTS: &[Sort] = sorts! {
    i64 = 3, "3" "-4";
    bool = true, "true" "false";
    String = "a", r#""a""# r#""""#;
    Type = Type::i1(), "i1" "() -> ()" "tensor<2xf32>";
    Attr = Attr::of::<i64>(1), "1" r#""a""# "[1]" "{a}" "i32" "@a";
    Vec<i64> = &[], "array<i64>" "array<i64: 1, 2>";
    Vec<i64> = &[1], "array<i64>" "array<i64: 1>" "array<i64: 1, 2>";
    Vec<Type> = &[], "[]" "[i1, f32]";
};

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Required,
    Optional,
    Default,
}

type Parameter = (&'static str, &'static Sort, Need);

pub fn try_type(seed: u64) -> Option<Result<(), String>> {
    let rng = &mut Rng::with_seed(seed);
    let count = rng.usize(1..=4);
    let needs = [Need::Required, Need::Required, Need::Optional, Need::Default];
    let draw = |name| (name, &SORTS[rng.usize(..SORTS.len())], needs[rng.usize(..4)]);
    let params: Vec<Parameter> = ["a", "b", "c", "d"].into_iter().take(count).map(draw).collect();
    let source = format!("struct T {{ {} }}", params.iter().map(field).collect::<String>());
    let format = (rng.u8(..6) > 0).then(|| format(&params, rng));
    let case = format!("seed {seed}: {source}\nformat = {format:?}");

    let argument = format.iter();
    let expansion =
        ir_macros_codegen::ty(quote!(dialect = R, #(format = #argument)*), source.parse().unwrap());
    let elements = match format_table(expansion) {
        Ok(table) => list(&table, element),
        Err(error) => return format.is_none().then(|| Err(format!("{case}\n{error}"))),
    };
    let rows = Vec::leak(params.iter().map(row).collect());
    let def = &*Box::leak(Box::new(TypeDef::new("fixed", "t", rows, Syntax::Format(elements))));
    let mut registry = DialectRegistry::linked().unwrap();
    registry.insert_kind(Kind::Type(def)).unwrap();
    let context = Context::with_registry(&registry).unwrap();
    Some((0..8).try_for_each(|_| {
        let mut attr = |(_, sort, need): &Parameter| match rng.choice(sort.instances) {
            Some(instance) if *need == Need::Required || rng.bool() => *instance,
            _ => "unit",
        };
        let attrs: Vec<_> =
            params.iter().map(|it| Attr::parse(&context, attr(it)).unwrap()).collect();
        let ty = def.instantiate(&attrs).unwrap();
        match Type::parse(&context, &ty.to_string()) {
            Ok(again) if again == ty => Ok(()),
            again => {
                Err(format!("{case}\n{attrs:?} as {ty} gives {:?}", again.map(Type::param_attrs)))
            }
        }
    }))
}

fn field((name, sort, need): &Parameter) -> String {
    match need {
        Need::Required => format!("{name}: {}, ", sort.name),
        Need::Optional => format!("{name}: Option<{}>, ", sort.name),
        Need::Default => format!("#[param(default = {})] {name}: {}, ", sort.default.0, sort.name),
    }
}

fn row((name, sort, need): &Parameter) -> ParamDef {
    match need {
        Need::Required => (sort.describe)(name),
        Need::Optional => (sort.describe)(name).optional(),
        Need::Default => (sort.describe)(name).with_default(sort.default.1),
    }
}

fn format(params: &[Parameter], rng: &mut Rng) -> String {
    let literal = |rng: &mut Rng| {
        rng.choice(["`,`", "`,`", "`:`", "`to`", "`by`", "`*`", "`-`", ""]).unwrap()
    };
    let (mut parts, mut members) = (Vec::new(), Vec::new());
    let whole = rng.u8(..5) == 0;
    for (name, _, need) in params.iter().filter(|_| !whole) {
        let it = if rng.u8(..6) == 0 { format!("qualified(${name})") } else { format!("${name}") };
        let (open, other) = (literal(rng), literal(rng));
        match rng.u8(..if *need == Need::Required { 4 } else { 8 }) {
            0 => members.push(it),
            1 => parts.push(format!("`[` {it} `]`")),
            2 | 3 => parts.push(it),
            4 => parts.push(format!("({open} {it}^):({other} `none`)?")),
            _ => parts.push(format!("({open} {it}^)?")),
        }
    }
    let directive = match members.is_empty() {
        _ if whole => rng.choice(["params", "struct(params)"]).map(String::from),
        true => None,
        false => Some(format!("struct({})", members.join(", "))),
    };
    parts.extend(
        directive
            .map(|it| if rng.u8(..4) == 0 { format!("({} {it}^)?", literal(rng)) } else { it }),
    );
    rng.shuffle(&mut parts);
    let parts: Vec<_> = parts.iter().map(|part| format!("{part} {}", literal(rng))).collect();
    format!("`<` {} `>`", parts.join(" "))
}

fn element(expr: &Expr) -> Element {
    let (name, args) = variant(expr);
    match (name.as_str(), &args[..]) {
        ("Literal", [text]) => Element::Literal(string(text)),
        ("Param", [at]) => Element::Param(index(at)),
        ("Qualified", [at]) => Element::Qualified(index(at)),
        ("Params", [members]) => Element::Params(list(members, element)),
        ("Struct", [members]) => Element::Struct(list(members, element)),
        ("Anchor", [inner]) => Element::Anchor(Box::leak(Box::new(element(inner)))),
        ("Group", [then, otherwise]) => {
            Element::Group(list(then, element), list(otherwise, element))
        }
        _ => panic!("unknown element `{name}`"),
    }
}
