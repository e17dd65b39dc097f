//! Where tensors are: buffers, and parts of them.
//!
//! A place is a root and a path of views. Places are interned, so two tensors with one place have
//! each element at the same address.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::program::Position;
use crate::one_shot::indices::Window;

const LONGEST_PATH: u8 = 16;
const MOST_COMPARISONS: usize = 1024;

pub(super) const FOREVER: Position = Position::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place(u32);

pub(super) type Homes = SmallVec<[Place; 2]>;

/// One view of a place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Turn {
    /// The window at this index.
    Slice(u32),
    Reshape {
        from: &'static [i64],
        to: &'static [i64],
    },
    /// Drops dimensions of size one, which leaves this shape.
    Reduce(&'static [i64]),
    /// What only the view's own value describes.
    Other(Value),
}

#[derive(Clone, Copy)]
struct Node {
    /// `None` for a root.
    parent: Option<(Place, Turn)>,
    root: u32,
    depth: u8,
    /// Whether the path may lead elsewhere in another pass of a cycle.
    varies: bool,
}

/// Where a buffer comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    /// The unit allocates it.
    Local,
    Argument(usize),
    /// All constants count as one buffer.
    Constant,
    /// It is one of the program's own memrefs.
    Memory,
    /// An op that stays on tensors gives it.
    Unknown,
    /// Whichever buffer an argument of a cycle's first block has in this pass.
    Head,
    /// The output that the iterations of a parallel loop share.
    Shared,
}

pub(super) struct Buffer {
    pub provenance: Provenance,
    pub is_writable: bool,
    pub created: Position,
    pub last_write: Option<Position>,
    /// It must not be written up to here.
    pub frozen_until: Option<Position>,
    /// The tensors in it that may still be read.
    pub occupants: Vec<Value>,
    /// The parts that the op at `last_write` writes.
    pub claims: Homes,
}

enum Storage {
    Buffer(Buffer),
    /// Somewhere in one of these.
    Among(Homes),
    /// It has turned out to be this place.
    Same(Place),
}

struct Root {
    storage: Storage,
    /// Roots of one group never overlap.
    group: Option<Position>,
}

#[derive(Default)]
pub(super) struct Places {
    nodes: Vec<Node>,
    roots: Vec<Root>,
    children: FxHashMap<(Place, Turn), Place>,
    windows: Vec<Window>,
    window_ids: FxHashMap<Window, u32>,
}

/// Roots.
impl Places {
    fn node(&self, place: Place) -> Node {
        self.nodes[place.0 as usize]
    }

    fn root(&self, place: Place) -> &Root {
        &self.roots[self.node(place).root as usize]
    }

    fn root_mut(&mut self, place: Place) -> &mut Root {
        let root = self.node(place).root;
        &mut self.roots[root as usize]
    }

    fn add_root(&mut self, storage: Storage) -> Place {
        self.nodes.push(Node {
            parent: None,
            root: self.roots.len() as u32,
            depth: 0,
            varies: false,
        });
        self.roots.push(Root { storage, group: None });
        Place(self.nodes.len() as u32 - 1)
    }

    pub fn add_buffer(
        &mut self,
        provenance: Provenance,
        is_writable: bool,
        created: Position,
    ) -> Place {
        let (occupants, claims) = (Vec::new(), Homes::new());
        let buffer = Buffer {
            provenance,
            is_writable,
            created,
            last_write: None,
            frozen_until: None,
            occupants,
            claims,
        };
        self.add_root(Storage::Buffer(buffer))
    }

    /// A new place that is somewhere in one of `places`.
    pub fn among(&mut self, places: impl IntoIterator<Item = Place>) -> Place {
        let homes = self.flatten(places.into_iter().collect());
        self.add_root(Storage::Among(homes))
    }

    /// The place of a tensor that is exactly at one of `places`.
    pub fn merge(&mut self, places: impl IntoIterator<Item = Place>) -> Place {
        let places: Homes = places.into_iter().map(|place| self.resolve(place)).collect();
        match places.split_first() {
            Some((&first, rest)) if rest.iter().all(|&other| other == first) => first,
            _ => self.among(places),
        }
    }

    pub fn set_group(&mut self, root: Place, group: Position) {
        self.root_mut(root).group = Some(group);
    }

    /// The buffer that one of the [`homes`](Self::homes) of a place is in.
    pub fn buffer(&mut self, home: Place) -> &mut Buffer {
        match &mut self.root_mut(home).storage {
            Storage::Buffer(buffer) => buffer,
            _ => unreachable!("a home is in a buffer"),
        }
    }

    /// Identifies the root of a place.
    pub fn root_id(&self, place: Place) -> u32 {
        self.node(place).root
    }

    /// Says that the buffer `root` was exactly `place`, or with `Err` somewhere in those places.
    /// Its occupants move there.
    pub fn settle(&mut self, root: Place, place: Result<Place, Homes>) {
        let storage = place.map_or_else(Storage::Among, Storage::Same);
        let Storage::Buffer(old) = std::mem::replace(&mut self.root_mut(root).storage, storage)
        else {
            return;
        };
        for home in self.homes(root) {
            let buffer = self.buffer(home);
            buffer.frozen_until = buffer.frozen_until.max(old.frozen_until);
            if buffer.provenance != Provenance::Constant {
                buffer.occupants.extend(&old.occupants);
            }
        }
    }

    /// Takes the local buffers among `homes` for one, which loses what told them apart.
    pub fn fuse(&mut self, mut homes: Homes) {
        homes.retain(|&mut home| self.buffer(home).provenance == Provenance::Local);
        let fullest = homes.iter().copied().max_by_key(|&home| self.buffer(home).occupants.len());
        let Some(mut survivor) = fullest else { return };
        while let Some((parent, _)) = self.node(survivor).parent {
            survivor = parent;
        }
        for home in homes {
            let Storage::Buffer(old) = &self.root(home).storage else { continue };
            let (created, last_write) = (old.created, old.last_write);
            if self.root_id(home) != self.root_id(survivor) {
                self.settle(home, Err(smallvec![survivor]));
                let buffer = self.buffer(survivor);
                buffer.created = buffer.created.min(created);
                buffer.last_write = buffer.last_write.max(last_write);
            }
        }
    }

    /// `place`, under a root that is not settled to be another place.
    pub fn resolve(&mut self, mut place: Place) -> Place {
        while let Storage::Same(base) = self.root(place).storage {
            let mut turns = SmallVec::<[Turn; 4]>::new();
            while let Some((parent, turn)) = self.node(place).parent {
                turns.push(turn);
                place = parent;
            }
            place = turns.into_iter().rev().fold(base, |place, turn| self.child(place, turn));
        }
        place
    }

    /// The parts of buffers that `place` may be in.
    pub fn homes(&mut self, place: Place) -> Homes {
        self.flatten(smallvec![place])
    }

    fn flatten(&mut self, mut places: Homes) -> Homes {
        while places.iter().any(|&place| !matches!(self.root(place).storage, Storage::Buffer(_))) {
            for place in std::mem::take(&mut places) {
                let place = self.resolve(place);
                match &self.root(place).storage {
                    Storage::Among(homes) => places.extend_from_slice(homes),
                    _ => places.push(place),
                }
            }
            places.sort_unstable();
            places.dedup();
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}

/// Views.
impl Places {
    fn child(&mut self, parent: Place, turn: Turn) -> Place {
        let node = self.node(parent);
        if let (
            Some((source, Turn::Reshape { from, to: middle })),
            Turn::Reshape { from: same, to },
        ) = (node.parent, turn)
            && middle == same
        {
            return if from == to {
                source
            } else {
                self.child(source, Turn::Reshape { from, to })
            };
        }
        if let Some(&known) = self.children.get(&(parent, turn)) {
            return known;
        }
        let child = if node.depth == LONGEST_PATH {
            self.among([parent])
        } else {
            let varies = node.varies
                || matches!(turn, Turn::Slice(id) if self.windows[id as usize].varies());
            self.nodes.push(Node {
                parent: Some((parent, turn)),
                depth: node.depth + 1,
                varies,
                ..node
            });
            Place(self.nodes.len() as u32 - 1)
        };
        self.children.insert((parent, turn), child);
        child
    }

    pub fn slice(&mut self, parent: Place, window: Window) -> Place {
        let id = *self.window_ids.entry(window).or_insert_with_key(|window| {
            self.windows.push(window.clone());
            self.windows.len() as u32 - 1
        });
        self.child(parent, Turn::Slice(id))
    }

    /// The place of `view`, which has the elements of `parent`, a tensor of shape `from`, in order.
    pub fn reshape(
        &mut self,
        parent: Place,
        from: Option<&'static [i64]>,
        view: Value,
        ir: &Ir,
    ) -> Place {
        // One dynamic size follows from the number of elements.
        let is_determined =
            |shape: &&[i64]| shape.iter().filter(|&&size| size == DYNAMIC).count() < 2;
        match (from.filter(is_determined), view.ty(ir).shape().filter(is_determined)) {
            (Some(from), Some(to)) if from == to => parent,
            (Some(from), Some(to)) => self.child(parent, Turn::Reshape { from, to }),
            _ => self.other_view(parent, view),
        }
    }

    pub fn drop_dimensions(&mut self, parent: Place, reduced: &'static [i64]) -> Place {
        self.child(parent, Turn::Reduce(reduced))
    }

    pub fn other_view(&mut self, parent: Place, view: Value) -> Place {
        self.child(parent, Turn::Other(view))
    }

    pub fn varies(&self, place: Place) -> bool {
        self.node(place).varies
    }

    /// The smallest place around `place` that is the same in each pass of a cycle.
    pub fn steady(&self, mut place: Place) -> Place {
        while let Some((parent, _)) = self.node(place).parent.filter(|_| self.varies(place)) {
            place = parent;
        }
        place
    }

    /// Whether no slice is on its path.
    pub fn is_unsliced(&self, place: Place) -> bool {
        let mut path = std::iter::successors(self.node(place).parent, |it| self.node(it.0).parent);
        path.all(|(_, turn)| !matches!(turn, Turn::Slice(_)))
    }

    /// The turns at which the paths to two places under one root part. One that ends there has none.
    fn fork(&self, mut a: Place, mut b: Place) -> (Option<Turn>, Option<Turn>) {
        let mut turns = (None, None);
        while a != b {
            let is_a_deeper = self.node(a).depth >= self.node(b).depth;
            let (place, turn) =
                if is_a_deeper { (&mut a, &mut turns.0) } else { (&mut b, &mut turns.1) };
            let Some((parent, last)) = self.node(*place).parent else { break };
            (*place, *turn) = (parent, Some(last));
        }
        turns
    }

    fn windows_at_fork(&self, a: Place, b: Place) -> Option<(&Window, &Window)> {
        match self.fork(a, b) {
            (Some(Turn::Slice(a)), Some(Turn::Slice(b))) => {
                Some((&self.windows[a as usize], &self.windows[b as usize]))
            }
            _ => None,
        }
    }

    fn paths_overlap(&self, a: Place, b: Place) -> bool {
        self.root_id(a) == self.root_id(b)
            && !self.windows_at_fork(a, b).is_some_and(|(a, b)| a.is_disjoint(b))
    }

    /// Whether a write to one of them may change the other.
    pub fn overlap(&mut self, a: Place, b: Place) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if self.root_id(a) == self.root_id(b) {
            return self.paths_overlap(a, b);
        }
        if self.root(a).group.is_some() && self.root(a).group == self.root(b).group {
            return false;
        }
        let (mut a, b) = (self.homes(a), self.homes(b));
        a.retain(|&mut home| self.buffer(home).provenance != Provenance::Constant);
        a.len() * b.len() > MOST_COMPARISONS
            || a.iter().any(|&a| b.iter().any(|&b| self.paths_overlap(a, b)))
    }

    /// Whether all of `inner` is known to be in `outer`.
    pub fn is_within(&mut self, inner: Place, outer: Place) -> bool {
        let (inner, outer) = (self.resolve(inner), self.resolve(outer));
        let homes = if self.root_id(inner) == self.root_id(outer) {
            smallvec![inner]
        } else {
            self.homes(inner)
        };
        homes.into_iter().all(|inner| {
            let (_, turn) = self.fork(inner, outer);
            let is_last_turn = turn == self.node(outer).parent.map(|it| it.1)
                && self
                    .node(outer)
                    .parent
                    .is_some_and(|(parent, _)| self.fork(inner, parent).1.is_none());
            let contains = || {
                self.windows_at_fork(inner, outer)
                    .is_some_and(|(inner, outer)| outer.contains(inner))
            };
            self.root_id(inner) == self.root_id(outer)
                && (turn.is_none() || is_last_turn && contains())
        })
    }
}
