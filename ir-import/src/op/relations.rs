//! The relations between the types of an op's fields.
//!
//! ODS names a set of fields that agree, and a field here names one other. So the sets that overlap
//! are joined, and each member then names the same single field.

use ir_macros_codegen::hook::Role;

use super::fields::Relation;
use super::traits::native;
use super::{Arity, Op};
use crate::importer::Importer;
use crate::ods::{Record, cpp};
use crate::rust::{docs, names};
use crate::type_set::TypeSet;

/// How closely types are tied.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strictness {
    /// As MLIR verifies them: under `SameOperandsAndResultType`, a dynamic size agrees with any.
    Compatible,
    /// As MLIR's formats assume them: those types are equal, and a `BuildableType` is the one built.
    Equal,
    /// No relation is kept, because the macro has refused them.
    None,
}

/// The traits about all operands, and perhaps all results too.
const OF_ALL: [(&str, &str); 7] = [
    ("SameOperandsAndResultType", "same_type"),
    ("SameTypeOperands", "same_type"),
    ("SameOperandsAndResultShape", "same_shape"),
    ("SameOperandsShape", "same_shape"),
    ("SameOperandsAndResultElementType", "same_element"),
    ("SameOperandsElementType", "same_element"),
    ("SameOperandsAndResultRank", "same_rank"),
];

/// The traits that list their fields.
const OF_SOME: [(&str, &str); 4] = [
    ("AllTypesMatch", "same_type"),
    ("AllShapesMatch", "same_shape"),
    ("AllElementTypesMatch", "same_element"),
    ("AllRanksMatch", "same_rank"),
];

pub(super) fn handles(record: Record<'_>) -> bool {
    OF_ALL.iter().any(|it| it.0 == native(record))
        || OF_SOME.iter().any(|it| record.is(it.0))
        || record.is("TypesMatchWith")
}

/// Whether the op has one attribute and one result, and ODS says that they have the same type.
pub(super) fn is_its_attribute(op: &Op<'_>, traits: &[Record<'_>]) -> bool {
    let [attr, result] = &op.fields[..] else { return false };
    let ties = |it: &Record<'_>| {
        [attr, result].iter().all(|field| it.texts("values").any(|name| name == field.name))
    };
    (attr.role, attr.arity, result.role) == (Role::Attr, Arity::Single, Role::Result)
        && traits.iter().any(|it| it.is("AllTypesMatch") && ties(it))
}

/// Fields that agree in one respect, by their positions.
type Group = (&'static str, Vec<usize>);

fn join(groups: &mut Vec<Group>, word: &'static str, mut members: Vec<usize>) {
    let overlaps = |it: &mut Group| it.0 == word && it.1.iter().any(|at| members.contains(at));
    let joined: Vec<_> = groups.extract_if(.., overlaps).flat_map(|it| it.1).collect();
    members.extend(joined);
    members.sort_unstable();
    members.dedup();
    groups.push((word, members));
}

impl Op<'_> {
    fn add_relation(
        &mut self,
        at: usize,
        word: &'static str,
        other: usize,
        value: &str,
    ) -> Option<()> {
        let other = self.fields[other].ident.clone();
        let relations = &mut self.fields[at].relations;
        relations
            .iter()
            .all(|it| it.word != word)
            .then(|| relations.push(Relation { word, other, value: value.into() }))
    }

    /// The members of a trait that [`OF_SOME`] has, if the macros can relate them.
    fn listed(&self, record: Record<'_>, word: &str) -> Option<Vec<usize>> {
        let members: Vec<_> =
            record.texts("values").map(|name| self.position(name)).collect::<Option<_>>()?;
        let fields = || members.iter().map(|&at| &self.fields[at]);
        let attrs = fields().filter(|it| !it.is_value()).count();
        let has_single = fields().any(|it| it.is_value() && it.arity == Arity::Single);
        let is_plain =
            fields().all(|it| it.is_value() || (it.role, it.arity) == (Role::Attr, Arity::Single));
        let are_lists = fields().all(|it| it.arity == Arity::Variadic);
        (is_plain && (has_single || are_lists) && attrs <= usize::from(word == "same_type"))
            .then_some(members)
    }
}

impl<'a> Importer<'a> {
    pub(super) fn relate(&self, op: &mut Op<'a>, traits: &[Record<'a>], strictness: Strictness) {
        op.fields.iter_mut().for_each(|field| field.relations.clear());
        let mut groups = Vec::new();
        for &record in traits.iter().filter(|&&it| handles(it)) {
            if strictness == Strictness::None
                || self.relation(op, record, strictness, &mut groups).is_none()
            {
                let summary = Some(record.text("summary"))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(record.title());
                let transformer = Some(record.text("transformer")).filter(|it| !it.is_empty());
                let how =
                    transformer.map_or(String::new(), |it| format!(", by {}", docs::code(it)));
                op.note(format!("Relate its types: {}{how}.", docs::prose(summary)));
            }
        }
        for at in (0..op.fields.len()).filter(|_| strictness == Strictness::Equal) {
            let spelled = format!("type(${})", names::plain(&op.fields[at].ident));
            if let Some(built) = op.fields[at].built.clone()
                && op.format.as_ref().is_some_and(|format| !format.contains(&spelled))
            {
                op.add_relation(at, "ty", at, &built);
            }
        }
        let equal: Vec<_> =
            groups.iter().filter(|it| it.0 == "same_type").map(|it| it.1.clone()).collect();
        for (word, members) in groups {
            let values = || members.iter().copied().filter(|&at| op.fields[at].is_value());
            let single = values().find(|&at| op.fields[at].arity == Arity::Single);
            let Some(anchor) = single.or(values().next()) else { continue };
            for at in members.into_iter().filter(|&at| at != anchor) {
                if !op.fields[at].is_value() {
                    op.add_relation(anchor, word, at, "$");
                } else if word == "same_type"
                    || !equal.iter().any(|it| it.contains(&at) && it.contains(&anchor))
                {
                    op.add_relation(at, word, anchor, "$");
                }
            }
        }
    }

    /// Notes what one trait says, if that can be said.
    fn relation(
        &self,
        op: &mut Op<'a>,
        record: Record<'a>,
        strictness: Strictness,
        groups: &mut Vec<Group>,
    ) -> Option<()> {
        if let Some(&(name, word)) = OF_ALL.iter().find(|it| it.0 == native(record)) {
            let is_member =
                |role| role == Role::Operand || (role == Role::Result && name.contains("Result"));
            let members: Vec<_> =
                (0..op.fields.len()).filter(|&at| is_member(op.fields[at].role)).collect();
            let fields = || members.iter().map(|&at| &op.fields[at]);
            fields().find(|it| it.arity == Arity::Single)?;
            let is_loose =
                name == "SameOperandsAndResultType" && fields().any(|it| it.set.may_be_dynamic());
            if is_loose && strictness == Strictness::Compatible {
                join(groups, "same_shape", members.clone());
                join(groups, "same_element", members);
            } else {
                join(groups, word, self.comparable(op, word, members)?);
            }
        } else if let Some(&(_, word)) = OF_SOME.iter().find(|it| record.is(it.0)) {
            join(groups, word, self.comparable(op, word, op.listed(record, word)?)?);
        } else {
            self.transformed(op, record, groups)?;
        }
        Some(())
    }

    /// `members`, unless `word` is about a shape or an element that only C++ may know.
    fn comparable(&self, op: &Op<'a>, word: &str, members: Vec<usize>) -> Option<Vec<usize>> {
        let is_hidden = |&at: &usize| op.fields[at].set.may_have(&self.shaped_types, true);
        (word == "same_type" || !members.iter().any(is_hidden)).then_some(members)
    }

    /// `TypesMatchWith`, if its transformer is one of the usual few.
    fn transformed(
        &self,
        op: &mut Op<'a>,
        record: Record<'a>,
        groups: &mut Vec<Group>,
    ) -> Option<()> {
        let (from, to) = (op.position(record.text("lhs"))?, op.position(record.text("rhs"))?);
        let (source, target) = (&op.fields[from], &op.fields[to]);
        let test = cpp::normal(record.record("predicate")?.text("predExpr"));
        let are_lists = (source.arity, target.arity) == (Arity::Variadic, Arity::Variadic);
        let is_equality = test.starts_with("(equal_to<>()(")
            || test.contains("()||equal_to<>()(")
            || (are_lists && test.starts_with("(equal("));
        let has_single = source.arity == Arity::Single
            || (source.arity, target.arity) == (Arity::Optional, Arity::Single);
        if !(is_equality
            && source.is_value()
            && target.is_value()
            && from != to
            && (has_single || are_lists))
        {
            return None;
        }
        let transformer = cpp::normal(record.text("transformer"));
        if transformer == "$_self" || transformer == "cast<Type>($_self)" {
            join(groups, "same_type", vec![from, to]);
            return Some(());
        } else if are_lists {
            return None;
        } else if transformer == "getElementTypeOrSelf($_self)"
            || self.element_of(&transformer) == Some("Shaped")
        {
            let takes_any = transformer.contains("ShapedType") || !transformer.starts_with("cast<");
            if takes_any && source.set.may_have(&self.shaped_types, false) {
                return None;
            }
            return op.add_relation(to, "element_of", from, "$");
        }
        let are_single = (source.arity, target.arity) == (Arity::Single, Arity::Single);
        let value =
            self.constructor(&transformer).or_else(|| self.getter(&transformer, &source.set))?;
        if are_single { op.add_relation(to, "ty", from, &value) } else { None }
    }

    /// The Rust for C++ that takes a part of a type in `set`.
    fn getter(&self, code: &str, set: &TypeSet) -> Option<String> {
        let (class, call) = cpp::member(code)?;
        match set.leader() {
            TypeSet::Container("ComplexOf", _) => {
                self.element_of(code).map(|_| "$.element()".into())
            }
            TypeSet::Handle(handle)
                if self.idents.get(self.resolve(class)?.name()) == Some(handle) =>
            {
                let name = names::snake(cpp::between(call, "get", "()")?);
                let getter =
                    self.getters.get(handle)?.iter().find(|it| names::snake(&it.name) == name)?;
                Some(format!("$.{}()", getter.ident))
            }
            _ => None,
        }
    }

    /// The Rust for C++ that makes one of the dialect's types of just another type.
    fn constructor(&self, code: &str) -> Option<String> {
        let (class, arguments) = code.split_once("::get(")?;
        let definition = self.resolve(class)?;
        let handle = self.idents.get(definition.name())?;
        let forwards = |builder: Record<'_>| match builder.args("dagParams")[..] {
            [(_, Some(name))] => ["$_get", "Base::get"].iter().any(|get| {
                cpp::normal(builder.text("body"))
                    == cpp::normal(&format!("return {get}({name}.getContext(), {name});"))
            }),
            _ => false,
        };
        let is_plain = match arguments {
            "$_self.getContext(),$_self)" => !definition.flag("skipDefaultBuilders"),
            "$_self)" => definition.records("builders").any(forwards),
            _ => false,
        };
        let takes_any = matches!(&self.getters.get(handle)?[..], [only] if only.is_any_type);
        (is_plain && takes_any && definition.args("parameters").len() == 1)
            .then(|| format!("{handle}::new($)"))
    }
}
