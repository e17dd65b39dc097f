//! Tries one pattern on one op, and holds it to what a pattern promises.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::ir::builtin::UnrealizedConversionCast;
use crate::ir::context::Context;
use crate::ir::op::OpDef;
use crate::ir::storage::attempt::{Attempt, PATTERN};
use crate::ir::storage::{Change, InsertPoint, Ir, Op, Rewriter};

/// The op that patterns are tried on, with what messages say of it once it is erased.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub op: Op,
    pub def: &'static OpDef,
    pub location: Location,
}

impl Root {
    #[inline]
    pub fn new(op: Op, ir: &Ir) -> Self {
        Self { op, def: op.def(ir), location: op.location(ir) }
    }
}

/// What a driver keeps from one try to the next.
pub(crate) struct Trial {
    context: Context,
    is_conversion: bool,
    /// What the last pattern changed.
    pub changes: Vec<Change>,
    /// Why it did not apply, if it said so and anyone listens.
    pub reason: Option<String>,
    /// In a conversion, the casts that its replacements needed.
    pub casts: Vec<UnrealizedConversionCast>,
    /// That of a pattern which runs this driver.
    outer: Attempt,
}

impl Trial {
    /// Runs `drive` with a trial.
    pub fn with<R>(
        ir: &mut Ir,
        is_conversion: bool,
        drive: impl FnOnce(&mut Self, &mut Ir) -> R,
    ) -> R {
        let context = ir.context().clone();
        let wants_reason = is_conversion || context.has_action_handler();
        let attempt = Attempt { wants_reason, ..Attempt::default() };
        let outer = std::mem::replace(&mut ir.attempt, attempt);
        let (changes, casts) = Default::default();
        let mut trial = Self { context, is_conversion, changes, reason: None, casts, outer };
        let result = drive(&mut trial, ir);
        ir.attempt = trial.outer;
        result
    }

    /// Tries the pattern `name` as an action, which a handler may skip, and tells whether it applied.
    #[inline(always)]
    pub fn run(
        &mut self,
        name: &'static str,
        root: Root,
        ir: &mut Ir,
        pattern: impl FnOnce(&mut Rewriter<'_>) -> Option<()>,
    ) -> Result<bool> {
        let Root { op, def, location } = root;
        self.changes.clear();
        ir.attempt.is_under_way = true;
        if self.is_conversion {
            ir.attempt.casts = Some(Vec::new());
        }
        let outer = PATTERN.replace(Some(name));
        let outcome = self.context.run_attempt(
            "apply-pattern",
            &fmt::from_fn(|f| write!(f, "`{name}` on `{}` at {location}", def.name())),
            #[inline(always)]
            || {
                let point = InsertPoint::Before(op);
                ir.listen(&mut self.changes, |ir| pattern(&mut Rewriter::new(ir, point, location)))
            },
            Option::is_some,
        );
        PATTERN.set(outer);
        ir.attempt.is_under_way = false;
        let is_applied = outcome.flatten().is_some();
        let is_quiet =
            self.changes.is_empty() && !ir.attempt.wants_reason && ir.attempt.error.is_none();
        if is_quiet { Ok(is_applied) } else { self.conclude(name, root, is_applied, ir) }
    }

    /// Takes what the pattern has left in the IR's attempt, and checks what it has changed.
    #[inline(never)]
    fn conclude(&mut self, name: &str, root: Root, is_applied: bool, ir: &mut Ir) -> Result<bool> {
        let Root { def, location, .. } = root;
        if let Some(casts) = ir.attempt.casts.take() {
            self.casts = casts;
        }
        self.reason = ir.attempt.reason.take();
        if let Some(error) = ir.attempt.error.take() {
            return Err(blame(def, location, error));
        } else if is_applied {
            return Ok(true);
        }
        if !self.changes.is_empty() && !self.undo(ir) {
            let message =
                format!("was changed by the pattern `{name}`, which then returned `None`");
            let advice = "a pattern must decide whether it applies before it changes anything";
            return Err(blame(def, location, Error::new(message)).note(Location::UNKNOWN, advice));
        }
        if let Some(reason) = &self.reason {
            self.context.run_action("decline-pattern", &format_args!("`{name}`: {reason}"), || ());
        }
        Ok(false)
    }

    /// Erases the unused ops that a pattern made before it gave up, and tells whether it had done
    /// nothing else.
    #[cold]
    fn undo(&self, ir: &mut Ir) -> bool {
        let inserted = self.changes.iter().filter_map(|change| match *change {
            Change::Inserted(op) => Some(op),
            _ => None,
        });
        for op in inserted.clone().rev() {
            if !op.is_erased(ir) && op.is_dead(ir) {
                Rewriter::before(ir, op).erase(op);
            }
        }
        let new: FxHashSet<Op> = inserted.collect();
        self.changes.iter().all(|change| match *change {
            Change::Inserted(op)
            | Change::Modified(op)
            | Change::Replaced(op)
            | Change::Erased(op) => new.contains(&op) && op.is_erased(ir),
            Change::LostUse(_) => true,
        })
    }
}

/// As [`Op::blame`], for an op that may be erased by now.
#[cold]
fn blame(def: &OpDef, location: Location, error: Error) -> Error {
    if error.is_blamed || !error.location.is_unknown() {
        return error;
    }
    let mut error = error.prefixed(format_args!("`{}` ", def.name())).at(location);
    error.is_blamed = true;
    error
}
