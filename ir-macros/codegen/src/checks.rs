//! Rules that ops, types and attributes share.

use darling::Result;
use darling::util::Flag;
use proc_macro2::Span;
use syn::Path;

use crate::args::{Text, error_at};
use crate::format::is_keyword;

/// Checks that the macro `name` was given a dialect.
pub(crate) fn has_dialect(name: &str, dialect: Option<&Path>) -> Result<()> {
    let message = || format!("name the dialect: `#[{name}(dialect = MyDialect)]`");
    dialect.map(drop).ok_or_else(|| error_at(Span::call_site(), message()))
}

/// Checks the name of a type or attribute.
pub(crate) fn valid_mnemonic(name: &Text) -> Result<()> {
    if is_keyword(&name.value) && !name.value.starts_with('_') && !name.value.contains('$') {
        return Ok(());
    }
    let message = format!(
        "`{}` cannot be a name; start with a letter, and go on with letters, digits, `_` or `.`",
        name.value
    );
    Err(error_at(name.span, message))
}

/// Where `flag` stands, if it is given.
pub(crate) fn place(flag: Flag) -> Option<Span> {
    flag.is_present().then(|| flag.span())
}

/// Checks that no two of the arguments in `words` are given.
pub(crate) fn at_most_one(words: &[(&str, Option<Span>)]) -> Result<()> {
    let mut present = words.iter().filter_map(|(word, span)| Some((word, (*span)?)));
    match (present.next(), present.next()) {
        (Some((first, _)), Some((second, span))) => {
            Err(error_at(span, format!("`{second}` contradicts `{first}`; keep one of them")))
        }
        _ => Ok(()),
    }
}
