//! The `#[constant]` fields of a family: Rust values that each member gives among its arguments.

use darling::ast::NestedMeta;
use darling::error::Accumulator;
use darling::{FromMeta, Result};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, Meta, MetaNameValue, Type, parse_quote};

use super::family::Family;
use super::model::{Op, Sort};
use crate::args::{self, Code, error_on};
use crate::docs::Docs;

pub(super) struct Constant {
    pub docs: Docs,
    pub ident: Ident,
    pub ty: Type,
    /// For a family, what its members have unless they give their own.
    pub value: Option<Code>,
}

#[derive(Default, FromMeta)]
struct Args {
    default: Option<Code>,
}

pub(super) fn is_constant(field: &syn::Field) -> bool {
    field.attrs.iter().any(|attr| attr.path().is_ident("constant"))
}

/// Takes the arguments that are named after constants of `families`, and makes each the default of
/// its field. So a value that a family gives travels on to its own members.
pub(super) fn take_values(args: TokenStream, families: &mut [Family]) -> TokenStream {
    let Ok(mut items) = NestedMeta::parse_meta_list(args.clone()) else { return args };
    let fields = families.iter_mut().flat_map(|family| &mut family.fields);
    for field in fields.filter(|field| is_constant(field)) {
        let is_for_field = |item: &mut NestedMeta| matches!(item, NestedMeta::Meta(Meta::NameValue(it)) if it.path.get_ident() == field.ident.as_ref());
        let given = items.extract_if(.., is_for_field).next();
        if let Some(NestedMeta::Meta(Meta::NameValue(MetaNameValue { value, .. }))) = given {
            field.attrs.retain(|attr| !attr.path().is_ident("constant"));
            field.attrs.push(parse_quote!(#[constant(default = #value)]));
        }
    }
    quote!(#(#items),*)
}

impl Constant {
    pub fn of(field: &syn::Field, errors: &mut Accumulator) -> Option<Self> {
        let mut attrs = field.attrs.clone();
        attrs.retain(|attr| !matches!(&attr.meta, Meta::Path(path) if path.is_ident("constant")));
        let Args { default } = args::parse_member("constant", &attrs, errors);
        let (docs, ident) = (Docs::of(&field.attrs), field.ident.clone()?);
        Some(Self { docs, ident, ty: field.ty.clone(), value: default })
    }
}

pub(super) fn all_have_values(op: &Op) -> Result<()> {
    match op.constants.iter().find(|constant| constant.value.is_none()) {
        Some(Constant { ident, .. }) if op.sort == Sort::Op => {
            let message =
                format!("its family has the constant `{ident}`; add `{ident} = ..` to `#[op]`");
            Err(error_on(&op.ident, message))
        }
        _ => Ok(()),
    }
}
