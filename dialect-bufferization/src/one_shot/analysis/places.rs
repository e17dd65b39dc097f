//! Where tensors are: buffers, and parts of them.
//!
//! A *place* is a root and a path of projections, such as "rows 0 to 4 of argument 1". Places are
//! interned, so two tensors with one place have each element at the same address. A root is a buffer,
//! or a union of places where it is not known which of them a tensor is in. The *bases* of a place are
//! the parts of real buffers that it may be in.

use ir_core::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::program::Position;
use crate::one_shot::indices::Window;

/// How many buffers a tensor that flows into a phi may be in. This keeps chains of choices linear.
pub(super) const MOST_BASES: usize = 32;
const MOST_PINS: usize = 16;
const LONGEST_PATH: u8 = 16;
const MOST_COMPARISONS: usize = 1024;

pub(super) const FOREVER: Position = Position::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place(u32);

pub(super) type Bases = SmallVec<[Place; 2]>;

/// One view of a place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Projection {
    /// The window at this index.
    Slice(u32),
    Reshape {
        from: &'static [i64],
        to: &'static [i64],
    },
    /// Drops dimensions of size one, which leaves this shape.
    Reduce(&'static [i64]),
    /// What only the view's own value describes.
    Opaque(Value),
}

#[derive(Clone, Copy)]
struct Node {
    /// `None` for a root.
    parent: Option<(Place, Projection)>,
    root: u32,
    depth: u8,
    /// Whether the path may lead elsewhere in another iteration of a cycle.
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
    /// Whichever buffer a phi of a loop is in during this iteration.
    Phi,
    /// The output that the iterations of a parallel loop share.
    Shared,
}

pub(super) struct Buffer {
    pub provenance: Provenance,
    pub is_writable: bool,
    pub created: Position,
    /// The tensors in it that may still be read.
    pub live: Vec<Value>,
    /// All tensors in it that may still be used, if the program frees tensors.
    pub residents: Vec<Value>,
    pub last_write: Option<Position>,
    /// The parts that the op at `last_write` writes.
    pub last_written: Bases,
    /// A loop carries a tensor in it up to here, so it must not be written.
    pub carried_until: Option<Position>,
    /// A token, or code out of sight, reads it up to here, so it must not be written.
    pub lent_until: Option<Position>,
    /// The op here is meant to overwrite it, so no temporary should move in before.
    pub reserved_until: Position,
    /// The parts that the program has put a tensor into for others to see, and when. Only that tensor
    /// and its updates may be written there.
    pub pins: Vec<(Place, Position)>,
    /// It stands for several buffers.
    pub is_unified: bool,
    pub is_freed: bool,
    /// A loop that starts with it must not free it.
    pub must_outlive_loop: bool,
}

enum Storage {
    Buffer(Box<Buffer>),
    /// Somewhere in one of these.
    Among(Bases),
    /// It has turned out to be this place.
    Same(Place),
}

struct Root {
    storage: Storage,
    /// Roots of one group never overlap.
    group: Option<Position>,
}

pub(super) struct Places {
    nodes: Vec<Node>,
    roots: Vec<Root>,
    children: FxHashMap<(Place, Projection), Place>,
    windows: Vec<Window>,
    window_ids: FxHashMap<Window, u32>,
}

/// Roots.
impl Places {
    /// The one buffer that all constants count as.
    pub const CONSTANTS: Place = Place(0);

    pub fn new() -> Self {
        let (nodes, roots, children, windows, window_ids) = Default::default();
        let mut places = Self { nodes, roots, children, windows, window_ids };
        let constants = places.add_buffer(Provenance::Constant, false, 0);
        debug_assert_eq!(constants, Self::CONSTANTS);
        places
    }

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
        self.add_root(Storage::Buffer(Box::new(Buffer {
            provenance,
            is_writable,
            created,
            live: Vec::new(),
            residents: Vec::new(),
            last_write: None,
            last_written: Bases::new(),
            carried_until: None,
            lent_until: None,
            reserved_until: 0,
            pins: Vec::new(),
            is_unified: false,
            is_freed: false,
            must_outlive_loop: false,
        })))
    }

    /// A new place that is somewhere in one of `places`.
    pub fn among(&mut self, places: impl IntoIterator<Item = Place>) -> Place {
        let bases = self.flatten(places.into_iter().collect());
        self.add_root(Storage::Among(bases))
    }

    /// The place of a tensor that is exactly at one of `places`.
    pub fn merge(&mut self, places: impl IntoIterator<Item = Place>) -> Place {
        let places: Bases = places.into_iter().map(|place| self.resolve(place)).collect();
        match places.split_first() {
            Some((&first, rest)) if rest.iter().all(|&other| other == first) => first,
            _ => self.among(places),
        }
    }

    pub fn set_group(&mut self, root: Place, group: Position) {
        self.root_mut(root).group = Some(group);
    }

    /// The buffer that one of the [`bases`](Self::bases) of a place is in.
    pub fn buffer(&mut self, base: Place) -> &mut Buffer {
        match &mut self.root_mut(base).storage {
            Storage::Buffer(buffer) => buffer,
            _ => unreachable!("a base is in a buffer"),
        }
    }

    /// Identifies the root of a place.
    pub fn root_id(&self, place: Place) -> u32 {
        self.node(place).root
    }

    /// Notes that the program has put a tensor at `place`, if anything outside the unit can see that.
    pub fn pin(&mut self, place: Place, now: Position) {
        for base in self.bases(place) {
            let (whole, buffer) = (self.whole(base), self.buffer(base));
            if buffer.pins.len() == MOST_PINS {
                buffer.pins = vec![(whole, now)];
            } else if matches!(buffer.provenance, Provenance::Memory | Provenance::Argument(_)) {
                buffer.pins.push((place, now));
            }
        }
    }

    fn whole(&self, mut place: Place) -> Place {
        while let Some((parent, _)) = self.node(place).parent {
            place = parent;
        }
        place
    }

    /// Says that the buffer `root` was exactly `place` all along.
    pub fn resolve_to(&mut self, root: Place, place: Place) {
        self.replace_buffer(root, Storage::Same(place));
    }

    /// Says that the buffer `root` was somewhere in `bases` all along.
    pub fn resolve_among(&mut self, root: Place, bases: Bases) {
        self.replace_buffer(root, Storage::Among(bases));
    }

    /// The tensors in the old buffer move to each buffer of `storage`.
    fn replace_buffer(&mut self, root: Place, storage: Storage) {
        let Storage::Buffer(old) = std::mem::replace(&mut self.root_mut(root).storage, storage)
        else {
            unreachable!("a root is resolved once")
        };
        for base in self.bases(root) {
            let buffer = self.buffer(base);
            buffer.carried_until = buffer.carried_until.max(old.carried_until);
            buffer.lent_until = buffer.lent_until.max(old.lent_until);
            buffer.must_outlive_loop |= old.must_outlive_loop;
            if buffer.provenance != Provenance::Constant {
                buffer.live.extend(&old.live);
                buffer.residents.extend(&old.residents);
            }
        }
    }

    /// The bases of `place`. If there are too many, the local buffers among them are unified first,
    /// which loses what told them apart.
    pub fn bounded_bases(&mut self, place: Place) -> Bases {
        let mut bases = self.bases(place);
        if bases.len() <= MOST_BASES {
            return bases;
        }
        bases.retain(|&mut base| self.buffer(base).provenance == Provenance::Local);
        // Moving the shorter lists keeps all unions together near linear.
        if let Some(fullest) =
            bases.iter().copied().max_by_key(|&base| self.buffer(base).live.len())
        {
            let survivor = self.whole(fullest);
            for base in bases {
                let Storage::Buffer(old) = &self.root(base).storage else { continue };
                let (created, last_write) = (old.created, old.last_write);
                if self.root_id(base) != self.root_id(survivor) {
                    self.resolve_among(base, smallvec![survivor]);
                    let buffer = self.buffer(survivor);
                    buffer.created = buffer.created.min(created);
                    buffer.last_write = buffer.last_write.max(last_write);
                    buffer.is_unified = true;
                }
            }
        }
        self.bases(place)
    }

    /// `place`, under a root that is not resolved to another place.
    pub fn resolve(&mut self, mut place: Place) -> Place {
        while let Storage::Same(base) = self.root(place).storage {
            let mut projections = SmallVec::<[Projection; 4]>::new();
            while let Some((parent, projection)) = self.node(place).parent {
                projections.push(projection);
                place = parent;
            }
            place = projections
                .into_iter()
                .rev()
                .fold(base, |place, projection| self.child(place, projection));
        }
        place
    }

    /// The parts of buffers that `place` may be in.
    pub fn bases(&mut self, place: Place) -> Bases {
        self.flatten(smallvec![place])
    }

    fn flatten(&mut self, mut places: Bases) -> Bases {
        while places.iter().any(|&place| !matches!(self.root(place).storage, Storage::Buffer(_))) {
            for place in std::mem::take(&mut places) {
                let place = self.resolve(place);
                match &self.root(place).storage {
                    Storage::Among(bases) => places.extend_from_slice(bases),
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
    fn child(&mut self, parent: Place, projection: Projection) -> Place {
        let node = self.node(parent);
        if let (
            Some((source, Projection::Reshape { from, to: middle })),
            Projection::Reshape { from: same, to },
        ) = (node.parent, projection)
            && middle == same
        {
            return if from == to {
                source
            } else {
                self.child(source, Projection::Reshape { from, to })
            };
        }
        if let Some(&known) = self.children.get(&(parent, projection)) {
            return known;
        }
        let child = if node.depth == LONGEST_PATH {
            self.among([parent])
        } else {
            let varies = node.varies
                || matches!(projection, Projection::Slice(id) if self.windows[id as usize].varies());
            self.nodes.push(Node {
                parent: Some((parent, projection)),
                depth: node.depth + 1,
                varies,
                ..node
            });
            Place(self.nodes.len() as u32 - 1)
        };
        self.children.insert((parent, projection), child);
        child
    }

    pub fn slice(&mut self, parent: Place, window: Window) -> Place {
        let id = *self.window_ids.entry(window).or_insert_with_key(|window| {
            self.windows.push(window.clone());
            self.windows.len() as u32 - 1
        });
        self.child(parent, Projection::Slice(id))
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
            (Some(from), Some(to)) => self.child(parent, Projection::Reshape { from, to }),
            _ => self.opaque_view(parent, view),
        }
    }

    pub fn drop_dimensions(&mut self, parent: Place, reduced: &'static [i64]) -> Place {
        self.child(parent, Projection::Reduce(reduced))
    }

    pub fn opaque_view(&mut self, parent: Place, view: Value) -> Place {
        self.child(parent, Projection::Opaque(view))
    }

    pub fn varies(&self, place: Place) -> bool {
        self.node(place).varies
    }

    /// The smallest place around `place` that is the same in each iteration of a cycle.
    pub fn loop_invariant(&self, mut place: Place) -> Place {
        while let Some((parent, _)) = self.node(place).parent.filter(|_| self.varies(place)) {
            place = parent;
        }
        place
    }

    /// Whether no slice is on its path.
    pub fn is_unsliced(&self, place: Place) -> bool {
        let mut path = std::iter::successors(self.node(place).parent, |it| self.node(it.0).parent);
        path.all(|(_, projection)| !matches!(projection, Projection::Slice(_)))
    }

    /// The projections at which the paths to two places under one root part. One that ends there has none.
    fn fork(&self, mut a: Place, mut b: Place) -> (Option<Projection>, Option<Projection>) {
        let mut projections = (None, None);
        while a != b {
            let is_a_deeper = self.node(a).depth >= self.node(b).depth;
            let (place, projection) = if is_a_deeper {
                (&mut a, &mut projections.0)
            } else {
                (&mut b, &mut projections.1)
            };
            let Some((parent, last)) = self.node(*place).parent else { break };
            (*place, *projection) = (parent, Some(last));
        }
        projections
    }

    fn windows_at_fork(&self, a: Place, b: Place) -> Option<(&Window, &Window)> {
        match self.fork(a, b) {
            (Some(Projection::Slice(a)), Some(Projection::Slice(b))) => {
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
        let (mut a, b) = (self.bases(a), self.bases(b));
        a.retain(|&mut base| self.buffer(base).provenance != Provenance::Constant);
        a.len() * b.len() > MOST_COMPARISONS
            || a.iter().any(|&a| b.iter().any(|&b| self.paths_overlap(a, b)))
    }

    /// Whether all of `inner` is known to be in `outer`.
    pub fn is_within(&mut self, inner: Place, outer: Place) -> bool {
        let (inner, outer) = (self.resolve(inner), self.resolve(outer));
        let bases = if self.root_id(inner) == self.root_id(outer) {
            smallvec![inner]
        } else {
            self.bases(inner)
        };
        bases.into_iter().all(|inner| {
            let (_, projection) = self.fork(inner, outer);
            let is_last_projection = projection == self.node(outer).parent.map(|it| it.1)
                && self
                    .node(outer)
                    .parent
                    .is_some_and(|(parent, _)| self.fork(inner, parent).1.is_none());
            let contains = || {
                self.windows_at_fork(inner, outer)
                    .is_some_and(|(inner, outer)| outer.contains(inner))
            };
            self.root_id(inner) == self.root_id(outer)
                && (projection.is_none() || is_last_projection && contains())
        })
    }
}
