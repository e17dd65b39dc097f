//! `external = "dialect.name"`: a marker for a type or attribute that some other crate declares.

use darling::ast::NestedMeta;
use darling::util::Flag;
use darling::{Error, FromMeta};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Fields, ItemStruct};

use super::Sort;
use crate::args::{self, Text, error_at, error_on};
use crate::checks::place;
use crate::crate_path::CratePath;

#[derive(Default, FromMeta)]
struct Args {
    external: Option<Text>,
    exact: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

pub(super) fn is_meant(args: &TokenStream) -> bool {
    let items = NestedMeta::parse_meta_list(args.clone()).unwrap_or_default();
    items.iter().any(|it| matches!(it, NestedMeta::Meta(meta) if meta.path().is_ident("external")))
}

pub(super) fn expand(sort: Sort, args: TokenStream, item: &ItemStruct) -> TokenStream {
    let mut errors = Error::accumulator();
    let Args { external, exact, core } = args::parse_leniently(args, &mut errors);
    let ItemStruct { attrs, vis, ident, .. } = item;
    let full = external.as_ref().map_or("", |it| &it.value);
    let (dialect, name) = full.split_once('.').unwrap_or_default();
    if let Some(text) = external.as_ref().filter(|_| dialect.is_empty() || name.is_empty()) {
        errors.push(error_at(text.span, "expected a full name, such as \"arith.fastmath\""));
    }
    if !matches!(item.fields, Fields::Unit) || !item.generics.params.is_empty() {
        let message = format!("its parameters are declared elsewhere: write `struct {ident};`");
        errors.push(error_on(ident, message));
    }
    if let Some(span) = place(exact).filter(|_| sort == Sort::Attr) {
        errors.push(error_at(span, "only a type can be `exact`; remove this"));
    }

    let (kind, base) = (
        quote!(#core::__private::External(#dialect, #name)),
        sort.pick(quote!(#core::Type), quote!(#core::Attr)),
    );
    let (make, has) = sort.pick((quote!(ty), quote!(has_type)), (quote!(attr), quote!(has_attr)));
    let words = format!("a `{}{full}`", sort.pick('!', '#'));
    let option = quote!(::core::option::Option);
    let describe =
        quote!(fn describe() -> ::std::string::String { ::core::convert::From::from(#words) });
    let test = quote!((it: #base) -> #option<#base> { #kind.#has(it).then_some(it) });
    let exact = exact
        .is_present()
        .then(|| quote!(const EXACT: #option<fn() -> #base> = #option::Some(|| #kind.ty(""));));
    let implementation = sort.pick(
        quote!(impl #core::TypeConstraint for #ident {
            type Handle = #base;
            #exact
            fn check #test
            #describe
        }),
        quote!(impl #core::AttrKind for #ident {
            type Value<'a> = #base;
            fn wrap(it: #base) -> #base { it }
            fn unwrap #test
            #describe
            fn parse(p: &mut #core::Parser<'_>) -> #core::Result<#base> { #kind.parse_attr(p) }
            fn print(p: &mut #core::Printer, it: #base) { p.stripped_attr(it); }
        }),
    );
    let errors = errors.finish().err().map(Error::write_errors);
    quote! {
        #(#attrs)*
        #vis struct #ident;

        #[allow(dead_code)]
        impl #ident {
            /// The instance in whose text `body` follows the name.
            pub fn with_body(body: &::core::primitive::str) -> #base {
                #kind.#make(body)
            }
        }

        #implementation
        #errors
    }
}
