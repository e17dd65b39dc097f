//! `#[op]` and `#[family]`: parse, check, generate.

mod check;
mod constant;
mod evaluate;
mod expand;
mod family;
mod format;
mod infer;
mod model;
mod outline;
mod parse;

use darling::{Error, Result};
use proc_macro2::TokenStream;

use self::evaluate::Evaluator;
use self::format::OpFormat;
pub use self::model::{Arity, Role};
use self::model::{Op, Sort};
pub use self::outline::{OpOutline, outline};
use crate::args;

/// Expands `#[op(args)] item`.
pub fn op(args: TokenStream, item: TokenStream) -> TokenStream {
    declare(Sort::Op, args, item)
}

/// Expands `#[family(args)] item`.
pub fn family(args: TokenStream, item: TokenStream) -> TokenStream {
    declare(Sort::Family, args, item)
}

fn declare(sort: Sort, args: TokenStream, item: TokenStream) -> TokenStream {
    let item = match args::parse_struct(sort.macro_name(), item) {
        Ok(item) => item,
        Err(expansion) => return expansion,
    };
    if let Some(call) = family::fetch(sort, &args, &item) {
        return call;
    }
    let mut errors = Error::accumulator();
    let op = parse::op(sort, args, item, &mut errors);
    // Each step runs only if the one before found nothing, so that no error follows from another.
    match errors.finish().and_then(|()| checked(&op)) {
        _ if op.families.iter().any(|it| it.family.args.is_wrong.is_present()) => {
            expand::fallback(&op)
        }
        Ok(format) => expand::op(&op, format.as_ref()),
        Err(errors) => expand::fallback(&op).into_iter().chain(errors.write_errors()).collect(),
    }
}

/// Checks `op` and returns its format, unless its syntax is generic, written by hand or left to its members.
fn checked(op: &Op) -> Result<Option<OpFormat<'_>>> {
    let mut errors = Error::accumulator();
    check::op(op, &mut errors);
    errors.finish()?;
    op.args.evaluate.as_ref().map(|code| Evaluator::of(op, &code.0)).transpose()?;
    let has_format = op.args.format.is_some() || (op.sort == Sort::Op && !op.has_custom_syntax());
    has_format.then(|| OpFormat::of(op)).transpose()
}
