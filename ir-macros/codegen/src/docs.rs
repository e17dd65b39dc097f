//! Doc comments, read from an item and written to generated ones.

use darling::FromMeta;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Meta};

use crate::args::Text;

/// The `#[doc = ..]` attributes of an item. As tokens it repeats them.
#[derive(Clone, Default)]
pub(crate) struct Docs(Vec<Attribute>);

impl Docs {
    /// Picks the doc comments out of `attrs`.
    pub fn of(attrs: &[Attribute]) -> Self {
        Self(attrs.iter().filter(|attr| is_doc(attr)).cloned().collect())
    }

    /// The attributes that [`Self::of`] leaves.
    pub fn others(attrs: &[Attribute]) -> impl Iterator<Item = &Attribute> {
        attrs.iter().filter(|attr| !is_doc(attr))
    }

    /// The first paragraph on one line.
    pub fn summary(&self) -> String {
        let texts = self.0.iter().filter_map(|attr| Text::from_meta(&attr.meta).ok());
        let text = texts.map(|text| text.value).collect::<Vec<_>>().join("\n");
        let lines = text.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    /// These comments, or `fallback` if there are none.
    pub fn or(&self, fallback: &str) -> TokenStream {
        if self.0.is_empty() { doc(fallback) } else { self.to_token_stream() }
    }
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(ToTokens::to_token_stream));
    }
}

fn is_doc(attr: &Attribute) -> bool {
    attr.path().is_ident("doc") && matches!(attr.meta, Meta::NameValue(_))
}

/// `text` as a doc comment.
pub(crate) fn doc(text: &str) -> TokenStream {
    let lines = text.split('\n').map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

/// Tokens, spaced much as a person would.
pub(crate) fn source_text(tokens: &impl ToTokens) -> String {
    let text = tokens.to_token_stream().to_string();
    let words = text
        .split_whitespace()
        .map(|word| if word.ends_with("dyn") { format!("{word} ") } else { word.into() });
    let text: String = words.collect();
    text.replace(',', ", ").replace('=', " = ")
}
