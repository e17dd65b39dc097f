//! What `#[op]` makes of a declaration, for programs that write declarations.

use darling::Error;
use proc_macro2::TokenStream;

use super::model::{Field, Sort};
use super::{checked, expand, infer, parse};
use crate::case;

/// What follows from an op's declaration. Fields go by their names in Rust, without `r#`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpOutline {
    /// The fields whose type the format leaves to a constraint that the macro does not know. The op
    /// compiles only if each of those admits a single type.
    pub assumed_exact: Vec<String>,
    /// The parameters of `build`.
    pub required: Vec<String>,
    /// The methods of the builder.
    pub optional: Vec<String>,
}

/// Checks `#[op(args)] item`, which names no family, without expanding it.
///
/// # Errors
/// The first message that the macro would give.
pub fn outline(args: TokenStream, item: TokenStream) -> Result<OpOutline, String> {
    let first = |error: Error| {
        error.flatten().into_iter().take(1).map(|it| it.to_string()).collect::<String>()
    };
    let item = syn::parse2(item).map_err(|error| error.to_string())?;
    let mut errors = Error::accumulator();
    let op = parse::op(Sort::Op, args, item, &mut errors);
    let format = errors.finish().and_then(|()| checked(&op)).map_err(first)?;
    let names = |fields: Vec<&Field>| fields.iter().map(|it| case::plain(&it.ident)).collect();
    let exact = format.iter().flat_map(|format| format.exact.iter().copied());
    let (optional, required) = expand::builder_inputs(&op, format.as_ref());
    Ok(OpOutline {
        assumed_exact: names(exact.filter(|field| !infer::is_declared_exact(field)).collect()),
        required: names(required),
        optional: names(optional),
    })
}
