//! Lets a handler observe or skip the steps of a transformation.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Context;
use crate::intern::lock;

/// A step of a transformation, as its handler sees it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Action<'a> {
    /// The kind of step, such as `apply-pattern`.
    pub tag: &'static str,
    /// What this step is about.
    pub description: &'a dyn fmt::Display,
    succeeded: &'a Cell<bool>,
}

impl Action<'_> {
    /// Whether the step has run by now and, if it tries a pattern, that has applied.
    pub fn has_succeeded(&self) -> bool {
        self.succeeded.get()
    }
}

type Handler = Arc<dyn Fn(Action<'_>, &mut dyn FnMut()) + Send + Sync>;

#[derive(Default)]
pub(super) struct Actions {
    /// Whether there is a handler, readable without the lock.
    handled: AtomicBool,
    handler: Mutex<Option<Handler>>,
}

impl Context {
    /// Runs `step` through the action handler, and returns `None` if that skipped it. Without a
    /// handler this costs one load and a branch.
    #[inline]
    pub fn run_action<R>(
        &self,
        tag: &'static str,
        description: &dyn fmt::Display,
        step: impl FnOnce() -> R,
    ) -> Option<R> {
        self.run_attempt(tag, description, step, |_| true)
    }

    #[inline(always)]
    pub(crate) fn run_attempt<R>(
        &self,
        tag: &'static str,
        description: &dyn fmt::Display,
        step: impl FnOnce() -> R,
        is_success: fn(&R) -> bool,
    ) -> Option<R> {
        if !self.0.actions.handled.load(Relaxed) {
            return Some(step());
        }
        let (mut step, mut result) = (Some(step), None);
        let succeeded = &Cell::new(false);
        self.handle_action(Action { tag, description, succeeded }, &mut || {
            if let Some(step) = step.take() {
                succeeded.set(is_success(result.insert(step())));
            }
        });
        result
    }

    pub(crate) fn has_action_handler(&self) -> bool {
        self.0.actions.handled.load(Relaxed)
    }

    #[cold]
    fn handle_action(&self, action: Action<'_>, step: &mut dyn FnMut()) {
        let handler = lock(&self.0.actions.handler).clone();
        match handler {
            Some(handler) => handler(action, step),
            None => step(),
        }
    }

    /// Sets the handler of actions. It runs a step by calling its second argument, and skips the
    /// step by not doing so.
    pub fn set_action_handler(
        &self,
        handler: impl Fn(Action<'_>, &mut dyn FnMut()) + Send + Sync + 'static,
    ) {
        *lock(&self.0.actions.handler) = Some(Arc::new(handler));
        self.0.actions.handled.store(true, Relaxed);
    }

    /// Removes the handler of actions.
    pub fn clear_action_handler(&self) {
        self.0.actions.handled.store(false, Relaxed);
        *lock(&self.0.actions.handler) = None;
    }
}
