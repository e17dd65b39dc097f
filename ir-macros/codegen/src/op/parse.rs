//! Reads `#[op(..)]` and its struct into the model, leaving out what is wrong.

use darling::ast::NestedMeta;
use darling::error::Accumulator;
use darling::{Error, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Fields, ItemStruct, Meta, Type};

use super::model::{Arity, Field, FieldArgs, Op, OpArgs, Role};
use crate::args::{self, Text, Tokens, error_on};
use crate::docs::Docs;
use crate::suggest::suggest;
use crate::{case, mix_ups, wrapper};

pub(super) fn op(args: TokenStream, item: ItemStruct, errors: &mut Accumulator) -> Op {
    let args: OpArgs = args::parse_leniently(args, errors);
    if !item.generics.params.is_empty() {
        errors.push(error_on(&item.generics, "an op cannot be generic; remove the parameters"));
    }
    let mut fields: Vec<Field> = Vec::new();
    match &item.fields {
        Fields::Unnamed(tuple) => errors.push(error_on(
            tuple,
            "an op's fields need names: write `{ #[operand] input: AnyType }`",
        )),
        named => {
            for declared in named {
                let parsed = field(declared, &fields, errors);
                fields.extend(parsed);
            }
        }
    }
    for field in &mut fields {
        match field.role {
            Role::Operand | Role::Result => mix_ups::constraint(&mut field.ty, &args.core, errors),
            Role::Attr => mix_ups::kind(&mut field.ty, &args.core, errors),
            Role::Region | Role::Successor => {}
        }
    }
    let names: Vec<_> = fields.iter().map(|field| field.ident.clone()).collect();
    fields.iter_mut().filter_map(|field| field.args.ty.as_mut()).for_each(|it| it.bind(&names));
    let default_name = || Text { value: case::snake(&item.ident), span: item.ident.span() };
    Op {
        docs: Docs::of(&item.attrs),
        attrs: Docs::others(&item.attrs).cloned().collect(),
        name: args.name.clone().unwrap_or_else(default_name),
        vis: item.vis,
        ident: item.ident,
        args,
        fields,
    }
}

fn field(declared: &syn::Field, earlier: &[Field], errors: &mut Accumulator) -> Option<Field> {
    let ident = declared.ident.clone()?;
    let (role, attr) = role(declared, errors)?;
    let words = match &attr.meta {
        Meta::Path(_) => Tokens::default(),
        meta => errors.handle(darling::FromMeta::from_meta(meta)).unwrap_or_default(),
    };
    let args: FieldArgs = args::parse_leniently(suitable(role, &words, errors), errors);
    let (arity, ty) = arity(role, &declared.ty);
    Some(Field {
        docs: Docs::of(&declared.attrs),
        name: args.name.as_ref().map_or_else(|| case::plain(&ident), |name| name.value.clone()),
        index: earlier.iter().filter(|field| field.role == role).count(),
        ty: ty.clone(),
        ident,
        role,
        arity,
        args,
        words,
    })
}

/// The field's role and the attribute that gives it. A misspelled role counts as the near one.
fn role<'a>(field: &'a syn::Field, errors: &mut Accumulator) -> Option<(Role, &'a Attribute)> {
    let mut attrs = field.attrs.iter().filter(|attr| !attr.path().is_ident("doc"));
    let Some(attr) = attrs.next() else {
        let message = "say what this field is: \
            `#[operand]`, `#[result]`, `#[attr]`, `#[region]` or `#[successor]`";
        errors.push(error_on(&field.ident, message));
        return None;
    };
    if let Some(second) = attrs.next() {
        errors.push(error_on(second, "a field takes one attribute besides its doc comments"));
    }
    let word = attr.path().to_token_stream().to_string();
    let role = Role::ALL.into_iter().find(|role| role.word() == word).or_else(|| {
        let hint = suggest(&word, Role::ALL.map(Role::word));
        errors.push(error_on(attr.path(), format!("unknown kind of field `{word}`; {hint}")));
        let is_near = |role: &Role| hint.ends_with(&format!("`{}`?", role.word()));
        Role::ALL.into_iter().find(is_near)
    });
    Some((role?, attr))
}

fn arity(role: Role, ty: &Type) -> (Arity, &Type) {
    if let Some(inner) = wrapper::inside(ty, "Option") {
        return (Arity::Optional, inner);
    }
    // `Vec<i64>` is one attribute.
    match wrapper::inside(ty, "Vec").filter(|_| role != Role::Attr) {
        Some(inner) => {
            wrapper::inside(inner, "Vec").map_or((Arity::Variadic, inner), |ty| (Arity::Nested, ty))
        }
        None => (Arity::Single, wrapper::ungroup(ty)),
    }
}

fn vocabulary(role: Role) -> Vec<&'static str> {
    const TYPES: &str = "same_type same_shape same_element element_of ty exact";
    let own: &[&str] = match role {
        Role::Operand => &[TYPES, "read write overwrite free elementwise shape_only segments"],
        Role::Result => &[TYPES, "in_place_of view_of alloc print_as"],
        Role::Attr => &["default"],
        Role::Region => {
            &["single_block terminator implicit_terminator no_terminator no_arguments graph"]
        }
        Role::Successor => &["operands"],
    };
    own.iter().flat_map(|words| words.split(' ')).chain(["name"]).collect()
}

/// Those of `words` that a field of this role may have.
fn suitable(role: Role, words: &Tokens, errors: &mut Accumulator) -> TokenStream {
    let items = NestedMeta::parse_meta_list(words.0.clone()).map_err(Error::from);
    let mut items = errors.handle(items).unwrap_or_default();
    items.retain(|item| errors.handle(check_word(role, item)).is_some());
    quote!(#(#items),*)
}

fn check_word(role: Role, item: &NestedMeta) -> Result<()> {
    let NestedMeta::Meta(meta) = item else { return Ok(()) };
    let word = meta.path().to_token_stream().to_string();
    let takes = |role: &Role| vocabulary(*role).contains(&word.as_str());
    if takes(&role) {
        return Ok(());
    }
    let message = match Role::ALL.into_iter().find(takes) {
        Some(other) => format!("`{word}` belongs on {}, not on {}", other.noun(), role.noun()),
        None => format!("unknown argument `{word}`; {}", suggest(&word, vocabulary(role))),
    };
    Err(error_on(meta.path(), message))
}
