//! What follows from an op's declaration, worked out once for each kind of op.

use std::any::TypeId;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::def::{Access, Arity, OpDecl, OpDef, OpForm, PropertyDef, Relation};
use super::def::{Storage, TraitDef, ValueDef};
use super::family::Membership;
use super::format::FormatElement;
use crate::data::attrs::{Attr, NamedAttr, StringAttr, UnitAttr};
use crate::data::diagnostic::Result;
use crate::data::text::is_keyword;
use crate::ensure;
use crate::intern::{FirstFew, Interner};
use crate::ir::op::{OperandField, TypeField};
use crate::ir::syntax::{Doubts, Step};
use crate::ir::traits::{IsolatedFromAbove, OpTrait, SymbolTable, Terminator};

pub(crate) struct Layout {
    pub name: String,
    /// The marks of the declared traits and of those they imply.
    marks: u32,
    /// Those of them that have no mark, each once.
    pub traits: Vec<TraitDef>,
    /// Its families and theirs, each with the fields of the op that stand before its own.
    pub families: Vec<Membership>,
    /// The attribute fields, and after them the segment sizes. An op stores one slot for each.
    pub properties: Vec<Property>,
    /// What a new op stores for each property. An open op keeps its one attribute in one more slot.
    pub default_slots: Vec<Option<Attr>>,
    /// The operand field whose type the op's one result has.
    pub result_like: Option<OperandField>,
    /// The indices of `properties`, ordered by name.
    pub sorted: Vec<usize>,
    pub operands: Sizing,
    pub results: Sizing,
    /// The slot of `sym_name`.
    pub symbol_name: Option<usize>,
    pub is_isolated: bool,
    pub is_terminator: bool,
    /// Whether it is a terminator, or is unregistered.
    pub may_be_terminator: bool,
    pub has_variadic_regions: bool,
    pub is_symbol_table: bool,
    /// Whether any field says what the op does to memory.
    pub declares_access: bool,
    pub has_prop_dict: bool,
    /// Whether anything relates the types of fields.
    pub has_relations: bool,
    pub has_computed_types: bool,
    /// The format, with the spaces that it prints.
    pub steps: Vec<Step>,
    pub doubts: Doubts,
    /// Whether it suggests names for any values or blocks.
    pub has_names: bool,
    /// Whether the name can stand without the dialect's prefix.
    pub has_short_name: bool,
}

pub(crate) struct Property {
    pub def: PropertyDef,
    pub name: StringAttr,
    pub default: Option<Attr>,
    /// Whether the format spells it, or implies it, outside `attr-dict`.
    pub is_in_format: bool,
    /// Whether the format spells it, but can do without it and have it in `attr-dict`.
    pub is_movable: bool,
    /// Whether it is only present or absent.
    pub is_unit: bool,
    /// Whether it holds segment sizes, which follow from the values.
    pub is_derived: bool,
}

/// How an op's operands, or results, divide among its fields.
#[derive(Clone, Copy)]
pub(crate) enum Sizing {
    /// Each field has one.
    Fixed,
    /// The field at this index takes what the single ones leave.
    Rest(usize),
    /// This many fields share equally what the single ones leave.
    Equal(usize),
    /// The property in this slot has each field's length.
    Stored(usize),
}

impl Sizing {
    /// Which of the `count` values of a well-formed op belong to the field at `index`.
    #[inline(always)]
    pub fn range(
        self,
        fields: &[ValueDef],
        index: usize,
        count: usize,
        slots: &[Option<Attr>],
    ) -> Range<usize> {
        match self {
            Self::Fixed => index..index + 1,
            Self::Rest(varying) => range_beside(varying, fields.len(), index, count),
            Self::Equal(variable) => equal_share(fields, variable, index, count),
            Self::Stored(slot) => segment(sizes(slots[slot]), index),
        }
    }

    /// Checks that `count` values can be divided among `fields`.
    #[inline]
    pub fn check(
        self,
        noun: &str,
        fields: &[ValueDef],
        count: usize,
        slots: &[Option<Attr>],
    ) -> Result {
        let fixed = fields.len();
        match self {
            Self::Fixed => ensure!(count == fixed, "takes {fixed} {noun}s, found {count}"),
            Self::Rest(_) => {
                ensure!(count + 1 >= fixed, "takes at least {} {noun}s, found {count}", fixed - 1);
            }
            Self::Equal(variable) => {
                let least = fixed - variable;
                ensure!(count >= least, "takes at least {least} {noun}s, found {count}");
                ensure!(
                    (count - least).is_multiple_of(variable),
                    "takes {least} {noun}s and {variable} lists of one length, found {count} in all"
                );
            }
            Self::Stored(slot) => {
                let sizes = sizes(slots[slot]);
                ensure!(
                    sizes.len() == fixed && sum(sizes) == Some(count),
                    "`{noun}SegmentSizes` must be {fixed} lengths that add up to {count}, found {sizes:?}"
                );
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn equal_share(fields: &[ValueDef], variable: usize, index: usize, count: usize) -> Range<usize> {
    let each = (count + variable).saturating_sub(fields.len()) / variable;
    let len = |field: &ValueDef| if field.arity == Arity::Single { 1 } else { each };
    let start = fields[..index].iter().map(len).sum();
    start..start + len(&fields[index])
}

/// The range of the field at `index`, where that at `varying` takes what the others leave of `count`.
#[inline(always)]
pub(crate) fn range_beside(
    varying: usize,
    fields: usize,
    index: usize,
    count: usize,
) -> Range<usize> {
    let spare = (count + 1).saturating_sub(fields);
    match index.cmp(&varying) {
        Ordering::Less => index..index + 1,
        Ordering::Equal => index..index + spare,
        Ordering::Greater => index + spare - 1..index + spare,
    }
}

/// The sum of segment sizes, unless one is negative.
pub(crate) fn sum(sizes: &[i32]) -> Option<usize> {
    sizes.iter().map(|&size| usize::try_from(size).ok()).sum()
}

/// The lengths in a segment attribute.
#[inline]
pub(crate) fn sizes(attr: Option<Attr>) -> &'static [i32] {
    attr.and_then(Attr::cast::<Vec<i32>>).unwrap_or_default()
}

/// The range of the segment at `index`.
#[inline]
pub(crate) fn segment(sizes: &[i32], index: usize) -> Range<usize> {
    // A loop that may end early is not unrolled, which would cost more than its few rounds.
    let mut start = 0u32;
    for &size in sizes.get(..index).unwrap_or_default() {
        let Some(end) = start.checked_add(size as u32) else { return 0..0 };
        start = end;
    }
    start as usize..start as usize + sizes.get(index).map_or(0, |&size| size as u32 as usize)
}

/// Like [`segment`], in constant time for a list as long as the cases of a switch.
pub(crate) fn long_segment(sizes: &'static [i32], index: usize) -> Range<usize> {
    const SHORT: usize = 64;
    /// Each list that was asked about, with where its segments start.
    static STARTS: Interner<(&[i32], Vec<usize>)> = Interner::new();
    let Some(&size) = sizes.get(index).filter(|_| index >= SHORT) else {
        return segment(sizes, index);
    };
    let add = |sum: &mut usize, &size: &i32| Some(std::mem::replace(sum, *sum + size as usize));
    let starts = STARTS.intern_by(
        (sizes.as_ptr(), sizes.len()),
        |_, known| std::ptr::eq(known.0, sizes),
        |_| Box::leak(Box::new((sizes, sizes.iter().scan(0, add).collect()))),
    );
    let start = starts.get().1[index];
    start..start + size as usize
}

/// The attribute that holds `lengths`.
pub(crate) fn sizes_attr(lengths: impl Iterator<Item = usize>) -> Attr {
    static SHORT: FirstFew<Attr, 512> = FirstFew::new();
    // A few small lengths are the digits of a small number, after a leading 1.
    let (mut sizes, mut number) = (smallvec::SmallVec::<[i32; 8]>::new(), 1usize);
    for length in lengths {
        sizes.push(length as i32);
        number =
            if length < 4 { number.saturating_mul(4).saturating_add(length) } else { usize::MAX };
    }
    SHORT.get(number, || Attr::of::<Vec<i32>>(&sizes))
}

impl Layout {
    pub fn of(decl: &OpDecl) -> Self {
        let mut properties: Vec<Property> = decl.attrs.iter().map(Property::of).collect();
        let mut sizing = |fields: &[ValueDef], name| match fields
            .iter()
            .filter(|field| field.arity != Arity::Single)
            .count()
        {
            0 => Sizing::Fixed,
            1 => Sizing::Rest(fields.iter().take_while(|it| it.arity == Arity::Single).count()),
            count if decl.equal_segments => Sizing::Equal(count),
            _ => {
                let sizes = Property::of(&PropertyDef::of::<Vec<i32>>(name));
                properties.push(Property { is_in_format: true, is_derived: true, ..sizes });
                Sizing::Stored(properties.len() - 1)
            }
        };
        let operands = sizing(decl.operands, "operandSegmentSizes");
        let results = sizing(decl.results, "resultSegmentSizes");
        for field in decl.operands {
            if let Arity::Nested(slot) = field.arity {
                let sizes = &mut properties[usize::from(slot)];
                (sizes.is_in_format, sizes.is_derived) = (true, true);
            }
        }

        let mut has_prop_dict = false;
        if let OpForm::Format(elements) = decl.syntax {
            let mut visit = |element: &FormatElement| match (*element, operands, results) {
                (FormatElement::Attr(slot) | FormatElement::QualifiedAttr(slot), ..) => {
                    let property = &mut properties[usize::from(slot)];
                    let may_be_absent = property.def.is_optional || property.default.is_some();
                    property.is_movable = may_be_absent && !property.is_in_format;
                    property.is_in_format = true;
                }
                // Its arguments are visited next, and are then not movable.
                (FormatElement::Custom(args, ..), ..) => {
                    for arg in args {
                        if let FormatElement::Attr(slot) | FormatElement::QualifiedAttr(slot) = *arg
                        {
                            properties[usize::from(slot)].is_in_format = true;
                        }
                    }
                }
                (FormatElement::Mixed(field), ..) => {
                    properties[field.statics.index()].is_in_format = true;
                }
                // One list of all operands does not tell how they divide.
                (FormatElement::Operands, ..) => {
                    let inner = decl.operands.iter().filter_map(|field| match field.arity {
                        Arity::Nested(slot) => Some(usize::from(slot)),
                        _ => None,
                    });
                    let outer = if let Sizing::Stored(slot) = operands { Some(slot) } else { None };
                    inner.chain(outer).for_each(|slot| properties[slot].is_in_format = false);
                }
                (element, _, Sizing::Stored(slot)) if element.has_types_of(TypeField::Results) => {
                    properties[slot].is_in_format = false;
                }
                (FormatElement::PropDict, ..) => has_prop_dict = true,
                _ => {}
            };
            elements.iter().for_each(|element| element.walk(&mut visit));
        }

        let mut sorted: Vec<usize> = (0..properties.len()).collect();
        sorted.sort_by_key(|&slot| properties[slot].def.name);
        let traits = closure_of_traits(decl);
        let has = |id: TypeId| traits.iter().any(|other| other.id == id);
        let in_place = |field: &ValueDef| matches!(field.storage, Storage::InPlaceOf(_));
        Self {
            name: match decl.dialect {
                Some(dialect) => format!("{}.{}", dialect.name(), decl.name),
                None => decl.name.to_owned(),
            },
            symbol_name: decl.attrs.iter().position(|attr| attr.name == "sym_name"),
            is_isolated: has(TypeId::of::<IsolatedFromAbove>()),
            is_terminator: has(TypeId::of::<Terminator>()),
            may_be_terminator: has(TypeId::of::<Terminator>()) || decl.dialect.is_none(),
            has_variadic_regions: decl.regions.iter().any(|it| it.arity == Arity::Variadic),
            is_symbol_table: has(TypeId::of::<SymbolTable>()),
            declares_access: decl.operands.iter().any(|field| field.access != Access::NONE)
                || decl.results.iter().any(|field| field.storage != Storage::Unknown),
            has_relations: !decl.relations.is_empty() || decl.results.iter().any(in_place),
            has_computed_types: decl.relations.iter().any(|r| matches!(r, Relation::Computed(..))),
            steps: Step::plan(decl.syntax, &properties),
            doubts: Doubts::of(decl, &properties),
            // `loc` would be taken for the location of the op before it.
            has_short_name: decl.dialect.is_some()
                && is_keyword(decl.name)
                && !decl.name.contains('.')
                && decl.name != "loc",
            default_slots: (properties.iter().map(|it| it.default.filter(|_| !it.def.is_optional)))
                .chain(decl.is_open.then_some(None))
                .collect(),
            has_names: decl.names.is_some()
                || decl.results.iter().any(|it| it.print_as.is_some())
                || decl.arguments.iter().any(|it| it.value.print_as.is_some())
                || decl.regions.iter().any(|it| it.print_as.is_some()),
            result_like: result_like(decl),
            families: Membership::closure(decl.families),
            marks: traits.iter().fold(0, |marks, it| marks | it.mark),
            traits: traits.into_iter().filter(|it| it.mark == 0).collect(),
            properties,
            sorted,
            operands,
            results,
            has_prop_dict,
        }
    }

    #[inline]
    pub fn has_trait<T: OpTrait>(&self) -> bool {
        match T::MARK {
            0 => self.traits.iter().any(|other| other.id == TypeId::of::<T>()),
            mark => self.marks & mark != 0,
        }
    }

    /// The slot of the property called `name`.
    pub fn slot_of(&self, name: &[u8]) -> Option<usize> {
        self.properties.iter().position(|property| property.def.name.as_bytes() == name)
    }

    /// The slot of the segment sizes that earlier versions of MLIR called `name`.
    pub fn slot_of_former_name(&self, name: &[u8]) -> Option<usize> {
        match name {
            b"operand_segment_sizes" => self.slot_of(b"operandSegmentSizes"),
            b"result_segment_sizes" => self.slot_of(b"resultSegmentSizes"),
            _ => None,
        }
    }
}

impl Property {
    /// Whether `entry` of an attribute dictionary sets it. MLIR keeps a dialect's attribute apart
    /// from a `native` field of the same name, and some of its passes leave such a pair.
    pub fn takes(&self, entry: &NamedAttr) -> bool {
        self.name == entry.name
            && (!self.def.is_native
                || entry.value.def().is_builtin()
                || (self.def.accepts)(entry.value))
    }

    fn of(def: &PropertyDef) -> Self {
        let is_unit = (def.accepts)(UnitAttr::new().into()) && !(def.accepts)(Attr::of::<i64>(0));
        // A flag whose default is `false` is absent by default.
        let default = def.default.map(|default| default().persist());
        let default = default.filter(|&attr| !is_unit || (def.accepts)(attr));
        let name = def.name.into();
        Self {
            def: *def,
            name,
            default,
            is_in_format: false,
            is_movable: false,
            is_unit,
            is_derived: false,
        }
    }
}

fn result_like(decl: &OpDecl) -> Option<OperandField> {
    let [ValueDef { arity: Arity::Single, .. }] = decl.results else { return None };
    decl.relations.iter().find_map(|relation| match *relation {
        Relation::SameType(TypeField::Result(_), TypeField::Operand(field))
        | Relation::SameType(TypeField::Operand(field), TypeField::Result(_)) => Some(field),
        _ => None,
    })
}

/// Each trait comes after those that it implies, so that its verifier can rely on theirs.
fn closure_of_traits(decl: &OpDecl) -> Vec<TraitDef> {
    fn add(traits: &mut Vec<TraitDef>, new: &[TraitDef]) {
        for next in new {
            if traits.iter().all(|other| other.id != next.id) {
                add(traits, next.implies);
                traits.push(*next);
            }
        }
    }

    let mut traits = Vec::new();
    add(&mut traits, decl.traits);
    add(&mut traits, decl.hook_traits);
    if !decl.successors.is_empty() {
        add(&mut traits, &[TraitDef::of::<Terminator>()]);
    }
    traits
}

impl OpDef {
    /// The kind of op that stands for `name` where no dialect declares it.
    pub fn unregistered(name: &str) -> &'static Self {
        static KNOWN: LazyLock<Mutex<FxHashMap<&str, &OpDef>>> = LazyLock::new(Mutex::default);
        let mut known = crate::intern::lock(&KNOWN);
        known.get(name).copied().unwrap_or_else(|| {
            let name = &*String::from(name).leak();
            let def = Self::new(OpDecl { name, is_open: true, ..OpDecl::EMPTY });
            *known.entry(name).or_insert(Box::leak(Box::new(def)))
        })
    }

    /// How many property slots an op of this kind has.
    #[inline]
    pub(crate) fn slot_count(&self) -> usize {
        self.layout().default_slots.len()
    }
}
