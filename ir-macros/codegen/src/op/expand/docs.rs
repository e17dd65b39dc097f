//! An op's doc comment, with its syntax and fields added.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Generator;
use crate::case;
use crate::docs::doc;
use crate::op::model::{Arity, Field};

impl Generator<'_> {
    pub(super) fn docs(&self) -> TokenStream {
        let name = &self.op.name.value;
        let own = self.op.docs.or(&format!("The op `{name}`."));
        let mut lines = Vec::new();
        if let Some(format) = self.format {
            let words: Vec<_> = format.source.text().split_whitespace().collect();
            lines.push(format!("\n# Syntax\n\n```text\n{name} {}\n```", words.join(" ")));
        }
        if !self.op.fields.is_empty() {
            lines.push("\n# Fields\n".to_owned());
            lines.extend(self.op.fields.iter().map(describe));
        }
        let added = lines.iter().map(|line| doc(line));
        quote!(#own #(#added)*)
    }
}

fn describe(field: &Field) -> String {
    let ty = source_text(&field.ty);
    let ty = match field.arity {
        Arity::Single => ty,
        Arity::Optional => format!("Option<{ty}>"),
        Arity::Variadic => format!("Vec<{ty}>"),
        Arity::Nested => format!("Vec<Vec<{ty}>>"),
    };
    let (role, name) = (field.role.word(), case::plain(&field.ident));
    let words = source_text(&field.words.0);
    let words = if words.is_empty() { words } else { format!("({words})") };
    format!("- `#[{role}{words}] {name}: {ty}` {}", field.docs.summary())
}

/// Tokens, spaced much as a person would.
fn source_text(tokens: &impl ToTokens) -> String {
    let text: String = tokens.to_token_stream().to_string().split_whitespace().collect();
    text.replace(',', ", ").replace('=', " = ")
}
