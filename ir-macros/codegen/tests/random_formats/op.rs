//! An op with random fields, as the macro's input and as the table that it stands for.

use fastrand::Rng;
use ir_core::descriptor::{self as d, FormatElement, OpDecl, PropertyDef, ValueDef};
use ir_core::prelude::*;
use ir_macros_codegen::hook::{Arity, Role};

#[dialect]
struct Fixed;

#[ty(dialect = Fixed)]
struct Cell {
    size: u32,
}

#[attribute(keyword)]
enum Side {
    Left,
    Right,
}

/// A field's Rust type, with the text of some of its instances.
pub struct Sort<Def> {
    pub name: &'static str,
    pub instances: &'static [&'static str],
    describe: fn(&'static str) -> Def,
}

macro_rules! sorts {
    ($def:ident; $($ty:ty: $($instance:literal)*;)*) => {
        &[$(Sort { name: stringify!($ty), instances: &[$($instance),*], describe: $def::of::<$ty> }),*]
    };
}

const CONSTRAINTS: &[Sort<ValueDef>] = sorts! {
    ValueDef;
    AnyType: "i32" "f32" "!fixed.cell<1>" "() -> i32";
    I32: "i32";
    Cell: "!fixed.cell<1>";
};

const KINDS: &[Sort<PropertyDef>] = sorts! {
    PropertyDef;
    Unit: "unit";
    i64: "3" "-4";
    bool: "true" "false";
    String: r#""a""# r#""""#;
    Vec<i64>: "array<i64: 1, 2>" "array<i64>";
    FlatSymbolRef: "@a" "@b";
    Type: "i32" "() -> ()";
    Side: r#""left""# r#""right""#;
    Attr: "1 : i8" r#""a""# "[1]" "{a}" "i32" "unit" "@a" "true";
};

pub struct Field {
    pub name: String,
    pub role: Role,
    pub arity: Arity,
    pub constraint: &'static Sort<ValueDef>,
    pub kind: &'static Sort<PropertyDef>,
    /// For an `i64` attribute, whether it defaults to 3.
    pub has_default: bool,
}

pub struct RandomOp {
    pub fields: Vec<Field>,
}

impl RandomOp {
    pub fn new(rng: &mut Rng) -> Self {
        const ARITIES: [Arity; 6] = [
            Arity::Single,
            Arity::Optional,
            Arity::Single,
            Arity::Optional,
            Arity::Variadic,
            Arity::Nested,
        ];
        let mut fields = Vec::new();
        let roles = [
            (Role::Operand, 3),
            (Role::Result, 2),
            (Role::Attr, 3),
            (Role::Region, 2),
            (Role::Successor, 2),
        ];
        for (role, most) in roles {
            let count = if rng.bool() { 0 } else { rng.usize(1..=most) };
            for index in 0..count {
                let kind = &KINDS[rng.usize(..KINDS.len())];
                let choices = match role {
                    Role::Operand => 6,
                    Role::Attr if kind.name == "Unit" => 1,
                    Role::Successor if index + 1 < count => 1,
                    Role::Region if index + 1 < count => 2,
                    Role::Attr => 2,
                    _ => 5,
                };
                let arity = ARITIES[rng.usize(..choices)];
                let may_have_default =
                    role == Role::Attr && kind.name == "i64" && arity == Arity::Single;
                fields.push(Field {
                    name: format!("{}{index}", role.word()),
                    role,
                    arity,
                    constraint: &CONSTRAINTS[rng.usize(..CONSTRAINTS.len())],
                    has_default: may_have_default && rng.bool(),
                    kind,
                });
            }
        }
        Self { fields }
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
        let mut rows = |role| {
            let row = |field| (field, Field::leaked_name(field), arity(field));
            self.with_role(role).map(row).collect::<Vec<_>>().into_iter()
        };
        let value =
            |(field, name, arity): (&Field, _, _)| (field.constraint.describe)(name).arity(arity);
        let region = |(_, name, arity)| d::RegionDef { arity, ..d::RegionDef::new(name) };
        let successor = |(_, name, arity)| d::SuccessorDef { name, arity, operands: None };
        OpDecl {
            operands: Vec::leak(rows(Role::Operand).map(value).collect()),
            results: Vec::leak(rows(Role::Result).map(value).collect()),
            regions: Vec::leak(rows(Role::Region).map(region).collect()),
            successors: Vec::leak(rows(Role::Successor).map(successor).collect()),
            attrs: attrs.leak(),
            syntax: d::OpForm::Format(format),
            ..OpDecl::EMPTY
        }
    }
}

impl Field {
    pub fn is_unit(&self) -> bool {
        self.role == Role::Attr && self.kind.name == "Unit"
    }

    pub fn may_be_absent(&self) -> bool {
        self.arity != Arity::Single || self.has_default || self.is_unit()
    }

    fn leaked_name(&self) -> &'static str {
        self.name.clone().leak()
    }

    fn source(&self) -> String {
        let (name, role) = (&self.name, self.role.word());
        let ty = match self.role {
            Role::Attr => self.kind.name,
            Role::Region => "Region",
            Role::Successor => "Block",
            _ => self.constraint.name,
        };
        let default = if self.has_default { "(default = 3)" } else { "" };
        match self.arity {
            Arity::Single => format!("#[{role}{default}] {name}: {ty}, "),
            Arity::Optional => format!("#[{role}] {name}: Option<{ty}>, "),
            Arity::Variadic => format!("#[{role}] {name}: Vec<{ty}>, "),
            _ => format!("#[{role}(segments = \"{name}_sizes\")] {name}: Vec<Vec<{ty}>>, "),
        }
    }

    fn property(&self) -> PropertyDef {
        let mut def = (self.kind.describe)(self.leaked_name());
        def.is_optional = self.arity == Arity::Optional || self.is_unit();
        if self.has_default { def.default(|| Attr::of::<i64>(3)) } else { def }
    }
}
