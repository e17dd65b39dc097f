//! One op, as it would be declared without a family.

mod effects;
mod fields;
pub(crate) mod format;
mod relations;
mod traits;

use ir_macros_codegen::hook::Role;
use ir_macros_codegen::{OpOutline, snake_case};

pub(crate) use self::fields::{Arity, Field};
use self::relations::Strictness;
pub(crate) use self::traits::flattened_traits;
use crate::importer::Importer;
use crate::ods::{Record, cpp};
use crate::rust::{Declaration, Todo, docs, named, names};

pub(crate) struct Op<'a> {
    pub record: Record<'a>,
    pub ident: String,
    pub fields: Vec<Field<'a>>,
    /// `None` is for the generic form.
    pub format: Option<String>,
    pub traits: Vec<String>,
    /// The other arguments of `#[op]`, apart from its dialect and name.
    pub args: Vec<String>,
    /// The impls that follow it.
    pub models: String,
    pub todos: Vec<Todo>,
    /// What the macro makes of it.
    pub outline: Option<OpOutline>,
}

/// One note for those `parts` of a definition that it has.
pub(crate) fn left_in_cpp(record: Record<'_>, parts: &[(bool, &str)]) -> Option<Todo> {
    let parts: Vec<_> = parts.iter().filter(|it| it.0).map(|it| it.1).collect();
    (!parts.is_empty())
        .then(|| Todo::new(record, format!("Write what was C++: {}.", parts.join(", "))))
}

/// The argument of `#[op]` or `#[family]` for a syntax.
pub(crate) fn syntax(format: Option<&str>) -> String {
    format.map_or("generic_syntax".into(), |text| format!("format = {text:?}"))
}

impl<'a> Op<'a> {
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// The position of the field that ODS calls `name`.
    fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name && !name.is_empty())
    }

    fn note(&mut self, text: impl Into<String>) {
        self.todos.push(Todo::new(self.record, text));
    }

    pub fn name(&self) -> Option<String> {
        named(self.record.text("opName"), &snake_case(&self.ident))
    }

    /// Shows the op to the macro.
    fn check(&self) -> Result<OpOutline, String> {
        let mut args = vec!["dialect = Any".into(), syntax(self.format.as_deref())];
        args.extend(self.name().into_iter().chain(self.args.iter().cloned()));
        let members: Vec<_> =
            self.fields.iter().map(|field| field.declaration(&field.ty)).collect();
        let (args, item) =
            Declaration::new("op", args, &format!("struct {}", self.ident), &members).tokens()?;
        let outline = ir_macros_codegen::outline(args, item)?;
        let is_unknown = |field: &&Field<'_>| {
            outline.assumed_exact.iter().any(|it| it == names::plain(&field.ident))
                && !field.set.is_exact()
        };
        match self.fields.iter().find(is_unknown) {
            Some(field) => {
                Err(format!("the types of `{}` can be neither parsed nor inferred", field.ident))
            }
            None => Ok(outline),
        }
    }
}

impl<'a> Importer<'a> {
    pub fn translate_ops(&mut self) -> Vec<Op<'a>> {
        let records = self.own("Op");
        for &record in &records {
            let class = names::without_prefix(record.name());
            let class = class.strip_suffix("Op").filter(|it| !it.is_empty()).unwrap_or(class);
            let stem =
                names::camel(if record.is_anonymous() { record.text("opName") } else { class });
            let mut ident = self.names.claim(&stem, "Op");
            while !self.names.is_free(&format!("{ident}Builder")) {
                ident = self.names.claim(&stem, "Op");
            }
            self.names.reserve(format!("{ident}Builder"));
            self.idents.insert(record.name(), ident);
        }
        // No op may name one that is left out, so those are found first.
        let mut ops: Vec<_> =
            records.into_iter().filter_map(|record| self.bare_op(record)).collect();
        ops.iter_mut().for_each(|op| self.complete(op));
        ops
    }

    /// The op with its fields alone, unless the macro refuses even that.
    fn bare_op(&mut self, record: Record<'a>) -> Option<Op<'a>> {
        let mut op = Op {
            record,
            ident: self.idents[record.name()].clone(),
            fields: Vec::new(),
            format: None,
            traits: Vec::new(),
            args: Vec::new(),
            models: String::new(),
            todos: Vec::new(),
            outline: None,
        };
        self.add_fields(&mut op);
        let Err(message) = op.check() else { return Some(op) };
        let text = format!(
            "The op {} is left out: {}.",
            docs::code(record.text("opName")),
            format::reason(&message)
        );
        self.idents.remove(record.name());
        self.sources.open("ops", &docs::sentence("Ops"));
        self.sources.add("ops", None, vec![Todo::new(record, text)], "");
        None
    }

    fn complete(&mut self, op: &mut Op<'a>) {
        let (record, traits) = (op.record, flattened_traits(op.record));
        self.add_traits(op, &traits);
        let extra = record.text("extraClassDeclaration");
        let own_dialect =
            format!("getDefaultDialect(){{return\"{}\";}}", self.dialect.text("name"));
        if cpp::normal(extra).contains(&own_dialect) {
            op.args.push(format!("default_dialect = {}", self.marker));
        }

        if let Err(reason) = self.add_format(op, &traits) {
            self.keep_generic(op, &traits, &reason);
        }

        let has_builders = record.records("builders").next().is_some();
        let parts = [
            (record.flag("hasVerifier"), "its verifier (`verify = ..`)"),
            (
                record.flag("hasRegionVerifier"),
                "the verifier of its regions (`verify_regions = ..`)",
            ),
            (record.flag("hasFolder"), "its folder (`evaluate = ..` or `fold = ..`)"),
            (
                record.flag("hasCanonicalizer") || record.flag("hasCanonicalizeMethod"),
                "its patterns (`canonicalize(..)`)",
            ),
            (has_builders, "its extra builders"),
            (!extra.is_empty(), "its extra methods"),
        ];
        op.todos.extend(left_in_cpp(record, &parts));
    }

    /// Relates the op's types, if the macro then accepts the op.
    fn try_relations(
        &self,
        op: &mut Op<'a>,
        traits: &[Record<'a>],
        strictness: Strictness,
    ) -> Result<(), String> {
        let known = op.todos.len();
        self.relate(op, traits, strictness);
        op.outline = Some(op.check().inspect_err(|_| op.todos.truncate(known))?);
        Ok(())
    }

    /// # Errors
    /// As [`format::of`].
    fn add_format(&self, op: &mut Op<'a>, traits: &[Record<'a>]) -> Result<(), String> {
        op.format = Some(format::of(op)?);
        self.try_relations(op, traits, Strictness::Compatible)
            .or_else(|_| self.try_relations(op, traits, Strictness::Equal))
            .map_err(|message| format::refusal(&message))
    }

    fn keep_generic(&self, op: &mut Op<'a>, traits: &[Record<'a>], reason: &str) {
        op.format = None;
        if self.try_relations(op, traits, Strictness::Compatible).is_err() {
            self.relate(op, traits, Strictness::None);
        }
        if reason.is_empty() {
            return;
        }
        let mut note = format!("It keeps the generic form, since {reason}.");
        let text = format::rewritten(op.record.text("assemblyFormat"), &|name| op.rename(name));
        if !text.is_empty() {
            note += &format!(" Its format was: {}", docs::harmless(&text));
        }
        op.todos.insert(0, Todo::new(op.record, note));
    }
}
