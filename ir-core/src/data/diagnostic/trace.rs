//! Remembers the stack on which a diagnostic was made. An error has been returned through that
//! stack by the time a context sees it, so the recording cannot depend on a context.

use std::backtrace::Backtrace;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Severity;

/// Whether any context has asked for stack traces.
static RECORDING: AtomicBool = AtomicBool::new(false);

/// Plays no part in comparing diagnostics.
#[derive(Clone, Debug)]
pub(crate) struct Trace(Option<Arc<Backtrace>>);

impl Trace {
    pub fn start_recording() {
        RECORDING.store(true, Relaxed);
    }

    pub fn here(severity: Severity) -> Self {
        let wanted = severity != Severity::Note && RECORDING.load(Relaxed);
        Self(wanted.then(|| Arc::new(Backtrace::force_capture())))
    }

    pub fn take(&mut self) -> Option<Arc<Backtrace>> {
        self.0.take()
    }
}

impl PartialEq for Trace {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Trace {}
