//! The rewriter of conversion patterns.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::TypeConverter;
use super::glue::Glue;
use crate::data::diagnostic::Error;
use crate::data::types::Type;
use crate::ir::op::{AsOp, BuildOp, Mixed, OpClass, OperandField};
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
        let mut values = groups.iter().flatten().copied();
        if let (only, None) = (values.next(), values.next()) { only } else { None }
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
        let name = self.op.def(self).decl.operands[usize::from(field.0)].name;
        let converted =
            T::from_groups(values.into_iter().map(|value| self.converted(value)).collect());
        converted.or_else(|| self.decline(format_args!("`{name}` does not become one value")))
    }

    /// What `value` was converted to, if that is one value.
    pub fn converted_one(&mut self, value: Value) -> Option<Value> {
        let ty = value.ty(self);
        let Some(types) = self.types.change(ty) else { return Some(value) };
        match self.glue.converted(&mut self.rewriter, value, &types)[..] {
            [converted] => Some(converted),
            _ => self.decline(format_args!("{ty} does not become one type")),
        }
    }

    /// What `ty` becomes, if that is one type.
    pub fn converted_type(&mut self, ty: Type) -> Option<Type> {
        self.types
            .convert_one(ty)
            .or_else(|| self.decline(format_args!("{ty} does not become one type")))
    }

    /// Replaces each result of `op` with one value of any type, and erases it.
    pub fn replace(&mut self, op: impl AsOp, values: impl AsRef<[Value]>) {
        let groups: SmallVec<[&[Value]; 2]> = values.as_ref().chunks(1).collect();
        self.replace_groups(op, &groups);
    }

    /// Creates `new`, and [replaces](Self::replace) `op` with its results.
    pub fn replace_with<B: BuildOp>(&mut self, op: impl AsOp, new: B) -> B::Handle {
        let new = self.rewriter.create_op(new);
        self.replace(op, SmallVec::<[Value; 2]>::from(new.results(self)));
        B::Handle::wrap(new)
    }

    /// Replaces each result of `op` with any number of values, and erases it.
    pub fn replace_groups(&mut self, op: impl AsOp, groups: &[impl AsRef<[Value]>]) {
        let (op, results) = (op.op(), SmallVec::<[Value; 2]>::from(op.op().results(self)));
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

/// Methods of [`Rewriter`] again. Through `Deref` they would borrow the converter before their
/// arguments are evaluated, and `rw.create(Neg::build(op.input(rw)))` would not compile.
#[allow(missing_docs, reason = "each is the method of `Rewriter` that has its name")]
impl Converter<'_> {
    pub fn create<B: BuildOp>(&mut self, op: B) -> B::Handle {
        self.rewriter.create(op)
    }

    pub fn value(&mut self, op: impl BuildOp) -> Value {
        self.rewriter.value(op)
    }

    pub fn folded_value(&mut self, op: impl BuildOp) -> Value {
        self.rewriter.folded_value(op)
    }

    pub fn erase(&mut self, op: impl AsOp) {
        self.rewriter.erase(op);
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.rewriter.replace_uses(old, new);
    }

    pub fn add_block(&mut self, region: Region, types: &[Type]) -> Block {
        self.rewriter.add_block(region, types)
    }

    pub fn build_block<R>(
        &mut self,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> R,
    ) -> R {
        self.rewriter.build_block(region, types, fill)
    }

    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        self.rewriter.inline_block(block, point, arguments);
    }

    pub fn move_blocks(&mut self, from: Region, to: Region, next: Option<Block>) -> Option<Block> {
        self.rewriter.move_blocks(from, to, next)
    }

    pub fn decline<T>(&mut self, reason: impl Display) -> Option<T> {
        self.rewriter.decline(reason)
    }

    pub fn require(&mut self, condition: bool, reason: impl Display) -> Option<()> {
        self.rewriter.require(condition, reason)
    }

    pub fn fail<T>(&mut self, error: Error) -> Option<T> {
        self.rewriter.fail(error)
    }
}

/// A name that a conversion rule has bound. The right side sees what a value was converted to.
#[doc(hidden)]
pub struct Bound<T>(pub T);

macro_rules! bound {
    ($($ty:ty: |$it:ident, $rw:ident| $converted:expr;)*) => {$(
        impl Bound<$ty> {
            pub fn converted(self, $rw: &mut Converter<'_>) -> Option<$ty> {
                let $it = self.0;
                $converted
            }
        }
    )*};
}

bound! {
    Value: |value, rw| rw.converted_one(value);
    Option<Value>: |value, rw| value.map_or(Some(None), |value| rw.converted_one(value).map(Some));
    Vec<Value>: |values, rw| Some(rw.converted_all(&values));
    Vec<Mixed>: |list, rw| list.iter().map(|&it| it.as_value().map_or(Some(it), |it| rw.converted_one(it).map(Mixed::Value))).collect();
    Vec<Vec<Value>>: |lists, rw| Some(lists.iter().map(|list| rw.converted_all(list)).collect());
}

/// What a [`Bound`] that holds no values falls back on.
#[doc(hidden)]
pub trait Unconverted<T> {
    fn converted(self, rw: &mut Converter<'_>) -> Option<T>;
}

impl<T> Unconverted<T> for Bound<T> {
    fn converted(self, _: &mut Converter<'_>) -> Option<T> {
        Some(self.0)
    }
}
