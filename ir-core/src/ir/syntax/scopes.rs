//! What the names of values stand for while a file is read.

use rustc_hash::FxHashMap;

use super::OpParser;
use crate::data::diagnostic::{Error, Result};
use crate::data::text::Text;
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

/// The results that a name stands for, or the argument.
#[derive(Clone, Copy)]
struct Binding {
    first: Value,
    count: u32,
    /// The region that it was defined in: how deep that is, and its number.
    depth: u32,
    region: u32,
}

#[derive(Default)]
pub(super) struct Scopes<'s> {
    /// The last definition of each name. One stays after its region has ended, but is not visible.
    bindings: FxHashMap<Text<'s>, Binding>,
    /// For each region that is being read, its number and how many names were visible before it.
    open: Vec<(u32, usize)>,
    regions: u32,
    visible: usize,
    /// A stand-in for each value that was used before its definition, with the first such use.
    undefined: FxHashMap<(&'s str, u32), (Value, ValueName)>,
}

/// The number of the region that is being read at `depth`. That of the file is 0.
#[inline]
fn region_at(open: &[(u32, usize)], depth: u32) -> u32 {
    open.get((depth as usize).wrapping_sub(1)).map_or(0, |region| region.0)
}

impl Scopes<'_> {
    /// Whether no name is visible, and none waits for its definition.
    pub fn is_empty(&self) -> bool {
        self.visible == 0 && self.undefined.is_empty()
    }

    /// Forgets all, and keeps its memory.
    pub fn clear(&mut self) {
        self.bindings.clear();
        *self = Self { bindings: std::mem::take(&mut self.bindings), ..Self::default() };
    }

    pub fn enter_region(&mut self) {
        self.regions += 1;
        self.open.push((self.regions, self.visible));
    }

    pub fn leave_region(&mut self) {
        self.visible = self.open.pop().map_or(0, |region| region.1);
        // Clearing takes time in proportion to the room, which one large function may have needed.
        if self.visible == 0 && self.bindings.capacity() <= 8 * self.bindings.len() {
            self.bindings.clear();
        }
    }
}

impl<'s> OpParser<'s> {
    /// Takes `%name` if it is next, as where a value is defined.
    #[inline]
    pub(super) fn optional_new_name(&mut self) -> Option<ValueName> {
        let position = self.position();
        let length = self.optional_value_name()? as u32;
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
        let Scopes { bindings, open, .. } = &self.scopes;
        let binding = bindings.get(&Text(self.spelling(name)));
        let value = match binding.filter(|it| region_at(open, it.depth) == it.region) {
            Some(binding) if name.number < binding.count => binding.first.sibling(name.number),
            other => self.stand_in(name, other.map(|binding| binding.count), ty)?,
        };
        match ty {
            Some(ty) if ty != value.ty(&self.ir) => Err(self.mismatch(name, ty, value)),
            _ => Ok(value),
        }
    }

    /// For a name that is not visible, or that stands for only `count` results.
    #[cold]
    fn stand_in(&mut self, name: ValueName, count: Option<u32>, ty: Option<Type>) -> Result<Value> {
        let text = self.spelling(name);
        Ok(match (count, ty) {
            (Some(count), _) => {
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
        })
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
        let Scopes { bindings, open, visible, .. } = &mut self.scopes;
        let depth = open.len() as u32;
        let binding = Binding { first, count, depth, region: region_at(open, depth) };
        if let Some(earlier) = bindings.insert(Text(text), binding)
            && region_at(open, earlier.depth) == earlier.region
        {
            return Err(self.defined_twice(name, earlier.first));
        }
        *visible += 1;
        if self.scopes.undefined.is_empty() {
            Ok(())
        } else {
            self.replace_stand_ins(text, binding)
        }
    }

    #[cold]
    fn defined_twice(&self, name: ValueName, earlier: Value) -> Error {
        let text = self.spelling(name);
        self.error_at(name.position, format_args!("`%{text}` is defined twice"))
            .note(earlier.location(&self.ir), "it is first defined here")
    }

    #[inline(never)]
    fn replace_stand_ins(
        &mut self,
        text: &'s str,
        Binding { first, count, .. }: Binding,
    ) -> Result {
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
