//! Runs work on several threads, with the results and diagnostics that one thread would give.
//!
//! Threads take batches of consecutive items from one queue, and capture what they emit. When all
//! are done, the batches are sorted by their first item, which restores the order of both.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};

pub use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Context;
use crate::data::attrs::elements::payload::Owner;
use crate::intern::lock;

/// Which threads a [`Context`] works on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Threading {
    /// Only the calling thread.
    Off,
    /// The calling thread and a pool that all contexts share: one thread for each core in all. The
    /// pool starts when it is first needed.
    #[default]
    Shared,
    /// The caller's own rayon pool.
    Pool(Arc<ThreadPool>),
}

#[derive(Default)]
pub(super) struct Threads {
    threading: Mutex<Threading>,
    /// How many calls of `parallel_map` are under way.
    at_work: AtomicUsize,
}

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Absent where threads cannot be started.
static SHARED_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().num_threads(*CORES - 1).stack_size(32 << 20);
    builder.thread_name(|index| format!("ir-worker-{index}")).build().ok()
});

/// The most items that a thread takes at once: enough to hide the cost of the queue.
const LARGEST_BATCH: usize = 128;

impl Context {
    /// Chooses the threads that later work runs on.
    pub fn set_threading(&self, threading: Threading) {
        *lock(&self.0.threads.threading) = threading;
    }

    /// How many threads [`parallel_map`](Self::parallel_map) uses at most.
    pub fn thread_count(&self) -> usize {
        match &*lock(&self.0.threads.threading) {
            Threading::Off => 1,
            Threading::Shared => *CORES,
            Threading::Pool(pool) => pool.current_num_threads(),
        }
    }

    /// Applies `f` to each item, on the context's threads, and returns the results in order.
    /// Diagnostics are delivered at the end, in the order of the items.
    ///
    /// Meanwhile, loading a dialect or appending a registry is an error. That holds with threading
    /// off too, so that the number of threads never changes a result.
    pub fn parallel_map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        f: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        self.parallel_map_with(items, || (), |(), item| f(item))
    }

    /// The same, where each thread has a state that `f` may reuse from one item to the next.
    pub(crate) fn parallel_map_with<S, T: Send, R: Send>(
        &self,
        items: Vec<T>,
        new_state: impl Fn() -> S + Sync,
        f: impl Fn(&mut S, T) -> R + Sync,
    ) -> Vec<R> {
        let count = items.len();
        let threads = if count > 1 { self.thread_count().min(count) } else { 1 };
        let queue = Mutex::new(items.into_iter());
        let done = Mutex::new(Vec::new());
        let owner = Owner::current();
        self.on_threads(threads, &|| {
            let mut state = new_state();
            loop {
                let mut rest = lock(&queue);
                let start = count - rest.len();
                // Batches shrink towards the end, so that the threads finish together.
                let size = (rest.len() / (threads * 8)).clamp(1, LARGEST_BATCH);
                let batch: Vec<T> = rest.by_ref().take(size).collect();
                drop(rest);
                if batch.is_empty() {
                    break;
                }
                let work = || batch.into_iter().map(|item| f(&mut state, item)).collect::<Vec<R>>();
                let outcome = Owner::during(owner.clone(), || self.capture(work));
                lock(&done).push((start, outcome));
            }
        });

        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_unstable_by_key(|(start, _)| *start);
        let mut results = Vec::with_capacity(count);
        for (_, (batch, diagnostics)) in done {
            results.extend(batch);
            diagnostics.into_iter().for_each(|diagnostic| self.deliver(diagnostic));
        }
        debug_assert_eq!(results.len(), count, "each item is in one batch");
        results
    }

    /// Runs `work` on up to `threads` threads at once, and waits for all of them.
    fn on_threads(&self, threads: usize, work: &(dyn Fn() + Sync)) {
        struct AtWork<'a>(&'a AtomicUsize);
        impl Drop for AtWork<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, SeqCst);
            }
        }

        self.0.threads.at_work.fetch_add(1, SeqCst);
        let _at_work = AtWork(&self.0.threads.at_work);
        let fan_out = |pool: &ThreadPool| {
            pool.in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        };
        let threading = lock(&self.0.threads.threading).clone();
        match threading {
            Threading::Pool(pool) if threads > 1 => pool.install(|| fan_out(&pool)),
            Threading::Shared if threads > 1 => SHARED_POOL.as_ref().map_or_else(work, fan_out),
            _ => work(),
        }
    }

    pub(super) fn threads_are_at_work(&self) -> bool {
        self.0.threads.at_work.load(SeqCst) > 0
    }
}
