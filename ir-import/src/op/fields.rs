//! An op's operands, attributes, results, regions and successors.

use ir_macros_codegen::hook::Role;

use super::Op;
use crate::importer::Importer;
use crate::kind::Kind;
use crate::literal::shaped_type;
use crate::ods::{Predicate, Record, cpp};
use crate::rust::names::{self, Names};
use crate::rust::{docs, named};
use crate::type_set::{EXACT, TypeSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Arity {
    Single,
    Optional,
    Variadic,
    Nested,
}

/// An argument such as `same_type = lhs`.
#[derive(Clone, PartialEq)]
pub(crate) struct Relation {
    pub word: &'static str,
    /// The identifier of the other field.
    pub other: String,
    /// What follows the `=`, with `$` for that identifier.
    pub value: String,
}

#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub role: Role,
    /// Its name in ODS, which may be empty.
    pub name: &'a str,
    pub ident: String,
    pub arity: Arity,
    /// Its constraint or kind, without `Option` and `Vec`.
    pub ty: String,
    /// The constraint of an operand or result.
    pub set: TypeSet,
    /// The type that it has where a format gives none, if its constraint admits others too.
    pub built: Option<String>,
    /// The kind of an attribute.
    pub kind: Option<Kind<'a>>,
    pub args: Vec<String>,
    pub relations: Vec<Relation>,
    pub doc: String,
    /// The effects that `Arg` or `Res` gives it.
    pub effects: Vec<Record<'a>>,
    /// Whether a format spells it as MLIR does.
    pub has_known_syntax: bool,
}

impl Field<'_> {
    pub fn is_value(&self) -> bool {
        matches!(self.role, Role::Operand | Role::Result)
    }

    /// Whether the getter of this attribute gives an `Option`.
    pub fn may_be_none(&self) -> bool {
        self.arity == Arity::Optional && !self.args.iter().any(|arg| arg.starts_with("default"))
    }

    /// Its attribute and its name and type, with `ty` as its constraint or kind.
    pub fn signature(&self, ty: &str) -> String {
        let relations = self
            .relations
            .iter()
            .map(|it| format!("{} = {}", it.word, it.value.replace('$', &it.other)));
        let args: Vec<_> = self.args.iter().cloned().chain(relations).collect();
        let args = if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
        let ty = match self.arity {
            Arity::Single => ty.into(),
            Arity::Optional => format!("Option<{ty}>"),
            Arity::Variadic => format!("Vec<{ty}>"),
            Arity::Nested => format!("Vec<Vec<{ty}>>"),
        };
        format!("#[{}{args}]\n{}: {ty},", self.role.word(), self.ident)
    }

    pub fn declaration(&self, ty: &str) -> String {
        format!("{}{}", self.doc, self.signature(ty))
    }
}

impl<'a> Importer<'a> {
    pub(super) fn add_fields(&mut self, op: &mut Op<'a>) {
        let dags = [
            ("arguments", Role::Operand),
            ("results", Role::Result),
            ("regions", Role::Region),
            ("successors", Role::Successor),
        ];
        let mut declared = Vec::new();
        for (dag, role) in dags {
            for (item, name) in op.record.args(dag) {
                let Some(variable) = item.record() else { continue };
                let record = variable.record("constraint").unwrap_or(variable);
                let is_attr = role == Role::Operand && !record.is("TypeConstraint");
                declared.push((
                    if is_attr { Role::Attr } else { role },
                    name.unwrap_or_default(),
                    variable,
                    record,
                ));
            }
        }
        // A list of lists declares the attribute for its lengths itself.
        let segments: Vec<_> =
            declared.iter().filter_map(|it| it.3.optional_text("segmentAttrName")).collect();
        declared.retain(|it| !segments.contains(&it.1));

        // Names that are Rust already are kept, so that no other field can take them.
        let mut names = Names::of_fields();
        let mut order: Vec<_> = (0..declared.len()).collect();
        order.sort_by_key(|&at| {
            (declared[at].1.is_empty(), names::snake(declared[at].1) != declared[at].1)
        });
        let mut idents = vec![String::new(); declared.len()];
        for at in order {
            let (role, name, ..) = declared[at];
            let mut name = names::snake(if name.is_empty() { role.word() } else { name });
            if name
                .strip_prefix("set_")
                .is_some_and(|rest| declared.iter().any(|it| names::snake(it.1) == rest))
            {
                name += "_field";
            }
            idents[at] = names.claim_field(&name);
        }

        for ((role, name, variable, record), ident) in declared.into_iter().zip(idents) {
            let mut field = Field {
                role,
                name,
                ident,
                arity: Arity::Single,
                ty: String::new(),
                set: TypeSet::Any,
                built: None,
                kind: None,
                args: Vec::new(),
                relations: Vec::new(),
                doc: if variable == record {
                    String::new()
                } else {
                    docs::sentence(variable.text("summary"))
                },
                effects: variable.records("decorators").filter(|it| it.is("SideEffect")).collect(),
                has_known_syntax: true,
            };
            match role {
                Role::Attr => self.attribute(op, &mut field, record),
                Role::Region => region(op, &mut field, record),
                Role::Successor => {
                    field.ty = "Block".into();
                    field.arity = if record.is("VariadicSuccessor") {
                        Arity::Variadic
                    } else {
                        Arity::Single
                    };
                }
                _ => self.value(&mut field, record),
            }
            op.fields.push(field);
        }
    }

    fn value(&mut self, field: &mut Field<'a>, record: Record<'a>) {
        let arities = [
            ("VariadicOfVariadic", Arity::Nested),
            ("Variadic", Arity::Variadic),
            ("Optional", Arity::Optional),
        ];
        field.arity = arities.iter().find(|it| record.is(it.0)).map_or(Arity::Single, |it| it.1);
        let is_list = |it: &Record<'_>| it.is("Variadic") || it.is("Optional");
        let constraint = record.chain("baseType").find(|it| !is_list(it)).unwrap_or(record);
        field.set = self.constraint(constraint);
        field.built = shaped_type(constraint.text("builderCall"));
        field.ty = field.set.to_string();
        field.args.extend(
            record.optional_text("segmentAttrName").map(|name| format!("segments = {name:?}")),
        );
        // With this, the op's builder does not ask for the type.
        if (field.role, field.arity) == (Role::Result, Arity::Single)
            && field.set.is_exact()
            && !names::has(EXACT, &field.ty)
        {
            field.args.push("exact".into());
        }
    }

    fn attribute(&mut self, op: &mut Op<'a>, field: &mut Field<'a>, record: Record<'a>) {
        let ident = field.ident.clone();
        field.args.extend(named(field.name, &ident).filter(|_| !field.name.is_empty()));
        let mut is_optional = record.flag("isOptional");
        let kind = if !record.is("Property") {
            self.kind(record)
        } else if let Some((kind, has_known_syntax)) = self.property(record) {
            field.has_known_syntax = has_known_syntax;
            field.args.push("native".into());
            if record.chain("baseProperty").any(|it| it.is("ConfinedProp")) {
                op.note(format!(
                    "`{ident}` is widened: it must be {}.",
                    docs::prose(record.text("summary"))
                ));
            }
            kind
        } else {
            (field.has_known_syntax, is_optional) = (false, true);
            op.note(format!(
                "`{ident}` takes any attribute, where C++ stores a {}.",
                docs::code(record.text("storageType"))
            ));
            Kind::new("Attr")
        };
        let source = record.text("defaultValue");
        let is_null = ["nullptr", "{}", "nullopt"].contains(&cpp::normal(source).as_str());
        let is_absent = source.is_empty() || (is_optional && is_null);
        if kind.rust == "Unit" {
            is_optional = false;
        } else if let Some(default) = kind.literal.translate(source) {
            field.args.push(format!("default = {default}"));
        } else if !is_absent {
            op.note(format!(
                "`{ident}` is optional, where its default was {}.",
                docs::code(source)
            ));
            is_optional = true;
        }
        field.arity = if is_optional { Arity::Optional } else { Arity::Single };
        (field.ty, field.kind) = (kind.rust.clone(), Some(kind));
    }
}

fn region<'a>(op: &mut Op<'a>, field: &mut Field<'a>, record: Record<'a>) {
    let (arity, is_single_block) = match Predicate::of(record).open() {
        Predicate::True => (Arity::Optional, false),
        Predicate::Code(code) if code == "hasNItems($_self,1)" => (Arity::Single, true),
        Predicate::Code(code) if code == "hasNItemsOrMore($_self,1)" => (Arity::Single, false),
        Predicate::Code(code) if code == "hasNItemsOrLess($_self,1)" => (Arity::Optional, true),
        _ => {
            op.note(format!(
                "`{}` is widened: it must be a {}.",
                field.ident,
                docs::prose(record.text("summary"))
            ));
            (Arity::Optional, false)
        }
    };
    field.ty = "Region".into();
    field.arity = if record.is("VariadicRegion") { Arity::Variadic } else { arity };
    field.args.extend(is_single_block.then(|| "single_block".into()));
}
