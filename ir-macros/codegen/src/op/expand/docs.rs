//! An op's doc comment, with its syntax and fields added.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::case;
use crate::docs::{doc, source_text};
use crate::op::model::{Arity, Field};

impl Generator<'_> {
    pub(super) fn docs(&self) -> TokenStream {
        let name = &self.op.name.value;
        let own = self.op.docs.or(&format!("The op `{name}`."));
        let mut lines = Vec::new();
        let syntax = self.format.map(|format| format.source.docs(name));
        if !self.op.fields.is_empty() {
            lines.push("\n# Fields\n".to_owned());
            lines.extend(self.op.fields.iter().map(describe));
        }
        let added = lines.iter().map(|line| doc(line));
        quote!(#own #syntax #(#added)*)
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
