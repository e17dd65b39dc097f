//! An op that is described but not yet created.

use std::cell::Cell;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::def::Arity;
use super::field::{AttrField, OperandField, RegionField, ResultField, SuccessorField};
use super::groups::Groups;
use super::infer::{KnownTypes, Types};
use super::layout::{Sizing, sizes_attr};
use crate::bail;
use crate::data::attrs::{Attr, AttrKind, DictionaryAttr, NamedAttr, StringAttr, stored};
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::builtin::Module;
use crate::ir::op::{AsOp, Mixed, MixedField, OpClass, OpDef, OpHandle};
use crate::ir::storage::{Block, Ir, Op, Region, Rewriter, Value};

pub(crate) type Slots = SmallVec<[Option<Attr>; 6]>;

/// What [`Rewriter::create`] takes: an op's builder, or an [`OpState`].
///
/// Its methods do what those of a [`Rewriter`] do, but take the rewriter last, so calls can nest:
/// `AddI::build(MulI::build(a, b).value(rw), c).replace(rw, op)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not describe an op",
    note = "pass what an op's `build` returns, or an `OpState`"
)]
pub trait BuildOp: Sized {
    /// What the created op is handed back as.
    type Handle: OpClass;

    /// Whether the op's `on_build` runs once it is created.
    #[doc(hidden)]
    const RUNS_ON_BUILD: bool = true;

    /// The op's parts, with every result type inferred.
    fn into_state(self, ir: &Ir) -> OpState;

    /// Creates the op.
    #[inline]
    fn create(self, rw: &mut Rewriter<'_>) -> Self::Handle {
        rw.create(self)
    }

    /// Creates the op, and returns its first result.
    #[inline]
    fn value(self, rw: &mut Rewriter<'_>) -> Value {
        rw.value(self)
    }

    /// Creates the op, and replaces `old` with its results.
    #[inline]
    fn replace(self, rw: &mut Rewriter<'_>, old: impl AsOp) -> Self::Handle {
        rw.replace_with(old, self)
    }
}

/// The parts of an op of any kind, as the generic form lists them.
#[derive(Clone)]
pub struct OpState {
    pub(crate) def: &'static OpDef,
    pub(crate) operands: SmallVec<[Value; 4]>,
    pub(crate) results: Types,
    pub(crate) slots: Slots,
    pub(crate) attrs: Option<DictionaryAttr>,
    /// Regions that the parser filled. `new_regions` empty ones follow them.
    pub(crate) regions: SmallVec<[Region; 1]>,
    pub(crate) new_regions: usize,
    pub(crate) successors: SmallVec<[Block; 2]>,
}

impl OpState {
    /// An op of kind `def`, with its default attributes and nothing else.
    #[inline]
    pub fn new(def: &'static OpDef) -> Self {
        Self { slots: Slots::from_slice(&def.layout().default_slots), ..Self::bare(def) }
    }

    #[inline]
    fn bare(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: SmallVec::new(),
            results: Types::new(),
            slots: Slots::new(),
            attrs: None,
            regions: SmallVec::new(),
            new_regions: 0,
            successors: SmallVec::new(),
        }
    }

    /// An op just like `op`, but with empty regions.
    pub fn like(op: Op, ir: &Ir) -> Self {
        Self {
            def: op.def(ir),
            operands: op.operands(ir).into(),
            results: op.result_types(ir).collect(),
            slots: op.slots(ir).into(),
            attrs: op.discardable(ir),
            regions: SmallVec::new(),
            new_regions: op.regions(ir).len(),
            successors: op.successors(ir).into(),
        }
    }

    /// Takes the kind and the attributes of `other`, and drops all else.
    #[cfg(feature = "bytecode")]
    #[inline]
    pub(crate) fn reset_to(&mut self, other: &Self) {
        self.reset(other.def, &other.slots);
        self.attrs = other.attrs;
    }

    /// Makes it an op of kind `def` that has only these properties, and keeps its memory.
    #[inline]
    pub(crate) fn reset(&mut self, def: &'static OpDef, slots: &[Option<Attr>]) {
        (self.def, self.attrs, self.new_regions) = (def, None, 0);
        self.operands.clear();
        self.results.clear();
        self.regions.clear();
        self.successors.clear();
        self.slots.clear();
        slots.iter().for_each(|&slot| self.slots.push(slot));
    }

    /// Replaces the operands.
    #[must_use]
    pub fn operands(self, operands: impl IntoIterator<Item = Value>) -> Self {
        Self { operands: operands.into_iter().collect(), ..self }
    }

    /// Replaces the result types.
    #[must_use]
    pub fn results(self, types: impl IntoIterator<Item = Type>) -> Self {
        Self { results: types.into_iter().collect(), ..self }
    }

    /// Replaces the successors.
    #[must_use]
    pub fn successors(self, blocks: impl IntoIterator<Item = Block>) -> Self {
        Self { successors: blocks.into_iter().collect(), ..self }
    }

    /// Gives the op `count` empty regions.
    #[must_use]
    pub fn regions(self, count: usize) -> Self {
        Self { new_regions: count, ..self }
    }

    /// Sets an attribute: a property if the op declares that name, and else a discardable one.
    #[must_use]
    pub fn attr(mut self, name: impl Into<StringAttr>, value: impl Into<Attr>) -> Self {
        let (name, value) = (name.into(), value.into());
        match self.def.layout().slot_of(name.as_bytes()) {
            Some(slot) => self.slots[slot] = Some(value),
            None => self.attrs = super::attrs::with_entry(self.attrs, name, Some(value)),
        }
        self
    }

    /// Takes the entries of an attribute dictionary, each as [`attr`](Self::attr) does.
    pub(crate) fn add_attrs(&mut self, entries: &[NamedAttr]) {
        let layout = self.def.layout();
        let mut rest: SmallVec<[NamedAttr; 4]> = SmallVec::new();
        for entry in entries {
            match layout.properties.iter().position(|property| property.takes(entry)) {
                Some(slot) => self.slots[slot] = Some(entry.value),
                None => rest.push(*entry),
            }
        }
        if !rest.is_empty() {
            let old = self.attrs.map_or(&[][..], |attrs| attrs.entries());
            self.attrs = Some(DictionaryAttr::from_iter(old.iter().copied().chain(rest)));
        }
    }

    /// Takes what stands between `<` and `>`. MLIR drops entries that the op does not declare.
    pub(crate) fn add_properties(&mut self, properties: Attr) -> Result {
        let layout = self.def.layout();
        if self.def.decl.is_open {
            self.slots[layout.properties.len()] = Some(properties);
            return Ok(());
        }
        let Some(dictionary) = properties.cast::<DictionaryAttr>() else {
            bail!("needs a dictionary as its properties, found {properties}");
        };
        self.add_property_entries(dictionary.entries());
        Ok(())
    }

    pub(crate) fn add_property_entries(&mut self, entries: &[NamedAttr]) {
        for entry in entries {
            let (layout, name) = (self.def.layout(), entry.name.as_bytes());
            let slot = layout.properties.iter().position(|it| it.name == entry.name);
            if let Some(slot) =
                slot.or_else(|| layout.slot_of(name)).or_else(|| layout.slot_of_former_name(name))
            {
                self.slots[slot] = Some(entry.value);
            }
        }
    }
}

impl BuildOp for OpState {
    type Handle = Op;
    const RUNS_ON_BUILD: bool = false;

    fn into_state(self, _: &Ir) -> OpState {
        self
    }
}

/// The builder of one kind of op. `#[op]` implements it.
pub trait Builder {
    /// The op's handle.
    type Op: OpClass;

    /// The fields that were set.
    fn draft(self) -> Draft;
}

/// The builder of a `T` that has no optional field.
#[must_use = "pass it to `create`"]
pub struct PlainBuilder<T>(Draft, PhantomData<T>);

impl<T> PlainBuilder<T> {
    /// The builder of what `draft` describes.
    #[inline]
    pub fn new(draft: Draft) -> Self {
        Self(draft, PhantomData)
    }
}

impl<T: OpClass> Builder for PlainBuilder<T> {
    type Op = T;

    #[inline]
    fn draft(self) -> Draft {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<B: Builder> BuildOp for B {
    type Handle = B::Op;

    #[inline]
    fn into_state(self, ir: &Ir) -> OpState {
        self.draft().finish(ir)
    }
}

/// An op described field by field, in any order. Each generated builder wraps one.
#[derive(Clone)]
#[must_use]
pub struct Draft(Box<Fields>);

/// It is boxed because a builder is moved for each field that is set.
#[derive(Clone)]
struct Fields {
    state: OpState,
    operands: Groups<Value>,
    /// Those of the results that were set, from which and the operands the others are inferred.
    types: KnownTypes,
    successors: Groups<Block>,
}

thread_local! {
    /// The box of this thread's last draft, for its next.
    static SPARE: Cell<Option<Box<Fields>>> = const { Cell::new(None) };
}

impl Draft {
    /// An op of kind `def` with no field set.
    pub fn new(def: &'static OpDef) -> Self {
        let mut fields = SPARE.take().unwrap_or_else(Fields::blank);
        let Fields { state, operands, types, successors } = &mut *fields;
        let decl = &def.decl;
        // All else in the state is as `finish` has left it.
        state.def = def;
        def.layout().default_slots.iter().for_each(|&slot| state.slots.push(slot));
        state.new_regions = decl.regions.iter().filter(|it| it.arity != Arity::Variadic).count();
        operands.reset(decl.operands.len());
        types.reset(def);
        successors.reset(decl.successors.len());
        Self(fields)
    }

    /// A `T` with no field set.
    #[inline]
    pub fn of<T: OpHandle>() -> Self {
        Self::new(T::DEF)
    }

    /// Sets the values of an operand field.
    pub fn operands(mut self, field: OperandField, values: &[Value]) -> Self {
        self.0.operands.set(field.0.into(), values);
        self
    }

    /// Sets the inner lists of a `Vec<Vec<_>>` operand field.
    pub fn groups(mut self, field: OperandField, groups: &[&[Value]]) -> Self {
        if let Some(slot) = field.group_slot(self.0.state.def) {
            self.0.state.slots[slot] = Some(sizes_attr(groups.iter().map(|group| group.len())));
        }
        self.operands(field, &groups.concat())
    }

    /// Sets the entries of a `Vec<Mixed>` field.
    pub fn mixed(self, field: MixedField, list: &[Mixed]) -> Self {
        let (statics, values) = Mixed::split(list);
        self.operands(field.values, &values).attr(field.statics, Some(&statics))
    }

    /// Sets the types of a result field.
    pub fn results(mut self, field: ResultField, types: &[Type]) -> Self {
        self.0.types.results.set(field.0.into(), types);
        self
    }

    /// Sets an attribute field, or with `None` clears it.
    #[inline]
    pub fn attr<K: AttrKind + ?Sized>(
        mut self,
        field: AttrField<K>,
        value: Option<K::Value<'_>>,
    ) -> Self {
        self.0.state.slots[field.index()] = value.and_then(stored::<K>);
        self
    }

    /// Sets the attribute field at `index`, where its kind is known only at run time.
    pub fn property(mut self, index: usize, value: Attr) -> Self {
        self.0.state.slots[index] = Some(value);
        self
    }

    /// Sets how many regions a `Vec<Region>` field has.
    pub fn regions(mut self, _: RegionField, count: usize) -> Self {
        self.0.state.new_regions = self.0.state.def.decl.regions.len() - 1 + count;
        self
    }

    /// Sets the blocks of a successor field.
    pub fn successors(mut self, field: SuccessorField, blocks: &[Block]) -> Self {
        self.0.successors.set(field.0.into(), blocks);
        self
    }

    /// Infers the result types that were not set. One that cannot be inferred, because an operand
    /// is not as declared, becomes `none`, and the verifier says why.
    pub fn finish(mut self, ir: &Ir) -> OpState {
        self.0.complete(ir);
        let Fields { state, operands, types, successors } = &mut *self.0;
        operands.items.iter().for_each(|&value| state.operands.push(value));
        types.results.items.iter().for_each(|&ty| state.results.push(ty));
        successors.items.iter().for_each(|&block| state.successors.push(block));
        let state = std::mem::replace(state, OpState::bare(state.def));
        SPARE.set(Some(self.0));
        state
    }
}

impl Fields {
    #[cold]
    fn blank() -> Box<Self> {
        let (operands, types, successors) = Default::default();
        Box::new(Self { state: OpState::bare(Module::DEF), operands, types, successors })
    }

    #[inline]
    fn complete(&mut self, ir: &Ir) {
        let Self { state, operands, types, .. } = self;
        fill_segments(state, operands);
        let layout = state.def.layout();
        // The commonest case needs no other types.
        if !types.results.is_complete()
            && let Some(&[like]) = layout.result_like.map(|field| operands.get(field.0.into()))
        {
            types.results.set(0, &[like.ty(ir)]);
        } else if !types.results.is_complete() {
            operands.map_into(&mut types.operands, |value| value.ty(ir));
            let _ = types.infer(state, operands);
            for (index, field) in state.def.decl.results.iter().enumerate() {
                if field.arity == Arity::Single && !types.results.is_set(index) {
                    types.results.set(index, &[Type::none()]);
                }
            }
        }
        if let Sizing::Stored(slot) = layout.results {
            state.slots[slot] = Some(sizes_attr(types.results.lengths()));
        }
    }
}

/// Stores the operands' segment sizes, and no inner lists for nested fields that were not set.
#[inline]
pub(crate) fn fill_segments<T: Copy>(state: &mut OpState, operands: &Groups<T>) {
    if let Sizing::Stored(slot) = state.def.layout().operands {
        state.slots[slot] = Some(sizes_attr(operands.lengths()));
    }
    for field in state.def.decl.operands {
        if let Arity::Nested(slot) = field.arity {
            state.slots[usize::from(slot)].get_or_insert_with(|| sizes_attr([].into_iter()));
        }
    }
}
