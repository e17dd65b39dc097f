//! A type or attribute with parameters, as its author declared it.

use darling::FromMeta;
use darling::error::Accumulator;
use darling::util::Flag;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Fields, Ident, ItemStruct, Path, Type, Visibility};

use super::Sort;
use crate::args::{self, Code, Text, error_on};
use crate::crate_path::CratePath;
use crate::docs::Docs;
use crate::suggest::suggest;
use crate::{case, mix_ups, wrapper};

pub(super) struct Definition {
    pub sort: Sort,
    pub docs: Docs,
    /// The struct's attributes other than doc comments.
    pub attrs: Vec<Attribute>,
    pub vis: Visibility,
    pub ident: Ident,
    /// The name without the dialect's prefix.
    pub name: Text,
    pub args: Args,
    pub params: Vec<Param>,
}

/// The arguments of `#[ty(..)]`, and of `#[attribute(..)]` on a struct.
#[derive(Default, FromMeta)]
pub(super) struct Args {
    pub dialect: Option<Path>,
    pub name: Option<Text>,
    pub summary: Option<Text>,
    pub format: Option<Text>,
    pub custom_syntax: Flag,
    pub verify: Option<Code>,
    pub alias: Option<Code>,
    #[darling(rename = "crate")]
    pub core: CratePath,
}

pub(super) struct Param {
    pub docs: Docs,
    pub ident: Ident,
    /// Its name in the IR.
    pub name: String,
    /// Its kind, without the `Option` that makes it optional.
    pub ty: Type,
    pub is_optional: bool,
    pub index: usize,
    pub args: ParamArgs,
}

/// The arguments of `#[param(..)]`.
#[derive(Default, FromMeta)]
pub(super) struct ParamArgs {
    pub name: Option<Text>,
    pub default: Option<Code>,
    pub self_type: Flag,
    pub recursive: Flag,
}

impl Definition {
    /// Reads the macro's input, leaving out what is wrong.
    pub fn parse(
        sort: Sort,
        args: TokenStream,
        item: ItemStruct,
        errors: &mut Accumulator,
    ) -> Self {
        let args: Args = args::parse_leniently(args, errors);
        if !item.generics.params.is_empty() {
            let message = format!("{} cannot be generic; remove the parameters", sort.noun());
            errors.push(error_on(&item.generics, message));
        }
        if let Fields::Unnamed(tuple) = &item.fields {
            errors.push(error_on(tuple, "parameters need names: write `{ width: u32 }`"));
        }
        let fields = item.fields.iter().enumerate();
        let mut params: Vec<_> =
            fields.filter_map(|(index, it)| Param::parse(index, it, errors)).collect();
        params.iter_mut().for_each(|param| mix_ups::kind(&mut param.ty, &args.core, errors));
        Self {
            sort,
            docs: Docs::of(&item.attrs),
            attrs: Docs::others(&item.attrs).cloned().collect(),
            name: args.name.clone().unwrap_or_else(|| sort.default_name(&item.ident)),
            params,
            vis: item.vis,
            ident: item.ident,
            args,
        }
    }

    /// The parameter that goes by `name` in Rust or in the IR, or else the message that says so.
    pub fn find(&self, name: &str) -> Result<&Param, String> {
        let by_ident = self.params.iter().find(|param| case::plain(&param.ident) == name);
        by_ident.or_else(|| self.params.iter().find(|param| param.name == name)).ok_or_else(|| {
            let hint = suggest(name, self.params.iter().map(|param| case::plain(&param.ident)));
            format!("`{}` has no parameter `{name}`; {hint}", self.ident)
        })
    }

    /// The parameters that a format gives: all but the type of a typed attribute.
    pub fn written(&self) -> impl Iterator<Item = &Param> + Clone {
        self.params.iter().filter(|param| !param.args.self_type.is_present())
    }
}

impl Param {
    fn parse(index: usize, field: &syn::Field, errors: &mut Accumulator) -> Option<Self> {
        let ident = field.ident.clone()?;
        let args: ParamArgs = args::parse_member("param", &field.attrs, errors);
        let optional = wrapper::inside(&field.ty, "Option");
        Some(Self {
            docs: Docs::of(&field.attrs),
            name: args.name.as_ref().map_or_else(|| case::plain(&ident), |it| it.value.clone()),
            ty: optional.unwrap_or(wrapper::ungroup(&field.ty)).clone(),
            is_optional: optional.is_some(),
            ident,
            index,
            args,
        })
    }

    /// Whether the text may leave it out.
    pub fn may_be_absent(&self) -> bool {
        self.is_optional || self.args.default.is_some()
    }

    /// Whether it is written as its elements, with commas and no brackets.
    pub fn is_list(&self) -> bool {
        wrapper::is_named(&self.ty, "Vec") || wrapper::is_named(&self.ty, "Array")
    }

    /// `name: Type`, for the docs.
    pub fn declaration(&self) -> String {
        let ty = crate::docs::source_text(&self.ty.to_token_stream());
        let ty = if self.is_optional { format!("Option<{ty}>") } else { ty };
        format!("{}: {ty}", case::plain(&self.ident))
    }
}

impl PartialEq for Param {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}
