//! The types of the values that flow along an edge of control flow.

use std::fmt::Display;

use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ensure;

/// Checks that the types of `what`, a plural such as "its operands", are the expected ones.
pub fn check_types(
    what: impl Display,
    found: impl ExactSizeIterator<Item = Type>,
    expected: impl ExactSizeIterator<Item = Type>,
) -> Result {
    let (count, wanted) = (found.len(), expected.len());
    ensure!(count == wanted, "must have {wanted} values as {what}, found {count}");
    for (index, (found, expected)) in found.zip(expected).enumerate() {
        ensure!(found == expected, "must have {expected} as #{index} of {what}, found {found}");
    }
    Ok(())
}
