//! Fills the fields of the op that is being read. Formats and hand-written syntax both go through here.

use smallvec::SmallVec;

use super::arguments::NamedArguments;
use super::{Argument, OpParser, ValueName};
use crate::data::attrs::{Attr, AttrKind, NamedAttr, StringAttr, stored};
use crate::data::diagnostic::{Error, Result};
use crate::data::location::Location;
use crate::data::text::CommaList;
use crate::data::types::Type;
use crate::ir::builtin::Module;
use crate::ir::op::def::{Arity, RegionDef};
use crate::ir::op::groups::Groups;
use crate::ir::op::infer::{KnownTypes, Types};
use crate::ir::op::layout::sizes_attr;
use crate::ir::op::state::Draft;
use crate::ir::op::{
    AttrField, OpDef, OpHandle, OpState, OperandField, RegionField, SuccessorField, TypeField,
};
use crate::ir::storage::{Block, Ir, Op, Region};

pub(super) type Completion = Box<dyn FnOnce(Op, &mut Ir) -> Result>;

/// What was read of one op.
pub(super) struct Fields {
    pub state: OpState,
    pub location: Location,
    pub operands: Groups<ValueName>,
    pub types: KnownTypes,
    pub regions: Groups<Region>,
    pub successors: Groups<Block>,
    /// What was read for all fields at once, and has yet to be divided among them.
    pub all_operands: Option<Vec<ValueName>>,
    pub all_operand_types: Option<Types>,
    pub all_result_types: Option<Types>,
    pub entry_arguments: Option<Vec<Argument>>,
    /// The argument fields of the region that comes next.
    pub arguments: Vec<NamedArguments>,
    pub completion: Option<Completion>,
}

impl Default for Fields {
    fn default() -> Self {
        Self {
            state: OpState::new(Module::DEF),
            location: Location::UNKNOWN,
            operands: Groups::default(),
            types: KnownTypes::default(),
            regions: Groups::default(),
            successors: Groups::default(),
            all_operands: None,
            all_operand_types: None,
            all_result_types: None,
            entry_arguments: None,
            arguments: Vec::new(),
            completion: None,
        }
    }
}

impl Fields {
    /// Starts on another op. Finishing the last one has emptied the `Option`s.
    #[inline]
    pub fn reset(&mut self, def: &'static OpDef, location: Location) {
        self.state.reset(def, &def.layout().default_slots);
        self.location = location;
        self.operands.reset(def.decl.operands.len());
        self.types.reset(def);
        self.regions.reset(def.decl.regions.len());
        self.successors.reset(def.decl.successors.len());
        self.arguments.clear();
    }
}

/// Operands and types.
impl OpParser<'_> {
    /// The kind of the op that is being read.
    #[inline]
    pub fn def(&self) -> &'static OpDef {
        self.fields.state.def
    }

    /// Takes any number of values, separated by commas.
    pub fn operand_list(&mut self) -> Result<Vec<ValueName>> {
        if self.peek_byte() == b'%' { self.separated(Self::operand) } else { Ok(Vec::new()) }
    }

    /// Takes as many values as `field` may hold, and sets them: one, at most one, a list, or a list
    /// of lists in parentheses.
    #[inline]
    pub fn operands(&mut self, field: OperandField) -> Result {
        let mut names: SmallVec<[ValueName; 4]> = SmallVec::new();
        match self.def().decl.operands[usize::from(field.0)].arity {
            Arity::Single => return self.operand().map(|name| self.set_operands(field, &[name])),
            Arity::Nested(_) if self.peek("(") => {
                let groups = self.separated(|p| p.list("(", ")", Self::operand))?;
                self.set_operand_groups(field, &groups);
                return Ok(());
            }
            _ if self.peek_byte() != b'%' => {}
            Arity::Optional => names.push(self.operand()?),
            Arity::Variadic => self.each_separated(|p| p.operand().map(|name| names.push(name)))?,
            Arity::Nested(_) => {}
        }
        self.set_operands(field, &names);
        Ok(())
    }

    /// Sets the values of an operand field.
    #[inline]
    pub fn set_operands(&mut self, field: OperandField, names: &[ValueName]) {
        self.fields.operands.set(field.0.into(), names);
    }

    /// Sets the inner lists of a `Vec<Vec<_>>` field.
    pub fn set_operand_groups(&mut self, field: OperandField, groups: &[Vec<ValueName>]) {
        if let Some(slot) = field.group_slot(self.def()) {
            self.fields.state.slots[slot] = Some(sizes_attr(groups.iter().map(Vec::len)));
        }
        self.set_operands(field, &groups.concat());
    }

    /// Sets the operands of all fields at once.
    pub fn set_all_operands(&mut self, names: Vec<ValueName>) {
        self.fields.all_operands = Some(names);
    }

    /// The values that were set for an operand field.
    #[inline]
    pub fn operands_of(&self, field: OperandField) -> &[ValueName] {
        self.fields.operands.get(field.0.into())
    }

    /// Sets the types of a field, one for each value.
    #[inline]
    pub fn set_types(&mut self, field: impl Into<TypeField>, types: &[Type]) {
        match field.into() {
            TypeField::Operand(field) => self.fields.types.operands.set(field.0.into(), types),
            TypeField::Result(field) => self.fields.types.results.set(field.0.into(), types),
            TypeField::Operands => self.fields.all_operand_types = Some(types.into()),
            TypeField::Results => self.fields.all_result_types = Some(types.into()),
        }
    }

    /// Sets the type of a single field.
    pub fn set_type(&mut self, field: impl Into<TypeField>, ty: impl Into<Type>) {
        self.set_types(field, &[ty.into()]);
    }

    /// The types that were set for a field.
    pub fn types_of(&self, field: impl Into<TypeField>) -> &[Type] {
        match (field.into(), &*self.fields) {
            (TypeField::Operands, Fields { all_operand_types: Some(all), .. })
            | (TypeField::Results, Fields { all_result_types: Some(all), .. }) => all,
            (field, fields) => fields.types.get(field),
        }
    }
}

/// Attributes.
impl OpParser<'_> {
    /// Sets an attribute field.
    pub fn set_attr<K: AttrKind + ?Sized>(&mut self, field: AttrField<K>, value: K::Value<'_>) {
        self.set_slot(field.index(), stored::<K>(value));
    }

    #[inline]
    pub(super) fn set_slot(&mut self, slot: usize, attr: Option<Attr>) {
        self.fields.state.slots[slot] = attr;
    }

    /// Sets an attribute by name: a field if the op has that one, and else a discardable one.
    pub fn set_named_attr(&mut self, name: impl Into<StringAttr>, value: impl Into<Attr>) {
        self.fields.state.add_attrs(&[NamedAttr::new(name, value)]);
    }

    /// The value that an attribute field has so far. It is an error if that is of another kind.
    pub fn attr_value<K: AttrKind + ?Sized>(
        &self,
        field: AttrField<K>,
    ) -> Result<Option<K::Value<'static>>> {
        let Some(attr) = self.fields.state.slots[field.index()] else { return Ok(None) };
        let name = self.def().decl.attrs[field.index()].name;
        let wrong = || Error::new(format!("`{name}` must be {}, found {attr}", K::describe()));
        K::unwrap(attr).ok_or_else(wrong).map(Some)
    }

    /// Takes `{name = value, ..}` if it is next, as fields and discardable attributes.
    #[inline]
    pub fn attr_dict(&mut self) -> Result {
        if !self.peek("{") {
            return Ok(());
        }
        let start = self.position();
        self.read_entries()?;
        let state = &self.fields.state;
        let set = state.def.layout().properties.iter().zip(&state.slots);
        let mut set = set.filter(|(property, slot)| slot.is_some() && **slot != property.default);
        let again = set.find(|(property, _)| self.entries.iter().any(|it| property.takes(it)));
        if let Some((property, _)) = again.filter(|(property, _)| !property.is_derived) {
            let name = property.def.name;
            return Err(self.error_at(start, format_args!("the attribute `{name}` is given twice")));
        }
        self.fields.state.add_attrs(&self.entries);
        Ok(())
    }

    /// Takes `attributes {..}` if it is next.
    pub fn attr_dict_with_keyword(&mut self) -> Result {
        match self.eat("attributes") {
            true if !self.peek("{") => Err(self.expected("`{`")),
            true => self.attr_dict(),
            false => Ok(()),
        }
    }
}

/// Regions and successors.
impl OpParser<'_> {
    /// Names the arguments of the next region that is read.
    pub fn set_entry_arguments(&mut self, arguments: Vec<Argument>) {
        self.fields.entry_arguments = Some(arguments);
    }

    /// Takes `{..}` as a region of `field`, after those it has. The region gets the block and the
    /// implicit terminator that its declaration asks for.
    pub fn region(&mut self, field: RegionField) -> Result {
        let start = self.position();
        let arguments = self.named_arguments(field)?.or(self.fields.entry_arguments.take());
        let region = self.region_of(self.def(), arguments.as_deref().unwrap_or_default())?;
        let def = &self.def().decl.regions[usize::from(field.0)];
        self.complete_region(region, def);
        if def.arity == Arity::Optional && arguments.is_some() && region.is_empty(&self.ir) {
            return Err(
                self.error_at(start, "this body is empty; leave it out, or put a block in it")
            );
        }
        self.fields.regions.push(field.0.into(), region);
        Ok(())
    }

    pub(super) fn complete_region(&mut self, region: Region, def: &RegionDef) {
        let ir = &mut self.ir;
        if def.single_block && region.is_empty(ir) {
            ir.create_block(region, None);
        }
        if let (true, Some(terminator), Some(block)) =
            (def.implicit_terminator, def.terminator, region.last_block(ir))
            && !block.last_op(ir).is_some_and(|op| op.layout(ir).is_terminator)
            && block.last_op(ir).is_none_or(|op| op.def(ir) != terminator())
        {
            let state = Draft::new(terminator()).finish(ir);
            let end = ir.insert_op(&state, self.fields.location, block, None);
            for (region, def) in end.regions(ir).to_vec().into_iter().zip(terminator().decl.regions)
            {
                self.complete_region(region, def);
            }
        }
    }

    /// Takes `^name` as a block of `field`, after those it has.
    pub fn successor(&mut self, field: SuccessorField) -> Result {
        let block = self.block_reference()?;
        self.fields.successors.push(field.0.into(), block);
        Ok(())
    }

    /// Has `complete` run once the op is created, to build what its text leaves out. The op is not
    /// verified by then, but its fields meet their constraints.
    pub fn on_creation(&mut self, complete: impl FnOnce(Op, &mut Ir) -> Result + 'static) {
        self.fields.completion = Some(Box::new(complete));
    }
}
