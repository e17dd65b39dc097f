//! The state of one replay: buffers with logs of writes, and what each value is.

use std::hash::BuildHasher;
use std::rc::Rc;

use ir_core::bufferize::IndexSum;
use ir_core::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Script;
use super::address::{Address, Progression, Step};

/// How many of the writes since a tensor's definition are looked at, from each end.
const MOST_WRITES: usize = 32;
/// How many overwritten parts are remembered for one tensor.
pub(super) const MOST_DAMAGE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Unit,
    Argument(usize),
    /// It is a constant, or anything else that must not be written.
    Nobody,
    /// It is one of the program's memrefs, from outside the unit or not.
    Program {
        is_outside: bool,
    },
}

pub(super) struct Buffer {
    pub owner: Owner,
    pub writes: Vec<(Address, Op)>,
    pub freed_by: Option<Op>,
    /// The op that has handed it to code out of sight.
    pub escaped_by: Option<Op>,
    /// The parallel iteration that made it, or 0.
    pub iteration: u64,
}

/// A part of a tensor that is lost, and the op that did it.
pub(super) type Damage = (Address, Op);

#[derive(Clone)]
pub(super) struct Tensor {
    pub address: Address,
    /// How many writes its buffer had when it was defined.
    pub seen: usize,
    /// Likewise for [`Machine::OUTSIDE`], if it is in a memref that may have other names.
    pub seen_outside: Option<usize>,
    /// What was lost before it was defined, in the tensors that it is made of.
    pub damage: Vec<Damage>,
    pub is_undefined: bool,
    pub is_writable: bool,
    pub uniform: Option<Mixed>,
    /// The argument of the unit whose contents it still has, in part.
    pub argument: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Content {
    Tensor(Tensor),
    MemRef(Address),
    /// The tensors that it keeps in use.
    Token(Rc<[Tensor]>),
    Index(i64),
}

pub(super) struct Machine<'a> {
    pub script: &'a Script<'a>,
    pub ir: &'a Ir,
    pub buffers: Vec<Buffer>,
    pub values: FxHashMap<Value, Content>,
    /// The copies that some uses read in place of their tensors.
    pub snapshots: FxHashMap<Use, Tensor>,
    pub globals: FxHashMap<Attr, Address>,
    /// The current iteration of the innermost parallel loop, or 0.
    pub iteration: u64,
    /// How many more ops may run.
    pub fuel: usize,
    seed: u64,
    draws: u64,
}

impl<'a> Machine<'a> {
    /// The buffer that logs each write that may reach memory from outside the unit.
    pub const OUTSIDE: usize = 0;

    pub fn new(script: &'a Script<'a>, ir: &'a Ir, seed: u64, fuel: usize) -> Self {
        let (buffers, values, snapshots, globals) = Default::default();
        let mut machine = Self {
            script,
            ir,
            buffers,
            values,
            snapshots,
            globals,
            iteration: 0,
            fuel,
            seed,
            draws: 0,
        };
        machine.allocate(Owner::Nobody);
        machine
    }

    /// A number that is new each time.
    pub fn unique(&mut self) -> u64 {
        self.draws += 1;
        self.draws
    }

    pub fn random(&mut self, count: usize) -> usize {
        let draw = self.unique();
        self.scramble(draw) % count
    }

    fn scramble(&self, key: impl std::hash::Hash) -> usize {
        (FxBuildHasher.hash_one(FxBuildHasher.hash_one((self.seed, key))) >> 8) as u16 as usize
    }

    pub fn allocate(&mut self, owner: Owner) -> Address {
        let (writes, iteration) = (Vec::new(), self.iteration);
        self.buffers.push(Buffer { owner, writes, freed_by: None, escaped_by: None, iteration });
        Address::whole(self.buffers.len() - 1)
    }

    /// The tensor that is at `address` now.
    pub fn tensor_at(&self, address: Address) -> Tensor {
        let buffer = &self.buffers[address.buffer];
        Tensor {
            seen: buffer.writes.len(),
            seen_outside: None,
            damage: Vec::new(),
            is_undefined: false,
            is_writable: buffer.owner != Owner::Nobody,
            uniform: None,
            argument: None,
            address,
        }
    }

    pub fn new_tensor(&mut self, owner: Owner) -> Tensor {
        let address = self.allocate(owner);
        self.tensor_at(address)
    }

    /// A copy of `tensor`, at `address`. What is lost of it is lost of the copy.
    pub fn copied(&self, tensor: &Tensor, address: Address) -> Tensor {
        let moved = |(part, op): Damage| (part.moved(&tensor.address, &address), op);
        let damage = self.damage(tensor).into_iter().map(moved).collect();
        let Tensor { is_undefined, uniform, argument, .. } = *tensor;
        Tensor { damage, is_undefined, uniform, argument, ..self.tensor_at(address) }
    }

    /// The parts of `tensor` that no longer have its contents.
    pub fn damage(&self, tensor: &Tensor) -> Vec<Damage> {
        if tensor.is_undefined {
            return Vec::new();
        }
        let since = &self.buffers[tensor.address.buffer].writes[tensor.seen..];
        let (first, rest) = since.split_at(since.len().min(MOST_WRITES));
        let all = tensor
            .damage
            .iter()
            .chain(first)
            .chain(&rest[rest.len().saturating_sub(MOST_WRITES)..]);
        let mut damage: Vec<Damage> =
            all.filter(|it| it.0.meets(&tensor.address)).take(MOST_DAMAGE).cloned().collect();
        if let Some(&(_, op)) =
            tensor.seen_outside.and_then(|seen| self.buffers[Self::OUTSIDE].writes.get(seen))
        {
            damage.push((tensor.address.clone(), op));
        }
        damage
    }

    pub fn log_write(&mut self, address: &Address, op: Op) {
        self.buffers[address.buffer].writes.push((address.clone(), op));
        if self.buffers[address.buffer].owner == (Owner::Program { is_outside: true }) {
            self.buffers[Self::OUTSIDE].writes.push((address.clone(), op));
        }
    }

    pub fn define(&mut self, value: Value, content: Content) {
        if let (Content::Tensor(tensor), Some(&uses)) =
            (&content, self.script.snapshots.get(&value))
        {
            let address = self.allocate(Owner::Nobody);
            let copy = self.copied(tensor, address);
            self.snapshots.extend(uses.iter().map(|&at| (at, copy.clone())));
        }
        self.values.insert(value, content);
    }

    /// What `value` is. One that the replay has not defined is made up: it may be anything.
    pub fn content(&mut self, value: Value) -> Option<Content> {
        if !self.values.contains_key(&value) {
            let content = match value.ty(self.ir) {
                ty if ty.is_tensor() => Content::Tensor(self.new_tensor(Owner::Nobody)),
                ty if ty.is_memref() => {
                    Content::MemRef(self.allocate(Owner::Program { is_outside: true }))
                }
                // Small numbers make unrelated slices collide.
                ty if ty == Type::index() => Content::Index(self.random(4) as i64),
                _ => return None,
            };
            self.values.insert(value, content);
        }
        self.values.get(&value).cloned()
    }

    fn index(&mut self, index: Mixed) -> i64 {
        match index
            .constant_int(self.ir)
            .map(Content::Index)
            .or_else(|| self.content(index.as_value()?))
        {
            Some(Content::Index(index)) => index,
            _ => 0,
        }
    }

    /// The index that `op` gives, as far as the analysis may know anything of it.
    pub fn compute_index(&mut self, op: Op) -> Option<i64> {
        let ir = self.ir;
        if let Some(constant) = op.results(ir)[0].constant_int(ir) {
            return Some(constant);
        } else if let Some((base, constant)) =
            op.interface::<dyn IndexSum>(ir).and_then(|it| it.as_sum(ir))
        {
            return Some(self.index(base.into()).wrapping_add(constant));
        } else if !op.is_effect_free(ir) || op.operands(ir).is_empty() {
            return None;
        }
        // Equal computations give equal results. Only indices have values here, so the others count as 0.
        let is_index = |value: &&Value| value.ty(ir) == Type::index();
        let operands: Vec<i64> =
            op.operands(ir).iter().filter(is_index).map(|&it| self.index(it.into())).collect();
        Some((self.scramble((op.properties_hash(ir), operands)) % 4) as i64)
    }

    /// The address of `slice` of a `whole` at `address`, without and with the shape of `view`.
    pub fn slice(
        &mut self,
        address: &Address,
        whole: Type,
        slice: &Slice,
        view: Type,
    ) -> [Address; 2] {
        let dims = slice.offsets.iter().zip(&slice.sizes).zip(&slice.strides);
        let progression = |((&offset, &size), &stride)| {
            let [offset, size, stride] = [offset, size, stride].map(|it| self.index(it).into());
            Progression { offset, size, stride }
        };
        let all: Rc<[Progression]> = dims.map(progression).collect();
        // Sizes that are made up must not pass for the whole by chance.
        let is_constant = |it: &Mixed| it.constant_int(self.ir).is_some();
        let is_all = |(it, &size): (&Progression, &i64)| {
            *it == Progression { offset: 0, size: size.into(), stride: 1 }
        };
        let is_whole =
            [&slice.offsets, &slice.sizes, &slice.strides].into_iter().flatten().all(is_constant)
                && whole.shape().is_some_and(|shape| all.iter().zip(shape).all(is_all));
        let part = if is_whole { address.clone() } else { address.then(Step::Slice(all)) };
        match view.rank() == whole.rank() {
            true => [part.clone(), part],
            false => [part.clone(), part.reshaped(None, view)],
        }
    }
}
