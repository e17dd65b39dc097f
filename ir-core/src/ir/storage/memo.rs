//! What has been found out about an [`Ir`] since it last changed.

use std::any::Any;
use std::sync::Mutex;

use super::Ir;
use crate::intern::lock;

#[derive(Default)]
pub(super) struct Memos {
    /// Goes up with each change.
    pub revision: u64,
    /// Those that no thread is using, each with the revision that it is about.
    idle: Mutex<Vec<(u64, Box<dyn Any + Send>)>>,
}

impl Ir {
    /// Lends `work` a `T` in which to keep answers for later calls, as a verifier that follows
    /// chains of ops must to stay linear. After any change to the IR, and perhaps at other times, it
    /// is a new `T::default()`.
    pub fn with_memo<T: Default + Send + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let Memos { revision, idle } = &self.memos;
        let mut all = lock(idle);
        all.retain(|(about, _)| about == revision);
        let found = all.iter().position(|(_, memo)| memo.is::<T>()).map(|at| all.swap_remove(at).1);
        drop(all);
        let mut memo = found.and_then(|memo| memo.downcast::<T>().ok()).unwrap_or_default();
        let result = work(&mut memo);
        lock(idle).push((*revision, memo));
        result
    }
}
