//! `#[extension]`: registers a function that runs once the dialects it requires are loaded.

use darling::{Error, FromMeta, Result};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{ItemFn, Path};

use crate::args::{self, List, error_at, error_on};
use crate::crate_path::CratePath;

#[derive(Default, FromMeta)]
struct Args {
    requires: List<Path>,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// Expands `#[extension]`.
pub fn extension(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Error::accumulator();
    let args: Args = args::parse_leniently(args, &mut errors);
    let entry = errors.finish().and_then(|()| {
        let function = syn::parse2(item.clone())
            .map_err(|_| error_at(Span::call_site(), "`#[extension]` goes on a function"))?;
        register(&function, &args)
    });
    let entry = entry.unwrap_or_else(Error::write_errors);
    quote!(#item #entry)
}

fn register(function: &ItemFn, Args { requires, core }: &Args) -> Result<TokenStream> {
    let name = &function.sig.ident;
    let required = &requires.0;
    let path = quote!(::core::concat!(::core::module_path!(), "::", ::core::stringify!(#name)));
    let extension = match (required.is_empty(), function.sig.inputs.len()) {
        (false, 1) => quote! {
            #core::Extension::new(#path, &[#(#core::DialectDef::of::<#required>()),*], #name)
        },
        (true, 2) => quote!(#core::Extension::for_each_dialect(#path, #name)),
        (false, _) => {
            let message = "an extension with `requires(..)` takes `(context: &Context)`";
            return Err(error_on(name, message));
        }
        (true, _) => {
            let message = "an extension without `requires(..)` runs for each dialect, and takes \
                           `(context: &Context, dialect: &'static DialectDef)`";
            return Err(error_on(name, message));
        }
    };
    let entry = core.register_in("IR_CORE_EXTENSIONS");
    Ok(quote! {
        const _: () = {
            #entry
            static EXTENSION: fn() -> ::core::option::Option<#core::Extension> =
                || ::core::option::Option::Some(#extension);
        };
    })
}
