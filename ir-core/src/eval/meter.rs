//! What a run may still spend, and where it stands among the iterations of parallel loops.
//!
//! An op's function reads and makes [`Elements`](super::Elements) with no machine at hand, and these cannot
//! leave their thread. So the state that every access needs is the thread's.

use std::cell::{Cell, RefCell};

use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// No op is being evaluated.
    None,
    Folding,
    Running,
}

pub(super) struct Meter {
    steps_left: Cell<u64>,
    live_bytes: Cell<usize>,
    most_bytes: Cell<usize>,
    pub is_exhausted: Cell<bool>,
    pub is_unsupported: Cell<bool>,
    pub purpose: Cell<Purpose>,
    /// Where the poison comes from that an op's function has read as a number, since its last write.
    pub taint: Cell<Option<Location>>,
    /// It ticks with each iteration of a parallel loop.
    pub clock: Cell<u64>,
    /// For each parallel loop under way, when it started and when its current iteration did.
    pub loops: RefCell<Vec<(u64, u64)>>,
}

thread_local! {
    pub(super) static METER: Meter = const {
        Meter {
            steps_left: Cell::new(u64::MAX),
            live_bytes: Cell::new(0),
            most_bytes: Cell::new(usize::MAX),
            is_exhausted: Cell::new(false),
is_unsupported: Cell::new(false),
            purpose: Cell::new(Purpose::None),
            taint: Cell::new(None),
            clock: Cell::new(1),
            loops: RefCell::new(Vec::new()),
        }
    };
}

/// Runs `work` with this many steps, and this many bytes besides those that are live.
pub(super) fn metered<R>(
    steps: u64,
    bytes: usize,
    purpose: Purpose,
    work: impl FnOnce() -> R,
) -> R {
    struct Outer(u64, usize, Purpose);
    impl Drop for Outer {
        fn drop(&mut self) {
            METER.with(|meter| {
                meter.steps_left.set(self.0);
                meter.most_bytes.set(self.1);
                meter.purpose.set(self.2);
                meter.taint.set(None);
            });
        }
    }

    let _outer = METER.with(|meter| {
        meter.is_exhausted.set(false);
        meter.is_unsupported.set(false);
        let most_bytes = meter.most_bytes.replace(meter.live_bytes.get().saturating_add(bytes));
        Outer(meter.steps_left.replace(steps), most_bytes, meter.purpose.replace(purpose))
    });
    work()
}

/// The error for something that is well defined, but that an op's function or model cannot run.
#[cold]
pub fn unsupported(what: impl std::fmt::Display) -> Error {
    METER.with(|meter| meter.is_unsupported.set(true));
    Error::new(format!("cannot be interpreted: {what}"))
}

impl Meter {
    #[inline]
    pub fn step(&self) -> Result {
        self.spend(1)
    }

    #[inline]
    pub fn spend(&self, steps: u64) -> Result {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.ok_or_else(|| self.exhausted("steps", "max-steps"))?);
        Ok(())
    }

    /// `None` stands for more bytes than can be counted.
    pub fn reserve(&self, bytes: Option<usize>) -> Result<usize> {
        let live = bytes.and_then(|bytes| self.live_bytes.get().checked_add(bytes));
        let live = live.filter(|&live| live <= self.most_bytes.get().min(isize::MAX as usize));
        self.live_bytes.set(live.ok_or_else(|| self.exhausted("memory", "max-memory"))?);
        Ok(bytes.unwrap_or_default())
    }

    pub fn release(&self, bytes: usize) {
        self.live_bytes.set(self.live_bytes.get() - bytes);
    }

    #[cold]
    pub fn exhausted(&self, what: &str, option: &str) -> Error {
        self.is_exhausted.set(true);
        Error::new(format!("exceeds the limit on {what}; raise `{option}`"))
    }
}
