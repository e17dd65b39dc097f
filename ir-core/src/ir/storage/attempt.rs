//! What a pattern tells its driver besides changing the IR: why it does not apply, or that it fails.

use std::cell::Cell;
use std::fmt::Display;

use super::{InsertPoint, Ir, Op, Rewriter, Value};
use crate::data::diagnostic::Error;
use crate::ir::builtin::UnrealizedConversionCast;

/// One try of one pattern. A rewriter is made anew by each helper, so this is kept in the IR.
#[derive(Default)]
pub(crate) struct Attempt {
    pub is_under_way: bool,
    pub wants_reason: bool,
    pub reason: Option<String>,
    pub error: Option<Error>,
    /// In a conversion, the casts that have kept the types of replaced values.
    pub casts: Option<Vec<UnrealizedConversionCast>>,
}

thread_local! {
    /// The pattern that this thread is running, for the message of a panic.
    pub(crate) static PATTERN: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// What a pattern says when it gives up. Each returns `None`, for the pattern to return.
impl Rewriter<'_> {
    /// Says why the pattern does not apply. A failed conversion and the action log show that.
    pub fn decline<T>(&mut self, reason: impl Display) -> Option<T> {
        if self.attempt.wants_reason {
            self.attempt.reason = Some(reason.to_string());
        }
        None
    }

    /// [Declines](Self::decline) unless `condition` holds: `rw.require(rank == 2, "needs a matrix")?`.
    #[inline]
    pub fn require(&mut self, condition: bool, reason: impl Display) -> Option<()> {
        if condition { Some(()) } else { self.decline(reason) }
    }

    /// Ends the whole rewrite or conversion with `error`, which is about the pattern's op unless it
    /// has a place. Outside a pattern it is emitted.
    pub fn fail<T>(&mut self, error: Error) -> Option<T> {
        if self.attempt.is_under_way {
            self.attempt.error.get_or_insert(error);
        } else {
            self.context().emit(error);
        }
        None
    }
}

impl Ir {
    /// What can take the place of `old`: `new`, but in a conversion a cast of it to the type of `old`.
    #[inline]
    pub(super) fn substitute(&mut self, old: Value, new: Value) -> Value {
        if self.attempt.casts.is_none() || old.ty(self) == new.ty(self) || !old.is_used(self) {
            return new;
        }
        let (point, location) = (InsertPoint::after_definition(self, new), old.location(self));
        let cast = UnrealizedConversionCast::build(&[new], &[old.ty(self)]);
        let cast = Rewriter::new(self, point, location).create(cast);
        self.attempt.casts.get_or_insert_default().push(cast);
        Op::from(cast).results(self)[0]
    }
}
