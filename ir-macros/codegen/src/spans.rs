//! Where generated code claims to stand.

use proc_macro2::Span;
use syn::Ident;
use syn::spanned::Spanned;

/// The span for generated code that stands for `tokens`. It resolves names as the rest of the
/// expansion does, and lints know that nobody wrote it.
pub(crate) fn near(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}

/// A variable that the user's expressions cannot see.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
