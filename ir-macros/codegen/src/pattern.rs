//! `#[pattern]`: turns a function that rewrites an op into one that makes the pattern.

use darling::util::Flag;
use darling::{Error, FromMeta, Result};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, GenericParam, Ident, ItemFn, Pat, PatType, Path, ReturnType, Type};

use crate::args::{self, Code, error_at, error_on};
use crate::crate_path::CratePath;
use crate::spans::{local, near};
use crate::{case, wrapper};

#[derive(Default, FromMeta)]
struct Args {
    benefit: Option<Code>,
    canonicalize: Option<Path>,
    lower: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// What a pattern's signature says.
struct Signature<'a> {
    root: &'a Type,
    /// Whether it takes a `Converter`.
    is_conversion: bool,
    /// The operand fields whose converted values it takes.
    fields: Vec<&'a Ident>,
}

/// Expands `#[pattern]`.
pub fn pattern(args: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(function) = syn::parse2::<ItemFn>(item.clone()) else {
        let error = error_at(Span::call_site(), "`#[pattern]` goes on a function").write_errors();
        return quote!(#item #error);
    };
    let mut errors = Error::accumulator();
    let args: Args = args::parse_leniently(args, &mut errors);
    let expansion = errors.handle(read_signature(&function)).map_or(item, |signature| {
        let entry = errors.handle(register(&function, &signature, &args));
        let constructor = constructor(&function, &signature, &args);
        let lowering = errors.handle(register_lowering(&function, &args));
        quote!(#constructor #entry #lowering)
    });
    expansion
        .into_iter()
        .chain(errors.finish().err().map(Error::write_errors).unwrap_or_default())
        .collect()
}

fn read_signature(function: &ItemFn) -> Result<Signature<'_>> {
    let sig = &function.sig;
    let parameters = sig.inputs.iter().map(|input| match input {
        FnArg::Typed(parameter) => Ok(parameter),
        FnArg::Receiver(_) => {
            Err(error_on(input, "a method needs no `#[pattern]`: name it as it is"))
        }
    });
    let parameters: Vec<&PatType> = parameters.collect::<Result<_>>()?;
    let ([op, rewriter, fields @ ..], ReturnType::Type(..)) = (&parameters[..], &sig.output) else {
        let message = "a pattern is `fn name(op: MyOp, rw: &mut Rewriter) -> Option<()>`";
        return Err(error_on(&sig.ident, message));
    };
    let is_conversion = matches!(
        wrapper::ungroup(&rewriter.ty),
        Type::Reference(it) if wrapper::is_named(&it.elem, "Converter")
    );
    let fields = fields.iter().map(|field| match &*field.pat {
        _ if !is_conversion => Err(error_on(
            field,
            "only a pattern with `rw: &mut Converter` takes converted operands",
        )),
        Pat::Ident(name) => Ok(&name.ident),
        other => Err(error_on(other, "name this parameter after an operand field of the op")),
    });
    Ok(Signature { root: &op.ty, is_conversion, fields: fields.collect::<Result<_>>()? })
}

fn constructor(function: &ItemFn, signature: &Signature<'_>, args: &Args) -> TokenStream {
    let ItemFn { attrs, vis, sig, block, .. } = function;
    let (core, ident, root) = (&args.core, &sig.ident, signature.root);
    let (generics, bounds) = (&sig.generics, &sig.generics.where_clause);
    let arguments = generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    });
    let kind = if signature.is_conversion { quote!(ConversionPattern) } else { quote!(Pattern) };
    let (op, rw, name) = (local("op"), local("rw"), case::plain(ident));
    let fields = &signature.fields;
    let values = fields.iter().map(|field| {
        // A leading `_` only says that the parameter is not used.
        let name = case::screaming(field).to_string();
        let key = Ident::new(
            name.strip_prefix('_')
                .filter(|it| it.starts_with(char::is_alphabetic))
                .unwrap_or(&name),
            field.span(),
        );
        quote_spanned!(near(field)=> #rw.field(<#root>::#key)?)
    });
    let locals: Vec<_> = (0..fields.len()).map(|index| local(&format!("field{index}"))).collect();
    let call =
        quote_spanned!(near(&sig.output)=> #ident::<#(#arguments),*>(#op, #rw, #(#locals),*));
    let benefit = args.benefit.iter();
    quote! {
        #(#attrs)*
        #vis fn #ident #generics() -> #core::#kind #bounds {
            #sig #block
            #core::#kind::new::<#root>(#name, |#op, #rw| {
                #(let #locals = #values;)*
                #call
            })
            #(.with_benefit(#benefit))*
        }
    }
}

fn register(function: &ItemFn, signature: &Signature<'_>, args: &Args) -> Result<TokenStream> {
    let (core, ident) = (&args.core, &function.sig.ident);
    if signature.is_conversion || !function.sig.generics.params.is_empty() {
        let message =
            "a generic or conversion pattern cannot register itself; remove `canonicalize`";
        let error = args.canonicalize.as_ref().map(|dialect| error_at(dialect.span(), message));
        return error.map_or(Ok(TokenStream::new()), Err);
    }
    let (entry, path) = (core.register_in("IR_CORE_PATTERNS"), format!("::{}", case::plain(ident)));
    let canonicalizes = match args.canonicalize.as_ref().map(|dialect| core.dialect_def(dialect)) {
        Some(dialect) => quote!(::core::option::Option::Some(#dialect)),
        None => quote!(::core::option::Option::None),
    };
    Ok(quote! {
        const _: () = {
            #entry
            static PATTERN: #core::PatternDef = #core::PatternDef {
                path: ::core::concat!(::core::module_path!(), #path),
                create: #ident,
                canonicalizes: #canonicalizes,
            };
        };
    })
}

fn register_lowering(function: &ItemFn, args: &Args) -> Result<TokenStream> {
    let (core, ident) = (&args.core, &function.sig.ident);
    if !args.lower.is_present() {
        return Ok(TokenStream::new());
    } else if !function.sig.generics.params.is_empty() {
        let message = "a generic pattern cannot register itself; remove `lower`";
        return Err(error_at(args.lower.span(), message));
    }
    let (entry, path) =
        (core.register_in("IR_CORE_LOWERINGS"), format!("::{}", case::plain(ident)));
    Ok(quote! {
        const _: () = {
            #entry
            static LOWERING: #core::__private::Lowering = (
                ::core::concat!(::core::module_path!(), #path),
                |list| #core::IntoConversionPattern::add_to(#ident(), list),
            );
        };
    })
}
