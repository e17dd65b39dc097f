//! `#[pass]`: a struct whose fields are the options of a pass, its descriptor and its defaults.

use darling::error::Accumulator;
use darling::util::Flag;
use darling::{Error, FromMeta, Result};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Field, Ident, ItemStruct, Path, Type};

use crate::args::{self, Code, List, Text, error_at, error_on};
use crate::case;
use crate::crate_path::CratePath;
use crate::docs::Docs;
use crate::spans::{local, near};

#[derive(Default, FromMeta)]
struct Args {
    name: Option<Text>,
    title: Option<Text>,
    on: Option<Path>,
    creates: List<Path>,
    unsupported: Option<Text>,
    #[darling(rename = "crate")]
    core: CratePath,
}

#[derive(Default, FromMeta)]
struct OptionArgs {
    name: Option<Text>,
    default: Option<Code>,
    skip: Flag,
}

struct PassOption {
    ident: Ident,
    ty: Type,
    name: Text,
    summary: String,
    default: Option<Code>,
    /// Whether the field is the pass's own state, which no pipeline can set.
    is_skipped: bool,
}

/// Expands `#[pass]`.
pub fn pass(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = match args::parse_struct("pass", item) {
        Ok(item) => item,
        Err(expansion) => return expansion,
    };
    let mut errors = Error::accumulator();
    let args: Args = args::parse_leniently(args, &mut errors);
    let name = args.name.clone().unwrap_or_else(|| kebab(&item.ident));
    let options: Vec<_> =
        item.fields.iter_mut().filter_map(|it| read_option(it, &mut errors)).collect();
    let unsupported = args.unsupported.as_ref().and_then(|it| errors.handle(read_unsupported(it)));
    let unsupported = unsupported.unwrap_or_default();
    let own = options.iter().filter(|option| !option.is_skipped).map(|option| &option.name);
    let names: Vec<_> = own.chain(unsupported.iter().map(|(name, _)| name)).collect();
    for name in names.iter().chain([&&name]) {
        errors.handle(valid_name(name));
    }
    errors.handle(distinct_names(&names));
    let declaration = errors
        .handle(is_plain(&item))
        .map(|()| declare(&item, &name, &options, &unsupported, &args));
    let errors = errors.finish().err().map(Error::write_errors);
    quote!(#item #declaration #errors)
}

fn kebab(ident: &Ident) -> Text {
    Text { value: case::snake(ident).replace('_', "-"), span: ident.span() }
}

/// Takes the `#[option]` off `field`.
fn read_option(field: &mut Field, errors: &mut Accumulator) -> Option<PassOption> {
    let args: OptionArgs = args::parse_member("option", &field.attrs, errors);
    field.attrs.retain(|attr| attr.path().is_ident("doc"));
    let ident = field.ident.clone()?;
    let (name, summary) =
        (args.name.unwrap_or_else(|| kebab(&ident)), Docs::of(&field.attrs).summary());
    let (ty, is_skipped) = (field.ty.clone(), args.skip.is_present());
    Some(PassOption { ident, ty, name, summary, default: args.default, is_skipped })
}

/// The name and the default of each option in `a=0 b=false`.
fn read_unsupported(Text { value, span }: &Text) -> Result<Vec<(Text, String)>> {
    let read = |option: &str| match option.split_once('=') {
        Some((name, default)) => Ok((Text { value: name.into(), span: *span }, default.into())),
        None => {
            Err(error_at(*span, format!("give `{option}` its default, as in `{option}=false`")))
        }
    };
    value.split_whitespace().map(read).collect()
}

fn valid_name(Text { value, span }: &Text) -> Result<()> {
    if value.starts_with(|c: char| c.is_ascii_alphabetic())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
    {
        return Ok(());
    }
    let message = format!(
        "`{value}` cannot be written in a pipeline; start with a letter, and go on with letters, \
         digits, `-` or `_`"
    );
    Err(error_at(*span, message))
}

fn distinct_names(names: &[&Text]) -> Result<()> {
    for (index, name) in names.iter().enumerate() {
        if names[..index].iter().any(|earlier| earlier.value == name.value) {
            return Err(error_at(name.span, format!("two options are called `{}`", name.value)));
        }
    }
    Ok(())
}

fn is_plain(item: &ItemStruct) -> Result<()> {
    match &item.fields {
        syn::Fields::Unnamed(fields) => {
            Err(error_on(fields, "the options of a pass are named fields"))
        }
        _ if item.generics.params.is_empty() => Ok(()),
        _ => Err(error_on(&item.generics, "a pass cannot be generic")),
    }
}

fn declare(
    item: &ItemStruct,
    name: &Text,
    options: &[PassOption],
    unsupported: &[(Text, String)],
    args: &Args,
) -> TokenStream {
    let (core, ident, summary) = (&args.core, &item.ident, Docs::of(&item.attrs).summary());
    let anchor = args.on.as_ref().map_or(quote!(::core::option::Option::None), |op| {
        let core = core.at(op.span());
        quote_spanned!(near(op)=> ::core::option::Option::Some(<#op as #core::OpHandle>::DEF))
    });
    let creates = args.creates.0.iter().map(|dialect| core.dialect_def(dialect));
    let title = args.title.as_ref().map_or_else(|| ident.to_string(), |it| it.value.clone());
    let unsupported = unsupported.iter().map(|(name, default)| quote!((#name, #default)));
    let (index, text) = (local("index"), local("text"));
    let value = |ty: &Type| {
        let core = core.at(ty.span());
        quote_spanned!(near(ty)=> <#ty as #core::OptionValue>)
    };
    let settable = || options.iter().filter(|option| !option.is_skipped);
    let defs = settable().map(|PassOption { name, summary, ty, .. }| {
        let value = value(ty);
        quote!(#core::OptionDef { name: #name, summary: #summary, describe: #value::describe })
    });
    let setters = settable().enumerate().map(|(at, PassOption { ident, ty, .. })| {
        let value = value(ty);
        quote!(if #index == #at { self.#ident = #value::parse(#text)?; })
    });
    let texts = settable().map(|PassOption { ident, ty, .. }| {
        let value = value(ty);
        quote!(#value::print(&self.#ident))
    });
    let defaults = options.iter().map(|PassOption { ident, ty, default, .. }| match default {
        Some(default) => quote!(#ident: #default),
        None => quote_spanned!(near(ty)=> #ident: ::core::default::Default::default()),
    });
    let create = quote_spanned!(near(ident)=> || ::std::boxed::Box::new(<#ident as ::core::default::Default>::default()));
    let entry = core.register_in("IR_CORE_PASSES");
    quote! {
        const _: () = {
            static DEF: #core::PassDef = #core::PassDef {
                name: #name,
                title: #title,
                summary: #summary,
                anchor: #anchor,
                creates: &[#(#creates),*],
                options: &[#(#defs),*],
                unsupported: &[#(#unsupported),*],
                create: #create,
            };

            #[automatically_derived]
            impl ::core::default::Default for #ident {
                fn default() -> Self {
                    Self { #(#defaults),* }
                }
            }

            impl #core::DeclaredPass for #ident {
                fn def(&self) -> &'static #core::PassDef {
                    &DEF
                }

                fn set_option(&mut self, #index: usize, #text: &str) -> #core::Result {
                    #(#setters)*
                    ::core::result::Result::Ok(())
                }

                fn option_texts(&self) -> ::std::vec::Vec<::core::option::Option<::std::string::String>> {
                    ::std::vec![#(#texts),*]
                }
            }

            #entry
            static ENTRY: &#core::PassDef = &DEF;
        };
    }
}
