//! Creates an op from the fields that were read: divides lists, infers types and resolves names.

use super::OpParser;
use super::parse_fields::Fields;
use crate::data::attrs::Attr;
use crate::data::diagnostic::{Error, Result};
use crate::ir::op::TypeField;
use crate::ir::op::def::{Arity, ValueDef};
use crate::ir::op::infer::{FieldTypes, Groups};
use crate::ir::op::layout::{Sizing, sizes_attr};
use crate::ir::op::state::fill_segments;
use crate::ir::storage::Op;
use crate::{bail, ensure};

impl OpParser<'_> {
    pub(super) fn finish_op(&mut self) -> Result<Op> {
        let name = self.def().name();
        let blame = |error: Error| match error.location.is_unknown() {
            true => error.prefixed(format_args!("`{name}` ")),
            false => error,
        };
        match self.def().decl.is_open {
            true => self.resolve_open().map_err(blame)?,
            false => self.resolve_fields().map_err(blame)?,
        }
        self.gather_regions();
        let location = self.optional_trailing_location()?.unwrap_or(self.fields.location);
        let op = self.ir.insert_op(&self.fields.state, location, self.block, None);
        self.fields.entry_arguments = None;
        if let Some(complete) = self.fields.completion.take() {
            crate::ir::verify::check_values(op, &self.ir).map_err(blame)?;
            complete(op, &mut self.ir).map_err(blame)?;
        }
        Ok(op)
    }

    fn resolve_open(&mut self) -> Result {
        let names = self.fields.all_operands.take().unwrap_or_default();
        let types = self.fields.all_operand_types.take();
        check_count(names.len(), types.as_ref().map_or(names.len(), |types| types.len()))?;
        for (index, name) in names.into_iter().enumerate() {
            let value = self.resolve(name, types.as_ref().map(|types| types[index]))?;
            self.fields.state.operands.push(value);
        }
        self.fields.state.results = self.fields.all_result_types.take().unwrap_or_default();
        Ok(())
    }

    fn resolve_fields(&mut self) -> Result {
        self.fields.divide_lists()?;
        self.fields.fill_mixed_lists();
        self.fields.infer_types()?;
        let mut at = 0;
        for (index, field) in self.def().decl.operands.iter().enumerate() {
            let count = self.fields.operands.get(index).len();
            let is_typed = self.fields.operand_types.is_set(index);
            let found = self.fields.operand_types.get(index).len();
            let name = field.name;
            ensure!(
                !is_typed || found == count,
                "has {count} values as `{name}`, but {found} types"
            );
            for offset in 0..count {
                let ty = is_typed.then(|| self.fields.operand_types.get(index)[offset]);
                let value = self.resolve(self.fields.operands.items[at + offset], ty)?;
                self.fields.state.operands.push(value);
            }
            at += count;
        }
        Ok(())
    }

    fn gather_regions(&mut self) {
        let def = self.def();
        for (index, field) in def.decl.regions.iter().enumerate() {
            if field.arity != Arity::Variadic && !self.fields.regions.is_set(index) {
                let region = self.ir.create_region(self.block, def);
                if field.arity == Arity::Single {
                    self.complete_region(region, field);
                }
                self.fields.regions.push(index, region);
            }
        }
        let Fields { state, regions, successors, .. } = &mut *self.fields;
        state.regions.extend_from_slice(&regions.items);
        state.successors.extend_from_slice(&successors.items);
    }
}

fn check_count(operands: usize, types: usize) -> Result {
    ensure!(operands == types, "has {operands} operands, but {types} types for them");
    Ok(())
}

fn divide<T: Copy>(
    noun: &str,
    (sizing, fields, slots): (Sizing, &[ValueDef], &[Option<Attr>]),
    all: &[T],
    groups: &mut Groups<T>,
) -> Result {
    sizing.check(noun, fields, all.len(), slots)?;
    for index in 0..fields.len() {
        groups.set(index, &all[sizing.range(fields, index, all.len(), slots)]);
    }
    Ok(())
}

impl Fields {
    #[inline]
    pub(super) fn divide_lists(&mut self) -> Result {
        let (decl, layout) = (&self.state.def.decl, self.state.def.layout());
        if let Some(all) = self.all_operands.take() {
            let fields = (layout.operands, decl.operands, &self.state.slots[..]);
            divide("operand", fields, &all, &mut self.operands)?;
        }
        fill_segments(&mut self.state, &self.operands);
        if let Some(all) = self.all_operand_types.take() {
            check_count(self.operands.items.len(), all.len())?;
            let mut rest = &all[..];
            for (index, length) in self.operands.lengths().enumerate() {
                self.operand_types.set(index, rest.split_off(..length).unwrap_or_default());
            }
        }
        if let Some(all) = self.all_result_types.take() {
            let fields = (layout.results, decl.results, &self.state.slots[..]);
            divide("result", fields, &all, &mut self.result_types)?;
        }
        Ok(())
    }

    /// A mixed list that the text leaves out is empty.
    #[inline]
    fn fill_mixed_lists(&mut self) {
        for slot in self.state.def.decl.operands.iter().filter_map(|field| field.statics) {
            self.state.slots[usize::from(slot)].get_or_insert_with(|| Attr::of::<Vec<i64>>(&[]));
        }
    }

    /// The types that follow from what was read. What goes wrong is reported when the op ends.
    pub(super) fn types_so_far(&self) -> FieldTypes<'_> {
        let (operands, results) = (self.operand_types.clone(), self.result_types.clone());
        let mut types = FieldTypes::new(self.state.def, &self.state.slots, operands, results);
        let _ = types.infer(|field| self.length_of(field));
        types
    }

    fn length_of(&self, field: TypeField) -> Option<usize> {
        match field {
            TypeField::Operand(field) => Some(self.operands.get(field.0.into()).len()),
            _ => None,
        }
    }

    #[inline]
    fn infer_types(&mut self) -> Result {
        let def = self.state.def;
        if !(self.operand_types.is_complete() && self.result_types.is_complete()) {
            let take = |groups: &mut Groups<_>| std::mem::replace(groups, Groups::new(0));
            let (operands, results) = (take(&mut self.operand_types), take(&mut self.result_types));
            let mut types = FieldTypes::new(def, &self.state.slots, operands, results);
            types.infer(|field| self.length_of(field))?;
            (self.operand_types, self.result_types) = (types.operands, types.results);
        }
        for (index, field) in def.decl.results.iter().enumerate() {
            if field.arity == Arity::Single && !self.result_types.is_set(index) {
                bail!("has no type for `{}`", field.name);
            }
            crate::ir::op::infer::check_length(field, self.result_types.get(index).len())?;
        }
        if let Sizing::Stored(slot) = def.layout().results {
            self.state.slots[slot] = Some(sizes_attr(self.result_types.lengths()));
        }
        self.state.results.extend_from_slice(&self.result_types.items);
        Ok(())
    }
}
