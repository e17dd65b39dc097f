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
                let computed = self.computed(&[], &quote!(#core::Attr::of::<#kind>(#value).ty()));
                return Some(quote!(__R::Computed(#target, #computed)));
            }
            let (list, source) = (self.key(field), self.type_key(other));
            let relation = match word {
                "same_type" => quote!(SameType(#target, #source)),
                "same_shape" => quote!(SameShape(#target, #source)),
                "same_element" => quote!(SameElement(#target, #source)),
                "same_rank" => quote!(SameRank(#target, #source)),
                "indices_of" => quote!(IndicesOf(#list, #source)),
                "dynamic_sizes_of" => quote!(DynamicSizesOf(#list, #source)),
                _ => quote!(ElementOf(#target, #source)),
            };
            Some(quote!(__R::#relation))
        };
        let function = field.args.ty.as_ref().map(|it| self.function(it));
        let function = function.map(|function| quote!(__R::Computed(#target, #function)));
        field.relations().filter_map(relation).chain(function).collect()
    }

    pub(super) fn argument_field(&self, field: &Field) -> TokenStream {
        let (value, region) = (self.value(field), self.op.region_of(field).map(|it| self.key(it)));
        let source = field
            .relations()
            .find_map(|(word, it)| Some((word, self.type_key(self.op.field(it)?))));
        let ty = match (source, field.args.ty.as_ref().map(|it| self.function(it))) {
            (Some(("same_type", source)), _) => quote!(SameType(#source)),
            (Some((_, source)), _) => quote!(ElementOf(#source)),
            (None, Some(function)) => quote!(Computed(#function)),
            (None, None) => quote!(Free),
        };
        quote!(__d::ArgumentDef { value: #value, region: #region, ty: __d::ArgumentType::#ty })
    }

    fn function(&self, it: &TypeFunction) -> TokenStream {
        let TypeFunction { expr, function, inputs: names } = it;
        let inputs: Vec<_> = names.iter().filter_map(|ident| self.op.field(ident)).collect();
        let arguments = inputs.iter().map(|input| {
            // A function may take a single value's type as its handle or as a `Type`.
            let converts = function.is_some() && input.is_value() && input.arity == Arity::Single;
            let (argument, into) =
                (self.argument(input), converts.then(|| quote_spanned!(near(&input.ty)=> .into())));
            quote!(#argument #into)
        });
        let types = match function {
            Some(function) => quote_spanned!(near(function)=> #function(#(#arguments),*)),
            None => quote_spanned!(near(expr)=> { #(let #names = #arguments;)* #expr }),
        };
        self.computed(&inputs, &types)
    }

    /// The fields that `types` reads, and the closure that computes them.
    fn computed(&self, inputs: &[&Field], types: &TokenStream) -> TokenStream {
        let fields = local("_fields");
        let inputs = inputs.iter().filter(|input| input.is_value()).map(|it| self.type_key(it));
        quote!(&[#(#inputs),*], |#fields| __d::IntoTypes::into_types(#types))
    }

    /// What a type function gets for `field`.
    fn argument(&self, field: &Field) -> TokenStream {
        let (fields, key, ty) = (local("_fields"), self.key(field), &field.ty);
        match (field.role, field.arity) {
            (Role::Attr, _) if field.is_unit() => quote!(#fields.optional_attr(#key).is_some()),
            (Role::Attr, Arity::Optional) if field.args.default.is_none() => {
                quote!(#fields.optional_attr(#key))
            }
            (Role::Attr, _) => quote!(#fields.attr(#key)),
            (_, Arity::Single) => quote_spanned!(near(ty)=> #fields.handle::<#ty>(#key)),
            (_, Arity::Optional) => quote!(#fields.optional(#key)),
            _ => quote!(#fields.types(#key)),
        }
    }
}
