//! The path by which generated code names `ir-core`.

use darling::{FromMeta, Result};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Path, Type};

use crate::spans::near;
use crate::{format, wrapper};

/// The `crate = path` argument, `::ir_core` if absent. Declare it as
/// `#[darling(rename = "crate")] core: CratePath`.
#[derive(Clone)]
pub(crate) struct CratePath(TokenStream);

impl CratePath {
    /// The attributes that make the following `static` an entry of the distributed slice
    /// `ir_core::__private::SLICE`.
    pub fn register_in(&self, slice: &str) -> TokenStream {
        let slice = syn::Ident::new(slice, Span::call_site());
        quote! {
            #[#self::__private::linkme::distributed_slice(#self::__private::#slice)]
            #[linkme(crate = #self::__private::linkme)]
        }
    }

    /// The Rust value that an attribute of kind `kind` holds.
    pub fn value_of(&self, kind: &Type, lifetime: &TokenStream) -> TokenStream {
        const PLAIN: [&str; 7] = ["bool", "i32", "i64", "u32", "u64", "f32", "f64"];
        if PLAIN.iter().any(|name| wrapper::is_named(kind, name)) {
            return kind.to_token_stream();
        }
        let core = self.at(kind.span());
        quote_spanned!(near(kind)=> #core::ValueOf<#lifetime, #kind>)
    }

    /// A `where` clause that takes each of `kinds` that may be the user's own for a kind of attribute.
    /// If one is not, as an enum without `#[attribute]` is not, only the descriptor reports it. The
    /// `for<'a>` lets the clause be false.
    pub fn assume_kinds<'a>(
        &self,
        kinds: impl IntoIterator<Item = &'a Type>,
    ) -> Option<TokenStream> {
        let is_foreign = |kind: &&Type| {
            matches!(kind, Type::Path(it) if it.path.segments.iter().all(|it| it.arguments.is_none()))
                && !format::tokens::is_known(kind)
        };
        let (core, kinds) = (self, Vec::from_iter(kinds.into_iter().filter(is_foreign)));
        (!kinds.is_empty()).then(|| quote!(where #(for<'__a> #kinds: #core::AttrKind),*))
    }

    /// The descriptor of `dialect`.
    pub fn dialect_def(&self, dialect: &Path) -> TokenStream {
        let core = self.at(dialect.span());
        quote_spanned!(near(dialect)=> <#dialect as #core::Dialect>::DEF)
    }

    /// The same path for use in `quote_spanned!`, so that an error in the path's expression points
    /// at `span` alone.
    pub fn at(&self, span: Span) -> Self {
        let relocate = |mut token: TokenTree| {
            token.set_span(token.span().located_at(span));
            token
        };
        Self(self.0.clone().into_iter().map(relocate).collect())
    }
}

impl Default for CratePath {
    fn default() -> Self {
        Self(quote!(::ir_core))
    }
}

impl FromMeta for CratePath {
    fn from_none() -> Option<Self> {
        Some(Self::default())
    }

    fn from_expr(expr: &Expr) -> Result<Self> {
        Ok(Self(Path::from_expr(expr)?.into_token_stream()))
    }
}

impl ToTokens for CratePath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
