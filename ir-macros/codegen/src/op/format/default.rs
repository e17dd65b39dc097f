//! The format of an op that declares none: operands, successors, attributes, the types that cannot
//! be inferred, and regions.

use crate::case;
use crate::op::infer::Known;
use crate::op::model::{Arity, Field, Op, Role};

pub(super) fn text(op: &Op) -> String {
    let types = types(op);
    let regions = list(op, Role::Region);
    let touches_region = !types.starts_with('`') && regions.starts_with(['$', 'r']);
    let attrs = if touches_region { "attr-dict-with-keyword" } else { "attr-dict" };
    let parts = [&list(op, Role::Operand), &list(op, Role::Successor), attrs, &types, &regions];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn variable(field: &Field) -> String {
    format!("${}", case::plain(&field.ident))
}

/// The fields of one role. Those that may be absent go by their name, unless position tells.
fn list(op: &Op, role: Role) -> String {
    let (single, others): (Vec<_>, Vec<_>) =
        op.with_role(role).partition(|field| field.arity == Arity::Single);
    match (role, &others[..]) {
        (Role::Region, [only]) if only.arity == Arity::Optional => {}
        (_, [only]) if only.arity != Arity::Nested && !only.is_mixed() => {
            return format!("{}s", role.word());
        }
        _ => {}
    }
    let single = single.into_iter().map(variable).collect::<Vec<_>>().join(" `,` ");
    let named = others.into_iter().map(|field| {
        let (keyword, variable) = (keyword(field), variable(field));
        match role {
            _ if field.is_mixed() => format!(" `[` {variable} `]`"),
            Role::Operand => format!(" (`{keyword}` `(` {variable}^ `)`)?"),
            _ => format!(" (`{keyword}` {variable}^)?"),
        }
    });
    (single + &named.collect::<String>()).trim_start().to_owned()
}

/// A field's name as a keyword, which is ASCII and is not the one of `attr-dict-with-keyword`.
fn keyword(field: &Field) -> String {
    let name = case::plain(&field.ident);
    if name.is_ascii() && name != "attributes" {
        return name;
    }
    format!("{}{}", field.role.word(), field.index)
}

fn types(op: &Op) -> String {
    let mut known = Known::new(op, []);
    let mut needed = Vec::new();
    while let Some(&field) = known.missing().first() {
        known.add(field);
        needed.push(field);
    }
    if needed.iter().any(|field| field.arity != Arity::Single) {
        let has_results = op.with_role(Role::Result).next().is_some();
        let has_operands = op.with_role(Role::Operand).next().is_some();
        return match (has_operands, has_results) {
            (true, true) => "`:` functional-type(operands, results)",
            (true, false) => "(`:` type(operands)^)?",
            (false, _) => "(`:` type(results)^)?",
        }
        .to_owned();
    }
    let of_role = |role| {
        let fields = op.with_role(role).filter(|field| needed.contains(field));
        fields.map(|field| format!("type({})", variable(field))).collect::<Vec<_>>().join(" `,` ")
    };
    match (of_role(Role::Operand), of_role(Role::Result)) {
        (operands, results) if operands.is_empty() && results.is_empty() => String::new(),
        (operands, results) if operands.is_empty() || results.is_empty() => {
            format!("`:` {operands}{results}")
        }
        (operands, results) => format!("`:` {operands} `->` {results}"),
    }
}
