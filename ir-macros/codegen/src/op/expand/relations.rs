//! The rows of an op's table of type relations.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{Generator, local, near};
use crate::op::model::{Arity, Field, Role, TypeFunction};

impl Generator<'_> {
    pub(super) fn relations(&self, field: &Field) -> Vec<TokenStream> {
        let target = self.type_key(field);
        let relation = |(word, ident)| {
            let other = self.op.field(ident)?;
            if other.role == Role::Attr {
                let (core, kind, value) = (self.core, &other.ty, self.argument(other));
                return Some(self.computed(field, &[], &quote!(#core::Attr::of::<#kind>(#value).ty())));
            }
            let source = self.type_key(other);
            let variant = match word {
                "same_type" => quote!(SameType),
                "same_shape" => quote!(SameShape),
                "same_element" => quote!(SameElement),
                _ => quote!(ElementOf),
            };
            Some(quote!(__d::Relation::#variant(#target, #source)))
        };
        let function = field.args.ty.as_ref().map(|TypeFunction { function, inputs }| {
            let inputs: Vec<_> = inputs.iter().filter_map(|ident| self.op.field(ident)).collect();
            let arguments = inputs.iter().map(|input| self.argument(input));
            let call = quote_spanned!(near(function)=> #function(#(#arguments),*));
            self.computed(field, &inputs, &call)
        });
        field.relations().filter_map(relation).chain(function).collect()
    }

    fn computed(&self, field: &Field, inputs: &[&Field], types: &TokenStream) -> TokenStream {
        let (target, fields) = (self.type_key(field), local("fields"));
        let inputs = inputs.iter().filter(|input| input.is_value()).map(|it| self.type_key(it));
        quote! {
            __d::Relation::Computed(#target, &[#(#inputs),*], |#fields| __d::IntoTypes::into_types(#types))
        }
    }

    /// What a type function gets for `field`. A single value comes as its handle or as a `Type`,
    /// whichever the function takes.
    fn argument(&self, field: &Field) -> TokenStream {
        let (fields, key, ty) = (local("fields"), self.key(field), &field.ty);
        match (field.role, field.arity) {
            (Role::Attr, _) if field.is_unit() => quote!(#fields.optional_attr(#key).is_some()),
            (Role::Attr, Arity::Optional) if field.args.default.is_none() => {
                quote!(#fields.optional_attr(#key))
            }
            (Role::Attr, _) => quote!(#fields.attr(#key)),
            (_, Arity::Single) => quote_spanned!(near(ty)=> #fields.handle::<#ty>(#key).into()),
            (_, Arity::Optional) => quote!(#fields.optional(#key)),
            _ => quote!(#fields.types(#key)),
        }
    }
}
