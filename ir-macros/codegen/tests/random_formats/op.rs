//! An op with random fields, as the macro's input and as the table that it stands for.

use ir_core::OpDef;
use ir_core::descriptor::{self as d, FormatElement, OpDecl, PropertyDef, Relation};
use ir_core::prelude::*;
use ir_macros_codegen::hook::{Arity, Role};

use super::dice::Dice;
use super::kinds::{CONSTRAINTS, Constraint, KINDS, Kind};

/// The terminator that regions may leave out.
#[op(dialect = Flow, traits(Terminator))]
struct End {
    #[attr]
    note: Option<i64>,
    #[region(single_block, no_terminator)]
    rest: Option<Region>,
}

#[dialect]
struct Flow;

/// What a field declares besides its kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    /// An attribute has the default of its kind.
    Default,
    /// A function gives `i32` as the type of each value.
    ComputedType,
    /// A result has the type of the first operand.
    SameType,
    SingleBlock,
    NoTerminator,
    ImplicitTerminator,
}

pub struct Field {
    pub name: &'static str,
    pub index: u8,
    pub role: Role,
    pub arity: Arity,
    pub constraint: &'static Constraint,
    pub kind: &'static Kind,
    pub extra: Extra,
}

pub struct RandomOp {
    pub fields: Vec<Field>,
    pub equal_segments: bool,
}

impl RandomOp {
    pub fn new(dice: &mut Dice) -> Self {
        let mut fields = Vec::new();
        let roles = [
            (Role::Attr, 3),
            (Role::Operand, 3),
            (Role::Result, 2),
            (Role::Region, 2),
            (Role::Successor, 2),
        ];
        for (role, most) in roles {
            let is_used = if role == Role::Successor { dice.one_in(5) } else { dice.one_in(2) };
            let count = if is_used { 1 + dice.below(most) } else { 0 };
            fields
                .extend((0..count).map(|index| Field::new(role, index, index + 1 == count, dice)));
        }
        Self { fields, equal_segments: dice.one_in(20) }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    pub fn source(&self) -> String {
        format!("struct Op {{ {} }}", self.fields.iter().map(Field::source).collect::<String>())
    }

    pub fn declaration(&self, format: &'static [FormatElement]) -> OpDecl {
        let mut attrs: Vec<_> = self.with_role(Role::Attr).map(Field::property).collect();
        let mut arity = |field: &Field| match field.arity {
            Arity::Single => d::Arity::Single,
            Arity::Optional => d::Arity::Optional,
            Arity::Variadic => d::Arity::Variadic,
            _ => {
                attrs.push(PropertyDef::of::<Vec<i32>>(format!("{}_sizes", field.name).leak()));
                d::Arity::Nested(attrs.len() as u8 - 1)
            }
        };
        let mut rows =
            |role| self.with_role(role).map(|it| (it, arity(it))).collect::<Vec<_>>().into_iter();
        let value = |(field, arity): (&Field, _)| (field.constraint.def)(field.name).arity(arity);
        let successor = |(field, arity): (&Field, _)| d::SuccessorDef {
            name: field.name,
            arity,
            operands: None,
        };
        OpDecl {
            operands: Vec::leak(rows(Role::Operand).map(value).collect()),
            results: Vec::leak(rows(Role::Result).map(value).collect()),
            regions: Vec::leak(
                rows(Role::Region).map(|(field, arity)| field.region(arity)).collect(),
            ),
            successors: Vec::leak(rows(Role::Successor).map(successor).collect()),
            attrs: attrs.leak(),
            relations: Vec::leak(self.fields.iter().filter_map(Field::relation).collect()),
            equal_segments: self.equal_segments,
            default_dialect: Some(Flow::DEF),
            syntax: d::OpForm::Format(format),
            ..OpDecl::EMPTY
        }
    }
}

impl Field {
    fn new(role: Role, index: usize, is_last: bool, dice: &mut Dice) -> Self {
        use Arity::{Nested, Optional, Single, Variadic};
        use Extra::*;
        let kind = if role == Role::Attr { dice.pick(KINDS) } else { &KINDS[0] };
        let is_flag = matches!(kind.name, "Unit" | "Flag");
        let (arities, extras): (&[_], &[_]) = match role {
            Role::Attr if is_flag => (&[Single], &[Nothing]),
            Role::Attr => (&[Single, Optional, Optional], &[Nothing, Nothing, Default]),
            Role::Operand => {
                (&[Single, Optional, Variadic, Nested], &[Nothing, Nothing, Nothing, ComputedType])
            }
            Role::Result => {
                (&[Single, Optional, Variadic], &[Nothing, Nothing, ComputedType, SameType])
            }
            Role::Region => (
                &[Single, Optional, Variadic][..2 + usize::from(is_last)],
                &[Nothing, SingleBlock, NoTerminator, ImplicitTerminator],
            ),
            _ => (if is_last { &[Single, Optional, Variadic] } else { &[Single] }, &[Nothing]),
        };
        let (arity, extra) = (*dice.pick(arities), *dice.pick(extras));
        let constraint = if extra == Nothing { dice.pick(CONSTRAINTS) } else { &CONSTRAINTS[0] };
        let name = format!("{}{index}", role.word()).leak();
        Self { name, index: index as u8, role, arity, constraint, kind, extra }
    }

    pub fn may_be_absent(&self) -> bool {
        self.arity != Arity::Single || self.extra == Extra::Default || self.kind.name == "Unit"
    }

    fn source(&self) -> String {
        let (name, role) = (self.name, self.role.word());
        let ty = match self.role {
            Role::Attr => self.kind.name,
            Role::Region => "Region",
            Role::Successor => "Block",
            _ => self.constraint.name,
        };
        let extra = match self.extra {
            Extra::Nothing => "",
            Extra::Default => &format!("default = {}", self.kind.default),
            Extra::ComputedType => "ty = Type::i32()",
            Extra::SameType => "same_type = operand0",
            Extra::SingleBlock => "single_block, no_terminator",
            Extra::NoTerminator => "no_terminator",
            Extra::ImplicitTerminator => "implicit_terminator = End",
        };
        match self.arity {
            Arity::Single => format!("#[{role}({extra})] {name}: {ty}, "),
            Arity::Optional => format!("#[{role}({extra})] {name}: Option<{ty}>, "),
            Arity::Variadic => format!("#[{role}({extra})] {name}: Vec<{ty}>, "),
            _ => {
                format!("#[{role}(segments = \"{name}_sizes\", {extra})] {name}: Vec<Vec<{ty}>>, ")
            }
        }
    }

    fn property(&self) -> PropertyDef {
        let mut def = (self.kind.property)(self.name);
        def.is_optional |= self.arity == Arity::Optional;
        if self.extra == Extra::Default { def.default(self.kind.default_attr) } else { def }
    }

    fn region(&self, arity: d::Arity) -> d::RegionDef {
        let is_implicit = self.extra == Extra::ImplicitTerminator;
        d::RegionDef {
            arity,
            single_block: is_implicit || self.extra == Extra::SingleBlock,
            no_terminator: matches!(self.extra, Extra::SingleBlock | Extra::NoTerminator),
            terminator: is_implicit.then_some(OpDef::of::<End>),
            implicit_terminator: is_implicit,
            ..d::RegionDef::new(self.name)
        }
    }

    fn relation(&self) -> Option<Relation> {
        let own = match self.role {
            Role::Operand => OperandField(self.index).into(),
            _ => ResultField(self.index).into(),
        };
        match self.extra {
            Extra::ComputedType => {
                Some(Relation::Computed(own, &[], |_| Ok(d::ComputedTypes::Each(Type::i32()))))
            }
            Extra::SameType => Some(Relation::SameType(own, OperandField(0).into())),
            _ => None,
        }
    }
}
