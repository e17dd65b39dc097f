//! Which operand and result types follow from which others.

use super::model::{Arity, Field, Op, Role};
use crate::wrapper;

/// The constraints of `ir-core` that admit one type. Others say so with `exact`.
const EXACT: [&str; 10] = ["Index", "I1", "I8", "I16", "I32", "I64", "BF16", "F16", "F32", "F64"];

/// The fields whose types are known, closed under the op's relations.
pub(super) struct Known<'a> {
    op: &'a Op,
    fields: Vec<&'a Field>,
    /// The fields that are known only because their constraint must admit a single type.
    pub exact: Vec<&'a Field>,
}

impl<'a> Known<'a> {
    /// What follows from the types of `given`, the attributes and the exact constraints.
    pub fn new(op: &'a Op, given: impl IntoIterator<Item = &'a Field>) -> Self {
        let fields = given.into_iter().chain(op.with_role(Role::Attr)).collect();
        let mut known = Self { op, fields, exact: Vec::new() };
        known.close();
        for field in op.values().filter(|field| is_declared_exact(field)) {
            known.assume_exact(field);
        }
        known
    }

    pub fn contains(&self, field: &Field) -> bool {
        self.fields.contains(&field)
    }

    pub fn add(&mut self, field: &'a Field) {
        self.fields.push(field);
        self.close();
    }

    /// The fields still unknown. Those that depend on no other come first.
    pub fn missing(&self) -> Vec<&'a Field> {
        let mut missing: Vec<_> = self.op.values().filter(|field| !self.contains(field)).collect();
        missing.sort_by_key(|field| is_derived(field));
        missing
    }

    /// Takes the type of an unknown field from its constraint, if the number of its members is known.
    pub fn assume_exact(&mut self, field: &'a Field) {
        if !self.contains(field) && has_known_length(field) {
            self.exact.push(field);
            self.add(field);
        }
    }

    fn close(&mut self) {
        while let Some(field) = self.op.values().find(|it| !self.contains(it) && self.follows(it)) {
            self.fields.push(field);
        }
    }

    fn follows(&self, field: &Field) -> bool {
        let args = &field.args;
        // An unknown name counts as known, so that a wrong op's builder keeps its signature.
        let known = |ident| self.op.field(ident).is_none_or(|source| self.contains(source));
        let gives = |ident| self.op.field(ident).is_none_or(|source| self.gives(source, field));
        let is_mirrored = |other: &Field| {
            other.args.same_type.as_ref().is_some_and(|it| self.op.field(it) == Some(field))
                && self.gives(other, field)
        };
        args.ty.as_ref().is_some_and(|function| function.inputs.iter().all(known))
            || args.in_place_of.as_ref().is_some_and(known)
            || args.same_type.iter().chain(&args.element_of).any(gives)
            || self.op.values().any(is_mirrored)
    }

    /// Whether `source` has a known type for each member of `target`.
    fn gives(&self, source: &Field, target: &Field) -> bool {
        self.contains(source)
            && match source.arity {
                Arity::Single => has_known_length(target),
                _ => target.arity >= source.arity.min(Arity::Variadic),
            }
    }
}

/// An operand's values are always given, so their number is known.
fn has_known_length(field: &Field) -> bool {
    field.role == Role::Operand || field.arity == Arity::Single
}

pub(super) fn is_declared_exact(field: &Field) -> bool {
    field.args.exact.is_present() || EXACT.iter().any(|name| wrapper::is_named(&field.ty, name))
}

fn is_derived(field: &Field) -> bool {
    let args = &field.args;
    args.ty.is_some()
        || [&args.same_type, &args.element_of, &args.in_place_of].iter().any(|it| it.is_some())
}
