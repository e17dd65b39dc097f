//! Reads an op by its assembly format.

use super::OpParser;
use super::plan::{flag_slot, is_whitespace};
use crate::data::attrs::UnitAttr;
use crate::data::diagnostic::Result;
use crate::data::text::CommaList;
use crate::data::types::FunctionType;
use crate::ir::op::def::{Arity, OpDecl};
use crate::ir::op::format::FormatElement as Element;
use crate::ir::op::infer::Types;
use crate::ir::op::{OpState, RegionField, SuccessorField, TypeField};

/// Whether the text may have nothing for `element`.
pub(super) fn may_be_empty(element: &Element, decl: &OpDecl) -> bool {
    let varies = |field: TypeField| field.in_decl(decl).is_none_or(|it| it.arity != Arity::Single);
    match *element {
        Element::Operand(field) | Element::TypedOperand(field) => varies(field.into()),
        Element::Argument(field) | Element::TypedArgument(field) | Element::Assign(field, _) => {
            field.def(decl).value.arity != Arity::Single
        }
        Element::Type(field) | Element::QualifiedType(field) => varies(field),
        Element::Attr(slot) | Element::QualifiedAttr(slot) => {
            let def = &decl.attrs[usize::from(slot)];
            def.is_optional || def.default.is_some()
        }
        Element::Region(field) => decl.regions[usize::from(field.0)].arity != Arity::Single,
        Element::Successor(field) => decl.successors[usize::from(field.0)].arity != Arity::Single,
        Element::Group(_, otherwise) => otherwise.iter().all(|it| may_be_empty(it, decl)),
        Element::Literal(_)
        | Element::FunctionalType(..)
        | Element::Anchor(_)
        | Element::Custom(..) => false,
        _ => true,
    }
}

impl OpParser<'_> {
    pub(super) fn format(&mut self, elements: &[Element]) -> Result {
        let decl = &self.def().decl;
        for (index, element) in elements.iter().enumerate() {
            if self.is_at_next_op() && elements[index..].iter().all(|it| may_be_empty(it, decl)) {
                break;
            }
            match *element {
                Element::Literal(text) => self.expect(text)?,
                Element::Space | Element::NoSpace => {}
                _ => self.element(element)?,
            }
        }
        Ok(())
    }

    fn element(&mut self, element: &Element) -> Result {
        let decl = &self.def().decl;
        match *element {
            Element::Literal(text) => self.expect(text),
            Element::Space | Element::NoSpace | Element::Newline => Ok(()),
            Element::Operand(field) => self.operands(field),
            Element::TypedOperand(field) => self.typed_operands(field),
            Element::Mixed(field) => self.mixed_list(field),
            Element::Argument(field) => self.arguments(field),
            Element::TypedArgument(field) => self.typed_arguments(field),
            Element::Assign(field, operands) => self.assign(field, operands),
            Element::Attr(slot) => self.property(slot, false, false),
            Element::QualifiedAttr(slot) => self.property(slot, true, false),
            Element::Region(field) => self.regions(field),
            Element::Successor(field) => self.successors(field),
            Element::Operands => self.operand_list().map(|all| self.set_all_operands(all)),
            Element::Regions => {
                self.each_field(decl.regions.len(), |p, at| p.regions(RegionField(at)))
            }
            Element::Successors => {
                self.each_field(decl.successors.len(), |p, at| p.successors(SuccessorField(at)))
            }
            Element::Type(field) => self.field_types(field, false),
            Element::QualifiedType(field) => self.field_types(field, true),
            Element::FunctionalType(inputs, results) => {
                let signature = self.ty_of::<FunctionType>()?;
                self.set_types(inputs, signature.inputs());
                self.set_types(results, signature.results());
                Ok(())
            }
            Element::AttrDict => self.attr_dict(),
            Element::AttrDictWithKeyword => self.attr_dict_with_keyword(),
            Element::PropDict => self.prop_dict(),
            Element::Anchor(inner) => match flag_slot(element, &self.def().layout().properties) {
                Some(slot) => self.set_flag(slot),
                None => self.required(inner),
            },
            Element::Group(then, otherwise) => self.group(then, otherwise),
            Element::Oilist(clauses) => self.oilist(clauses),
            Element::Custom(_, parse, _) => parse(self),
        }
    }

    /// Like `element`, but an optional attribute must be there.
    fn required(&mut self, element: &Element) -> Result {
        match *element {
            Element::Attr(slot) => self.property(slot, false, true),
            Element::QualifiedAttr(slot) => self.property(slot, true, true),
            _ => self.element(element),
        }
    }

    fn set_flag(&mut self, slot: usize) -> Result {
        self.set_slot(slot, Some(UnitAttr::new().into()));
        Ok(())
    }

    fn property(&mut self, slot: u8, is_qualified: bool, is_required: bool) -> Result {
        let def = &self.def().decl.attrs[usize::from(slot)];
        let may_be_absent = !is_required && (def.is_optional || def.default.is_some());
        let start = self.position();
        let attr = match (is_qualified, may_be_absent) {
            (false, false) => Some((def.parse)(self)?),
            (false, true) => (def.parse_optional)(self)?,
            (true, false) => Some(self.attr()?),
            (true, true) => self.attempt(|p| p.attr(), def.accepts)?,
        };
        let Some(attr) = attr else { return Ok(()) };
        if !(def.accepts)(attr) {
            let message = format!("`{}` must be {}, found {attr}", def.name, (def.describe)());
            return Err(self.error_at(start, message));
        }
        self.set_slot(slot.into(), Some(attr));
        Ok(())
    }

    fn prop_dict(&mut self) -> Result {
        // A type or attribute without its name starts with `<` too.
        let start = self.position();
        let is_next = self.eat("<") && self.peek("{");
        self.reset(start);
        if !is_next {
            return Ok(());
        }
        let blank = OpState::new(self.def());
        let mut state = std::mem::replace(&mut self.fields.state, blank);
        self.properties(&mut state)?;
        self.fields.state = state;
        Ok(())
    }

    /// Reads each of `count` fields, with commas between those that have any members.
    fn each_field(&mut self, count: usize, read: impl Fn(&mut Self, u8) -> Result) -> Result {
        for index in 0..count as u8 {
            let start = self.position();
            read(self, index)?;
            if usize::from(index) + 1 < count && self.position() != start && !self.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// Reads the members of a field, each of which starts with `first`.
    fn members(&mut self, arity: Arity, first: &str, read: impl Fn(&mut Self) -> Result) -> Result {
        if arity != Arity::Single && !self.peek(first) {
            return Ok(());
        }
        read(self)?;
        loop {
            let comma = self.position();
            if arity != Arity::Variadic || !self.eat(",") || !self.peek(first) {
                self.reset(comma);
                return Ok(());
            }
            read(self)?;
        }
    }

    fn regions(&mut self, field: RegionField) -> Result {
        self.members(self.def().decl.regions[usize::from(field.0)].arity, "{", |p| p.region(field))
    }

    fn successors(&mut self, field: SuccessorField) -> Result {
        let arity = self.def().decl.successors[usize::from(field.0)].arity;
        self.members(arity, "^", |p| p.successor(field))
    }

    fn field_types(&mut self, field: TypeField, is_qualified: bool) -> Result {
        let def = field.def(self.def());
        let kind = def.and_then(|def| def.kind).filter(|_| !is_qualified);
        let mut types = Types::new();
        let mut push = |p: &mut Self| p.ty().map(|ty| types.push(ty));
        match def.map_or(Arity::Variadic, |def| def.arity) {
            Arity::Single => return self.stripped_ty(kind).map(|ty| self.set_types(field, &[ty])),
            Arity::Optional => types.extend(self.optional_ty()?),
            Arity::Nested(_) if self.peek("(") => {
                self.each_separated(|p| p.each_in("(", ")", &mut push))?;
            }
            Arity::Nested(_) => {}
            Arity::Variadic => {
                types.extend(self.optional_ty()?);
                while !types.is_empty() && self.eat(",") {
                    types.push(self.ty()?);
                }
            }
        }
        self.set_types(field, &types);
        Ok(())
    }

    /// The group is there if its first element is.
    fn group(&mut self, then: &[Element], otherwise: &[Element]) -> Result {
        let blank = then.iter().take_while(|element| is_whitespace(element)).count();
        let (first, rest) = match then[blank..] {
            [Element::Anchor(first), ref rest @ ..] => (first, rest),
            [ref first, ref rest @ ..] => (first, rest),
            [] => return Ok(()),
        };
        let start = self.position();
        match *first {
            Element::Literal(text) => _ = self.eat(text),
            Element::Region(_) | Element::Regions if !self.peek("{") => {}
            Element::Successor(_) | Element::Successors if !self.peek("^") => {}
            // A directive that refuses the very first token has not found its group.
            Element::Custom(_, parse, _) => match parse(self) {
                Err(error) if self.position() != start || error.location != self.location() => {
                    return Err(error);
                }
                _ => {}
            },
            _ => self.element(first)?,
        }
        if self.position() == start {
            return self.format(otherwise);
        }
        self.format(rest)
    }

    fn oilist(&mut self, clauses: &[&[Element]]) -> Result {
        let mut seen = vec![false; clauses.len()];
        loop {
            let start = self.position();
            let is_next =
                |clause: &&[Element]| matches!(clause, [Element::Literal(it), ..] if self.eat(it));
            let Some(index) = clauses.iter().position(is_next) else { return Ok(()) };
            if std::mem::replace(&mut seen[index], true) {
                return Err(self.error_at(start, "this clause may be given only once"));
            }
            let rest = &clauses[index][1..];
            match rest {
                [only] if let Some(slot) = flag_slot(only, &self.def().layout().properties) => {
                    self.set_flag(slot)?;
                }
                _ => self.format(rest)?,
            }
        }
    }
}
