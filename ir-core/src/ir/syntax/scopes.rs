//! What the names of values stand for while a file is read.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::OpParser;
use crate::data::diagnostic::{Error, Result};
use crate::data::types::Type;
use crate::ir::storage::Value;

/// `%name` or `%name#1` in the text. It may be defined later.
#[derive(Clone, Copy, Debug)]
pub struct ValueName {
    pub(super) position: usize,
    length: u32,
    number: u32,
}

impl ValueName {
    /// Where it stands, for [`Parser::error_at`](crate::Parser::error_at).
    pub fn position(self) -> usize {
        self.position
    }
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    /// The first of the values that each visible name stands for, and how many they are.
    visible: FxHashMap<&'s str, (Value, u32)>,
    /// The visible names, in the order of their definitions.
    defined: Vec<&'s str>,
    /// A stand-in for each value that was used before its definition, with the first such use.
    undefined: FxHashMap<(&'s str, u32), (Value, ValueName)>,
}

impl Scopes<'_> {
    /// Whether no name is visible, and none waits for its definition.
    pub fn is_empty(&self) -> bool {
        self.defined.is_empty() && self.undefined.is_empty()
    }

    pub fn mark(&self) -> usize {
        self.defined.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        if mark == 0 && self.visible.capacity() <= 8 * self.defined.len() {
            self.visible.clear();
            self.defined.clear();
        }
        self.defined.drain(mark..).for_each(|name| _ = self.visible.remove(name));
    }
}

impl<'s> OpParser<'s> {
    /// Takes `%name` if it is next, as where a value is defined.
    #[inline]
    pub(super) fn optional_new_name(&mut self) -> Option<ValueName> {
        let position = self.position();
        let length = self.optional_value_name()?.len() as u32;
        Some(ValueName { position, length, number: 0 })
    }

    /// Takes `%name` or `%name#1` if it is next.
    #[inline]
    pub fn optional_operand(&mut self) -> Result<Option<ValueName>> {
        let Some(name) = self.optional_new_name() else { return Ok(None) };
        Ok(Some(ValueName { number: self.optional_result_number()?.unwrap_or(0), ..name }))
    }

    /// Takes `%name` or `%name#1`.
    #[inline]
    pub fn operand(&mut self) -> Result<ValueName> {
        self.optional_operand()?.ok_or_else(|| self.expected("a value such as `%0`"))
    }

    /// The name without `%`, and the result's number: equal for names of the same value.
    pub fn value_key(&self, name: ValueName) -> (&'s str, u32) {
        (self.spelling(name), name.number)
    }

    #[inline]
    fn spelling(&self, name: ValueName) -> &'s str {
        &self.source[name.position + 1..][..name.length as usize]
    }

    /// The value that `name` stands for. With no `ty`, it must be defined already.
    #[inline]
    pub(super) fn resolve(&mut self, name: ValueName, ty: Option<Type>) -> Result<Value> {
        let text = self.spelling(name);
        let value = match (self.scopes.visible.get(text), ty) {
            (Some(&(first, count)), _) if name.number < count => first.sibling(name.number),
            (Some(&(_, count)), _) => {
                let message = format!("`%{text}` has no result #{}: it has {count}", name.number);
                return Err(self.error_at(name.position, message));
            }
            (None, Some(ty)) => {
                let create = || (self.ir.create_undefined(self.block, ty), name);
                self.scopes.undefined.entry((text, name.number)).or_insert_with(create).0
            }
            (None, None) => match self.scopes.undefined.get(&(text, name.number)) {
                Some(&(declared, _)) if self.rehearsal.is_some() => declared,
                _ => return Err(self.never_defined(name)),
            },
        };
        match ty {
            Some(ty) if ty != value.ty(&self.ir) => Err(self.mismatch(name, ty, value)),
            _ => Ok(value),
        }
    }

    /// A stand-in for a value that is defined outside the text of a rehearsal.
    pub(super) fn declare(&mut self, key: (&'s str, u32), ty: Type) -> Value {
        let name = ValueName { position: 0, length: 0, number: key.1 };
        let create = || (self.ir.create_undefined(self.block, ty), name);
        self.scopes.undefined.entry(key).or_insert_with(create).0
    }

    #[cold]
    fn mismatch(&self, name: ValueName, ty: Type, value: Value) -> Error {
        let (text, actual) = (self.spelling(name), value.ty(&self.ir));
        let message = format!("`%{text}` is used as {ty} here, but is {actual} elsewhere");
        let (error, place) = (self.error_at(name.position, message), value.location(&self.ir));
        if place.is_unknown() { error } else { error.note(place, "it is defined here") }
    }

    #[cold]
    fn never_defined(&self, name: ValueName) -> Error {
        self.error_at(name.position, format_args!("`%{}` is not defined", self.spelling(name)))
    }

    /// Lets `name` stand for `count` results, from `first` on, or for one argument.
    #[inline]
    pub(super) fn define(&mut self, name: ValueName, first: Value, count: u32) -> Result {
        let text = self.spelling(name);
        match self.scopes.visible.entry(text) {
            Entry::Vacant(entry) => _ = entry.insert((first, count)),
            Entry::Occupied(entry) => {
                let earlier = entry.get().0.location(&self.ir);
                let error =
                    self.error_at(name.position, format_args!("`%{text}` is defined twice"));
                return Err(error.note(earlier, "it is first defined here"));
            }
        }
        self.scopes.defined.push(text);
        if self.scopes.undefined.is_empty() {
            return Ok(());
        }
        for number in 0..count {
            if let Some((stand_in, used)) = self.scopes.undefined.remove(&(text, number)) {
                let (value, ty) = (first.sibling(number), stand_in.ty(&self.ir));
                if ty != value.ty(&self.ir) {
                    return Err(self.mismatch(used, ty, value));
                }
                self.ir.define(stand_in, value);
            }
        }
        Ok(())
    }

    pub(super) fn check_all_defined(&self) -> Result {
        let uses = self.scopes.undefined.values().map(|&(_, name)| name);
        uses.min_by_key(|name| name.position).map_or(Ok(()), |name| Err(self.never_defined(name)))
    }
}
