//! Kinds of macro argument that darling lacks, and parsing that survives a wrong argument.

use darling::ast::NestedMeta;
use darling::error::Accumulator;
use darling::{Error, FromMeta, Result};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Meta, Token};

use crate::docs::Docs;

/// Parses the arguments of a macro or of a field's attribute. A wrong one goes to `errors` and is
/// left out, so that the others still take effect. Every argument of `T` must be optional.
pub(crate) fn parse_leniently<T: FromMeta + Default>(
    args: TokenStream,
    errors: &mut Accumulator,
) -> T {
    let items = NestedMeta::parse_meta_list(args).map_err(Error::from);
    let items = errors.handle(items).unwrap_or_default();
    errors.handle(T::from_list(&items).map_err(reword)).unwrap_or_else(|| {
        let mut accepted = Vec::new();
        for item in items {
            accepted.push(item);
            if T::from_list(&accepted).is_err() {
                accepted.pop();
            }
        }
        T::from_list(&accepted).unwrap_or_default()
    })
}

/// darling speaks of fields, which here are something else.
fn reword(errors: Error) -> Error {
    const WORDS: [(&str, &str); 4] = [
        ("Unknown field:", "unknown argument"),
        (". Did you mean", "; did you mean"),
        (". Available values:", "; expected one of"),
        ("Duplicate field", "repeated argument"),
    ];
    let reword = |error: syn::Error| {
        let text = error.to_string();
        let reworded = WORDS.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to));
        if reworded == text { error.into() } else { error_at(error.span(), reworded) }
    };
    Error::multiple(syn::Error::from(errors).into_iter().map(reword).collect())
}

/// The arguments of the `#[name(..)]` among the `attrs` of a field or variant, which may have no
/// other attribute besides doc comments.
pub(crate) fn parse_member<T: FromMeta + Default>(
    name: &str,
    attrs: &[syn::Attribute],
    errors: &mut Accumulator,
) -> T {
    let mut words = Vec::new();
    for attr in Docs::others(attrs) {
        if !attr.path().is_ident(name) {
            errors.push(error_on(
                attr.path(),
                format!("only `#[{name}(..)]` and doc comments go here"),
            ));
        } else if let Some(Tokens(tokens)) = errors.handle(Tokens::from_meta(&attr.meta)) {
            words.extend(errors.handle(NestedMeta::parse_meta_list(tokens).map_err(Error::from)));
        }
    }
    let words = words.iter().flatten();
    parse_leniently(quote::quote!(#(#words),*), errors)
}

/// The struct that `#[name]` stands on, or else the macro's whole expansion: the item and an error.
pub(crate) fn parse_struct(
    name: &str,
    item: TokenStream,
) -> std::result::Result<syn::ItemStruct, TokenStream> {
    syn::parse2(item.clone()).map_err(|error| {
        let error = syn::Error::new(error.span(), format!("`#[{name}]` goes on a struct"));
        item.into_iter().chain(error.into_compile_error()).collect()
    })
}

/// An error at `span`.
pub(crate) fn error_at(span: Span, message: impl std::fmt::Display) -> Error {
    syn::Error::new(span, message).into()
}

/// An error that underlines all of `tokens`.
pub(crate) fn error_on(tokens: impl ToTokens, message: impl std::fmt::Display) -> Error {
    syn::Error::new_spanned(tokens, message).into()
}

/// `key = expression`. Unlike darling's `Expr`, a string literal stays a string.
#[derive(Clone)]
pub(crate) struct Code(pub Expr);

impl FromMeta for Code {
    fn from_expr(expr: &Expr) -> Result<Self> {
        Ok(Self(ungroup(expr).clone()))
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

/// Looks through the invisible groups that `macro_rules!` puts around an expression.
pub(crate) fn ungroup(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}

/// `key(a, b, c)`, with items of any syntax.
#[derive(Clone)]
pub(crate) struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Parse> FromMeta for List<T> {
    fn from_none() -> Option<Self> {
        Some(Self::default())
    }

    fn from_meta(meta: &Meta) -> Result<Self> {
        let Tokens(tokens) = Tokens::from_meta(meta)?;
        Ok(Self(Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens)?.into_iter().collect()))
    }
}

/// `key(any tokens)`.
#[derive(Clone, Default)]
pub(crate) struct Tokens(pub TokenStream);

impl FromMeta for Tokens {
    fn from_meta(meta: &Meta) -> Result<Self> {
        match meta {
            Meta::List(list) => Ok(Self(list.tokens.clone())),
            _ => {
                let key = meta.path().to_token_stream();
                Err(error_on(meta, format!("`{key}` takes a list: write `{key}(..)`")))
            }
        }
    }
}

/// `key = "text"`. In a `macro_rules!` family the text may be built with `concat!` and `stringify!`.
#[derive(Clone)]
pub(crate) struct Text {
    pub value: String,
    pub span: Span,
}

impl FromMeta for Text {
    fn from_expr(expr: &Expr) -> Result<Self> {
        let expr = ungroup(expr);
        let value = match expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => text.value(),
            Expr::Macro(call) if call.mac.path.is_ident("stringify") => call.mac.tokens.to_string(),
            Expr::Macro(call) if call.mac.path.is_ident("concat") => call
                .mac
                .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?
                .iter()
                .map(|part| Ok(Self::from_expr(part)?.value))
                .collect::<Result<_>>()?,
            _ => return Err(error_on(expr, "expected a string in double quotes")),
        };
        Ok(Self { value, span: expr.span() })
    }
}

impl ToTokens for Text {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        syn::LitStr::new(&self.value, self.span).to_tokens(tokens);
    }
}
