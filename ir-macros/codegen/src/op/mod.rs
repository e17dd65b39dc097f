//! `#[op]`: parse, check, generate.

mod check;
mod expand;
mod format;
mod infer;
mod model;
mod parse;

use darling::{Error, Result};
use proc_macro2::TokenStream;

use self::format::OpFormat;
use self::model::Op;
pub use self::model::{Arity, Role};
use crate::args;

/// Expands `#[op(args)] item`.
pub fn op(args: TokenStream, item: TokenStream) -> TokenStream {
    let item = match args::parse_struct("op", item) {
        Ok(item) => item,
        Err(expansion) => return expansion,
    };
    let mut errors = Error::accumulator();
    let op = parse::op(args, item, &mut errors);
    // Each step runs only if the one before found nothing, so that no error follows from another.
    match errors.finish().and_then(|()| checked(&op)) {
        Ok(format) => expand::op(&op, format.as_ref()),
        Err(errors) => expand::fallback(&op).into_iter().chain(errors.write_errors()).collect(),
    }
}

/// Checks `op` and returns its format, unless its syntax is written by hand.
fn checked(op: &Op) -> Result<Option<OpFormat<'_>>> {
    let mut errors = Error::accumulator();
    check::op(op, &mut errors);
    errors.finish()?;
    (!op.args.custom_syntax.is_present()).then(|| OpFormat::of(op)).transpose()
}
