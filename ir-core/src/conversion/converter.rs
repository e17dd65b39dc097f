//! The rewriter of conversion patterns.

use std::ops::{Deref, DerefMut};

use super::TypeConverter;
use super::glue::Glue;
use crate::data::types::Type;
use crate::ir::op::{AsOp, BuildOp, OperandField};
use crate::ir::storage::{Block, InsertPoint, Op, Region, Rewriter, Value};

/// A [`Rewriter`], to which it derefs, that knows what values were converted to, and that can
/// replace a value with values of other types.
pub struct Converter<'a> {
    pub(super) rewriter: Rewriter<'a>,
    pub(super) types: &'a TypeConverter,
    pub(super) glue: &'a mut Glue,
    /// The op that is being converted.
    pub(super) op: Op,
}

impl<'a> Deref for Converter<'a> {
    type Target = Rewriter<'a>;

    fn deref(&self) -> &Rewriter<'a> {
        &self.rewriter
    }
}

impl DerefMut for Converter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.rewriter
    }
}

/// How a pattern can take the converted values of an operand field.
#[diagnostic::on_unimplemented(
    message = "converted operands cannot be taken as `{Self}`",
    note = "take `Value`, `Option<Value>`, `Vec<Value>`, or `Vec<Vec<Value>>` with a list for each operand"
)]
pub trait FieldValues: Sized {
    /// Takes what each of the field's operands became. `None` makes the pattern not apply.
    fn from_groups(groups: Vec<Vec<Value>>) -> Option<Self>;
}

impl FieldValues for Vec<Vec<Value>> {
    fn from_groups(groups: Vec<Vec<Value>>) -> Option<Self> {
        Some(groups)
    }
}

impl FieldValues for Vec<Value> {
    fn from_groups(groups: Vec<Vec<Value>>) -> Option<Self> {
        Some(groups.concat())
    }
}

impl FieldValues for Option<Value> {
    fn from_groups(groups: Vec<Vec<Value>>) -> Option<Self> {
        if groups.is_empty() { Some(None) } else { Value::from_groups(groups).map(Some) }
    }
}

impl FieldValues for Value {
    fn from_groups(groups: Vec<Vec<Value>>) -> Option<Self> {
        <[Value; 1]>::try_from(groups.concat()).ok().map(|[value]| value)
    }
}

impl<'a> Converter<'a> {
    /// The conversion's type converter.
    pub fn types(&self) -> &'a TypeConverter {
        self.types
    }

    /// What `value` was converted to: itself if its type stays.
    pub fn converted(&mut self, value: Value) -> Vec<Value> {
        match self.types.change(value.ty(self)) {
            Some(types) => self.glue.converted(&mut self.rewriter, value, &types),
            None => vec![value],
        }
    }

    /// What all of `values` were converted to, in one list.
    pub fn converted_all(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().flat_map(|&value| self.converted(value)).collect()
    }

    /// The converted values of a field of the op that is being converted. `#[pattern]` calls this for
    /// each parameter after the converter.
    pub fn field<T: FieldValues>(&mut self, field: OperandField) -> Option<T> {
        let values = field.values(self.op, self).to_vec();
        T::from_groups(values.into_iter().map(|value| self.converted(value)).collect())
    }

    /// Replaces each result of `op` with one value of any type, and erases it.
    pub fn replace(&mut self, op: impl AsOp, values: impl AsRef<[Value]>) {
        self.replace_groups(op, &values.as_ref().chunks(1).collect::<Vec<_>>());
    }

    /// Creates `new`, and [replaces](Self::replace) `op` with its results.
    pub fn replace_with<B: BuildOp>(&mut self, op: impl AsOp, new: B) -> B::Handle {
        let new = self.rewriter.create(new.into_state(self));
        self.replace(op, Vec::from(new.results(self)));
        B::handle(new)
    }

    /// Replaces each result of `op` with any number of values, and erases it.
    pub fn replace_groups(&mut self, op: impl AsOp, groups: &[impl AsRef<[Value]>]) {
        let (op, results) = (op.op(), op.op().results(self).to_vec());
        assert_eq!(groups.len(), results.len(), "`{}` needs values for each result", op.name(self));
        for (old, values) in results.into_iter().zip(groups) {
            let defining = values.as_ref().iter().filter_map(|value| value.defining_op(self));
            let last =
                defining.fold(op, |last, it| if last.is_before(self, it) { it } else { last });
            let point = InsertPoint::after(self, last);
            self.glue.replace(&mut self.rewriter.at(point), old, values.as_ref());
        }
        self.rewriter.erase(op);
    }

    /// Gives the arguments of each block of `region` their converted types.
    pub fn convert_region(&mut self, region: Region) {
        for block in region.blocks(self).collect::<Vec<_>>() {
            if !self.types.are_legal(block.argument_types(self)) {
                let types: Vec<_> =
                    block.argument_types(self).map(|ty| self.types.convert(ty)).collect();
                self.convert_block(block, &types);
            }
        }
    }

    /// Replaces each argument of `block` with new ones, of the types in its list.
    pub fn convert_block(&mut self, block: Block, types: &[Vec<Type>]) {
        let old = block.arguments(self).to_vec();
        assert_eq!(types.len(), old.len(), "the block needs types for each argument");
        let start = InsertPoint::start(self, block);
        for (&argument, types) in old.iter().zip(types) {
            let location = argument.location(self);
            let rw = &mut Rewriter::new(&mut self.rewriter, start, location);
            let new: Vec<Value> =
                types.iter().map(|&ty| block.add_argument(rw, ty, location)).collect();
            self.glue.replace(rw, argument, &new);
        }
        block.erase_arguments(self, |index| index < old.len());
    }
}
