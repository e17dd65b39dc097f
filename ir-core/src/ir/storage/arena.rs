//! The storage of one isolated region. Links within it are plain indices.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use smallvec::SmallVec;

use super::id::ArenaKey;
use super::symbols::Symbols;
use crate::data::attrs::{Attr, DictionaryAttr};
use crate::data::location::Location;
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::storage::{Block, Op, Region, Value};

/// An index, or none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(pub u32);

impl Link {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn get(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0)
    }
}

/// A run of entries in one of the arena's pools.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// The order number of an erased op. It keeps its links, so that a cursor can move on from it.
pub(super) const ERASED: u32 = 0;

pub(super) struct OpData {
    pub def: &'static OpDef,
    pub location: Location,
    pub operands: Span,
    pub results: Span,
    pub first_slot: u32,
    pub extra: Link,
    pub block: Link,
    pub prev: Link,
    pub next: Link,
    pub order: u32,
}

/// What few ops have.
#[derive(Default)]
pub(super) struct Extra {
    pub regions: Span,
    pub successors: Span,
    pub attrs: Option<DictionaryAttr>,
}

/// Stands beside an operand, and chains it to the other uses of its value.
#[derive(Clone, Copy)]
pub(super) struct UseLink {
    pub op: u32,
    pub prev: Link,
    pub next: Link,
}

pub(super) struct ValueData {
    pub ty: Type,
    /// An op's index, or [`ARGUMENT`] plus an index into `arguments`, or one of the two below.
    pub owner: u32,
    pub first_use: Link,
}

pub(super) const ARGUMENT: u32 = 1 << 31;
/// The owner of a value that the parser has met but not yet seen defined.
pub(super) const UNDEFINED: u32 = u32::MAX - 1;
pub(super) const ERASED_VALUE: u32 = u32::MAX;

pub(super) struct ArgumentData {
    pub block: u32,
    pub position: u32,
    pub location: Location,
}

pub(super) struct BlockData {
    /// Its arguments in `value_ids`, for as long as they stand side by side there.
    pub arguments: Span,
    pub extra: Link,
    pub region: Link,
    pub prev: Link,
    pub next: Link,
    pub first: Link,
    pub last: Link,
    pub is_erased: bool,
}

/// What few blocks have.
#[derive(Default)]
pub(super) struct BlockExtra {
    /// Its arguments, once they no longer stand side by side.
    pub arguments: Option<Vec<Value>>,
    /// The ops that have it as a successor, once for each time.
    pub branches: SmallVec<[u32; 4]>,
}

pub(super) struct RegionData {
    pub parent: Option<Op>,
    pub position: u32,
    pub first: Link,
    pub last: Link,
    pub is_erased: bool,
    /// Its place in `symbols`, if its op may be a symbol table.
    pub symbols: Link,
}

pub(super) struct Arena {
    pub key: ArenaKey,
    pub ops: Vec<OpData>,
    /// For each op, whether its values and properties were found to be as its kind declares, and
    /// have not changed since. That depends on nothing else, so the verifier need not ask again.
    pub is_checked: Vec<AtomicBool>,
    pub extras: Vec<Extra>,
    pub op_regions: Vec<Region>,
    pub successors: Vec<Block>,
    /// Whether any of `op_regions` was ever isolated.
    pub has_isolated_ops: bool,
    pub operands: Vec<Value>,
    pub links: Vec<UseLink>,
    pub slots: Vec<Option<Attr>>,
    pub values: Vec<ValueData>,
    /// Each value's own id, so that an op's results can be lent as a slice.
    pub value_ids: Vec<Value>,
    pub arguments: Vec<ArgumentData>,
    pub blocks: Vec<BlockData>,
    pub block_extras: Vec<BlockExtra>,
    /// The first is the isolated region itself.
    pub regions: Vec<RegionData>,
    /// Each is built when first asked for, and from then on kept current.
    pub symbols: Vec<OnceLock<Symbols>>,
}

#[cold]
#[track_caller]
fn erased(what: &str, kind: Option<&OpDef>) -> ! {
    let what = kind.map_or(what.to_owned(), |kind| format!("`{}` op", kind.name()));
    match super::attempt::PATTERN.get() {
        Some(pattern) => {
            panic!("this {what} was erased, but the pattern `{pattern}` still uses it")
        }
        None => panic!("this {what} was erased"),
    }
}

/// The index that the next entry of `pool` gets.
#[inline]
pub(super) fn next_index<T>(pool: &[T]) -> u32 {
    assert!(pool.len() < ARGUMENT as usize - 2, "an isolated region holds under 2^31 of anything");
    pool.len() as u32
}

/// The entry of `pool` at `link`, which is made to point to a new one if it is none.
fn get_or_push<'a, T: Default>(link: &mut Link, pool: &'a mut Vec<T>) -> &'a mut T {
    if *link == Link::NONE {
        *link = Link(next_index(pool));
        pool.push(T::default());
    }
    &mut pool[link.0 as usize]
}

macro_rules! checked_access {
    ($($get:ident $get_mut:ident: $pool:ident[$id:ty] -> $data:ty, |$it:ident| $is_erased:expr, $kind:expr;)*) => {$(
        #[inline]
        #[track_caller]
        pub fn $get(&self, id: $id) -> &$data {
            let $it = &self.$pool[id.index as usize];
            if $is_erased { erased(stringify!($get), $kind) } else { $it }
        }

        #[inline]
        #[track_caller]
        pub fn $get_mut(&mut self, id: $id) -> &mut $data {
            let $it = &mut self.$pool[id.index as usize];
            if $is_erased { erased(stringify!($get), $kind) } else { $it }
        }
    )*};
}

impl Arena {
    pub fn new(key: ArenaKey) -> Self {
        Self {
            key,
            ops: Vec::new(),
            is_checked: Vec::new(),
            extras: Vec::new(),
            op_regions: Vec::new(),
            successors: Vec::new(),
            has_isolated_ops: false,
            operands: Vec::new(),
            links: Vec::new(),
            slots: Vec::new(),
            values: Vec::new(),
            value_ids: Vec::new(),
            arguments: Vec::new(),
            blocks: Vec::with_capacity(1),
            block_extras: Vec::new(),
            regions: Vec::with_capacity(1),
            symbols: Vec::new(),
        }
    }

    checked_access! {
        op op_mut: ops[Op] -> OpData, |op| op.order == ERASED, Some(op.def);
        value value_mut: values[Value] -> ValueData, |value| value.owner == ERASED_VALUE, None;
        block block_mut: blocks[Block] -> BlockData, |block| block.is_erased, None;
        region region_mut: regions[Region] -> RegionData, |region| region.is_erased, None;
    }

    #[inline(always)]
    pub fn extra(&self, op: &OpData) -> Option<&Extra> {
        self.extras.get(op.extra.0 as usize)
    }

    pub fn extra_mut(&mut self, op: Op) -> &mut Extra {
        get_or_push(&mut self.ops[op.index as usize].extra, &mut self.extras)
    }

    #[inline(always)]
    pub fn block_extra(&self, block: &BlockData) -> Option<&BlockExtra> {
        self.block_extras.get(block.extra.0 as usize)
    }

    pub fn block_extra_mut(&mut self, block: Block) -> &mut BlockExtra {
        get_or_push(&mut self.blocks[block.index as usize].extra, &mut self.block_extras)
    }

    #[inline(always)]
    pub fn regions_of(&self, op: &OpData) -> &[Region] {
        self.extra(op).map_or(&[], |extra| &self.op_regions[extra.regions.range()])
    }

    #[inline(always)]
    pub fn successors_of(&self, op: &OpData) -> &[Block] {
        self.extra(op).map_or(&[], |extra| &self.successors[extra.successors.range()])
    }

    #[inline]
    pub fn arguments_of(&self, block: Block) -> &[Value] {
        let data = self.block(block);
        let apart = self.block_extra(data).and_then(|extra| extra.arguments.as_deref());
        apart.unwrap_or_else(|| &self.value_ids[data.arguments.range()])
    }

    /// The regions of its isolated ops, those of erased ones included.
    pub fn isolated_regions(&self) -> impl Iterator<Item = Region> {
        let regions = if self.has_isolated_ops { &self.op_regions[..] } else { &[] };
        regions.iter().copied().filter(|region| region.arena != self.key)
    }

    /// Notes that a type or a property of the op at `index` has changed.
    #[inline]
    pub fn uncheck(&mut self, index: u32) {
        *self.is_checked[index as usize].get_mut() = false;
    }

    #[inline]
    pub fn push_value(&mut self, ty: Type, owner: u32) -> Value {
        let value = Value::new(self.key, next_index(&self.values));
        self.values.push(ValueData { ty, owner, first_use: Link::NONE });
        self.value_ids.push(value);
        value
    }

    /// Adds a run of operands of the op at `op`, and lists them as uses.
    #[inline]
    pub fn push_operands(&mut self, op: u32, values: &[Value]) -> Span {
        let start = next_index(&self.operands);
        for (at, &value) in (start..).zip(values) {
            self.operands.push(value);
            self.links.push(UseLink { op, prev: Link::NONE, next: Link::NONE });
            self.list_use(at);
        }
        Span { start, len: values.len() as u32 }
    }

    /// Puts the operand at `at` first in its value's uses.
    #[inline]
    pub fn list_use(&mut self, at: u32) {
        let value = self.operands[at as usize];
        if value.arena != self.key {
            return;
        }
        let next = std::mem::replace(&mut self.values[value.index as usize].first_use, Link(at));
        let link = &mut self.links[at as usize];
        (link.prev, link.next) = (Link::NONE, next);
        if let Some(next) = next.get() {
            self.links[next as usize].prev = Link(at);
        }
    }

    #[inline]
    pub fn unlist_use(&mut self, at: u32) {
        let value = self.operands[at as usize];
        if value.arena != self.key {
            return;
        }
        let UseLink { prev, next, .. } = self.links[at as usize];
        match prev.get() {
            Some(prev) => self.links[prev as usize].next = next,
            None => self.values[value.index as usize].first_use = next,
        }
        if let Some(next) = next.get() {
            self.links[next as usize].prev = prev;
        }
    }

    /// Notes one more time that `op` names `block` as a successor.
    pub fn list_branch(&mut self, op: Op, block: Block) {
        assert!(block.arena == op.arena, "an op cannot branch out of an isolated op");
        assert!(!self.blocks[block.index as usize].is_erased, "this block was erased");
        self.block_extra_mut(block).branches.push(op.index);
    }

    /// Forgets one of the times that `op` names `block` as a successor.
    pub fn unlist_branch(&mut self, op: Op, block: Block) {
        let branches = &mut self.block_extra_mut(block).branches;
        if let Some(at) = branches.iter().rposition(|&other| other == op.index) {
            branches.swap_remove(at);
        }
    }
}
