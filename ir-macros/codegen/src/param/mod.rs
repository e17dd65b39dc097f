//! `#[ty]` and `#[attribute]`: parse, check, generate.

mod ambiguity;
mod check;
mod enums;
mod expand;
mod external;
mod format;
mod model;

use darling::{Error, Result};
use proc_macro2::TokenStream;
use syn::Ident;

use self::format::ParamFormat;
use self::model::Definition;
use crate::args::{self, Text};
use crate::case;

/// Expands `#[ty(args)] item`.
pub fn ty(args: TokenStream, item: TokenStream) -> TokenStream {
    on_struct(Sort::Type, args, item)
}

/// Expands `#[attribute(args)] item`.
pub fn attribute(args: TokenStream, item: TokenStream) -> TokenStream {
    match syn::parse2(item.clone()) {
        Ok(item) => enums::expand(args, item),
        Err(_) => on_struct(Sort::Attr, args, item),
    }
}

fn on_struct(sort: Sort, args: TokenStream, item: TokenStream) -> TokenStream {
    let item = match args::parse_struct(sort.macro_name(), item) {
        Ok(item) => item,
        Err(expansion) => return expansion,
    };
    if external::is_meant(&args) {
        return external::expand(sort, args, &item);
    }
    let mut errors = Error::accumulator();
    let definition = Definition::parse(sort, args, item, &mut errors);
    match errors.finish().and_then(|()| checked(&definition)) {
        Ok(format) => expand::definition(&definition, format.as_ref()),
        Err(errors) => {
            expand::fallback(&definition).into_iter().chain(errors.write_errors()).collect()
        }
    }
}

/// Checks `definition` and returns its format, unless its syntax is written by hand.
fn checked(definition: &Definition) -> Result<Option<ParamFormat<'_>>> {
    let mut errors = Error::accumulator();
    check::definition(definition, &mut errors);
    errors.finish()?;
    (!definition.args.custom_syntax.is_present()).then(|| ParamFormat::of(definition)).transpose()
}

/// Which of the two macros is at work.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Type,
    Attr,
}

impl Sort {
    fn macro_name(self) -> &'static str {
        self.pick("ty", "attribute")
    }

    fn noun(self) -> &'static str {
        self.pick("a type", "an attribute")
    }

    fn pick<T>(self, for_type: T, for_attr: T) -> T {
        if self == Self::Type { for_type } else { for_attr }
    }

    /// `poly` for `PolyType`.
    fn default_name(self, ident: &Ident) -> Text {
        let name = case::snake(ident);
        let value = name.strip_suffix(self.pick("_type", "_attr")).unwrap_or(&name).to_owned();
        Text { value, span: ident.span() }
    }
}
