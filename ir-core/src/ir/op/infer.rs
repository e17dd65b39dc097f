//! Fills in the types that follow from an op's type relations.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::def::{Arity, Relation, Storage, ValueDef};
use super::field::{AttrField, OperandField, Parts, ResultField, TypeField};
use crate::data::attrs::{Attr, AttrKind};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::{Error, Result};
use crate::data::types::Type;
use crate::ir::op::OpDef;
use crate::ir::storage::{Ir, Value};
use crate::{bail, ensure};

/// The types of one field.
pub type Types = SmallVec<[Type; 4]>;

const INLINE_FIELDS: usize = 6;

/// A list divided among fields, which can be set in any order.
#[derive(Clone)]
pub(crate) struct Groups<T> {
    pub items: SmallVec<[T; 4]>,
    /// For each field, where it ends and whether it was set.
    ends: SmallVec<[(u32, bool); INLINE_FIELDS]>,
}

impl<T: Copy> Groups<T> {
    #[inline]
    pub fn new(fields: usize) -> Self {
        let ends = match fields <= INLINE_FIELDS {
            true => SmallVec::from_buf_and_len([(0, false); INLINE_FIELDS], fields),
            false => smallvec![(0, false); fields],
        };
        Self { items: SmallVec::new(), ends }
    }

    /// One in which all fields are set, and have these lengths.
    fn divided(items: impl Iterator<Item = T>, lengths: impl Iterator<Item = usize>) -> Self {
        let mut groups = Self::new(0);
        items.for_each(|item| groups.items.push(item));
        lengths.fold(0, |start, length| {
            groups.ends.push((start + length as u32, true));
            start + length as u32
        });
        groups
    }

    /// Makes it what `new` gives, and keeps its memory.
    #[inline]
    pub fn reset(&mut self, fields: usize) {
        self.items.clear();
        self.ends = Self::new(fields).ends;
    }

    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0);
        start as usize..self.ends[index].0 as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.range(index)]
    }

    #[inline]
    pub fn is_set(&self, index: usize) -> bool {
        self.ends[index].1
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.ends.iter().all(|end| end.1)
    }

    #[inline]
    pub fn set(&mut self, index: usize, items: &[T]) {
        let old = self.range(index);
        match items {
            [] if old.is_empty() => {}
            [item] if old.start == self.items.len() => self.items.push(*item),
            _ => self.splice(old.clone(), items),
        }
        for end in &mut self.ends[index..] {
            end.0 = end.0 + items.len() as u32 - old.len() as u32;
        }
        self.ends[index].1 = true;
    }

    #[inline(never)]
    fn splice(&mut self, old: Range<usize>, items: &[T]) {
        if !old.is_empty() {
            self.items.drain(old.clone());
        }
        self.items.insert_from_slice(old.start, items);
    }

    /// Adds an item after those that the field has.
    pub fn push(&mut self, index: usize, item: T) {
        self.items.insert(self.ends[index].0 as usize, item);
        self.ends[index..].iter_mut().for_each(|end| end.0 += 1);
        self.ends[index].1 = true;
    }

    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.ends.len()).map(|index| self.range(index).len())
    }

    pub fn map<U>(&self, mut f: impl FnMut(T) -> U) -> Groups<U> {
        let mut items = SmallVec::with_capacity(self.items.len());
        self.items.iter().for_each(|&item| items.push(f(item)));
        Groups { items, ends: SmallVec::from_slice(&self.ends) }
    }
}

/// What a type function gave.
pub enum ComputedTypes {
    /// The type of each of the field's values, however many they are.
    Each(Type),
    /// One type for each value.
    List(Types),
}

impl ComputedTypes {
    pub(crate) fn for_length(self, length: usize) -> Types {
        match self {
            Self::Each(ty) => smallvec![ty; length],
            Self::List(types) => types,
        }
    }
}

/// What the function in `ty = function(..)` may return.
#[diagnostic::on_unimplemented(
    message = "a type function cannot return `{Self}`",
    note = "return a type, a handle of one or a `Vec` of types; plain, or in an `Option` or `Result`"
)]
pub trait IntoTypes {
    /// The types, or why there are none.
    fn into_types(self) -> Result<ComputedTypes>;
}

#[diagnostic::do_not_recommend]
impl<T: TypeConstraint + Into<Type>> IntoTypes for T {
    fn into_types(self) -> Result<ComputedTypes> {
        Ok(ComputedTypes::Each(self.into()))
    }
}

impl IntoTypes for Vec<Type> {
    fn into_types(self) -> Result<ComputedTypes> {
        Ok(ComputedTypes::List(self.into()))
    }
}

impl<T: IntoTypes> IntoTypes for Option<T> {
    fn into_types(self) -> Result<ComputedTypes> {
        self.ok_or_else(|| Error::new("no type fits the other fields"))?.into_types()
    }
}

impl<T: IntoTypes> IntoTypes for Result<T> {
    fn into_types(self) -> Result<ComputedTypes> {
        self?.into_types()
    }
}

/// What is known of an op's types and attributes. A type function sees only fields that are known
/// and meet their constraints.
pub struct FieldTypes<'a> {
    def: &'static OpDef,
    slots: &'a [Option<Attr>],
    pub(crate) operands: Groups<Type>,
    pub(crate) results: Groups<Type>,
}

impl<'a> FieldTypes<'a> {
    /// The types of a field.
    #[inline]
    pub fn types(&self, field: impl Into<TypeField>) -> &[Type] {
        match field.into() {
            TypeField::Operand(field) => self.operands.get(field.0.into()),
            TypeField::Result(field) => self.results.get(field.0.into()),
            TypeField::Operands => &self.operands.items,
            TypeField::Results => &self.results.items,
        }
    }

    /// The type of an optional field.
    pub fn optional(&self, field: impl Into<TypeField>) -> Option<Type> {
        self.types(field).first().copied()
    }

    /// The type of a single field.
    pub fn single(&self, field: impl Into<TypeField>) -> Type {
        self.optional(field).unwrap_or_else(Type::none)
    }

    /// The type of a single field whose constraint is `C`, as its handle.
    pub fn handle<C: TypeConstraint + ?Sized>(&self, field: impl Into<TypeField>) -> C::Handle {
        C::check(self.single(field)).expect("a type function's inputs meet their constraints")
    }

    /// The value of an optional attribute, or else its default.
    pub fn optional_attr<K: AttrKind + ?Sized>(
        &self,
        field: AttrField<K>,
    ) -> Option<K::Value<'static>> {
        let default = self.def.layout().properties[field.index()].default;
        self.slots[field.index()].or(default).and_then(K::unwrap)
    }

    /// The value of an attribute that is required or has a default.
    pub fn attr<K: AttrKind + ?Sized>(&self, field: AttrField<K>) -> K::Value<'static> {
        self.optional_attr(field)
            .or(K::WHEN_ABSENT)
            .expect("a type function's inputs meet their constraints")
    }

    pub(crate) fn new(
        def: &'static OpDef,
        slots: &'a [Option<Attr>],
        operands: Groups<Type>,
        results: Groups<Type>,
    ) -> Self {
        Self { def, slots, operands, results }
    }

    pub(crate) fn of(op: &Parts<'a>, ir: &Ir) -> Self {
        let gather = |all: &[Value], fields: &[ValueDef], field: fn(u8) -> TypeField| {
            let lengths = (0..fields.len() as u8).map(|index| op.values(field(index)).len());
            Groups::divided(all.iter().map(|value| value.ty(ir)), lengths)
        };
        let operands = gather(op.operands, op.def.decl.operands, |it| OperandField(it).into());
        let results = gather(op.results, op.def.decl.results, |it| ResultField(it).into());
        Self::new(op.def, op.slots, operands, results)
    }

    #[inline]
    fn is_known(&self, field: TypeField) -> bool {
        match field {
            TypeField::Operand(field) => self.operands.is_set(field.0.into()),
            TypeField::Result(field) => self.results.is_set(field.0.into()),
            TypeField::Operands => self.operands.is_complete(),
            TypeField::Results => self.results.is_complete(),
        }
    }

    fn learn(&mut self, field: TypeField, types: &[Type]) {
        match field {
            TypeField::Operand(field) => self.operands.set(field.0.into(), types),
            TypeField::Result(field) => self.results.set(field.0.into(), types),
            TypeField::Operands | TypeField::Results => {}
        }
    }

    pub(super) fn is_single(&self, field: TypeField) -> bool {
        field.def(self.def).is_some_and(|def| def.arity == Arity::Single)
    }

    /// Fills in the types that follow from the known ones. `length` tells how many values a field
    /// has, where that is known.
    pub(crate) fn infer(&mut self, length: impl Fn(TypeField) -> Option<usize>) -> Result {
        let decl = &self.def.decl;
        let operands = (0..decl.operands.len() as u8).map(|index| OperandField(index).into());
        let results = (0..decl.results.len() as u8).map(|index| ResultField(index).into());
        let fields = operands.zip(decl.operands).chain(results.zip(decl.results));
        let mut constraints_were_used = false;
        while !(self.operands.is_complete() && self.results.is_complete()) {
            let mut progress = false;
            for relation in decl.relations {
                progress |= self.apply(relation, &length)?;
            }
            for (index, result) in decl.results.iter().enumerate() {
                if let Storage::InPlaceOf(dest) = result.storage
                    && !self.results.is_set(index)
                    && self.is_known(dest.into())
                {
                    self.results.set(index, &tensors(self.types(dest).iter().copied()));
                    progress = true;
                }
            }
            if progress {
                continue;
            }
            if std::mem::replace(&mut constraints_were_used, true) {
                break;
            }
            for (field, def) in fields.clone() {
                match (length(field).or(self.is_single(field).then_some(1)), def.exact) {
                    _ if self.is_known(field) => {}
                    (Some(0), _) => self.learn(field, &[]),
                    (Some(count), Some(exact)) => {
                        self.learn(field, &Types::from_elem(exact(), count))
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Learns what one relation gives, and tells whether that was anything.
    fn apply(
        &mut self,
        relation: &Relation,
        length: &impl Fn(TypeField) -> Option<usize>,
    ) -> Result<bool> {
        let (to, from, convert): (_, _, fn(Type) -> Type) = match *relation {
            Relation::SameType(a, b) if self.is_known(a) => (b, a, |ty| ty),
            Relation::SameType(a, b) => (a, b, |ty| ty),
            Relation::ElementOf(a, b) => (a, b, Type::element_or_self),
            Relation::Computed(to, inputs, compute) => {
                if self.is_known(to) || !inputs.iter().all(|&input| self.is_known(input)) {
                    return Ok(false);
                }
                self.check_inputs(inputs)?;
                let types = compute(self)?.for_length(length(to).unwrap_or(1));
                self.learn(to, &types);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        if self.is_known(to) || !self.is_known(from) {
            return Ok(false);
        }
        let source = self.types(from);
        let types: Types = match (length(to).or(self.is_single(to).then_some(1)), source.first()) {
            (Some(count), Some(&ty)) if self.is_single(from) || self.is_single(to) => {
                smallvec![convert(ty); count]
            }
            _ if self.is_single(from) || self.is_single(to) => return Ok(false),
            _ => source.iter().copied().map(convert).collect(),
        };
        self.learn(to, &types);
        Ok(true)
    }

    pub(super) fn check_inputs(&self, inputs: &[TypeField]) -> Result {
        for &input in inputs {
            if let Some(def) = input.def(self.def) {
                let types = self.types(input);
                check_length(def, types.len())?;
                types.iter().try_for_each(|&ty| check_type(def, ty))?;
            }
        }
        check_attrs(self.def, self.slots, self.def.decl.attrs.len())
    }
}

fn tensors(types: impl Iterator<Item = Type>) -> Types {
    types.filter(|ty| ty.is_tensor()).collect()
}

#[inline]
pub(crate) fn check_length(field: &ValueDef, length: usize) -> Result {
    match field.arity {
        Arity::Single if length != 1 => bail!("`{}` takes one value, found {length}", field.name),
        Arity::Optional if length > 1 => {
            bail!("`{}` takes at most one value, found {length}", field.name)
        }
        _ => Ok(()),
    }
}

#[inline]
pub(crate) fn check_type(field: &ValueDef, ty: Type) -> Result {
    ensure!((field.accepts)(ty), "`{}` must be {}, found {ty}", field.name, (field.describe)());
    Ok(())
}

/// Checks the first `count` properties.
pub(crate) fn check_attrs(def: &OpDef, slots: &[Option<Attr>], count: usize) -> Result {
    for (property, slot) in def.layout().properties.iter().zip(slots).take(count) {
        let (name, describe) = (property.def.name, property.def.describe);
        match *slot {
            Some(attr) if !(property.def.accepts)(attr) => {
                bail!("attribute `{name}` must be {}, found {attr}", describe())
            }
            None if !property.def.is_optional && property.default.is_none() => {
                bail!("needs the attribute `{name}`, which is {}", describe())
            }
            _ => {}
        }
    }
    Ok(())
}
