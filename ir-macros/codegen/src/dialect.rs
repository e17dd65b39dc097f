//! `#[dialect]`: a unit struct that names a dialect, its descriptor and its hook.

use darling::util::Flag;
use darling::{Error, FromMeta, Result};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Fields, ItemStruct, Path};

use crate::args::{self, List, Text, error_at, error_on};
use crate::case;
use crate::crate_path::CratePath;

#[derive(Default, FromMeta)]
struct Args {
    name: Option<Text>,
    requires: List<Path>,
    #[darling(multiple)]
    hook: Vec<Path>,
    trusted_syntax: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// Expands `#[dialect(args)] item`.
pub fn dialect(args: TokenStream, item: TokenStream) -> TokenStream {
    let item: ItemStruct = match args::parse_struct("dialect", item) {
        Ok(item) => item,
        Err(expansion) => return expansion,
    };
    let mut errors = Error::accumulator();
    let args: Args = args::parse_leniently(args, &mut errors);
    let default_name = || Text { value: case::snake(&item.ident), span: item.ident.span() };
    let name = args.name.clone().unwrap_or_else(default_name);
    for rule in [valid_namespace(&name), is_unit_struct(&item), at_most_one_hook(&args)] {
        errors.handle(rule);
    }
    let mut expansion = expand(&item, &name, &args);
    expansion.extend(errors.finish().err().map(Error::write_errors));
    expansion
}

fn valid_namespace(name: &Text) -> Result<()> {
    let text = &name.value;
    if text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$')
    {
        return Ok(());
    }
    let message = format!(
        "`{text}` cannot be a dialect's name; start with a letter or `_`, \
         and go on with letters, digits, `_` or `$`"
    );
    Err(error_at(name.span, message))
}

fn is_unit_struct(item: &ItemStruct) -> Result<()> {
    let message = format!("a dialect is a unit struct: write `struct {};`", item.ident);
    match &item.fields {
        Fields::Unit if item.generics.params.is_empty() => Ok(()),
        Fields::Unit => Err(error_on(&item.generics, message)),
        fields => Err(error_on(fields, message)),
    }
}

fn at_most_one_hook(args: &Args) -> Result<()> {
    let [first, second, ..] = &args.hook[..] else { return Ok(()) };
    let first = first.to_token_stream();
    Err(error_on(second, format!("a dialect has only one hook; call this one from `{first}`")))
}

fn expand(item: &ItemStruct, name: &Text, args: &Args) -> TokenStream {
    let ItemStruct { attrs, vis, ident, .. } = item;
    let core = &args.core;
    let path = format!("::{ident}");
    let requires = args.requires.0.iter().map(|dialect| {
        let core = core.at(dialect.span());
        quote_spanned!(dialect.span()=> #core::DialectDef::of::<#dialect>)
    });
    let register = core.register_in("IR_CORE_DIALECTS");
    let trust = args.trusted_syntax.is_present().then(|| quote!(.with_trusted_syntax()));
    let hook = args.hook.first().map_or(quote!(#core::__no_hook), Path::to_token_stream);
    // Macros have their own namespace, so whoever can name the dialect can call its hook by the
    // same path, in any crate, and no state has to live between macro calls.
    quote! {
        #(#attrs)*
        #[derive(Clone, Copy, Debug, Default)]
        #vis struct #ident;

        #[doc(hidden)]
        #[allow(unused_imports)]
        #vis use #hook as #ident;

        const _: () = {
            static DEF: #core::DialectDef = #core::DialectDef::new(
                #name,
                ::core::concat!(::core::module_path!(), #path),
                &[#(#requires),*],
            ) #trust;

            impl #core::Dialect for #ident {
                const DEF: &'static #core::DialectDef = &DEF;
            }

            #register
            static ENTRY: &#core::DialectDef = &DEF;
        };
    }
}
