//! An op's doc comment with its syntax added, and a field's with its declaration.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use crate::case;
use crate::docs::{doc, source_text};
use crate::op::model::{Arity, Field};

impl Generator<'_> {
    pub(super) fn docs(&self) -> TokenStream {
        let (sort, name) = (self.op.sort.macro_name(), &self.op.name.value);
        let own = self.op.docs.or(&format!("The {sort} `{name}`."));
        let syntax = self.format.map(|format| format.source.docs(name));
        quote!(#own #syntax)
    }
}

pub(super) fn of_field(field: &Field) -> TokenStream {
    let ty = source_text(&field.ty);
    let ty = match field.arity {
        _ if field.is_mixed() => "Vec<Mixed>".to_owned(),
        Arity::Single => ty,
        Arity::Optional => format!("Option<{ty}>"),
        Arity::Variadic => format!("Vec<{ty}>"),
        Arity::Nested => format!("Vec<Vec<{ty}>>"),
    };
    let (role, name) = (field.role.word(), case::plain(&field.ident));
    let words = source_text(&field.words.0);
    let words = if words.is_empty() { words } else { format!("({words})") };
    let (own, declaration) = (&field.docs, format!("`#[{role}{words}] {name}: {ty}`"));
    let declaration =
        doc(&if own.summary().is_empty() { declaration } else { format!("\n{declaration}") });
    quote!(#own #declaration)
}
