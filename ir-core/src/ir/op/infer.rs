//! Fills in the types that follow from an op's type relations.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::def::{Arity, Relation, Storage, ValueDef};
use super::field::{AttrField, OperandField, Parts, ResultField, TypeField};
use super::groups::Groups;
use crate::bail;
use crate::data::attrs::{Attr, AttrKind};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::{Error, Result};
use crate::data::types::Type;
use crate::ir::op::{OpDef, OpState};
use crate::ir::storage::Ir;

/// The types of one field.
pub type Types = SmallVec<[Type; 4]>;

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
    source: Source<'a>,
}

enum Source<'a> {
    /// An op that is being made.
    Known(Cow<'a, KnownTypes>),
    /// An op that exists, with the types of its operands and then of its results.
    Op(Parts<'a>, SmallVec<[Type; 8]>),
}

/// The types of those operand and result fields for which they are known.
#[derive(Clone, Default)]
pub(crate) struct KnownTypes {
    pub operands: Groups<Type>,
    pub results: Groups<Type>,
}

impl<'a> FieldTypes<'a> {
    /// The types of a field.
    #[inline]
    pub fn types(&self, field: impl Into<TypeField>) -> &[Type] {
        self.types_of(field.into())
    }

    fn types_of(&self, field: TypeField) -> &[Type] {
        match (&self.source, field) {
            (Source::Known(known), field) => known.get(field),
            (Source::Op(op, types), field) => {
                let is_result = matches!(field, TypeField::Result(_) | TypeField::Results);
                let (operands, results) = types.split_at(op.operands.len());
                let all = if is_result { results } else { operands };
                all.get(op.locate(field).1).unwrap_or_default()
            }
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

    #[inline]
    pub(crate) fn new(
        def: &'static OpDef,
        slots: &'a [Option<Attr>],
        known: Cow<'a, KnownTypes>,
    ) -> Self {
        Self { def, slots, source: Source::Known(known) }
    }

    #[inline]
    pub(crate) fn of(op: &Parts<'a>, ir: &Ir) -> Self {
        let mut types = SmallVec::new();
        op.operands.iter().chain(op.results).for_each(|value| types.push(value.ty(ir)));
        Self { def: op.def, slots: op.slots, source: Source::Op(*op, types) }
    }

    pub(super) fn is_single(&self, field: TypeField) -> bool {
        is_single(self.def, field)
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

#[inline]
fn is_single(def: &OpDef, field: TypeField) -> bool {
    field.def(def).is_some_and(|def| def.arity == Arity::Single)
}

impl KnownTypes {
    #[inline]
    pub fn reset(&mut self, def: &OpDef) {
        self.operands.reset(def.decl.operands.len());
        self.results.reset(def.decl.results.len());
    }

    #[inline]
    pub fn get(&self, field: TypeField) -> &[Type] {
        match field {
            TypeField::Operand(field) => self.operands.get(field.0.into()),
            TypeField::Result(field) => self.results.get(field.0.into()),
            TypeField::Operands => &self.operands.items,
            TypeField::Results => &self.results.items,
        }
    }

    #[inline]
    fn has(&self, field: TypeField) -> bool {
        match field {
            TypeField::Operand(field) => self.operands.is_set(field.0.into()),
            TypeField::Result(field) => self.results.is_set(field.0.into()),
            TypeField::Operands => self.operands.is_complete(),
            TypeField::Results => self.results.is_complete(),
        }
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.operands.is_complete() && self.results.is_complete()
    }

    fn learn(&mut self, field: TypeField, types: &[Type]) {
        match field {
            TypeField::Operand(field) => self.operands.set(field.0.into(), types),
            TypeField::Result(field) => self.results.set(field.0.into(), types),
            TypeField::Operands | TypeField::Results => {}
        }
    }

    #[inline]
    fn learn_repeated(&mut self, field: TypeField, ty: Type, count: usize) {
        match count {
            1 => self.learn(field, &[ty]),
            _ => self.learn(field, &Types::from_elem(ty, count)),
        }
    }

    /// Fills in the types that follow from the known ones, for an op with these `operands`.
    pub fn infer<T: Copy>(&mut self, op: &OpState, operands: &Groups<T>) -> Result {
        let decl = &op.def.decl;
        let length = |field| match field {
            TypeField::Operand(field) => Some(operands.length(field.0.into())),
            _ => None,
        };
        let mut constraints_were_used = false;
        while !self.is_complete() {
            let mut progress = false;
            for relation in decl.relations {
                progress |= self.apply(relation, op, &length)?;
            }
            for (index, result) in decl.results.iter().enumerate() {
                if let Storage::InPlaceOf(dest) = result.storage
                    && !self.results.is_set(index)
                    && self.has(dest.into())
                {
                    let types = self.get(dest.into()).iter().copied();
                    self.results.set(index, &types.filter(|ty| ty.is_tensor()).collect::<Types>());
                    progress = true;
                }
            }
            if progress {
                continue;
            }
            if std::mem::replace(&mut constraints_were_used, true) {
                break;
            }
            for (field, def) in (0..).map(OperandField).zip(decl.operands) {
                match (operands.length(field.0.into()), def.exact) {
                    _ if self.has(field.into()) => {}
                    (0, _) => self.learn(field.into(), &[]),
                    (count, Some(exact)) => self.learn_repeated(field.into(), exact(), count),
                    _ => {}
                }
            }
            for (field, def) in (0..).map(ResultField).zip(decl.results) {
                if let (false, Arity::Single, Some(exact)) =
                    (self.has(field.into()), def.arity, def.exact)
                {
                    self.learn(field.into(), &[exact()]);
                }
            }
        }
        Ok(())
    }

    /// Learns what one relation gives, and tells whether that was anything. `length` tells how many
    /// values a field has, where that is known.
    #[inline]
    fn apply(
        &mut self,
        relation: &Relation,
        op: &OpState,
        length: &impl Fn(TypeField) -> Option<usize>,
    ) -> Result<bool> {
        let (to, from, is_element) = match *relation {
            Relation::SameType(a, b) if self.has(a) => (b, a, false),
            Relation::SameType(a, b) => (a, b, false),
            Relation::ElementOf(a, b) => (a, b, true),
            Relation::Computed(to, inputs, compute) => {
                if self.has(to) || !inputs.iter().all(|&input| self.has(input)) {
                    return Ok(false);
                }
                let known = FieldTypes::new(op.def, &op.slots, Cow::Borrowed(self));
                known.check_inputs(inputs)?;
                let types = compute(&known)?.for_length(length(to).unwrap_or(1));
                self.learn(to, &types);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        if self.has(to) || !self.has(from) {
            return Ok(false);
        }
        let convert = |ty: Type| if is_element { ty.element_or_self() } else { ty };
        let source = self.get(from);
        if is_single(op.def, from) || is_single(op.def, to) {
            let count = length(to).or(is_single(op.def, to).then_some(1));
            let Some((count, &ty)) = count.zip(source.first()) else { return Ok(false) };
            self.learn_repeated(to, convert(ty), count);
        } else {
            self.learn(to, &source.iter().copied().map(convert).collect::<Types>());
        }
        Ok(true)
    }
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
    if (field.accepts)(ty) { Ok(()) } else { Err(wrong_type(field, ty)) }
}

#[cold]
#[inline(never)]
fn wrong_type(field: &ValueDef, ty: Type) -> Error {
    Error::new(format!("`{}` must be {}, found {ty}", field.name, (field.describe)()))
}

/// Checks the first `count` properties.
#[inline]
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
