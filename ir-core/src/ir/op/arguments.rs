//! The arguments of a region's first block, as `#[argument]` fields declare them.
//!
//! A list whose types follow from a list of operands or results is as long as that one. A region has
//! at most one other list, which takes the arguments that are left.

use std::ops::Range;

use super::def::{ArgumentDef, ArgumentType, Arity, OpDecl};
use super::field::{ArgumentField, Parts, RegionField, TypeField, malformed};
use super::infer::{FieldTypes, Types, check_type};
use crate::data::constraint::TypeConstraint;
use crate::data::diagnostic::Result;
use crate::data::types::Type;
use crate::ir::control::check_types;
use crate::ir::storage::{Ir, Op, Region, Rewriter, Value};
use crate::{bail, ensure};

impl OpDecl {
    /// The fields that hold the arguments of `region`.
    pub(crate) fn arguments_of(
        &self,
        region: RegionField,
    ) -> impl Iterator<Item = (ArgumentField, &'static ArgumentDef)> + Clone + use<> {
        let fields = (0..).map(ArgumentField).zip(self.arguments);
        fields.filter(move |(_, def)| def.region == region)
    }
}

impl ArgumentDef {
    /// The list of operands or results that has one value for each of these arguments.
    fn counterpart(&self, decl: &OpDecl) -> Option<TypeField> {
        let (ArgumentType::SameType(field) | ArgumentType::ElementOf(field)) = self.ty else {
            return None;
        };
        (field.in_decl(decl)?.arity != Arity::Single).then_some(field)
    }

    /// How many arguments the field has in `op`, unless it takes those that are left.
    #[inline]
    fn length(&self, op: &Parts<'_>) -> Option<usize> {
        match self.value.arity {
            Arity::Single => Some(1),
            _ => Some(op.values(self.counterpart(&op.def.decl)?).len()),
        }
    }

    /// The types that the other fields give to `count` such arguments, if they give any. A list of
    /// types keeps its own length.
    pub(crate) fn types(&self, known: &FieldTypes, count: usize) -> Result<Option<Types>> {
        let (source, convert): (_, fn(Type) -> Type) = match self.ty {
            ArgumentType::Free => {
                return Ok(self.value.exact.map(|exact| Types::from_elem(exact(), count)));
            }
            ArgumentType::Computed(inputs, compute) => {
                known.check_inputs(inputs)?;
                return Ok(Some(compute(known)?.for_length(count)));
            }
            ArgumentType::SameType(source) => (source, |ty| ty),
            ArgumentType::ElementOf(source) => (source, Type::element_or_self),
        };
        Ok(Some(match known.types(source) {
            &[ty] if known.is_single(source) => Types::from_elem(convert(ty), count),
            types => types.iter().copied().map(convert).collect(),
        }))
    }
}

impl ArgumentField {
    pub(crate) fn def(self, decl: &OpDecl) -> &'static ArgumentDef {
        &decl.arguments[usize::from(self.0)]
    }

    /// Where the field's values are among the arguments of its region.
    pub fn range(self, op: Op, ir: &Ir) -> Range<usize> {
        self.range_among(&op.parts(ir), self.all(op, ir).len())
    }

    /// The field's values: none if its region has no block.
    pub fn values(self, op: Op, ir: &Ir) -> &[Value] {
        let all = self.all(op, ir);
        all.get(self.range_among(&op.parts(ir), all.len())).unwrap_or_default()
    }

    #[inline]
    fn all(self, op: Op, ir: &Ir) -> &[Value] {
        self.def(&op.def(ir).decl).region.single(op, ir).arguments(ir)
    }

    fn range_among(self, op: &Parts<'_>, count: usize) -> Range<usize> {
        let decl = &op.def.decl;
        let fields = decl.arguments_of(self.def(decl).region);
        let left = || count.saturating_sub(fields.clone().filter_map(|it| it.1.length(op)).sum());
        let up_to_self = fields.clone().take_while(|(field, _)| field.0 <= self.0);
        up_to_self.fold(0..0, |before, (_, def)| {
            before.end..before.end + def.length(op).unwrap_or_else(left)
        })
    }

    /// The value of a single field.
    pub fn single(self, op: Op, ir: &Ir) -> Value {
        let name = || self.def(&op.def(ir).decl).value.name;
        *self.values(op, ir).first().unwrap_or_else(|| malformed(op, ir, name()))
    }

    /// The type of a single field, whose constraint is `C`.
    pub fn ty<C: TypeConstraint + ?Sized>(self, op: Op, ir: &Ir) -> C::Handle {
        let name = || self.def(&op.def(ir).decl).value.name;
        C::check(self.single(op, ir).ty(ir)).unwrap_or_else(|| malformed(op, ir, name()))
    }
}

/// Checks the arguments of a region that has a block, in an op whose other fields are as declared.
pub(crate) fn check_arguments(op: Op, ir: &Ir, region: RegionField) -> Result {
    let decl = &op.def(ir).decl;
    let fields = decl.arguments_of(region);
    if fields.clone().next().is_none() {
        return Ok(());
    }
    let (parts, all) = (op.parts(ir), region.single(op, ir).arguments(ir));
    let lengths = fields.clone().map(|(_, def)| def.length(&parts));
    let (wanted, is_open) =
        (lengths.clone().flatten().sum(), lengths.clone().any(|it| it.is_none()));
    let found = all.len();
    ensure!(
        found == wanted || (is_open && found > wanted),
        "`{}` must have {}{wanted} arguments, found {found}",
        decl.regions[usize::from(region.0)].name,
        if is_open { "at least " } else { "" }
    );
    let (known, mut rest) = (FieldTypes::of(&parts, ir), all);
    for ((_, def), length) in fields.zip(lengths) {
        let values = rest.split_off(..length.unwrap_or(all.len() - wanted)).unwrap_or_default();
        let found = values.iter().map(|value| value.ty(ir));
        found.clone().try_for_each(|ty| check_type(&def.value, ty))?;
        if let Some(wanted) = def.types(&known, found.len())? {
            check_types(format_args!("`{}`", def.value.name), found, wanted.into_iter())?;
        }
    }
    Ok(())
}

impl Rewriter<'_> {
    /// Like [`build_block`](Self::build_block), with the arguments that the `#[argument]` fields of
    /// the region's op declare.
    ///
    /// # Panics
    /// If their number and types do not follow from the op's other fields.
    pub fn build_body<R>(
        &mut self,
        region: Region,
        fill: impl FnOnce(&mut Rewriter<'_>, &[Value]) -> R,
    ) -> R {
        let op = region.parent_op(self).expect("a region is in an op");
        let types = declared_types(op, self, RegionField(region.index(self) as u8));
        let types = types.unwrap_or_else(|error| panic!("{}", op.blame(self, error)));
        self.build_block(region, &types, fill)
    }
}

fn declared_types(op: Op, ir: &Ir, region: RegionField) -> Result<Types> {
    let parts = op.parts(ir);
    let (known, mut all) = (FieldTypes::of(&parts, ir), Types::new());
    for (_, def) in parts.def.decl.arguments_of(region) {
        let length = def.length(&parts);
        match def.types(&known, length.unwrap_or(1))? {
            // Only a list of types says the same for any length.
            Some(types) if length.is_some() || def.types(&known, 0)?.as_ref() == Some(&types) => {
                all.extend(types);
            }
            _ => bail!("does not say what `{}` is; use `build_block`", def.value.name),
        }
    }
    Ok(all)
}
