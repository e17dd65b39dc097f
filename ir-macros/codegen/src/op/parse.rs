//! Reads `#[op(..)]` and its struct into the model, leaving out what is wrong.

use std::cell::Cell;

use darling::ast::NestedMeta;
use darling::error::Accumulator;
use darling::{Error, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Fields, ItemStruct, Meta, Type, parse_quote};

use super::constant::{self, Constant};
use super::family::{self, Family};
use super::model::{Arity, Field, FieldArgs, Membership, MixedPart, Op, OpArgs, Role, Sort};
use crate::args::{self, Text, Tokens, error_on};
use crate::docs::Docs;
use crate::spans::near;
use crate::suggest::suggest;
use crate::{case, mix_ups, wrapper};

pub(super) fn op(
    sort: Sort,
    args: TokenStream,
    mut item: ItemStruct,
    errors: &mut Accumulator,
) -> Op {
    let (base, args) = family::split_base(args);
    let mut families = family::take(base.as_ref(), &mut item, errors);
    let args = constant::take_values(args, &mut families);
    let mut args: OpArgs = args::parse_leniently(args, errors);
    inherit(&mut args, &families);
    mix_ups::traits(&mut args.traits.0, errors);
    errors.handle(check_shape(sort, &item));
    let default_name = || Text { value: case::snake(&item.ident), span: item.ident.span() };
    let mut op = Op {
        sort,
        docs: Docs::of(&item.attrs),
        attrs: Docs::others(&item.attrs).cloned().collect(),
        name: args.name.clone().unwrap_or_else(default_name),
        vis: item.vis,
        ident: item.ident,
        generics: item.generics,
        args,
        fields: Vec::new(),
        constants: Vec::new(),
        declared: Vec::new(),
        families: Vec::new(),
    };
    let mut families = families.into_iter().peekable();
    if let Some(base) = families.next_if(|family| family.field.is_none()) {
        op.add_family(base, errors);
    }
    for declared in item.fields.into_iter().filter(|field| field.ident.is_some()) {
        if sort == Sort::Op && constant::is_constant(&declared) {
            let message = "only a family has `#[constant]` fields; write a `const` in an `impl`";
            errors.push(error_on(&declared.ident, message));
        } else if !family::is_group(&declared) {
            op.add_field(declared, errors);
        } else if let Some(group) = families.next_if(|family| family.field == declared.ident) {
            op.add_family(group, errors);
        }
    }
    let names: Vec<_> = op.fields.iter().map(|field| field.ident.clone()).collect();
    op.fields.iter_mut().filter_map(|field| field.args.ty.as_mut()).for_each(|it| it.bind(&names));
    op
}

fn check_shape(sort: Sort, item: &ItemStruct) -> Result<()> {
    let generics = &item.generics;
    if sort == Sort::Op && !generics.params.is_empty() {
        return Err(error_on(generics, "an op cannot be generic; remove the parameters"));
    } else if generics.type_params().count() < generics.params.len() {
        return Err(error_on(generics, "a family's generic parameters are types"));
    } else if let Fields::Unnamed(tuple) = &item.fields {
        return Err(error_on(
            tuple,
            "an op's fields need names: write `{ #[operand] input: AnyType }`",
        ));
    }
    Ok(())
}

/// Fills in the arguments that the op leaves to its family.
fn inherit(args: &mut OpArgs, families: &[Family]) {
    if let Some(format) = &mut args.format {
        family::splice_formats(format, families);
    }
    let Some(base) = families.first().filter(|family| family.field.is_none()) else { return };
    args.dialect = args.dialect.take().or_else(|| base.args.dialect.clone());
    args.hook = args.hook.take().or_else(|| base.args.hook.clone());
    if args.format.is_none() && !args.declines_format() {
        args.format = base.args.format.clone();
    }
}

impl Op {
    fn add_family(&mut self, family: Family, errors: &mut Accumulator) {
        let first = Role::ALL.map(|role| self.with_role(role).count());
        family.fields.iter().for_each(|field| self.add_field(field.clone(), errors));
        self.families.push(Membership { family, first });
    }

    fn add_field(&mut self, declared: syn::Field, errors: &mut Accumulator) {
        if constant::is_constant(&declared) {
            self.constants.extend(Constant::of(&declared, errors));
            return self.declared.push(declared);
        }
        let Some(mut field) = field(&declared, &self.fields, errors) else { return };
        self.declared.push(declared);
        let core = &self.args.core;
        // A family's own handle serves all members, whatever they give for its parameters.
        let is_generic = Cell::new(false);
        family::substitute(field.ty.to_token_stream(), &|name| {
            is_generic
                .set(is_generic.get() || self.generics.type_params().any(|it| it.ident == *name));
            None
        });
        if field.role == Role::Attr {
            mix_ups::kind(&mut field.ty, core, errors);
            if is_generic.get() {
                field.ty = parse_quote!(#core::Attr);
            }
        } else if field.has_constraint() {
            mix_ups::constraint(&mut field.ty, core, errors);
            if is_generic.get() {
                field.ty = parse_quote!(#core::AnyType);
            }
        }
        if field.role == Role::Argument && field.arity == Arity::Optional {
            errors.push(error_on(&field.ident, "an argument cannot be optional; use a `Vec`"));
            field.arity = Arity::Variadic;
        }
        if !wrapper::is_named(&field.ty, "Mixed") {
            return self.fields.push(field);
        } else if field.role != Role::Operand || field.arity != Arity::Variadic {
            let message = "constants and values mix only in `#[operand] name: Vec<Mixed>`";
            return errors.push(error_on(&field.ty, message));
        }
        let statics = statics_of(&field, self.with_role(Role::Attr).count());
        (field.ty, field.part) =
            (parse_quote!(#core::Index), Some(MixedPart::Values(statics.index)));
        self.fields.extend([field, statics]);
    }
}

/// The attribute that holds the constants of the `Vec<Mixed>` in `list`.
fn statics_of(list: &Field, index: usize) -> Field {
    let name = list.args.statics.as_ref().map(|name| name.value.clone());
    Field {
        docs: Docs::default(),
        ident: format_ident!("static_{}", list.ident, span = near(&list.ident)),
        name: name.unwrap_or_else(|| format!("static_{}", list.name)),
        role: Role::Attr,
        arity: Arity::Single,
        ty: parse_quote!(::std::vec::Vec<::core::primitive::i64>),
        index,
        args: FieldArgs::default(),
        words: Tokens::default(),
        part: Some(MixedPart::Statics),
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
        part: None,
    })
}

/// The field's role and the attribute that gives it. A misspelled role counts as the near one.
fn role<'a>(field: &'a syn::Field, errors: &mut Accumulator) -> Option<(Role, &'a Attribute)> {
    let mut attrs = field.attrs.iter().filter(|attr| !attr.path().is_ident("doc"));
    let Some(attr) = attrs.next() else {
        let message = "say what this field is: \
            `#[operand]`, `#[result]`, `#[attr]`, `#[region]`, `#[argument]`, `#[successor]` or `#[family]`";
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
    const TYPES: &str = "same_type same_shape same_element same_rank element_of ty exact";
    let own: &[&str] = match role {
        Role::Operand => &[
            TYPES,
            "indices_of dynamic_sizes_of segments statics",
            "read write overwrite free elementwise shape_only",
        ],
        Role::Result => &[TYPES, "in_place_of view_of alloc print_as"],
        Role::Attr => &["default native"],
        Role::Region => &[
            "single_block terminator implicit_terminator no_terminator no_arguments graph print_as",
        ],
        Role::Successor => &["operands"],
        Role::Argument => &["of same_type element_of ty exact print_as"],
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
