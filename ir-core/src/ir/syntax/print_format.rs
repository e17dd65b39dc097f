//! Writes an op by its assembly format.

use super::read_back::Form;
use super::{OpPrinter, Step};
use crate::data::attrs::{Attr, NamedAttr};
use crate::data::text::PrintCommas;
use crate::ir::op::TypeField;
use crate::ir::op::def::Arity;
use crate::ir::op::field::Parts;
use crate::ir::op::format::FormatElement as Element;
use crate::ir::op::layout::Property;
use crate::ir::storage::{Region, Value};

impl OpPrinter<'_> {
    pub(super) fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            let start = self.offset();
            match *step.element {
                Element::Literal(text) => {
                    if step.space_before {
                        self.text(" ");
                    }
                    self.token(text);
                }
                _ => self.step(step),
            }
            if step.may_fuse {
                self.keep_apart(start);
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let (op, ir) = (self.op(), self.ir());
        let is_left_out = match *step.element {
            Element::Attr(slot) | Element::QualifiedAttr(slot) => self.spelled_attr(slot).is_none(),
            // `{}` would be read as a region with a block.
            Element::Region(field) => {
                let def = &self.parts.def.decl.regions[usize::from(field.0)];
                def.arity == Arity::Optional && def.single_block && !self.is_present(step.element)
            }
            _ => false,
        };
        if is_left_out {
            return;
        }
        if step.space_before {
            self.text(" ");
        }
        match *step.element {
            Element::Literal(text) => self.text(text),
            Element::Space => self.text(" "),
            Element::NoSpace | Element::Anchor(_) => {}
            Element::Newline => self.newline(),
            Element::Operand(field) => self.each_value(field.into(), Self::value),
            Element::TypedOperand(field) => self.typed_operands(field),
            Element::Mixed(field) => self.mixed_list(field),
            Element::Argument(field) => self.arguments(field),
            Element::TypedArgument(field) => self.typed_arguments(field),
            Element::Assign(field, operands) => self.assign(field, operands),
            Element::Attr(slot) => {
                let print = self.parts.def.decl.attrs[usize::from(slot)].print;
                self.spelled_attr(slot).into_iter().for_each(|attr| print(self, attr));
            }
            Element::QualifiedAttr(slot) => {
                self.spelled_attr(slot).into_iter().for_each(|attr| self.attr(attr));
            }
            Element::Region(field) => self.regions(field.regions(op, ir)),
            Element::Regions => self.regions(op.regions(ir)),
            Element::Successor(field) => {
                self.commas(field.blocks(op, ir), |p, &it| p.successor(it))
            }
            Element::Successors => self.commas(op.successors(ir), |p, &it| p.successor(it)),
            Element::Operands => self.values(op.operands(ir)),
            Element::Type(field) => match field.def(self.parts.def) {
                Some(def) if def.arity == Arity::Single && def.kind.is_some() => {
                    self.each_value(field, |p, value| p.stripped_ty(value.ty(ir)));
                }
                _ => self.each_value(field, |p, value| p.ty(value.ty(ir))),
            },
            Element::QualifiedType(field) => self.each_value(field, |p, value| p.ty(value.ty(ir))),
            Element::FunctionalType(inputs, results) => {
                let types = |field: TypeField| self.parts.values(field).iter().map(|it| it.ty(ir));
                let (inputs, results) = (types(inputs), types(results));
                self.functional_type(inputs, results);
            }
            Element::AttrDict => self.format_attr_dict(" "),
            Element::AttrDictWithKeyword => self.format_attr_dict(" attributes "),
            Element::PropDict => {
                if self.entries_after(" <", self.unspelled_properties()) {
                    self.text(">");
                }
            }
            Element::Group(then, otherwise) => {
                self.steps(&step.branches[usize::from(!self.takes_first(then, otherwise))]);
            }
            Element::Oilist(clauses) => {
                for (clause, steps) in clauses.iter().zip(&step.branches) {
                    if clause.iter().any(|element| self.is_present(element)) {
                        self.steps(steps);
                    }
                }
            }
            Element::Custom(_, _, print) => print(self),
        }
    }

    /// Whether a group prints its first branch.
    pub(super) fn takes_first(&self, then: &[Element], otherwise: &[Element]) -> bool {
        let has_anchor = |branch: &[Element]| {
            let anchor = branch.iter().find(|it| matches!(it, Element::Anchor(_)));
            anchor.map(|anchor| self.is_present(anchor))
        };
        has_anchor(then).unwrap_or_else(|| has_anchor(otherwise) != Some(true))
    }

    /// What the format writes for an attribute field.
    fn spelled_attr(&self, slot: u8) -> Option<Attr> {
        let slot = usize::from(slot);
        let (layout, stored) = (self.parts.layout, self.parts.slots[slot]);
        if self.is_moved(&layout.properties[slot]) {
            None
        } else {
            stored.or(layout.default_slots[slot])
        }
    }

    fn is_moved(&self, property: &Property) -> bool {
        self.form == Form::Dictionary && property.is_movable
    }

    /// Writes something for each value of a field; for a nested one, in lists in parentheses.
    #[inline]
    fn each_value(&mut self, field: TypeField, print: impl Fn(&mut Self, Value)) {
        let (op, ir) = (self.op(), self.ir());
        match field {
            TypeField::Operand(field) if field.group_slot(self.parts.def).is_some() => {
                self.commas(field.groups(op, ir), |p, group| {
                    p.text("(");
                    p.commas(group.iter().copied(), &print);
                    p.text(")");
                });
            }
            _ => self.commas(self.parts.values(field).iter().copied(), print),
        }
    }

    fn regions(&mut self, regions: &[Region]) {
        self.commas(regions, |p, &region| p.region(region));
    }

    /// Whether the fields that `element` stands for hold anything worth printing.
    pub(super) fn is_present(&self, element: &Element) -> bool {
        let (op, ir) = (self.op(), self.ir());
        let has_values = |field: TypeField| match field {
            _ if !self.parts.values(field).is_empty() => true,
            TypeField::Operand(field) => !field.group_sizes(op, ir).is_empty(),
            _ => false,
        };
        let has_blocks = |regions: &[Region]| regions.iter().any(|region| !region.is_empty(ir));
        let has_any = |elements: &[Element]| elements.iter().any(|it| self.is_present(it));
        match *element {
            Element::Anchor(inner) => self.is_present(inner),
            Element::Operand(field) | Element::TypedOperand(field) | Element::Assign(_, field) => {
                has_values(field.into())
            }
            Element::Mixed(field) => !field.statics(op, ir).is_empty(),
            Element::Argument(field) | Element::TypedArgument(field) => {
                !field.values(op, ir).is_empty()
            }
            Element::Operands => has_values(TypeField::Operands),
            Element::Type(field) | Element::QualifiedType(field) => has_values(field),
            Element::FunctionalType(inputs, results) => has_values(inputs) || has_values(results),
            Element::Attr(slot) | Element::QualifiedAttr(slot) => {
                let default = self.parts.layout.properties[usize::from(slot)].default;
                self.spelled_attr(slot).is_some_and(|attr| Some(attr) != default)
            }
            Element::Region(field) => has_blocks(field.regions(op, ir)),
            Element::Regions => has_blocks(op.regions(ir)),
            Element::Successor(field) => !field.blocks(op, ir).is_empty(),
            Element::Successors => !op.successors(ir).is_empty(),
            Element::Custom(args, ..) => has_any(args),
            Element::Group(then, otherwise) => has_any(then) || has_any(otherwise),
            Element::Oilist(clauses) => clauses.iter().any(|clause| has_any(clause)),
            _ => false,
        }
    }

    /// Whether the format does not spell `property`, which differs from its default.
    #[inline]
    fn is_unspelled(&self, property: &Property, value: Option<Attr>) -> bool {
        (!property.is_in_format || self.is_moved(property))
            && value.is_some()
            && value != property.default
    }

    fn unspelled_properties(&self) -> impl Iterator<Item = NamedAttr> + use<> {
        self.properties_where(|it, value| self.is_unspelled(it, Some(value))).into_iter()
    }

    fn format_attr_dict(&mut self, before: &str) {
        let Parts { layout, slots, .. } = self.parts;
        let is_unspelled = |(property, &slot)| self.is_unspelled(property, slot);
        if !layout.has_prop_dict && layout.properties.iter().zip(slots).any(is_unspelled) {
            self.with_discardable(before, self.unspelled_properties(), &[]);
        } else if self.op.discardable(self.ir).is_some() {
            self.with_discardable(before, std::iter::empty(), &[]);
        }
    }
}
