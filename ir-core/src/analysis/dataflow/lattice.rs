//! Facts, and the tables and worklists in which a solver keeps them.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::storage::Value;

/// What an analysis may know. "Nothing yet" is not among its elements: the solver adds that.
pub trait Lattice: Clone + PartialEq {
    /// The most precise fact that holds wherever either does.
    #[must_use]
    fn join(&self, other: &Self) -> Self;

    /// Takes the place of [`join`](Self::join) for a fact that keeps rising. A lattice with long
    /// chains overrides it to jump ahead, so that the solver ends soon.
    #[must_use]
    fn widen(&self, other: &Self) -> Self {
        self.join(other)
    }
}

/// Whether something may be so.
impl Lattice for bool {
    fn join(&self, other: &Self) -> Self {
        *self || *other
    }
}

/// The lattice in which any two different things join to "varies".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flat<T> {
    /// It is always this.
    Exactly(T),
    /// It may be anything.
    Varies,
}

impl<T> Flat<T> {
    /// What it is, unless that varies.
    pub fn exactly(&self) -> Option<&T> {
        if let Self::Exactly(it) = self { Some(it) } else { None }
    }
}

impl<T> From<Option<T>> for Flat<T> {
    fn from(known: Option<T>) -> Self {
        known.map_or(Self::Varies, Self::Exactly)
    }
}

impl<T: Clone + PartialEq> Lattice for Flat<T> {
    fn join(&self, other: &Self) -> Self {
        if self == other { self.clone() } else { Self::Varies }
    }
}

/// How often a fact rises by `join` before it does by `widen`.
const JOINS: u8 = 6;

/// The fact for each value, or other key, that the solver has reached.
#[derive(Clone, Debug)]
pub struct Facts<F, K = Value>(FxHashMap<K, (F, u8)>);

impl<F: Lattice, K: Copy + Eq + Hash> Facts<F, K> {
    pub(super) fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// `None` where nothing has flowed: in a forward analysis, to code that never runs.
    pub fn get(&self, key: K) -> Option<&F> {
        self.0.get(&key).map(|(fact, _)| fact)
    }

    /// Joins `fact` to that of `key`, and tells whether this changed it.
    pub(super) fn raise(&mut self, key: K, fact: F, may_widen: bool) -> bool {
        let Some((old, rises)) = self.0.get_mut(&key) else {
            self.0.insert(key, (fact, 0));
            return true;
        };
        let new = if may_widen && *rises >= JOINS { old.widen(&fact) } else { old.join(&fact) };
        let changed = new != *old;
        (*old, *rises) = (new, rises.saturating_add(changed.into()));
        changed
    }
}

/// A queue that holds each item at most once.
pub(super) struct Worklist<T> {
    queue: VecDeque<T>,
    queued: FxHashSet<T>,
}

impl<T: Copy + Eq + Hash> Worklist<T> {
    pub fn new() -> Self {
        Self { queue: VecDeque::new(), queued: FxHashSet::default() }
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        self.queue.extend(items.into_iter().filter(|&item| self.queued.insert(item)));
    }

    pub fn pop(&mut self) -> Option<T> {
        self.queued.take(&self.queue.pop_front()?)
    }
}
