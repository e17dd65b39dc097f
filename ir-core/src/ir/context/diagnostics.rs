//! Delivers diagnostics: to a capture on this thread if there is one, else down the stack of
//! handlers, else to standard error.

use std::cell::RefCell;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Context;
use crate::data::diagnostic::Diagnostic;
use crate::data::diagnostic::trace::Trace;
use crate::data::location::Location;
use crate::intern::lock;

type Handler = Arc<dyn Fn(&Diagnostic) -> bool + Send + Sync>;

#[derive(Default)]
pub(crate) struct Engine {
    handlers: Mutex<Vec<Handler>>,
    attaches_op: AtomicBool,
    attaches_stack_trace: AtomicBool,
}

thread_local! {
    /// The open captures of this thread, innermost last.
    static CAPTURES: RefCell<Vec<(Context, Vec<Diagnostic>)>> = const { RefCell::new(Vec::new()) };
}

/// Keeps a handler installed until it is dropped.
#[must_use = "the handler is removed when the guard is dropped"]
pub struct HandlerGuard {
    context: Context,
    handler: Handler,
}

impl Drop for HandlerGuard {
    fn drop(&mut self) {
        lock(&self.context.engine().handlers).retain(|other| !Arc::ptr_eq(other, &self.handler));
    }
}

impl Context {
    /// Reports a diagnostic or an [`Error`](crate::Error) without stopping the work.
    pub fn emit(&self, diagnostic: impl Into<Diagnostic>) {
        let mut diagnostic: Diagnostic = diagnostic.into();
        if self.engine().attaches_stack_trace.load(Relaxed)
            && let Some(trace) = diagnostic.trace.take()
        {
            diagnostic = diagnostic.note(Location::UNKNOWN, format!("reported from:\n{trace}"));
        }
        self.deliver(diagnostic);
    }

    /// Puts `handler` on top of the stack of handlers. It returns whether it has dealt with the
    /// diagnostic; if not, the handler below is asked. What nobody deals with goes to standard
    /// error.
    ///
    /// Diagnostics from [`parallel_map`](Self::parallel_map) arrive when it ends, in the order of
    /// its items. To see them inside an item, use [`capture`](Self::capture).
    pub fn on_diagnostic(
        &self,
        handler: impl Fn(&Diagnostic) -> bool + Send + Sync + 'static,
    ) -> HandlerGuard {
        let handler: Handler = Arc::new(handler);
        lock(&self.engine().handlers).push(handler.clone());
        HandlerGuard { context: self.clone(), handler }
    }

    /// Runs `work` and returns what it emitted, which no handler sees.
    pub fn capture<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Diagnostic>) {
        /// Closes the capture even if `work` panics.
        struct Open;
        impl Drop for Open {
            fn drop(&mut self) {
                CAPTURES.with_borrow_mut(Vec::pop);
            }
        }

        CAPTURES.with_borrow_mut(|open| open.push((self.clone(), Vec::new())));
        let _open = Open;
        let result = work();
        let emitted = CAPTURES
            .with_borrow_mut(|open| open.last_mut().map(|(_, emitted)| std::mem::take(emitted)));
        (result, emitted.unwrap_or_default())
    }

    /// Whether a diagnostic about an op gets a note that shows the op. Off at first.
    pub fn attaches_op_to_diagnostics(&self) -> bool {
        self.engine().attaches_op.load(Relaxed)
    }

    /// Sets [`attaches_op_to_diagnostics`](Self::attaches_op_to_diagnostics).
    pub fn set_attach_op_to_diagnostics(&self, attach: bool) {
        self.engine().attaches_op.store(attach, Relaxed);
    }

    /// Sets whether an emitted diagnostic gets a note with the stack on which it was made. Off at first.
    pub fn set_attach_stack_trace_to_diagnostics(&self, attach: bool) {
        if attach {
            Trace::start_recording();
        }
        self.engine().attaches_stack_trace.store(attach, Relaxed);
    }

    pub(crate) fn deliver(&self, diagnostic: Diagnostic) {
        let uncaptured = CAPTURES.with_borrow_mut(|open| {
            let Some((_, emitted)) = open.iter_mut().rfind(|(context, _)| context == self) else {
                return Some(diagnostic);
            };
            emitted.push(diagnostic);
            None
        });
        let Some(diagnostic) = uncaptured else { return };
        // A copy, so that a handler may emit and install handlers.
        let handlers = lock(&self.engine().handlers).clone();
        if !handlers.iter().rev().any(|handler| handler(&diagnostic)) {
            // There is nowhere left to report that standard error is closed.
            let _ = writeln!(std::io::stderr(), "{diagnostic}");
        }
    }
}
