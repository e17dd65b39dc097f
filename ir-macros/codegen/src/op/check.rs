//! The rules of an op's declaration, apart from its format. Each rule is one function.

use darling::Result;
use darling::error::Accumulator;
use syn::Ident;
use syn::spanned::Spanned;

use super::model::{Arity, Field, Op, Role, Sort};
use crate::args::{Text, error_at, error_on};
use crate::checks::{at_most_one, has_dialect, place};
use crate::{case, wrapper};

pub(super) fn op(op: &Op, errors: &mut Accumulator) {
    if op.sort == Sort::Op {
        errors.handle(has_dialect("op", op.args.dialect.as_ref()));
    }
    for rule in [
        valid_name,
        one_base,
        one_syntax,
        segments_can_be_equal,
        constant_does_not_fold,
        fits_tables,
        super::constant::all_have_values,
    ] {
        errors.handle(rule(op));
    }
    let field_rules = [
        unique_name,
        arity_suits_role,
        type_suits_role,
        segments_are_named,
        last_if_variadic,
        relations_resolve,
        argument_has_a_place,
        access_is_consistent,
        alias_is_consistent,
        terminator_is_consistent,
        forwards_operands,
    ];
    for field in &op.fields {
        // A field's later rules assume its earlier ones.
        errors.handle(field_rules.iter().try_for_each(|rule| rule(op, field)));
    }
}

fn valid_name(op: &Op) -> Result<()> {
    if op.sort == Sort::Family {
        let error = |name: &Text| error_at(name.span, "each op of a family has its own `name`");
        return op.args.name.as_ref().map(error).map_or(Ok(()), Err);
    }
    let name = &op.name.value;
    let is_valid = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    if name.is_empty() || !name.chars().all(is_valid) {
        let message =
            format!("`{name}` cannot be an op's name; use letters, digits, `_`, `$` and `.`");
        return Err(error_at(op.name.span, message));
    }
    Ok(())
}

fn one_base(op: &Op) -> Result<()> {
    let message = "`family = ..` names one family; give another a field: `#[family] name: Other`";
    op.args.family.as_ref().map_or(Ok(()), |second| Err(error_on(second, message)))
}

fn constant_does_not_fold(op: &Op) -> Result<()> {
    match &op.args.fold {
        Some(fold) if op.all_traits().any(|it| wrapper::is_named(it, "ConstantLike")) => {
            Err(error_on(
                fold,
                "a `ConstantLike` op is never folded: its value is its first attribute; remove `fold`",
            ))
        }
        _ => Ok(()),
    }
}

fn one_syntax(op: &Op) -> Result<()> {
    let format = op.args.format.as_ref().map(|format| format.span);
    at_most_one(&[
        ("format", format),
        ("custom_syntax", place(op.args.custom_syntax)),
        ("generic_syntax", place(op.args.generic_syntax)),
    ])
}

fn segments_can_be_equal(op: &Op) -> Result<()> {
    let needed = [Role::Operand, Role::Result].iter().any(|role| op.variable(*role).count() > 1);
    match place(op.args.equal_segments) {
        Some(span) if !needed => Err(error_at(
            span,
            "`equal_segments` needs several optional or variadic operands, or such results; remove it",
        )),
        _ => Ok(()),
    }
}

/// The descriptor counts fields in a byte, and each may bring an attribute for its segments.
fn fits_tables(op: &Op) -> Result<()> {
    match op.fields.get(127) {
        Some(field) => Err(error_on(&field.ident, "an op has at most 127 fields; use a `Vec`")),
        None => Ok(()),
    }
}

pub(super) fn unique_name(op: &Op, field: &Field) -> Result<()> {
    let rust = case::plain(&field.ident);
    let rename = format!("call the field something else and add `name = \"{rust}\"`");
    if rust == "build" {
        return Err(error_on(&field.ident, format!("`build` is the op's builder; {rename}")));
    }
    if let Some(owner) = rust.strip_prefix("set_").and_then(|rest| op.find(rest)) {
        let message = format!("`{rust}` is the setter of `{}`; {rename}", owner.ident);
        return Err(error_on(&field.ident, message));
    }
    let name = field.args.name.as_ref();
    if let Some(name) = name.filter(|name| name.value.is_empty()) {
        return Err(error_at(name.span, "a field's name cannot be empty"));
    }
    let mut earlier = op.fields.iter().take_while(|other| *other != field);
    match earlier.find(|other| other.ident == field.ident || other.name == field.name) {
        Some(other) if other.ident == field.ident => {
            Err(error_on(&field.ident, format!("there is already a field `{rust}`; rename one")))
        }
        Some(other) => Err(error_at(
            name.map_or(field.span(), |name| name.span),
            format!("`{}` is already called `{}` in the IR; rename one", other.ident, field.name),
        )),
        None => Ok(()),
    }
}

fn arity_suits_role(_: &Op, field: &Field) -> Result<()> {
    let wraps = |wrapper| wrapper::inside(&field.ty, wrapper).is_some();
    if field.arity == Arity::Nested && field.role != Role::Operand {
        return Err(error_on(&field.ident, "only operands can be `Vec<Vec<_>>`; use one `Vec`"));
    }
    if let Some(name) = field.args.statics.as_ref().filter(|_| !field.is_mixed()) {
        return Err(error_at(name.span, "only a `Vec<Mixed>` has `statics`; remove this"));
    }
    if wraps("Option") || (wraps("Vec") && field.role != Role::Attr) {
        let message = "a field is `T`, `Option<T>` or `Vec<T>`; a `Vec` may already be empty";
        return Err(error_on(&field.ty, message));
    }
    if field.is_unit() && (field.arity == Arity::Optional || field.args.default.is_some()) {
        let message = "`Unit` is already optional and absent by default; write plain `Unit`";
        return Err(error_on(&field.ty, message));
    }
    Ok(())
}

fn type_suits_role(_: &Op, field: &Field) -> Result<()> {
    if field.has_fitting_type() {
        return Ok(());
    }
    let expected = if field.role == Role::Region { "Region" } else { "Block" };
    let noun = field.role.noun();
    let message = format!("{noun} is a `{expected}`, `Option<{expected}>` or `Vec<{expected}>`");
    Err(error_on(&field.ty, message))
}

fn segments_are_named(op: &Op, field: &Field) -> Result<()> {
    match (&field.args.segments, field.arity == Arity::Nested) {
        (None, true) => Err(error_on(
            &field.ident,
            format!(
                "name the attribute for the inner lengths: `segments = \"{}_segments\"`",
                field.name
            ),
        )),
        (Some(name), false) => {
            Err(error_at(name.span, "only a `Vec<Vec<_>>` has segments of its own; remove this"))
        }
        (Some(name), true) if op.fields.iter().any(|other| other.name == name.value) => {
            Err(error_at(name.span, "`segments` declares this attribute; remove the field for it"))
        }
        _ => Ok(()),
    }
}

/// No attribute records how regions and successors divide among their fields.
fn last_if_variadic(op: &Op, field: &Field) -> Result<()> {
    let varies = match field.role {
        Role::Region => field.arity == Arity::Variadic,
        Role::Successor => field.arity != Arity::Single,
        _ => false,
    };
    if varies && op.with_role(field.role).last() != Some(field) {
        let word = field.role.word();
        return Err(error_on(&field.ident, format!("only the last {word} can vary in number")));
    }
    Ok(())
}

fn relations_resolve(op: &Op, field: &Field) -> Result<()> {
    for (word, ident) in field.relations() {
        let other = other_field(op, field, ident)?;
        if other.role == Role::Argument {
            let message = format!("`{ident}` is an argument; put the relation on `{ident}` itself");
            return Err(error_on(ident, message));
        }
        if !other.is_value() && other.role != Role::Attr {
            let noun = other.role.noun();
            return Err(error_on(ident, format!("`{ident}` is {noun}, which has no type")));
        }
        if other.role == Role::Attr
            && (word != "same_type" || other.arity != Arity::Single || !field.is_value())
        {
            let message = format!(
                "only `same_type` takes an attribute, and no optional one; \
                 compute the type with `ty = function({ident})`"
            );
            return Err(error_on(ident, message));
        }
        if word.ends_with("s_of") && !matches!(field.arity, Arity::Variadic | Arity::Optional) {
            return Err(error_on(
                ident,
                format!("`{word}` is for a list; make `{}` a `Vec`", field.ident),
            ));
        }
        if field.arity < Arity::Variadic && other.arity >= Arity::Variadic {
            let (name, arity) = (&field.ident, field.arity.word());
            let message = format!(
                "`{name}` is {arity} and `{ident}` is variadic; put `{word} = {name}` on `{ident}`, \
                 or compute the type with `ty = function({ident})`"
            );
            return Err(error_on(ident, message));
        }
    }
    for ident in field.args.ty.iter().flat_map(|function| &function.inputs) {
        let other = other_field(op, field, ident)?;
        if !other.is_value() && other.role != Role::Attr {
            let message =
                format!("`ty` takes operands, results and attributes; `{ident}` is neither");
            return Err(error_on(ident, message));
        }
    }
    Ok(())
}

fn argument_has_a_place(op: &Op, field: &Field) -> Result<()> {
    let (args, name) = (&field.args, &field.ident);
    if field.role != Role::Argument {
        return Ok(());
    }
    at_most_one(&[
        ("same_type", args.same_type.as_ref().map(Ident::span)),
        ("element_of", args.element_of.as_ref().map(Ident::span)),
        ("ty", args.ty.as_ref().map(|it| it.expr.span())),
    ])?;
    let region = match &args.of {
        Some(ident) => op.resolve(ident)?,
        None if let [only] = op.with_role(Role::Region).collect::<Vec<_>>()[..] => only,
        None => return Err(error_on(name, "say which region has this argument: `of = body`")),
    };
    if region.role != Role::Region || region.arity == Arity::Variadic {
        let message = format!("`{}` is not a single region", region.ident);
        return Err(error_on(args.of.as_ref().unwrap_or(name), message));
    }
    let takes_the_rest = |field: &&Field| {
        let source = field.relations().find_map(|(_, ident)| op.field(ident));
        field.arity == Arity::Variadic && source.is_none_or(|it| it.arity == Arity::Single)
    };
    match op.arguments_of(region).find(takes_the_rest) {
        Some(first) if first != field && takes_the_rest(&field) => Err(error_on(
            name,
            format!(
                "nothing tells where `{}` ends and `{name}` starts; relate one of them to a list \
                 of operands with `same_type = ..`",
                first.ident
            ),
        )),
        _ => Ok(()),
    }
}

fn access_is_consistent(_: &Op, field: &Field) -> Result<()> {
    let args = &field.args;
    let write = ("write", place(args.write));
    let overwrite = ("overwrite", place(args.overwrite));
    let free = ("free", place(args.free));
    let shape_only = ("shape_only", place(args.shape_only));
    at_most_one(&[write, overwrite, free, shape_only])?;
    at_most_one(&[("read", place(args.read)), shape_only])?;
    match place(args.elementwise) {
        Some(span) if !args.read.is_present() && !field.is_written() => Err(error_at(
            span,
            "`elementwise` says how an operand is accessed; add `read`, `write` or `overwrite`",
        )),
        _ => Ok(()),
    }
}

fn alias_is_consistent(op: &Op, field: &Field) -> Result<()> {
    let args = &field.args;
    at_most_one(&[
        ("in_place_of", args.in_place_of.as_ref().map(Ident::span)),
        ("view_of", args.view_of.as_ref().map(Ident::span)),
        ("alloc", place(args.alloc)),
    ])?;
    let Some(ident) = args.in_place_of.as_ref().or(args.view_of.as_ref()) else { return Ok(()) };
    let source = operand(op, ident)?;
    let fail = |message: String| Err(error_on(ident, message));
    if source.args.free.is_present() || source.args.shape_only.is_present() {
        let word = if source.args.free.is_present() { "free" } else { "shape_only" };
        return fail(format!("`{ident}` is `{word}`, so no result can share its buffer"));
    }
    if args.view_of.is_some() {
        return Ok(());
    }
    if !source.is_written() {
        return fail(format!(
            "`{ident}` is never written; mark it `write` or `overwrite`, or say `view_of = {ident}`"
        ));
    }
    if field.arity < source.arity.min(Arity::Variadic) {
        let wrapper = if source.arity == Arity::Optional { "Option" } else { "Vec" };
        return fail(format!(
            "there is one result for each tensor in `{ident}`; make `{}` a `{wrapper}<_>`",
            field.ident
        ));
    }
    match earlier_claim(op, field, |other| other.args.in_place_of.as_ref()) {
        Some(other) => {
            fail(format!("`{}` is already in place of `{ident}`; remove one", other.ident))
        }
        None => Ok(()),
    }
}

fn terminator_is_consistent(_: &Op, field: &Field) -> Result<()> {
    let args = &field.args;
    at_most_one(&[
        ("terminator", args.terminator.as_ref().map(Spanned::span)),
        ("implicit_terminator", args.implicit_terminator.as_ref().map(Spanned::span)),
        ("no_terminator", place(args.no_terminator)),
    ])
}

fn forwards_operands(op: &Op, field: &Field) -> Result<()> {
    let Some(ident) = &field.args.operands else { return Ok(()) };
    let is_nested = operand(op, ident)?.arity == Arity::Nested;
    if is_nested != (field.arity == Arity::Variadic) {
        let needed = if is_nested { "Vec<_>" } else { "Vec<Vec<_>>" };
        let message = format!("each block takes one list of operands; make `{ident}` a `{needed}`");
        return Err(error_on(ident, message));
    }
    match earlier_claim(op, field, |other| other.args.operands.as_ref()) {
        Some(other) => Err(error_on(
            ident,
            format!("`{ident}` already goes to `{}`; add a field", other.ident),
        )),
        None => Ok(()),
    }
}

/// An earlier field whose `claim` names the same field as this one's.
fn earlier_claim<'a>(
    op: &'a Op,
    field: &Field,
    claim: fn(&Field) -> Option<&Ident>,
) -> Option<&'a Field> {
    op.fields.iter().take_while(|other| *other != field).find(|other| claim(other) == claim(field))
}

fn other_field<'a>(op: &'a Op, field: &Field, ident: &Ident) -> Result<&'a Field> {
    let other = op.resolve(ident)?;
    if other == field {
        return Err(error_on(ident, format!("`{ident}` is related to itself; name another field")));
    }
    Ok(other)
}

fn operand<'a>(op: &'a Op, ident: &Ident) -> Result<&'a Field> {
    let field = op.resolve(ident)?;
    if field.role != Role::Operand {
        return Err(error_on(
            ident,
            format!("`{ident}` is {}; name an operand", field.role.noun()),
        ));
    }
    Ok(field)
}
