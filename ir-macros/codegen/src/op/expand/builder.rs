//! `build`, which takes what an op must have, and the builder that takes the rest.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

use super::Generator;
use crate::case;
use crate::docs::doc;
use crate::op::infer::Known;
use crate::op::model::{Arity, Field, MixedPart, Role};

/// How a field is passed to a builder or setter.
pub(super) struct Input {
    pub generics: Option<TokenStream>,
    pub ty: TokenStream,
    /// The parameter as the library takes it.
    pub argument: TokenStream,
}

impl<'a> Generator<'a> {
    /// The function `build`, and the builder with its impls.
    pub(super) fn builder(&self) -> (TokenStream, TokenStream) {
        let (core, vis, op, builder) =
            (self.core, &self.op.vis, &self.op.ident, self.builder_name());
        let (optional, required) = self.given();
        let methods = optional.iter().map(|field| self.builder_method(field));
        let docs = doc(&format!("A [`struct@{op}`] that has yet to be created."));
        if optional.is_empty() {
            let alias = quote!(#docs #vis type #builder = #core::descriptor::PlainBuilder<#op>;);
            return (self.build(&required, quote!(#core::descriptor::PlainBuilder::new)), alias);
        }
        let items = quote! {
            #docs
            #[must_use = "pass it to `create`"]
            #vis struct #builder(#core::descriptor::Draft);

            #[allow(dead_code)]
            impl #builder {
                #(#methods)*
            }

            impl #core::descriptor::Builder for #builder {
                type Op = #op;

                #[inline]
                fn draft(self) -> #core::descriptor::Draft {
                    self.0
                }
            }
        };
        (self.build(&required, quote!(#builder)), items)
    }

    /// The fields that a builder takes: all but inferred results and regions of fixed number. First
    /// come those that are optional, then the others.
    pub(super) fn given(&self) -> (Vec<&'a Field>, Vec<&'a Field>) {
        let mut known = Known::new(self.op, self.op.with_role(Role::Operand));
        for field in self.format.iter().flat_map(|format| &format.exact) {
            known.assume_exact(field);
        }
        let mut results = Vec::new();
        while let Some(&field) = known.missing().first() {
            known.add(field);
            results.push(field);
        }
        let is_given = |field: &&Field| match field.role {
            Role::Result => results.contains(field),
            Role::Region => field.arity == Arity::Variadic,
            Role::Argument => false,
            _ => field.part != Some(MixedPart::Statics),
        };
        self.fields().filter(is_given).partition(|field| is_optional(field))
    }

    fn build(&self, required: &[&Field], wrap: TokenStream) -> TokenStream {
        let (core, builder, draft) = (self.core, self.builder_name(), super::local("draft"));
        let names = required.iter().map(|field| &field.ident);
        let types = required.iter().map(|field| self.input(field, &field.ident).ty);
        let steps = required.iter().map(|field| self.step(field, &field.ident));
        let allow = (required.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
        let assumptions = self.assumptions(required);
        let docs = doc("Describes a new op, for a rewriter to create.");
        quote! {
            #docs
            #allow
            #[inline]
            pub fn build(#(#names: #types),*) -> #builder #assumptions {
                let #draft = #core::descriptor::Draft::of::<Self>();
                #wrap(#draft #(#steps)*)
            }
        }
    }

    fn builder_method(&self, field: &Field) -> TokenStream {
        let (ident, value) = (&field.ident, format_ident!("value"));
        let Input { generics, ty, .. } = self.input(field, &value);
        let (step, assumptions) = (self.step(field, &value), self.assumptions(&[field]));
        let what = if field.role == Role::Result { "the type of " } else { "" };
        let docs = doc(&format!("Sets {what}`{}`.", case::plain(ident)));
        quote! {
            #docs
            #[inline]
            pub fn #ident #generics(self, value: #ty) -> Self #assumptions {
                Self(self.0 #step)
            }
        }
    }

    /// The call on a `Draft` that stores the parameter `name`.
    fn step(&self, field: &Field, name: &Ident) -> TokenStream {
        let method = match (field.role, field.arity) {
            _ if field.is_mixed() => quote!(mixed),
            (Role::Operand, Arity::Nested) => quote!(groups),
            (Role::Operand | Role::Argument, _) => quote!(operands),
            (Role::Result, _) => quote!(results),
            (Role::Attr, _) => quote!(attr),
            (Role::Region, _) => quote!(regions),
            (Role::Successor, _) => quote!(successors),
        };
        let (key, argument) = (self.constant(field), self.input(field, name).argument);
        quote!(.#method(#key, #argument))
    }

    pub(super) fn input(&self, field: &Field, name: &Ident) -> Input {
        let core = self.core;
        let (into, option) = (quote!(::core::convert::Into), quote!(::core::option::Option));
        let member = match field.role {
            _ if field.is_mixed() => quote!(#core::Mixed),
            Role::Result => quote!(#core::Type),
            Role::Successor => quote!(#core::Block),
            _ => quote!(#core::Value),
        };
        let mut generics = None;
        let (ty, argument) = match (field.role, field.arity) {
            (Role::Attr, _) if field.is_unit() => {
                (self.attr_value(field, &quote!('_)), quote!(#name.then_some(true)))
            }
            (Role::Attr, Arity::Optional) => {
                generics = Some(quote!(<'a>));
                let value = self.attr_value(field, &quote!('a));
                (quote!(impl #into<#option<#value>>), quote!(#name.into()))
            }
            (Role::Attr, _) => (self.attr_value(field, &quote!('_)), quote!(#option::Some(#name))),
            (Role::Region, _) => (quote!(::core::primitive::usize), quote!(#name)),
            (Role::Result, Arity::Single) => (quote!(impl #into<#member>), quote!(&[#name.into()])),
            (_, Arity::Single) => (member, quote!(&[#name])),
            (_, Arity::Optional) => {
                (quote!(impl #into<#option<#member>>), quote!(#name.into().as_slice()))
            }
            (Role::Operand, Arity::Nested) => (quote!(&[&[#member]]), quote!(#name)),
            _ => (quote!(&[#member]), quote!(#name)),
        };
        Input { generics, ty, argument }
    }
}

fn is_optional(field: &Field) -> bool {
    field.arity == Arity::Optional || (field.role == Role::Attr && field.may_be_absent())
}
