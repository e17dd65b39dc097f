//! `#[model]`: registers the impl of an interface, or declares the newtype of an external one.

use darling::util::Flag;
use darling::{Error, FromMeta, Result};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Fields, Item, ItemImpl, ItemStruct, parse_quote};

use crate::args::{self, error_at, error_on};
use crate::crate_path::CratePath;

#[derive(Default, FromMeta)]
struct Args {
    unregistered: Flag,
    #[darling(rename = "crate")]
    core: CratePath,
}

/// Expands `#[model]`.
pub fn model(args: TokenStream, mut item: TokenStream) -> TokenStream {
    let mut errors = Error::accumulator();
    let Args { unregistered, core } = args::parse_leniently(args, &mut errors);
    let additions = errors.handle(match syn::parse2(item.clone()) {
        Ok(Item::Impl(mut implementation)) => {
            if implementation.trait_.is_some() {
                let reminder = crate::interface::reminder();
                implementation.items.push(parse_quote!(#reminder {}));
                item = implementation.to_token_stream();
            }
            match unregistered.is_present() {
                true => Ok(TokenStream::new()),
                false => register(&implementation, &core),
            }
        }
        Ok(Item::Struct(newtype)) => wrap(&newtype, &core),
        // The item is repeated below, where rustc reports its syntax error.
        Err(_) => Ok(TokenStream::new()),
        Ok(_) => Err(error_at(
            Span::call_site(),
            "`#[model]` goes on `impl Interface for Handle` or on `struct Name(Handle);`",
        )),
    });
    let errors = errors.finish().err().map(Error::write_errors);
    quote!(#item #additions #errors)
}

fn register(implementation: &ItemImpl, core: &CratePath) -> Result<TokenStream> {
    let handle = &implementation.self_ty;
    let Some((interface, _)) = &implementation.trait_ else {
        return Err(error_on(handle, "a model names its interface: `impl Interface for Handle`"));
    };
    if !implementation.generics.params.is_empty() {
        let message =
            "a model is for one handle; give the ops a `#[family]`, and write the impl for that";
        return Err(error_on(&implementation.generics, message));
    }
    let entry = core.register_in("IR_CORE_MODELS");
    let interface = quote_spanned!(interface.span()=> dyn #interface);
    Ok(quote! {
        const _: () = {
            #entry
            static MODEL: #core::Model = #core::Model::of::<#interface, #handle>();
        };
    })
}

/// Makes the newtype stand in for its handle. A macro cannot tell an op from a type, so each
/// supertrait is implemented on a condition; `for<'a>` lets that condition be false.
fn wrap(newtype: &ItemStruct, core: &CratePath) -> Result<TokenStream> {
    let name = &newtype.ident;
    let handle = match &newtype.fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => &fields.unnamed[0].ty,
        _ => {
            let message = format!("a model wraps one handle: write `struct {name}(Handle);`");
            return Err(error_on(name, message));
        }
    };
    if !newtype.generics.params.is_empty() {
        return Err(error_on(&newtype.generics, "a model cannot be generic"));
    }
    Ok(quote! {
        impl ::core::ops::Deref for #name {
            type Target = #handle;

            fn deref(&self) -> &#handle {
                &self.0
            }
        }

        impl<S> #core::Implementor<S> for #name where #handle: #core::Implementor<S> {
            const KIND: #core::Kind = <#handle as #core::Implementor<S>>::KIND;
            const EXTERNAL: bool = true;

            fn wrap(subject: S) -> Self {
                Self(#core::Implementor::wrap(subject))
            }
        }

        impl #core::AsOp for #name where for<'a> #handle: #core::AsOp {
            fn op(&self) -> #core::Op {
                #core::AsOp::op(&self.0)
            }
        }

        impl #core::AsType for #name where for<'a> #handle: #core::AsType {
            fn as_type(&self) -> #core::Type {
                #core::AsType::as_type(&self.0)
            }
        }

        impl #core::AsAttr for #name where for<'a> #handle: #core::AsAttr {
            fn as_attr(&self) -> #core::Attr {
                #core::AsAttr::as_attr(&self.0)
            }
        }
    })
}
