//! The text of argument fields, typed operands and mixed lists, for formats and hand-written syntax.
//!
//! The names of a region's arguments stand before the region, and often before the types that they
//! will have. So they are kept until the region starts, and then get the types that follow from
//! the fields that were read so far.

use smallvec::SmallVec;

use super::{Argument, OpParser, OpPrinter};
use crate::data::diagnostic::Result;
use crate::data::text::{CommaList, PrintCommas};
use crate::data::types::{DYNAMIC, Type};
use crate::ir::op::def::Arity;
use crate::ir::op::infer::Types;
use crate::ir::op::{ArgumentField, MixedField, OperandField, RegionField};
use crate::ir::storage::Value;

/// The arguments that were read for one field.
pub(super) struct NamedArguments {
    field: ArgumentField,
    list: Vec<Argument>,
    has_types: bool,
}

impl OpParser<'_> {
    /// Calls `read` for each member of a field, where each starts with `%`.
    fn each_value(&mut self, arity: Arity, mut read: impl FnMut(&mut Self) -> Result) -> Result {
        match arity {
            Arity::Single => read(self),
            _ if !self.peek("%") => Ok(()),
            Arity::Optional => read(self),
            _ => self.each_separated(read),
        }
    }

    fn arguments_with(
        &mut self,
        field: ArgumentField,
        has_types: bool,
        mut read: impl FnMut(&mut Self) -> Result<Argument>,
    ) -> Result {
        let (arity, mut list) = (field.def(&self.def().decl).value.arity, Vec::new());
        self.each_value(arity, |p| read(p).map(|argument| list.push(argument)))?;
        self.fields.arguments.push(NamedArguments { field, list, has_types });
        Ok(())
    }

    /// Takes `%a, %b` as the names of the arguments in `field`.
    pub fn arguments(&mut self, field: ArgumentField) -> Result {
        self.arguments_with(field, false, |p| p.argument_name(Type::none()))
    }

    /// Takes `%a: i32, %b: f32` as the arguments in `field`.
    pub fn typed_arguments(&mut self, field: ArgumentField) -> Result {
        self.arguments_with(field, true, Self::argument)
    }

    /// Takes `%a = %x, %b = %y` as the arguments in `field` and the values of `operands`.
    pub fn assign(&mut self, field: ArgumentField, operands: OperandField) -> Result {
        let mut names = Vec::new();
        self.arguments_with(field, false, |p| {
            let argument = p.argument_name(Type::none())?;
            p.expect("=")?;
            names.push(p.operand()?);
            Ok(argument)
        })?;
        self.set_operands(operands, &names);
        Ok(())
    }

    /// The arguments that were read for `field`.
    pub fn arguments_of(&self, field: ArgumentField) -> &[Argument] {
        let named = self.fields.arguments.iter().find(|it| it.field == field);
        named.map_or(&[], |named| &named.list)
    }

    /// Takes `%a: i32, %b: f32` as the values of `field` and their types.
    pub fn typed_operands(&mut self, field: OperandField) -> Result {
        let (mut names, mut types) = (SmallVec::<[_; 4]>::new(), Types::new());
        self.each_value(self.def().decl.operands[usize::from(field.0)].arity, |p| {
            names.push(p.operand()?);
            p.colon_type().map(|ty| types.push(ty))
        })?;
        self.set_operands(field, &names);
        self.set_types(field, &types);
        Ok(())
    }

    /// Takes `4, %n`, or nothing, as the entries of `field`.
    pub fn mixed_list(&mut self, field: MixedField) -> Result {
        let (mut names, mut statics) = (SmallVec::<[_; 4]>::new(), SmallVec::<[i64; 8]>::new());
        if matches!(self.peek_byte(), b'%' | b'-' | b'0'..=b'9') {
            self.each_separated(|p| {
                if p.peek_byte() == b'%' {
                    names.push(p.operand()?);
                    statics.push(DYNAMIC);
                } else {
                    statics.push(p.integer()?);
                }
                Ok(())
            })?;
        }
        self.set_operands(field.values, &names);
        self.set_attr(field.statics, &statics);
        Ok(())
    }

    /// The arguments that were read for `region`, with their types, if there are any.
    pub(super) fn named_arguments(&mut self, region: RegionField) -> Result<Option<Vec<Argument>>> {
        if self.fields.arguments.iter().all(|named| named.list.is_empty()) {
            return Ok(None);
        }
        let mut named = std::mem::take(&mut self.fields.arguments);
        named.sort_by_key(|named| named.field.0);
        self.fields.divide_lists()?;
        let (known, mut all) = (self.fields.types_so_far(), Vec::new());
        for NamedArguments { field, mut list, has_types } in named {
            let def = field.def(&self.def().decl);
            debug_assert_eq!(def.region, region, "arguments are read right before their region");
            if !has_types {
                let (name, count) = (def.value.name, list.len());
                let types = def.types(&known, count)?.unwrap_or_default();
                if types.len() != count {
                    let found = types.len();
                    return Err(
                        self.error(format_args!("`{name}` has {count} values, but {found} types"))
                    );
                }
                list.iter_mut().zip(types).for_each(|(argument, ty)| argument.ty = ty);
            }
            all.extend(list);
        }
        Ok(Some(all))
    }
}

impl OpPrinter<'_> {
    fn each_argument(&mut self, field: ArgumentField, mut print: impl FnMut(&mut Self, Value)) {
        self.commas(field.values(self.op(), self.ir()), |p, &argument| print(p, argument));
        self.omit_entry_arguments();
    }

    /// Writes `%a, %b` for the arguments in `field`.
    pub fn arguments(&mut self, field: ArgumentField) {
        self.each_argument(field, Self::value);
    }

    /// Writes `%a: i32, %b: f32` for the arguments in `field`.
    pub fn typed_arguments(&mut self, field: ArgumentField) {
        self.each_argument(field, |p, argument| p.argument(argument, &[]));
    }

    /// Writes `%a = %x, %b = %y` for the arguments in `field` and the values of `operands`.
    pub fn assign(&mut self, field: ArgumentField, operands: OperandField) {
        let mut values = operands.values(self.op(), self.ir()).iter();
        self.each_argument(field, |p, argument| {
            p.value(argument);
            p.text(" = ");
            values.next().into_iter().for_each(|&value| p.value(value));
        });
    }

    /// Writes `%a: i32, %b: f32` for the values of `field`.
    pub fn typed_operands(&mut self, field: OperandField) {
        let ir = self.ir();
        self.commas(field.values(self.op(), ir), |p, &value| {
            p.value(value);
            p.text(": ");
            p.ty(value.ty(ir));
        });
    }

    /// Writes `4, %n` for the entries of `field`.
    pub fn mixed_list(&mut self, field: MixedField) {
        let mut values = self.parts.values(field.values.into()).iter();
        self.commas(field.statics_in(&self.parts), |p, &entry| {
            if entry == DYNAMIC
                && let Some(&value) = values.next()
            {
                p.value(value);
            } else {
                p.integer(entry);
            }
        });
    }
}
