//! Creates an op from the fields that were read: divides lists, infers types and resolves names.

use std::borrow::Cow;

use super::OpParser;
use super::parse_fields::Fields;
use crate::data::attrs::Attr;
use crate::data::diagnostic::{Error, Result};
use crate::ir::op::def::{Arity, ValueDef};
use crate::ir::op::groups::Groups;
use crate::ir::op::infer::FieldTypes;
use crate::ir::op::layout::{Sizing, sizes_attr};
use crate::ir::op::state::fill_segments;
use crate::ir::storage::Op;
use crate::{bail, ensure};

impl OpParser<'_> {
    pub(super) fn finish_op(&mut self) -> Result<Op> {
        let def = self.def();
        let blame = |error: Error| match error.location.is_unknown() {
            true => error.prefixed(format_args!("`{}` ", def.name())),
            false => error,
        };
        match self.def().decl.is_open {
            true => self.resolve_open().map_err(blame)?,
            false => self.resolve_fields().map_err(blame)?,
        }
        if def.decl.regions.len() + def.decl.successors.len() > 0 {
            self.gather_regions();
        }
        let location = self.optional_trailing_location()?.unwrap_or(self.fields.location);
        let op = self.ir.insert_op(&self.fields.state, location, self.block, None);
        self.fields.entry_arguments = None;
        if let Some(complete) = self.fields.completion.take() {
            crate::ir::verify::check_values(op, &self.ir).map_err(blame)?;
            complete(op, &mut self.ir).map_err(blame)?;
        }
        Ok(op)
    }

    #[inline(never)]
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
        let Fields { operands, types, .. } = &*self.fields;
        // Mostly each name has its type, at the same place.
        if types.operands.is_divided_as(operands) {
            for at in 0..operands.items.len() {
                let Fields { operands, types, .. } = &*self.fields;
                let value = self.resolve(operands.items[at], Some(types.operands.items[at]))?;
                self.fields.state.operands.push(value);
            }
            return Ok(());
        }
        for (index, field) in self.def().decl.operands.iter().enumerate() {
            let Fields { operands, types, .. } = &*self.fields;
            let (name, is_typed) = (field.name, types.operands.is_set(index));
            let (count, found) = (operands.length(index), types.operands.length(index));
            ensure!(
                !is_typed || found == count,
                "has {count} values as `{name}`, but {found} types"
            );
            for at in 0..count {
                let Fields { operands, types, .. } = &*self.fields;
                let ty = types.operands.get(index).get(at).copied();
                let value = self.resolve(operands.get(index)[at], ty)?;
                self.fields.state.operands.push(value);
            }
        }
        Ok(())
    }

    #[inline(never)]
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
        regions.items.iter().for_each(|&region| state.regions.push(region));
        successors.items.iter().for_each(|&block| state.successors.push(block));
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
        if self.all_operands.is_none()
            && self.all_operand_types.is_none()
            && self.all_result_types.is_none()
        {
            fill_segments(&mut self.state, &self.operands);
            return Ok(());
        }
        self.divide_given_lists()
    }

    #[inline(never)]
    fn divide_given_lists(&mut self) -> Result {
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
                self.types.operands.set(index, rest.split_off(..length).unwrap_or_default());
            }
        }
        if let Some(all) = self.all_result_types.take() {
            let fields = (layout.results, decl.results, &self.state.slots[..]);
            divide("result", fields, &all, &mut self.types.results)?;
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
        let mut known = self.types.clone();
        let _ = known.infer(&self.state, &self.operands);
        FieldTypes::new(self.state.def, &self.state.slots, Cow::Owned(known))
    }

    #[inline]
    fn infer_types(&mut self) -> Result {
        let def = self.state.def;
        if !self.types.is_complete() {
            self.types.infer(&self.state, &self.operands)?;
        }
        for (index, field) in def.decl.results.iter().enumerate() {
            if field.arity == Arity::Single && !self.types.results.is_set(index) {
                bail!("has no type for `{}`", field.name);
            }
            crate::ir::op::infer::check_length(field, self.types.results.length(index))?;
        }
        if let Sizing::Stored(slot) = def.layout().results {
            self.state.slots[slot] = Some(sizes_attr(self.types.results.lengths()));
        }
        self.types.results.items.iter().for_each(|&ty| self.state.results.push(ty));
        Ok(())
    }
}
