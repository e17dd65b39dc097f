//! A field's key, getters and setter.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::{Generator, index, near};
use crate::case;
use crate::docs::doc;
use crate::op::model::{Arity, Field, MixedPart, Role, Sort};

impl Generator<'_> {
    pub(super) fn accessors(&self, field: &Field) -> TokenStream {
        let (key, getter) = (self.key_constant(field), self.getter(field));
        let (type_getter, setter) = (self.type_getter(field), self.setter(field));
        let values_getter = field.is_mixed().then(|| self.values_getter(field));
        quote!(#key #getter #values_getter #type_getter #setter)
    }

    fn own_key(&self, field: &Field) -> TokenStream {
        self.key_in(field, &quote!(ir))
    }

    /// The key of `field` in the op `self`. That of a family depends on the member.
    pub(super) fn key_in(&self, field: &Field, ir: &TokenStream) -> TokenStream {
        let (core, constant) = (self.core, self.constant(field));
        match self.op.sort {
            Sort::Op => constant,
            Sort::Family => quote!(#core::Family::key(Self(self.0), #ir, #constant)),
        }
    }

    fn values_getter(&self, field: &Field) -> TokenStream {
        let (core, key) = (self.core, self.own_key(field));
        let name = format_ident!("dynamic_{}", field.ident, span = near(&field.ident));
        let docs = doc(&format!("The values in `{}`.", case::plain(&field.ident)));
        quote! {
            #docs
            #[inline]
            pub fn #name(self, ir: &#core::Ir) -> &[#core::Value] {
                #key.values.values(self.0, ir)
            }
        }
    }

    fn key_constant(&self, field: &Field) -> TokenStream {
        let (core, ty, index) = (self.core, &field.ty, index(field));
        let key = case::screaming(&field.ident);
        let docs = doc(&format!("The key of `{}`.", case::plain(&field.ident)));
        let kind = match field.role {
            _ if let Some(statics) = self.op.statics_of(field) => {
                let statics = self.constant(statics);
                let list = quote!(#core::MixedField::new(#core::OperandField(#index), #statics));
                return quote!(#docs pub const #key: #core::MixedField = #list;);
            }
            Role::Argument => quote!(ArgumentField),
            Role::Operand => quote!(OperandField),
            Role::Result => quote!(ResultField),
            Role::Region => quote!(RegionField),
            Role::Successor => quote!(SuccessorField),
            Role::Attr => {
                return quote!(#docs pub const #key: #core::AttrField<#ty> = #core::AttrField::new(#index););
            }
        };
        quote!(#docs pub const #key: #core::#kind = #core::#kind(#index);)
    }

    fn getter(&self, field: &Field) -> TokenStream {
        let (core, ident, ty) = (self.core, &field.ident, &field.ty);
        let option = quote!(::core::option::Option);
        let value = quote!(#core::Value);
        let attr = || self.attr_value(field, &quote!('static));
        let (returns, call) = match (field.role, field.arity) {
            _ if field.is_mixed() => {
                (quote!(::std::vec::Vec<#core::Mixed>), quote!(get(self.0, ir)))
            }
            (Role::Attr, _) if field.is_unit() => (attr(), quote!(attr(self.0, ir).is_some())),
            (Role::Attr, Arity::Optional) if field.args.default.is_none() => {
                let attr = attr();
                (quote!(#option<#attr>), quote!(optional(self.0, ir)))
            }
            (Role::Attr, _) => (attr(), quote!(value(self.0, ir))),
            (Role::Region, Arity::Variadic) => (quote!(&[#ty]), quote!(regions(self.0, ir))),
            (Role::Region, _) | (Role::Successor, Arity::Single) => {
                (quote!(#ty), quote!(single(self.0, ir)))
            }
            (Role::Successor, Arity::Optional) => {
                (quote!(#option<#ty>), quote!(blocks(self.0, ir).first().copied()))
            }
            (Role::Successor, _) => (quote!(&[#ty]), quote!(blocks(self.0, ir))),
            (_, Arity::Single) => (value, quote!(single(self.0, ir))),
            (_, Arity::Optional) => (quote!(#option<#value>), quote!(optional(self.0, ir))),
            (Role::Operand, Arity::Nested) => {
                (quote!(::std::vec::Vec<&[#value]>), quote!(groups(self.0, ir)))
            }
            _ => (quote!(&[#value]), quote!(values(self.0, ir))),
        };
        if !field.has_fitting_type() {
            return TokenStream::new();
        }
        let docs = match field.part {
            Some(MixedPart::Statics) => {
                doc("The constants of that list, with `DYNAMIC` for each value.")
            }
            _ => super::docs::of_field(field),
        };
        let (key, assumptions) = (self.own_key(field), self.assumptions(&[field]));
        quote! {
            #docs
            #[inline]
            pub fn #ident(self, ir: &#core::Ir) -> #returns #assumptions {
                #key.#call
            }
        }
    }

    fn type_getter(&self, field: &Field) -> Option<TokenStream> {
        let name = format_ident!("{}_type", field.ident, span = near(&field.ident));
        let is_taken = self.op.fields.iter().any(|other| other.ident == name);
        if !field.has_constraint() || field.arity != Arity::Single || is_taken {
            return None;
        }
        let (core, ty, key) = (self.core, &field.ty, self.own_key(field));
        let docs = doc(&format!("The type of `{}`.", case::plain(&field.ident)));
        let at_type = core.at(ty.span());
        let handle = quote_spanned!(near(ty)=> #at_type::HandleOf<#ty>);
        Some(quote! {
            #docs
            #[inline]
            pub fn #name(self, ir: &#core::Ir) -> #handle {
                #key.ty::<#ty>(self.0, ir)
            }
        })
    }

    fn setter(&self, field: &Field) -> Option<TokenStream> {
        let method = match (field.role, field.arity) {
            _ if field.part == Some(MixedPart::Statics) => return None,
            (Role::Operand, Arity::Nested) => quote!(set_groups),
            (Role::Operand | Role::Attr, _) => quote!(set),
            _ => return None,
        };
        let (core, key) = (self.core, self.key_in(field, &quote!(ir.as_ir())));
        let name = format_ident!("set_{}", field.ident, span = near(&field.ident));
        let docs = doc(&format!("Replaces `{}`.", case::plain(&field.ident)));
        let input = self.input(field, &format_ident!("value"));
        let assumptions = self.assumptions(&[field]);
        let (generics, ty, argument) = (input.generics, input.ty, input.argument);
        Some(quote! {
            #docs
            #[inline]
            pub fn #name #generics(self, ir: &mut impl #core::AsIr, value: #ty) #assumptions {
                #key.#method(self.0, ir.as_ir(), #argument);
            }
        })
    }
}
