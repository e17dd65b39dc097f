//! `#[interface]`: makes `dyn Trait` an interface of ops, types, attributes or dialects.

use darling::util::Flag;
use darling::{Error, FromMeta};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{ItemTrait, parse_quote};

use crate::args::{self, error_at, error_on};
use crate::crate_path::CratePath;

#[derive(Default, FromMeta)]
struct Args {
    op: Flag,
    ty: Flag,
    attribute: Flag,
    dialect: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// Expands `#[interface]`.
pub fn interface(args: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut definition) = syn::parse2::<ItemTrait>(item.clone()) else {
        let error = error_at(Span::call_site(), "`#[interface]` goes on a trait").write_errors();
        return quote!(#item #error);
    };
    let mut errors = Error::accumulator();
    let args: Args = args::parse_leniently(args, &mut errors);
    let core = &args.core;

    let subjects = [args.op, args.ty, args.attribute, args.dialect];
    if let Some(second) = subjects.iter().filter(|flag| flag.is_present()).nth(1) {
        let message = "an interface is for one of `op`, `ty`, `attribute` and `dialect`";
        errors.push(error_at(second.span(), message));
    }
    let name = &definition.ident;
    let (subject, supertraits, constraint) = if args.ty.is_present() {
        let constraint = quote!(#core::__type_interface!(#name););
        (quote!(#core::Type), vec![quote!(#core::AsType), quote!(::core::marker::Sync)], constraint)
    } else if args.attribute.is_present() {
        let kind = quote!(#core::__attr_interface!(#name););
        (quote!(#core::Attr), vec![quote!(#core::AsAttr), quote!(::core::marker::Sync)], kind)
    } else if args.dialect.is_present() {
        (quote!(&'static #core::DialectDef), Vec::new(), TokenStream::new())
    } else {
        (quote!(#core::Op), vec![quote!(#core::AsOp)], TokenStream::new())
    };
    let bound = |path: TokenStream| -> syn::TypeParamBound { parse_quote!(#path) };
    definition.supertraits.extend(supertraits.into_iter().map(bound));
    let reminder = reminder();
    definition.items.push(parse_quote!(#[doc(hidden)] #reminder;));

    let impls = if definition.generics.params.is_empty() {
        let text = name.to_string();
        quote! {
            impl #core::Interface for dyn #name {
                type Subject = #subject;
                const NAME: &'static str = #text;
            }

            impl<M: #name + 'static> #core::ImplementedBy<M> for dyn #name {
                type Of = #subject;

                fn boxed(model: M) -> ::std::boxed::Box<Self> {
                    ::std::boxed::Box::new(model)
                }
            }

            #constraint
        }
    } else {
        let message = "an interface cannot be generic: it is looked up as one `dyn` type";
        errors.push(error_on(&definition.generics, message));
        TokenStream::new()
    };
    let errors = errors.finish().err().map(Error::write_errors);
    quote!(#definition #impls #errors)
}

/// An item that every interface requires and only `#[model]` supplies. An impl without `#[model]`
/// would never be found, so rustc reports it, by this name.
pub(crate) fn reminder() -> TokenStream {
    quote!(fn put_the_model_attribute_on_this_impl(&self))
}
