//! What the patterns that `rules!` expands to are made of.

use smallvec::SmallVec;

use crate::data::diagnostic::Error;
use crate::data::types::Type;
use crate::eval::{Data, Datum, Elements};
use crate::ir::op::{
    AsOp, AttrField, BuildOp, Class, Mixed, MixedField, OpClass, OpHandle, OperandField,
};
use crate::ir::storage::{Ir, Op, Rewriter, Value};
use crate::ir::traits::Commutative;
use crate::number::{Float, Int};

/// The handle of an op or of a family, with what its fields hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op",
    note = "a name with a capital letter is a struct with `#[op]` or `#[family]`"
)]
pub trait Matchable: OpClass + AsOp {
    /// A tuple with a member for each operand field.
    type Operands;
    /// A tuple with a member for each result field.
    type Results;
}

#[diagnostic::do_not_recommend]
impl<H: OpHandle> Matchable for H {
    type Operands = H::Operands;
    type Results = H::Results;
}

/// What an operand field holds.
pub trait Field: Sized {
    /// That of `field`.
    fn read(op: Op, ir: &Ir, field: OperandField) -> Self;

    /// `value`, if the field always holds just one.
    #[inline]
    fn single(_value: Value) -> Option<Self> {
        None
    }
}

impl Field for Value {
    #[inline]
    fn read(op: Op, ir: &Ir, field: OperandField) -> Self {
        field.single(op, ir)
    }

    #[inline]
    fn single(value: Value) -> Option<Self> {
        Some(value)
    }
}

macro_rules! fields {
    ($($ty:ty: |$op:ident, $ir:ident, $field:ident| $read:expr;)*) => {$(
        impl Field for $ty {
            #[inline]
            fn read($op: Op, $ir: &Ir, $field: OperandField) -> Self {
                $read
            }
        }
    )*};
}

fields! {
    Option<Value>: |op, ir, field| field.optional(op, ir);
    Vec<Value>: |op, ir, field| field.values(op, ir).to_vec();
    Vec<Vec<Value>>: |op, ir, field| field.groups(op, ir).into_iter().map(Vec::from).collect();
    Vec<Mixed>: |op, ir, field| {
        let statics = op.def(ir).decl.operands[usize::from(field.0)].statics.unwrap_or_default();
        MixedField::new(field, AttrField::new(statics)).get(op, ir)
    };
}

/// A tuple of what some operand fields hold.
#[diagnostic::on_unimplemented(
    message = "this op has too many operands to list; name them in braces"
)]
pub trait Fields: Sized {
    /// How many they are.
    const COUNT: u8;

    /// Those of the fields from `first` on.
    fn read(op: Op, ir: &Ir, first: u8) -> Self;

    /// The first of `values`, if each field always holds just one.
    fn singles(values: &[Value]) -> Option<Self>;
}

macro_rules! tuples {
    ($($count:literal: $($name:ident $index:literal)*;)*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($name: Field),*> Fields for ($($name,)*) {
            const COUNT: u8 = $count;

            #[inline]
            fn read(op: Op, ir: &Ir, first: u8) -> Self {
                ($($name::read(op, ir, OperandField(first + $index)),)*)
            }

            #[inline]
            fn singles(values: &[Value]) -> Option<Self> {
                Some(($($name::single(*values.get($index)?)?,)*))
            }
        }
    )*};
}

tuples! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

/// The operands of `op`, and once more the other way round if it has two and is commutative.
#[inline]
pub fn operands<T: Matchable<Operands: Fields>>(
    op: T,
    ir: &Ir,
) -> impl Iterator<Item = T::Operands> + use<T> {
    let (op, def) = (op.op(), op.op().def(ir));
    let first = match T::CLASS {
        Class::Family(family) => family.position_in(def.layout()).map_or(0, |it| it[0]),
        _ => 0,
    };
    let values = op.operands(ir);
    let is_pair = T::Operands::COUNT == 2 && def.decl.operands.len() == 2;
    let swapped = match *values {
        [a, b] if is_pair && def.has_trait::<Commutative>() => T::Operands::singles(&[b, a]),
        _ => None,
    };
    let leading = if first == 0 { T::Operands::singles(values) } else { None };
    std::iter::once(leading.unwrap_or_else(|| T::Operands::read(op, ir, first))).chain(swapped)
}

/// The results of an op that has one result field.
#[diagnostic::on_unimplemented(
    message = "this op does not have exactly one result",
    note = "name the one that is meant: `MyOp(..).field`"
)]
pub trait OneResult {}

#[diagnostic::do_not_recommend]
impl<T> OneResult for (T,) {}

/// The `T` that defines `value`. In a graph region an op can be its own operand; looking through
/// such a one would never end, so it does not count.
#[inline]
pub fn defined_by<T: Matchable>(value: Value, ir: &Ir) -> Option<T> {
    value.defined_by::<T>(ir).filter(|op| !op.op().operands(ir).contains(&value))
}

/// The `T` whose only result is `value`.
#[inline]
pub fn result_of<T: Matchable<Results: OneResult>>(value: Value, ir: &Ir) -> Option<T> {
    defined_by::<T>(value, ir).filter(|op| op.op().results(ir).len() == 1)
}

/// Whether `value` is a constant integer with the bits of `number`, or a splat of it.
#[inline]
pub fn is_integer(value: Value, ir: &Ir, number: i128) -> bool {
    let is_same = |int: Int| {
        int.to_i128() == Some(number)
            || (int.width() < 128 && number > 0 && int.to_u128() == Some(number as u128))
    };
    value.constant_as(ir).is_some_and(is_same)
}

/// Whether `value` is the constant float `number`, with the same sign, or a splat of it.
#[inline]
pub fn is_float(value: Value, ir: &Ir, number: f64) -> bool {
    let is_same = |float: Float| Float::from(number).convert_exact(float.format()) == Some(float);
    value.constant_as(ir).is_some_and(is_same)
}

/// The type of the one result of `op`.
pub fn result_type(op: impl AsOp, ir: &Ir) -> Type {
    op.op().result_types(ir).next().unwrap_or_else(Type::none)
}

/// Creates the constant of type `ty` that is `value`, or has it in each element.
pub fn constant(rw: &mut Rewriter<'_>, op: impl AsOp, value: impl Data, ty: Type) -> Option<Value> {
    let datum = value.into_datum(ty.element_or_self()).and_then(|datum| match ty.shape() {
        Some(_) if !ty.has_static_shape() => Ok(Datum::POISON),
        Some(sizes) => Elements::splat(ty.element_or_self(), sizes, datum)?.into_datum(ty),
        None => Ok(datum),
    });
    let attr = match datum {
        Ok(datum) => crate::eval::constant_attr(&datum, ty),
        Err(error) => return rw.fail(error),
    };
    let constant = attr.and_then(|attr| rw.constant_for(op, attr, ty));
    constant.or_else(|| rw.decline(format_args!("there is no such constant of type {ty}")))
}

/// What can stand on the right of a rule. `Shape` only tells the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot replace an op",
    note = "the right side of a rule is an op, a value, or an array or `Vec` of values"
)]
pub trait Replacement<Shape> {
    /// The values, once they are created.
    fn values(self, rw: &mut Rewriter<'_>) -> Vec<Value>;
}

#[diagnostic::do_not_recommend]
impl<B: BuildOp> Replacement<Op> for B {
    fn values(self, rw: &mut Rewriter<'_>) -> Vec<Value> {
        rw.create_op(self).results(rw).to_vec()
    }
}

#[diagnostic::do_not_recommend]
impl<L: IntoIterator<Item = Value>> Replacement<[Value; 0]> for L {
    fn values(self, _: &mut Rewriter<'_>) -> Vec<Value> {
        self.into_iter().collect()
    }
}

impl Replacement<Value> for Value {
    fn values(self, _: &mut Rewriter<'_>) -> Vec<Value> {
        vec![self]
    }
}

/// Replaces `op` with what a rule gives. Only a conversion may change a type.
pub fn replace<Shape>(
    rw: &mut Rewriter<'_>,
    name: &str,
    op: impl AsOp,
    new: impl Replacement<Shape>,
) -> Option<()> {
    let values = new.values(rw);
    replace_with_values(rw, name, op.op(), &values)
}

fn replace_with_values(rw: &mut Rewriter<'_>, name: &str, op: Op, values: &[Value]) -> Option<()> {
    let old: SmallVec<[Type; 2]> = op.result_types(rw).collect();
    let new: SmallVec<[Type; 2]> = values.iter().map(|value| value.ty(rw)).collect();
    let is_conversion = rw.attempt.casts.is_some();
    if old.len() != new.len() || (old != new && !is_conversion) {
        return rw.fail(Error::new(format!(
            "has the results {old:?}, but the rule `{name}` gives {new:?}"
        )));
    }
    if values.iter().any(|value| value.defining_op(rw) == Some(op)) {
        return None;
    }
    rw.replace(op, values);
    Some(())
}
