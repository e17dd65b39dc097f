//! Runs `#[op]` and evaluates the format table in its expansion.

use ir_core::descriptor::FormatElement as Element;
use ir_core::{OperandField, RegionField, ResultField, SuccessorField, TypeField};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Expr, ExprLit, Lit};

use super::custom;
use super::op::RandomOp;

/// The table, or the expansion of an op that would not compile.
pub fn compile(op: &RandomOp, format: Option<&str>) -> Result<&'static [Element], String> {
    let (format, equal_segments) =
        (format.iter(), op.equal_segments.then(|| quote!(equal_segments)));
    let args = quote!(dialect = R, #(format = #format,)* #equal_segments);
    format_table(ir_macros_codegen::op(args, op.source().parse().unwrap())).map(|it| elements(&it))
}

/// The expression in `Format(..)`, or the error in an expansion.
pub fn format_table(expansion: TokenStream) -> Result<Expr, String> {
    let text = expansion.to_string();
    // The second is an assertion that a constraint is exact, which only `I32` is, and needs none.
    if let Some(at) = text.find("compile_error").or(text.find("neither parsed nor inferred")) {
        return Err(text[at..].to_owned());
    }
    Ok(syn::parse2(argument_of("Format", expansion).unwrap()).unwrap())
}

fn argument_of(callee: &str, tokens: TokenStream) -> Option<TokenStream> {
    let mut is_next = false;
    tokens.into_iter().find_map(|token| {
        let is_argument =
            std::mem::replace(&mut is_next, matches!(&token, TokenTree::Ident(it) if it == callee));
        let TokenTree::Group(group) = token else { return None };
        if is_argument { Some(group.stream()) } else { argument_of(callee, group.stream()) }
    })
}

pub fn list<T>(expr: &Expr, item: fn(&Expr) -> T) -> &'static [T] {
    match expr {
        Expr::Reference(it) => list(&it.expr, item),
        Expr::Array(it) => Vec::leak(it.elems.iter().map(item).collect()),
        _ => panic!("not a list"),
    }
}

fn elements(expr: &Expr) -> &'static [Element] {
    list(expr, element)
}

/// The last name of a path or a callee, and the arguments.
pub fn variant(expr: &Expr) -> (String, Vec<&Expr>) {
    match expr {
        Expr::Reference(it) => variant(&it.expr),
        Expr::Path(it) => (it.path.segments.last().unwrap().ident.to_string(), Vec::new()),
        Expr::Call(it) => (variant(&it.func).0, it.args.iter().collect()),
        _ => panic!("not a variant"),
    }
}

/// A number, or the one that ends a key such as `OPERAND1`.
pub fn index(expr: &Expr) -> u8 {
    match expr {
        Expr::Lit(ExprLit { lit: Lit::Int(it), .. }) => it.base10_parse().unwrap(),
        key => variant(key).0.trim_start_matches(char::is_alphabetic).parse().unwrap(),
    }
}

pub fn string(expr: &Expr) -> &'static str {
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = expr else { panic!("not a string") };
    text.value().leak()
}

fn types(expr: &Expr) -> TypeField {
    let (name, args) = variant(expr);
    match name.as_str() {
        "Operand" => OperandField(index(args[0])).into(),
        "Result" => ResultField(index(args[0])).into(),
        "Operands" => TypeField::Operands,
        _ => TypeField::Results,
    }
}

fn element(expr: &Expr) -> Element {
    let (name, args) = variant(expr);
    match (name.as_str(), &args[..]) {
        ("Literal", [text]) => Element::Literal(string(text)),
        ("Space", []) => Element::Space,
        ("NoSpace", []) => Element::NoSpace,
        ("Newline", []) => Element::Newline,
        ("Operand", [key]) => Element::Operand(OperandField(index(key))),
        ("Attr", [slot]) => Element::Attr(index(slot)),
        ("QualifiedAttr", [slot]) => Element::QualifiedAttr(index(slot)),
        ("Region", [key]) => Element::Region(RegionField(index(key))),
        ("Successor", [key]) => Element::Successor(SuccessorField(index(key))),
        ("Operands", []) => Element::Operands,
        ("Regions", []) => Element::Regions,
        ("Successors", []) => Element::Successors,
        ("Type", [of]) => Element::Type(types(of)),
        ("QualifiedType", [of]) => Element::QualifiedType(types(of)),
        ("FunctionalType", [inputs, results]) => {
            Element::FunctionalType(types(inputs), types(results))
        }
        ("AttrDict", []) => Element::AttrDict,
        ("AttrDictWithKeyword", []) => Element::AttrDictWithKeyword,
        ("PropDict", []) => Element::PropDict,
        ("Anchor", [inner]) => Element::Anchor(Box::leak(Box::new(element(inner)))),
        ("Group", [then, otherwise]) => Element::Group(elements(then), elements(otherwise)),
        ("Oilist", [clauses]) => Element::Oilist(list(clauses, elements)),
        ("Custom", [args, _, _]) => Element::Custom(elements(args), custom::parse, custom::print),
        _ => panic!("unknown element `{name}`"),
    }
}
