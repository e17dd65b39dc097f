//! The types of the values that flow along an edge of control flow.

use std::fmt::Display;

use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ensure;

/// Checks that the types of `what`, a plural such as "its operands", are the expected ones.
#[inline]
pub fn check_types(
    what: impl Display,
    found: impl ExactSizeIterator<Item = Type>,
    expected: impl ExactSizeIterator<Item = Type>,
) -> Result {
    check_compatible(what, found, expected, |_, _| false)
}

/// As [`check_types`], where a type that was found may also be `compatible` with the expected one.
#[inline]
pub(super) fn check_compatible(
    what: impl Display,
    found: impl ExactSizeIterator<Item = Type>,
    expected: impl ExactSizeIterator<Item = Type>,
    compatible: impl Fn(Type, Type) -> bool,
) -> Result {
    let (count, wanted) = (found.len(), expected.len());
    ensure!(count == wanted, "must have {wanted} values as {what}, found {count}");
    for (index, (found, expected)) in found.zip(expected).enumerate() {
        ensure!(
            found == expected || compatible(found, expected),
            "must have {expected} as #{index} of {what}, found {found}"
        );
    }
    Ok(())
}
